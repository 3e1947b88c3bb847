"""From played lines to the note values that a copyist would write. Time is in steps, twelve to the beat."""

from __future__ import annotations

import math
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from miles_bridge.music.chart import Bar
from miles_bridge.music.grid import STEPS_PER_BEAT, quantised
from miles_bridge.music.phrase import Phrase
from miles_bridge.music.take import Turn

BEAT = STEPS_PER_BEAT
_EIGHTH, _SIXTEENTH = BEAT // 2, BEAT // 4


class Span(NamedTuple):
    start: int
    end: int
    pitch: int | None
    """None is a rest."""


@dataclass(frozen=True, slots=True)
class Value:
    """One note head or rest."""

    start: int
    steps: int
    span: Span
    """The whole note of which it is a tied part."""
    triplet: bool


def steps_of(beats: float) -> int:
    return round(beats * BEAT)


def _spans(turn: Turn, phrase: Phrase) -> list[Span]:
    """In steps from the take's start. Where a bar is not whole beats, or is compound, sixteenths are the grid."""
    offset = steps_of(turn.start_beats)
    if offset % BEAT == 0 and all(bar.meter[1] <= 4 for bar in phrase.changes.bars):
        notes = quantised(phrase.notes, phrase.tempo_bpm, phrase.feel)
        return [Span(offset + steps_of(n.onset_beats), offset + steps_of(n.end_beats), n.pitch) for n in notes]
    onsets = {round(note.onset_beats * 4) * _SIXTEENTH: note for note in phrase.notes}
    spans = []
    for (start, note), after in zip(onsets.items(), [*list(onsets)[1:], math.inf], strict=False):
        end = max(round(note.end_beats * 2) * _EIGHTH, start + _SIXTEENTH)
        spans.append(Span(offset + start, offset + int(after if after - end < _EIGHTH else end), note.pitch))
    return spans


def staff_of(lines: Sequence[tuple[Turn, Phrase]]) -> list[Span]:
    """The turns as one voice. Where two meet, the later has the beat in which it begins."""
    staff: list[Span] = []
    for turn, phrase in lines:
        spans, downbeat = _spans(turn, phrase), steps_of(turn.start_beats)
        if staff:
            free = min((staff[-1].start // BEAT + 1) * BEAT, downbeat)
            spans = [span._replace(start=max(span.start, free)) for span in spans if span.end > free]
        if staff and spans:
            first = max(spans[0].start // BEAT * BEAT, free)
            while staff and staff[-1].start >= first:
                staff.pop()
            if staff:
                staff[-1] = staff[-1]._replace(end=min(staff[-1].end, first))
        staff += spans
    return staff


def values_by_bar(spans: Sequence[Span], bars: Sequence[Bar], first_step: int) -> list[list[Value]]:
    """Each bar filled exactly with notes and rests that show its beats."""
    barlines = [first_step]
    for bar in bars:
        barlines.append(barlines[-1] + steps_of(bar.beats))
    inside = [Span(max(s.start, first_step), min(s.end, barlines[-1]), s.pitch) for s in spans]
    inside = [span for span in inside if span.start < span.end]
    edges = [first_step, *(edge for span in inside for edge in span[:2]), barlines[-1]]
    rests = [Span(start, end, None) for start, end in zip(edges[::2], edges[1::2], strict=True) if start < end]
    triplets = {edge // BEAT for edge in edges if edge % _SIXTEENTH}
    filled: list[list[Value]] = [[] for _ in bars]
    for span in sorted(inside + rests, key=lambda span: span.start):
        first, last = (bisect_right(barlines, step) - 1 for step in (span.start, span.end - 1))
        for index in range(first, last + 1):
            filled[index] += _values(span, bars[index], barlines[index], barlines[index + 1], triplets)
    return filled


def _values(span: Span, bar: Bar, downbeat: int, barline: int, triplets: set[int]) -> Iterator[Value]:
    at, end = max(span.start, downbeat), min(span.end, barline)
    while at < end:
        next_beat = (at // BEAT + 1) * BEAT
        whole_beat = at % BEAT == 0 and end >= next_beat
        triplet = at // BEAT in triplets and not whole_beat
        if triplet:
            room = min(end, next_beat) - at
            steps = next(steps for steps in (8, 6, 4, 2, 1) if steps <= room and (steps != 8 or at % 4 == 0))
        else:
            reach = end // BEAT * BEAT if end // BEAT in triplets else end
            steps = _longest(at - downbeat, reach - at, bar, rest=span.pitch is None)
        yield Value(at, steps, span, triplet)
        at += steps


def _longest(place: int, room: int, bar: Bar, rest: bool) -> int:
    """The longest plain or dotted value at a place in the bar that hides no strong beat."""
    count, unit = bar.meter
    length = steps_of(bar.beats)
    pulse = 3 * _EIGHTH if unit == 8 and count % 3 == 0 else BEAT
    half = 2 * pulse if length % (2 * pulse) == 0 else length
    within_pulse = pulse - place % pulse
    for steps in (72, 48, 36, 24, 18, 12, 9, 6, 3):
        if steps > room:
            continue
        within_half = place // half == (place + steps - 1) // half
        if steps <= within_pulse:
            fits = not rest or place % pulse == 0 or place % steps == 0
        elif place % pulse == 0 and steps % pulse == 0:
            fits = (place % steps == 0 and (steps != 3 * pulse or steps == length)) or not rest
        else:
            fits = not rest and pulse == BEAT and within_half and place % _EIGHTH == 0 and steps in (12, 18)
            fits = fits and (steps == room or (place + steps) % BEAT == 0)
        if fits:
            return steps
    return 1


def neighbours(spans: Sequence[Span]) -> dict[Span, Span]:
    """Each note that runs straight on into another, and that other."""
    return {span: after for span, after in pairwise(spans) if after.start - span.end < _EIGHTH}
