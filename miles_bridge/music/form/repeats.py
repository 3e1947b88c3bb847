"""Pairing up repeat signs and endings, including the sloppy ones that people write."""

from __future__ import annotations

from dataclasses import dataclass, field

from miles_bridge.music.form.marks import Sheet, WrittenBar


@dataclass(frozen=True, slots=True)
class Ending:
    """Bars are indices into the sheet, here and in `Repeat`."""

    numbers: tuple[int, ...]
    first: int
    last: int


@dataclass(eq=False, slots=True)
class Repeat:
    start: int
    last: int
    """The closing bar, or the last bar of the last ending."""
    passes: list[Ending | None]
    """The ending that each pass takes, if any."""
    endings: list[Ending] = field(default_factory=list)
    detached: list[Ending] = field(default_factory=list)
    """Endings that stand after a D.C. or D.S., and are reached only by it."""


def find_repeats(sheet: Sheet) -> list[Repeat]:
    bars = sheet.bars
    repeats: list[Repeat] = []
    opened: list[int] = []
    resume = 0
    index = 0
    while index < len(bars):
        bar = bars[index]
        if bar.opens:
            opened.append(index)
        forked = [repeat for repeat in repeats if repeat.endings] if bar.ending else []
        if forked and bars[index - 1].jump and bar.ending[0] > 1:
            home = next((r for r in reversed(forked) if bar.ending[0] - 1 in r.endings[-1].numbers), forked[-1])
            home.detached.append(Ending(bar.ending, index, _bracket_end(bars, index)))
        elif bar.ending and not (bar.ending[0] > 1 and repeats and repeats[-1].last == index - 1):
            repeats.append(_with_endings(sheet, opened.pop() if opened else resume, index))
            final = repeats[-1].endings[-1]
            index = final.last if bars[final.last].closes and not bars[final.first].opens else final.first
            resume = final.last + 1
            if bars[final.first].opens and final.first > repeats[-1].endings[0].first:
                opened.append(final.first)
        elif bar.closes:
            repeats += _plain(sheet, opened.pop() if opened else None, min(resume, index), index)
            resume = index + 1
        index += 1
    for start in opened:
        sheet.guess(bars[start], "the repeat that opens here is never closed, so it is played once")
    for index, bar in enumerate(bars):
        if bar.times > 1 and not bar.closes and not any(r.start <= index <= r.last for r in repeats):
            sheet.guess(bar, f"the count x{bar.times} stands in no repeat, so it is passed over")
    return repeats


def _plain(sheet: Sheet, start: int | None, resume: int, last: int) -> list[Repeat]:
    bars = sheet.bars
    if start is None:
        start = resume
        at_the_end = last + 1 == len(bars) or bars[last].jump or bars[last + 1].coda
        if resume and at_the_end and last - resume >= 8:
            sheet.guess(bars[last], "this repeat has no opening sign, so it is read as the end of the chorus")
            return []
        if resume:
            sheet.guess(bars[last], f"this repeat has no opening sign, so it goes back to bar {bars[start].number}")
    times = next((bar.times for bar in reversed(bars[start : last + 1]) if _counts(bar, bars[last])), 2)
    return [Repeat(start, last, [None] * times)]


def _counts(bar: WrittenBar, closing: WrittenBar) -> bool:
    """Whether a count such as "3x" belongs to the repeat that `closing` ends, and not to one inside it."""
    return bar.times > 0 and (bar is closing or not bar.closes)


def _bracket_end(bars: list[WrittenBar], first: int) -> int:
    """Where an ending's bracket stops or, if it is left open, its section."""
    for index in range(first, len(bars) - 1):
        bar, following = bars[index], bars[index + 1]
        if bar.ending_stops or bar.ends_section or following.ending or following.opens or following.section:
            return index
    return len(bars) - 1


def _ending_at(bars: list[WrittenBar], first: int) -> tuple[Ending, bool]:
    """The ending that starts at `first`, and whether another of its group follows. Signs outrank the bracket."""
    numbers, bracket_end = bars[first].ending, _bracket_end(bars, first)
    for index in range(first, len(bars)):
        bar, following = bars[index], bars[index + 1] if index + 1 < len(bars) else None
        if bar.jump and not bar.closes and following and following.ending:
            return Ending(numbers, first, index if 1 in numbers else bracket_end), False
        if following and following.ending and (following.ending[0] > 1 or (1 in numbers and not following.opens)):
            return Ending(numbers, first, index), True
        if bar.closes and (1 in numbers or index == bracket_end):
            return Ending(numbers, first, index), False
        if bar.closes or not following or following.opens or following.ending or following.coda:
            break
    return Ending(numbers, first, bracket_end), False


def _with_endings(sheet: Sheet, start: int, fork: int) -> Repeat:
    bars = sheet.bars
    endings: list[Ending] = []
    more = True
    while more:
        ending, more = _ending_at(bars, endings[-1].last + 1 if endings else fork)
        endings.append(ending)
    numbers = sorted(number for ending in endings for number in ending.numbers)
    passes: list[Ending | None] = [ending for n in numbers for ending in endings if n in ending.numbers]
    if len(set(numbers)) < len(numbers):
        sheet.guess(bars[fork], "the endings' numbers overlap, so each ending is played once")
        passes = list(endings)
    elif numbers != list(range(1, len(numbers) + 1)):
        sheet.guess(bars[fork], f"the endings are numbered {', '.join(map(str, numbers))}; each is played in turn")
    final = endings[-1]
    if len(endings) == 1 and 1 in numbers and (bars[final.last].closes or not bars[final.last].jump):
        passes.append(None)
    elif bars[final.last].closes and len(final.numbers) == 1 and not bars[final.first].opens:
        sheet.guess(bars[final.last], "the repeat sign in the last ending is not taken")
    for ending in dict.fromkeys(filter(None, passes[:-1])):
        if not bars[ending.last].closes:
            sheet.guess(bars[ending.last], "this ending has no repeat sign, but is repeated as if it had")
    return Repeat(min(start, fork), final.last, passes, endings)
