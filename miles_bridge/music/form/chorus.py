"""Finding the solo chorus in a piece: what is left without pickup, intro and way out."""

from __future__ import annotations

from dataclasses import replace
from itertools import groupby, pairwise

from miles_bridge.errors import MilesError
from miles_bridge.music.form.marks import LAST_TIME, Sheet, WrittenBar
from miles_bridge.music.form.unroll import Form, Route, unroll

SHORTEST_CHORUS = 12
"""Fewer bars than this that are played twice are one chorus, not two."""
LONG_CHORUS = 24
_USUAL_LENGTHS = (8, 12, 16, 24, 32, 64)

LOOP_ALL = "Loop all bars"
"""On the first bar, these words keep every bar in the chorus."""

_INTRO = r"(?:\w+ )?intro(?:duction)?(?: .*)?"
_OUT = r"outro|ending|tag(?: ending)?|out[- ]?coda"
_VAMP = r".*\b(?:fade|vamp|open)\b.*"
_SOLOS = (
    r"(?:open (?:for )?)?solos(?: x\d+)?|solo (?:changes|form|section|chorus)|(?:changes|chords) for solos|blowing.*"
)
_AFTER_SOLOS = r"on cue|after solos?.*|head(?: out)?|out ?(?:head|chorus)|melody|interlude|shout.*"


def chorus_order(sheet: Sheet, form: Form) -> list[int]:
    """The bars that are played round and round, as indices into the sheet."""
    bars = sheet.bars
    if sheet.chorus is not None:
        return list(sheet.chorus)
    if bars[0].is_marked(LOOP_ALL):
        return form.order
    for bar in bars:
        for words in bar.words:
            if words.lower().lstrip("(").startswith(("solos ", "solo on", "solo over")) and not bar.is_marked(_SOLOS):
                sheet.guess(bar, f"MILES does not read the words {words!r}; --bars picks another loop")
    solos = next((i for i, bar in enumerate(bars) if bar.is_marked(_SOLOS)), 0)
    if solos > 1 and (section := _solo_section(sheet, form, solos)):
        return section
    order = _without_way_out(sheet, form)
    intro = _intro_length(bars)
    order = [i for i in order if i >= intro] or order
    if bars[0].short_beats and order[0] == 0 and any(order):
        order = order[1:]
    return _once(sheet, _without_lead_in(sheet, _without_padded_pickup(sheet, _without_spare_bars(sheet, order))))


def picked_order(sheet: Sheet, form: Form, first_number: int, last_number: int) -> list[int]:
    """The written bars from one number to another, with the repeats that lie between them."""
    numbers = [bar.number for bar in sheet.bars]
    if first_number not in numbers or last_number not in numbers:
        raise MilesError(f"it has no bars {first_number}-{last_number}: they run from {min(numbers)} to {max(numbers)}")
    first = numbers.index(first_number)
    last = numbers.index(last_number, first) if last_number in numbers[first:] else len(numbers) - 1
    while numbers[last + 1 : last + 2] == [last_number]:
        last += 1
    for _, group in groupby(form.order, key=lambda index: first <= index <= last):
        run = list(group)
        if first in run and last in run[run.index(first) :]:
            passes = passes_from(run[run.index(first) : len(run) - run[::-1].index(last)], first)
            return passes[0] if all(later == passes[0] for later in passes) else [i for p in passes for i in p]
    return list(range(first, last + 1))


def _solo_section(sheet: Sheet, form: Form, first: int) -> list[int]:
    bars = sheet.bars
    ends = (i for i in range(first + 1, len(bars)) if i in form.codas or bars[i].is_marked(f"{_OUT}|{_AFTER_SOLOS}"))
    section = [replace(bar, coda=False, to_coda=False) for bar in bars[first : next(ends, len(bars))]]
    for index, bar in enumerate(section):
        if bar.jump and not (bar.jump.to_segno and any(earlier.segno for earlier in section[:index])):
            section = [*section[:index], replace(bar, jump=None)]
            break
    starts_a_section = bars[first].opens or bars[first].section or bars[first - 1].ends_section
    if not any(bar.chords for bar in section) or not (starts_a_section or len(section) >= 8):
        sheet.guess(bars[first], "no solo changes follow the word that names them, so it is passed over")
        return []
    sheet.guess(bars[first], f"the solos start here, so the loop is bars {section[0].number}-{section[-1].number}")
    part = Sheet(bars=section)
    return [first + index for index in _once(part, _without_way_out(part, unroll(part)))]


