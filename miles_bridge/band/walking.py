"""Jazz bass lines, in four and in two. Each leads from a chord's landing note to that of the next chord."""

from __future__ import annotations

from random import Random

from miles_bridge.band.grid import EIGHTH, Span
from miles_bridge.band.moment import Moment
from miles_bridge.band.paths import cheapest_path
from miles_bridge.band.style import Line
from miles_bridge.music.chords.chord import Chord

LOWEST, HIGHEST = 28, 55
"""The open E string, to the G an octave above the top string."""
_LEAP_COSTS = (2.0, 0.1, 0.1, 0.2, 0.2, 0.4, 3.0, 0.6, 1.8, 1.8, 3.5, 6.0, 1.0, *range(8, 24))
"""By semitones."""
_UNPREPARED = 3.0
"""For leaping to or from a note outside the chord."""
_FASTEST_SKIP_BPM = 200


def approaches(chord: Chord, target: int) -> dict[int, float]:
    """The notes that point at `target`, with costs: a semitone away, a step of the scale away, or its dominant."""
    options = {target - 1: 0.0, target + 1: 0.0 if (target + 1) % 12 in chord.scale else 0.6}
    options |= {pitch: 0.4 for pitch in (target - 2, target + 2) if pitch % 12 in chord.scale}
    options |= {pitch: 0.0 for pitch in (target - 5, target + 7) if pitch % 12 in chord.core}
    return {pitch: cost for pitch, cost in options.items() if LOWEST <= pitch <= HIGHEST}


def lead_in(chord: Chord, last: int, target: int, rng: Random) -> int:
    """A note that leads well from `last` to `target`."""
    leads = {p: cost + abs(p - last) / 3 + rng.random() for p, cost in approaches(chord, target).items() if p != last}
    return min(leads, key=leads.__getitem__, default=last)


def alternate(chord: Chord, start: int, target: int | None) -> int:
    """The note that answers the landing: the fifth, or the third where the fifth is taken. A slash bass stays."""
    if chord.bass is not None:
        return start
    goal = start if target is None else target
    tones = [tone for tone in (*chord.core[2:3], *chord.core[:2]) if tone not in (start % 12, goal % 12)] or [start]
    options = [p for p in range(max(start - 9, LOWEST), min(start + 9, HIGHEST) + 1) if (p - tones[0]) % 12 == 0]
    return min(options or [start], key=lambda pitch: abs(pitch - goal))


def walk(moment: Moment, span: Span, start: int, target: int | None) -> Line:
    """A pitch for each pulse: chord tones on the strong ones, others by step, and an approach note last."""
    if target is None:
        return in_two(moment, span, start, target)
    chord, pulses, rng = span.chord, span.pulses, moment.rng
    low, high = max(min(start, target) - 7, LOWEST), min(max(start, target) + 7, HIGHEST)
    inside = {*chord.core, start % 12}
    pool = [pitch for pitch in range(low, high + 1) if pitch % 12 in inside or pitch % 12 in chord.scale]
    stages = [
        {
            pitch: rng.uniform(0, 2) + 1.8 * (pitch in (start, target)) + 0.5 * (pitch % 12 not in inside)
            for pitch in pool
            if pulse.place or pitch % 12 in inside
        }
        for pulse in pulses[1:]
    ]
    if stages:
        stages[-1] = {p: cost + rng.uniform(0, 2) + (p == start) for p, cost in approaches(chord, target).items()}
        stages.append({target: 0.0})

    def move_cost(a: int, b: int) -> float:
        leap = abs(a - b)
        unprepared = leap > 2 and not (a % 12 in inside and (b % 12 in inside or b == target))
        return _LEAP_COSTS[leap] + _UNPREPARED * unprepared

    line = dict(zip((pulse.beat for pulse in pulses), cheapest_path(start, stages, move_cost), strict=False))
    return _with_skip(moment, span, line, 0.08 + 0.12 * moment.mood.busy)


def _with_skip(moment: Moment, span: Span, line: Line, chance: float) -> Line:
    """At times a note is plucked again, lightly, just before the next."""
    if moment.tempo_bpm > _FASTEST_SKIP_BPM or not span.in_quarters or moment.rng.random() >= chance:
        return line
    beat, end = moment.rng.choice(list(zip(line, [*list(line)[1:], span.end_beats], strict=True)))
    return line | {end - EIGHTH: line[beat]}


def in_two(moment: Moment, span: Span, start: int, target: int | None) -> Line:
    """The strong beats, and at times a pickup, which is likelier before a leap and at the end of a phrase."""
    other, rng = alternate(span.chord, start, target), moment.rng
    strong = [pulse.beat for pulse in span.pulses if pulse.place == 0]
    line = {beat: other if index % 2 else start for index, beat in enumerate(strong)}
    if target is not None:
        last = line[strong[-1]]
        chance = 0.25 + 0.2 * moment.mood.busy + 0.3 * (abs(last - target) > 5 or moment.ends_phrase)
        if span.pulses[-1].place and rng.random() < chance:
            line[span.pulses[-1].beat] = lead_in(span.chord, last, target, rng)
        elif len(strong) > 1 and span.chord.bass is None and rng.random() < 0.4:
            steps = [pitch for pitch in approaches(span.chord, target) if pitch % 12 in span.chord.scale]
            line[strong[-1]] = min(steps or [other], key=lambda pitch: abs(pitch - start) + 9 * (pitch == start))
    return _with_skip(moment, span, line, 0.2 + 0.15 * moment.mood.busy)
