"""The sections of a typed chart, in the order that its "Form:" line or its repeated labels give."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace
from itertools import pairwise

from miles_bridge.formats.text.rows import COUNT
from miles_bridge.music.form.chorus import passes_from
from miles_bridge.music.form.marks import MAX_BARS, Sheet, WrittenBar
from miles_bridge.music.form.unroll import unroll

_OUTSIDE_THE_FORM = re.compile(r"(?i)|intro.*|outro|ending|tag|coda|solos?")


@dataclass(eq=False)
class Section:
    name: str
    bars: list[WrittenBar] = field(default_factory=list)
    times: int = 1
    same_as: str = ""


def section_name(label: str) -> str:
    name = re.sub(r"(?i)^(?:section|part) | (?:section|part)$", "", label.strip().replace("’", "'"))
    name = name if name and "solo" not in label.lower() else label.strip()
    return name.capitalize() if name.isupper() and len(name.split()[0]) > 3 else name[:1].upper() + name[1:]


def count_in(text: str) -> int:
    digits = re.search(r"\d{1,4}", text)
    return int(digits[0]) if digits else 2 if "twice" in text.lower() else 1


def arrange(sheet: Sheet, sections: list[Section], form: str) -> None:
    """Lay the sheet's bars out again. A section that comes back keeps its written bar numbers."""
    written = [section for section in sections if section.bars]
    if not written:
        return
    order = _by_form(sheet, written, form) if form else None
    if order is None:
        order = _by_labels(sheet, sections)
    sheet.bars = []
    for section in order:
        for _ in range(min(section.times, MAX_BARS + 1)):
            for place, bar in enumerate(section.bars):
                sheet.add(replace(bar, section=bar.section if place else section.name))


def _family(name: str) -> str:
    """A1, A2 and A' are all A."""
    return re.sub(r" ?\d*'*$", "", name.lower())


def _is_called(section: Section, name: str) -> bool:
    """By a whole name, by a name without its number, or by an initial: B is the bridge."""
    own, name = section.name.lower(), name.lower()
    return name in (own, _family(own), own.split(" ")[-1], own[:1] * own[1:2].isalpha()) and bool(name)


def _named(sections: list[Section], name: str) -> Section | None:
    """The last that has the name, or else the last of its family."""
    exact = [section for section in sections if section.name.lower() == name.lower()]
    return next(reversed(exact or [section for section in sections if _is_called(section, _family(name))]), None)


def _again(section: Section) -> list[WrittenBar]:
    """Its bars without the signs that can stand only once. A repeat with no opening sign starts with the section."""
    bars = [replace(bar, segno=False, jump=None, fine=False, to_coda=False) for bar in section.bars]
    bars[0].opens |= any(bar.closes for bar in bars) and not any(bar.opens for bar in bars)
    return bars


def _by_labels(sheet: Sheet, sections: list[Section]) -> list[Section]:
    """A label with no bars under it plays the earlier section of that name again."""
    order: list[Section] = []
    for section in sections:
        if section.bars:
            order.append(section)
        elif section.name and (model := _named(order, section.same_as or section.name)):
            order.append(replace(section, bars=_again(model)))
        elif section.name:
            sheet.guess(order[-1].bars[-1] if order else sheet.bars[0], f"no bars stand under {section.name[:40]!r}")
    return order


def _names_in(form: str) -> list[str]:
    names: list[str] = []
    form = re.sub(r"(?i)\(?\d+[ -]?(?:bars?|measures?)\)?", " ", form.replace("’", "'"))
    for word in re.findall(rf"{COUNT}|[^\W\d_x]+(?: ?\d(?![\dx×]| times))?'*|x", form):
        if re.fullmatch(COUNT, word):
            names += names[-1:] * min(count_in(word) - 1, 64)
        else:
            letters = re.fullmatch(r"(?i:[A-E]+)\d?'*", word)
            names += re.findall(r"[A-Ea-e]\d?'*", word) if letters else [word]
    return names


def _by_form(sheet: Sheet, written: list[Section], form: str) -> list[Section] | None:
    """Each name takes the next section if that has the name, or else an earlier one."""
    names = _names_in(form)
    if any(bar.jump for bar in sheet.bars):
        sheet.guess(sheet.bars[0], f"the signs are followed, and not the form {form[:40]!r}")
        return None
    if names and written[1:] and not written[0].name and not _named(written, names[0]):
        written[0].name = section_name(names[0])
    if not names or not all(_named(written, name) for name in names):
        sheet.guess(sheet.bars[0], f"the form {form[:40]!r} does not match the labels, so the bars are played as typed")
        return None
    unnamed = [section for section in written if not any(_is_called(section, _family(name)) for name in names)]
    waiting = [section for section in written if section not in unnamed]
    doubled = {_family(a) for a, b in pairwise(names) if _family(a) == _family(b)}
    order: list[Section] = []
    played: list[Section] = []
    passes: list[list[WrittenBar]] = []
    for name in names:
        if not (passes and _is_called(played[-1], _family(name))):
            is_next = waiting and (_is_called(waiting[0], name) or _named(written, name) is waiting[0])
            exact = next((section for section in waiting if section.name.lower() == name.lower()), None)
            section = waiting[0] if is_next else _named(played, name) if not exact else None
            section = section or exact or _named(written, name) or written[0]
            passes = _passes(section) if _family(name) in doubled else [_again(section) * section.times]
            passes = passes[-1:] if section in played else passes
            waiting = [other for other in waiting if other is not section]
            played.append(section)
        order.append(Section(played[-1].name, passes.pop(0)))
    for section in waiting + unnamed:
        if not _OUTSIDE_THE_FORM.fullmatch(section.name):
            sheet.guess(section.bars[0], f"the form {form[:40]!r} leaves out {section.name}, so it is played last")
    leading = [section for section in unnamed if written.index(section) < written.index(played[0])]
    return leading + order + [section for section in waiting + unnamed if section not in leading]


def _passes(section: Section) -> list[list[WrittenBar]]:
    """A repeat round a whole section is the AA of AABA, so each of its passes is one letter."""
    bars = _again(section)
    if not (bars[0].opens and (bars[-1].closes or any(bar.ending for bar in bars))):
        return [bars] * min(section.times, 64) or [bars]
    plain = [replace(bar, opens=False, closes=False, times=0, ending=()) for bar in bars]
    return [[plain[index] for index in one] for one in passes_from(unroll(Sheet(bars=bars)).order, 0)]