def _intro_length(bars: list[WrittenBar]) -> int:
    """How many written bars come before the tune: a marked intro, and the verse of a tune with lettered sections."""
    length = 0
    for index, bar in enumerate(bars):
        verse = bar.is_marked("verse") and any(later.section == "A" for later in bars[index + 1 :])
        if index <= length + 1 and (verse or bar.is_marked(_INTRO)):
            rest = range(index + 1, len(bars))
            marked = (i for i in rest if bars[i].section or bars[i].is_marked("head|melody|theme|verse|chorus"))
            divided = (i for i in rest if bars[i].opens or bars[i].segno or _follows_section(bars, i))
            length = next(marked, 0) or next(divided, length)
    return length


def _follows_section(bars: list[WrittenBar], index: int) -> bool:
    return bars[index - 1].ends_section and not bars[index].ending


def _without_way_out(sheet: Sheet, form: Form) -> list[int]:
    bars, order = sheet.bars, form.order
    if form.taken:
        order = _with_jump(sheet, form, *form.taken[0])
    by_jump = {route.coda for _, route in form.taken}
    for place, index in enumerate(order):
        if place and bars[index].is_marked(_OUT):
            return _to_section_end(bars, order[:place]) if index in by_jump else order[:place]
        if place and index in form.codas and index not in by_jump:
            whole = _count(bars, order[:place]) in (12, 16, 32, 64) and _count(bars, order) not in (16, 32, 64)
            if form.departures or whole or _follows_section(bars, index) or bars[index].section.lower() == "coda":
                return order[:place]
            sheet.guess(bars[index], "this coda sign has no partner, so it is passed over")
    if form.departures and not form.codas and not form.taken:
        sheet.guess(bars[form.departures[0]], "there is no coda to go to")
    return order


def _with_jump(sheet: Sheet, form: Form, place: int, route: Route) -> list[int]:
    """A D.C. or D.S. either completes the chorus, as in AAB + A, or plays the tune again on the way out."""
    bars, order = sheet.bars, form.order
    top = order.index(route.target) if route.target in order[:place] else 0
    span = _count(bars, order[top:place])
    inner = [r for r in form.repeats if r.start <= route.source and r.last >= route.target]
    to_ending = route.jump.ending or any(repeat.detached for repeat in inner)
    leaves_late = route.leave is None or 0 <= route.source - route.leave <= span // 8 or route.leave > route.source
    is_whole = not inner and span >= LONG_CHORUS and span % 4 == 0
    uneven = route.coda is not None and is_whole and _count(bars, order) % 2
    last_time = route.jump.last_time or bars[route.source].is_marked(f".*(?:{LAST_TIME}).*")
    if last_time or (span >= SHORTEST_CHORUS and not to_ending and (leaves_late or uneven)):
        begun = any(r.start < route.target for r in inner) or any(bar.section for bar in bars[: route.target])
        sheet.guess(bars[route.source], "the jump only plays the tune again, so the chorus ends here")
        return order[0 if begun or span < SHORTEST_CHORUS else top : place]
    if route.coda is not None and route.leave is not None and route.coda in order[place:]:
        before = order.index(route.coda, place)
        whole = bars[route.leave].closes and not any(repeat.endings for repeat in inner)
        vamp = any(bar.is_marked(_VAMP) for bar in bars[route.coda :])
        if before >= LONG_CHORUS and (whole or vamp):
            sheet.guess(bars[route.coda], "the chorus is complete without this coda, so it is left out")
            return _to_section_end(bars, order[:before])
    return order


def _count(bars: list[WrittenBar], order: list[int]) -> int:
    """How many bars, without a short pickup."""
    return len(order) - (order.count(0) if bars[0].short_beats else 0)


def _to_section_end(bars: list[WrittenBar], order: list[int]) -> list[int]:
    """Without its coda, a section that was left early is played out."""
    for index in range(order[-1], min(order[-1] + 5, len(bars))):
        if bars[index].ending:
            break
        if bars[index].ends_section:
            return order + list(range(order[-1] + 1, index + 1))
    return order


