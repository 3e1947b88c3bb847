"""The v1 timing stage: each bar is a few groups of evenly spaced notes and rests."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from miles_bridge.music.chart import Changes
from miles_bridge.partners.thesis.tokens.vocabulary import BARLINE, REST, SPEED_BEATS, Slot, Step, speed_of

SHORTEST_NOTE_BEATS = 0.12
_SNAP_BEATS = 0.012
_IGNORABLE_GAP = 0.6
"""As a share of the length of the note before it."""
_LOOSENESS_BEATS = 0.06
"""A played group that ends this soon after a grid line is not rounded up to the next."""
_SAME_ERROR_BEATS = 0.02


def write_timing(slots: Sequence[Slot], changes: Changes) -> list[Step]:
    """Steps for a line, with rests, a speed for each group, and a barline after every bar."""
    bars: list[list[Slot]] = [[] for _ in changes.bars]
    for step, start, end in slots:
        index = changes.bar_at(start + _SNAP_BEATS)
        downbeat = changes.barlines_beats[index]
        bars[index].append(Slot(step, max(start - downbeat, 0.0), min(end - downbeat, changes.bars[index].beats)))
    steps: list[Step] = []
    for played, bar in zip(bars, changes.bars, strict=True):
        steps += _grouped(list(_with_rests(played, bar.beats)), bar.beats)
        steps.append(Step(BARLINE))
    return steps


def _with_rests(slots: Sequence[Slot], bar_beats: float) -> Iterator[Slot]:
    """Slots that tile the bar, unless it is empty."""
    if slots and slots[0].start_beats >= SHORTEST_NOTE_BEATS:
        yield Slot(Step(REST), 0.0, slots[0].start_beats)
    for (step, start, end), following in zip_longest(slots, slots[1:]):
        next_start = following.start_beats if following else bar_beats
        if next_start - end < _IGNORABLE_GAP * (end - start):
            yield Slot(step, start, next_start)
        else:
            yield Slot(step, start, end)
            yield Slot(Step(REST), end, next_start)


def _grouped(slots: Sequence[Slot], bar_beats: float) -> Iterator[Step]:
    """Grow each group for as long as even spacing describes it no worse."""
    first, start = 0, 0.0
    while first < len(slots):
        size = 1
        error, speed, end = _as_group(slots[first : first + 1], start, bar_beats)
        while first + size < len(slots):
            grown = _as_group(slots[first : first + size + 1], start, bar_beats)
            if grown[0] > error + _SAME_ERROR_BEATS:
                break
            (error, speed, end), size = grown, size + 1
        for place, slot in enumerate(slots[first : first + size]):
            yield Step(slot.step.symbol, speed, slot.step.loud, opens_group=place == 0)
        first, start = first + size, end


def _as_group(members: Sequence[Slot], start_beats: float, bar_beats: float) -> tuple[float, str, float]:
    """The mean error of the members' ends when evenly spaced, the group's speed, and its end."""
    speed = speed_of((members[-1].end_beats - members[0].start_beats) / len(members))
    end = min(_rounded_up(members[-1].end_beats - _LOOSENESS_BEATS, speed), bar_beats)
    each = (end - start_beats) / len(members)
    error = sum(abs(slot.end_beats - start_beats - each * place) for place, slot in enumerate(members, start=1))
    return error / len(members), speed, end


def _rounded_up(beats: float, speed: str) -> float:
    return math.ceil(beats / SPEED_BEATS[speed] - 1e-9) * SPEED_BEATS[speed]


def read_timing(steps: Sequence[Step], changes: Changes) -> list[Slot]:
    """Stretch each bar's steps to fill it. Bars past the end of `changes` are left out."""
    bars: list[list[list[Step]]] = [[]]
    for step in steps:
        if step.symbol == BARLINE:
            bars.append([])
        elif step.opens_group or not bars[-1]:
            bars[-1].append([step])
        else:
            bars[-1][-1].append(step)
    slots = []
    for groups, bar, downbeat in zip(bars, changes.bars, changes.barlines_beats, strict=False):
        total = sum(step.nominal_beats for group in groups for step in group)
        nominal = start = 0.0
        for group in groups:
            nominal += len(group) * group[0].nominal_beats
            end = min(_rounded_up(nominal / total * bar.beats, group[0].speed), bar.beats)
            if end > start:
                each, at = (end - start) / len(group), downbeat + start
                slots += [Slot(step, at + each * place, at + each * (place + 1)) for place, step in enumerate(group)]
                start = end
    return slots
