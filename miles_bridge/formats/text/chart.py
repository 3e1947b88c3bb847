"""A typed chart, such as "| Dm7 G7 | Cmaj7 | % |" under a few lines of title, tempo, meter and feel.

Each line is a remark, a fact, a row of bars, a label or a direction. Any other is named among the guesses.
"""

from __future__ import annotations

import re

from miles_bridge.errors import MilesError
from miles_bridge.formats.text.bars import LABEL, ORDINAL, SECTION_WORDS, BarLines
from miles_bridge.formats.text.heading import Heading, field_in
from miles_bridge.formats.text.rows import COUNT, barred, is_mostly_chords, plain_lines, words_in
from miles_bridge.formats.text.sections import arrange, count_in
from miles_bridge.formats.text.spelling import Spelling, could_be_chord
from miles_bridge.music.chords.grammar import chord_or_none
from miles_bridge.music.form.marks import Sheet, ending_numbers

MAX_TEXT_LENGTH = 100_000
MAX_LINE_LENGTH = 10_000
MAX_LINES = 3_000

_NAME = rf"(?:{SECTION_WORDS})(?: ?\d\b)?|[A-H][1-4]?['’]*"
_SECTION = re.compile(
    rf"""(?:\#\ )?(?:[(*=-]*\ ?(?P<name>{_NAME.replace(" ", "[ ]")})\ ?[).*=-]*|\[(?P<boxed>[^\[\]]+)\]):?
    \ ?(?:\(?(?:\d+\ (?:bars|measures)|(?:bars|mm?\.)\ ?\d+[-–]\d+)\)?
        |(?P<count>{COUNT})|\(?(?:repeat|again|same|as\ (?:above|before))\)?
        |\(?(?:=|same\ as|as|like|repeat)\ ?\[?(?P<model>{_NAME.replace(" ", "[ ]")})\]?\)?)?:?""",
    re.VERBOSE | re.IGNORECASE,
)
_RECALL = re.compile(r"(?i)^\(?(?:repeat|play|back to) (?:the )?(.*?)\)?$")
_TABLATURE = re.compile(r"(?i)[a-g][b#]? ?[|:][-\d|/\\~()^hpbrsx* ]*---[-\d|/\\~()^hpbrsx* ]*")


def check_size(text: str) -> None:
    if len(text) > MAX_TEXT_LENGTH:
        raise MilesError(f"it has no iReal Pro link, and is over a typed chart's limit of {MAX_TEXT_LENGTH} characters")
    if any(len(line) > MAX_LINE_LENGTH for line in text.splitlines()):
        raise MilesError(f"a line is over the limit of {MAX_LINE_LENGTH} characters")
    if len(text.splitlines()) > MAX_LINES:
        raise MilesError(f"it has more than {MAX_LINES} lines, which is the limit")


def read_text_chart(text: str) -> Sheet:
    check_size(text)
    lines = plain_lines(text)
    reader = _Lines(lines)
    for number, line in enumerate(lines, 1):
        try:
            reader.read(line)
        except MilesError as error:
            raise MilesError(f"line {number}: {error}") from error
    return reader.finish()


def _is_row(line: str) -> bool:
    return "|" in line and not (line.startswith(("#", "//", ";")) or field_in(line) or _TABLATURE.fullmatch(line))


def _label_and_rest(line: str) -> tuple[str, str]:
    label = LABEL.match(line)
    return (label[0], line[label.end() :]) if label else ("", line)