def _without_spare_bars(sheet: Sheet, order: list[int]) -> list[int]:
    """Notation programs start a score with more bars than the tune needs, and people leave them in."""
    bars = sheet.bars
    used = [index for index, bar in enumerate(bars) if bar.chords or bar.copies or bar.notes]
    if used[-1] not in order or order[-1] <= used[-1]:
        return order
    end = len(order) - order[::-1].index(used[-1])
    spare = len(order) - end
    closed = next((place for place in range(end, len(order)) if bars[order[place - 1]].final), None)
    holds = [later - earlier for earlier, later in pairwise(used)]
    if closed is None and holds and spare >= max(7, 2 * max(holds)) and all(i > used[-1] for i in order[end:]):
        closed = end + -end % 4
    if closed is None:
        return order
    sheet.guess(bars[order[closed]], "from here on the bars are empty, so they are left out")
    return order[:closed]


def _without_lead_in(sheet: Sheet, order: list[int]) -> list[int]:
    """Drop the bars before the first chord, unless they come round again or complete a usual length."""
    count = next((place for place, index in enumerate(order) if sheet.bars[index].chords), 0)
    first, rest = sheet.bars[order[0]], order[count:]
    if not count or any(bar.chords for bar in sheet.bars[: order[0]]) or order[0] in rest or first.opens or first.segno:
        return order
    if (len(order) in _USUAL_LENGTHS[1:] and len(rest) not in _USUAL_LENGTHS) or (count == 1 and len(rest) % 2):
        return order
    sheet.guess(first, "the bars before the first chord only lead in, so they are left out")
    return rest


def _without_padded_pickup(sheet: Sheet, order: list[int]) -> list[int]:
    """Drop a first bar that only leads in, although rests fill it up to full length."""
    rest = [index for index in order if index]
    if order[0] or not rest or sheet.bars[0].opens or sheet.bars[0].segno or sheet.bars[0].short_beats:
        return order
    bar, second = sheet.bars[:2]
    marked = bar.double or second.opens or second.segno or (second.section and not bar.section)
    silent = all(change.chord.root is None for change in bar.chords)
    entry_beats = bar.notes[0].onset_beats if bar.notes else 0
    fits = len(rest) % 4 == 0
    if bar.number == 0 and second.number == 1 and (entry_beats or silent):
        return rest
    if silent:
        is_pickup = (marked and (entry_beats or fits)) or (entry_beats and len(order) % 4) or (fits and not bar.chords)
    else:
        is_pickup = entry_beats and ((marked and fits) or (entry_beats >= bar.beats / 2 and (marked or fits)))
    if not is_pickup or not (marked or second.chords):
        return order
    sheet.guess(bar, "this is read as a pickup, and left out of the chorus")
    return rest


def passes_from(order: list[int], top: int) -> list[list[int]]:
    starts = [place for place, index in enumerate(order) if index == top]
    return [order[start:end] for start, end in pairwise([*starts, len(order)])]


def _once(sheet: Sheet, order: list[int]) -> list[int]:
    """One pass of a repeat that goes round the whole tune."""
    bars = sheet.bars
    for top in dict.fromkeys(index for index in order if index == order[0] or bars[index].opens):
        first, *later = passes_from(order, top)
        lead = order.index(top)
        if not any(bars[index].chords for index in first):
            continue
        if not later or len(first) < (max(LONG_CHORUS, lead) if lead else SHORTEST_CHORUS):
            continue
        shared = sum(a == b for a, b in zip(first, later[-1], strict=False))
        tag = len(later[-1]) - shared
        uneven = len(first) % 4 == 0 and tag % 2 != (len(first) - shared) % 2
        if all(other == first for other in later):
            pass
        elif 0 < len(first) - shared <= 2 and 0 < tag <= 6 and (len(first) >= LONG_CHORUS or uneven):
            sheet.guess(bars[later[-1][shared]], "the last ending only ends the tune, so the chorus takes the first")
        else:
            continue
        if lead:
            sheet.guess(bars[top], "the chorus is taken to start at this repeat sign")
        return first
    return order