class _Lines:
    def __init__(self, lines: list[str]) -> None:
        self._sheet = Sheet()
        self._heading = Heading(self._sheet)
        self._first_remark = ""
        tidy = [" ".join(line.split()) for line in lines]
        rows = [line[: line.rindex("|")] if line.startswith("|") else line for line in tidy if _is_row(line)]
        self._has_barlines = bool(rows)
        loose = [_label_and_rest(line)[1] for line in tidy if line and not field_in(line)]
        rows = rows or [line for line in loose if barred(line, 4, False)]
        self._has_labels = self._has_barlines or any(words_in(row)[1:] for row in rows)
        self._has_lyrics = sum(len(line.split()) > 3 and not is_mostly_chords(line) for line in loose) > len(rows) / 2
        words = [word for row in rows for word in words_in(_label_and_rest(row)[1])]
        lettered = sum(chord_or_none(word) is not None for word in words)
        if not self._has_barlines and 2 * lettered > len(words):
            # Among chords in letters, a line such as "La la la" is sung.
            words = [word for row in rows if any(map(chord_or_none, words_in(row))) for word in words_in(row)]
        self._spelling = Spelling(words, any(line.lower().startswith("tom:") for line in tidy))
        self._bars = BarLines(self._sheet, self._spelling)

    def read(self, typed: str) -> None:
        line, bars = " ".join(typed.split()), self._bars
        section = _SECTION.fullmatch(_RECALL.sub(r"\1", line)) if self._has_labels or not could_be_chord(line) else None
        if line.startswith(("#", "//", ";")) and not section:
            self._first_remark = self._first_remark or line[2:] * (line.startswith("# ") and not self._sheet.bars)
        elif not re.search(r"[\w%𝄋𝄌|¾]", line):
            return
        elif field_in(line):
            self._heading.read_fields(bars.coming, line)
        elif _is_row(line):
            if bars.sections[-1].bars or is_mostly_chords(line) or not self._is_heading_row(line):
                bars.read(line)
        elif re.fullmatch(rf"{ORDINAL}|\[?[1-4](?:\.\]?|\])", line):
            bars.coming.ending = ending_numbers(line)
        elif section and not re.fullmatch(r"\d+/\d+", section["boxed"] or ""):
            bars.mark_section(
                section["name"] or section["boxed"], count_in(section["count"] or ""), section["model"] or ""
            )
        elif not self._read_loose_chords(typed) and not bars.read_direction(line):
            self._read_prose(line)

    def _is_heading_row(self, line: str) -> bool:
        """Facts that are set apart by bars, as in "Bossa | 3/4 | 120 bpm", are read as facts."""
        is_ruled = any(map(could_be_chord, words_in(line))) or line.startswith("|") or line.endswith(("|", "|:"))
        if is_ruled and not any(field_in(piece.strip()) for piece in line.split("|")):
            return False
        self._read_prose(line)
        return True

    def _read_loose_chords(self, typed: str) -> bool:
        label, rest = _label_and_rest(typed)
        row = barred(rest, self._bars.coming.meter[0], not self._has_lyrics)
        if row is None or not any(map(self._spelling.chord, words_in(rest))):
            return False
        if self._has_barlines:
            if not any(map(chord_or_none, words_in(rest))):
                return False
            raise MilesError(f"the chords {typed[:40]!r} need bar lines, as in '| Dm7 G7 | Cmaj7 |'")
        if not self._sheet.bars:
            self._sheet.guess(self._bars.coming, "there are no bar lines, so each chord or close group gets one bar")
        self._bars.read(f"{label} {row}".strip())
        return True

    def _read_prose(self, line: str) -> None:
        sheet, bar = self._sheet, self._bars.coming
        rest = self._heading.read_facts(bar, line)
        words = words_in(rest)
        if is_mostly_chords(rest) and sum(word[0].isupper() and bool(chord_or_none(word)) for word in words) > 1:
            stranger = next((word for word in words if not could_be_chord(word)), rest)
            raise MilesError(f"unknown chord {stranger[:40]!r}")
        if not rest:
            return
        if sheet.bars or self._bars.sections[1:]:
            sheet.guess(bar, f"the line {rest[:60]!r} has no bars, so it is passed over")
        elif rest.lower().startswith(("by ", "music by ")):
            sheet.composer = rest.split(" ", 1 + rest.lower().startswith("music"))[-1]
        elif not sheet.title and not re.match(r"[\w ]{1,24}[:=].*\d|.*:$", rest):
            sheet.title = rest
            if re.search(r"\d/\d|(?i:bpm)", rest):
                sheet.guess(bar, f"{rest[:60]!r} is read as the title; give a meter or tempo a line of its own")
        else:
            bar.words.append(rest)
            sheet.guess(bar, f"the line {rest[:60]!r} is read only for a style and tempo in words")

    def finish(self) -> Sheet:
        sheet, heading = self._sheet, self._heading
        if not sheet.bars:
            raise MilesError("it has no chord symbols in bars, as in '| Dm7 G7 | Cmaj7 |', and no iReal Pro link")
        sheet.title = sheet.title or self._first_remark
        self._bars.finish(heading.has_meter)
        self._read_trailing_facts()
        typed_count = len(sheet.bars)
        arrange(sheet, self._bars.sections, heading.form)
        if heading.bar_count not in (None, typed_count, len(sheet.bars)) and not any(bar.closes for bar in sheet.bars):
            sheet.guess(sheet.bars[0], f"the heading counts {heading.bar_count} bars, but {typed_count} are typed")
        return sheet

    def _read_trailing_facts(self) -> None:
        """A key, tempo or feel under the last bar is the whole chart's. A meter there comes too late."""
        first, last, after = self._sheet.bars[0], self._sheet.bars[-1], self._bars.coming
        first.key, first.tempo_bpm = first.key or after.key, first.tempo_bpm or after.tempo_bpm
        first.words += after.words
        if after.meter != last.meter and after.meter != (4, 4):
            raise MilesError("the meter {}/{} stands after the last bar; put it before the first".format(*after.meter))
