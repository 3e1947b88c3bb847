"""Bass lines. Each chord gets a landing note first; the notes between are then chosen to lead to the next."""

from __future__ import annotations

from collections.abc import Sequence
from random import Random
from typing import Literal

from miles_bridge.band.grid import EIGHTH, Pulse, Span
from miles_bridge.band.paths import cheapest_path
from miles_bridge.music.chords.chord import Chord
from miles_bridge.music.notes import Note, folded

Gait = Literal["walk", "two", "bossa", "waltz"]
LOWEST, HIGHEST = 28, 55
"""The open E string, to the G an octave above the top string."""
_LOWEST_LANDING, _HIGHEST_LANDING, _CENTRE = 29, 50, 39
_LEAP_COSTS = (9.0, 0.0, 0.0, 0.5, 0.6, 1.0, 3.0, 1.4, 3.0, 3.0, 4.0, 6.0, 2.5, *range(8, 24))
"""By semitones. A repeated note stalls the line."""
_UNPREPARED = 3.0
"""For leaping to or from a note outside the chord."""


def lowest_tone(chord: Chord) -> int | None:
    """The pitch class that the bass states."""
    return chord.root if chord.bass is None else chord.bass


def _landings(spans: Sequence[Span], gait: Gait, rng: Random) -> list[int | None]:
    """The first pitch of each span: near the one before, drawn to the middle of the bass, and at last to the first."""
    landings: list[int | None] = []
    previous, first = _CENTRE, None
    for index, span in enumerate(spans):
        tone = lowest_tone(span.chord)
        if tone is None:
            landings.append(None)
            continue
        if not span.fresh and span.chord.bass is None and gait != "bossa" and previous % 12 == tone:
            tone = rng.choice(span.chord.core[:3])
        home, pull = (first, 1.5) if first and index >= len(spans) - 2 else (_CENTRE, 0.5)
        costs = {
            pitch: abs(pitch - previous) + pull * abs(pitch - home) + rng.uniform(0, 7)
            for pitch in range(folded(tone, _LOWEST_LANDING, HIGHEST), _HIGHEST_LANDING + 1, 12)
        }
        previous = min(costs, key=costs.__getitem__)
        first = first or previous
        landings.append(previous)
    return landings


def _approaches(chord: Chord, target: int) -> dict[int, float]:
    """The notes that point at `target`, with costs: a semitone away, a step of the scale away, or its dominant."""
    options = {target - 1: 0.0, target + 1: 0.0 if (target + 1) % 12 in chord.scale else 0.9}
    options |= {pitch: 0.4 for pitch in (target - 2, target + 2) if pitch % 12 in chord.scale}
    options |= {pitch: 0.2 for pitch in (target - 5, target + 7) if pitch % 12 in chord.core}
    return {pitch: cost for pitch, cost in options.items() if LOWEST <= pitch <= HIGHEST}


def _walk(chord: Chord, pulses: Sequence[Pulse], start: int, target: int | None, rng: Random) -> list[int]:
    """A pitch for each pulse: chord tones on the strong ones, others by step, and an approach note last."""
    goal = start if target is None else target
    low, high = max(min(start, goal) - 5, LOWEST), min(max(start, goal) + 7, HIGHEST)
    inside = {*chord.core, start % 12}
    pool = [pitch for pitch in range(low, high + 1) if pitch % 12 in inside or pitch % 12 in chord.scale]
    stages = [
        {
            pitch: rng.uniform(0, 1.6) + 1.5 * (pitch in (start, goal)) + 0.5 * (pitch % 12 not in inside)
            for pitch in pool
            if pulse.place or pitch % 12 in inside
        }
        for pulse in pulses[1:]
    ]
    if stages and target is not None:
        stages[-1] = {p: cost + rng.uniform(0, 1.6) for p, cost in _approaches(chord, target).items()}
        stages.append({target: 0.0})

    def move_cost(a: int, b: int) -> float:
        leap = abs(a - b)
        return _LEAP_COSTS[leap] + (_UNPREPARED if leap > 2 and not (a % 12 in inside and b % 12 in inside) else 0)

    return cheapest_path(start, stages, move_cost)[: len(pulses)]


def _alternate(chord: Chord, start: int, target: int | None) -> int:
    """The note that answers the landing: the fifth, or the third where the fifth is taken. A slash bass stays."""
    if chord.bass is not None:
        return start
    goal = start if target is None else target
    tones = [tone for tone in (*chord.core[2:3], *chord.core[:2]) if tone not in (start % 12, goal % 12)] or [start]
    options = [p for p in range(max(start - 9, LOWEST), min(start + 9, HIGHEST) + 1) if (p - tones[0]) % 12 == 0]
    return min(options or [start], key=lambda pitch: abs(pitch - goal))


def _sparse(span: Span, gait: Gait, start: int, target: int | None, rng: Random) -> dict[float, int]:
    """Pitch by onset, for the strong pulses and at times a pickup into the next span."""
    other = _alternate(span.chord, start, target)
    strong = [pulse.beat for pulse in span.pulses if pulse.place == 0]
    line = {beat: other if index % 2 else start for index, beat in enumerate(strong)}
    last = line[strong[-1]]
    if gait == "bossa":
        line |= {beat - EIGHTH: line[beat] for beat in strong[1:] if beat - EIGHTH > span.start_beats}
    if target is None or len(span.pulses) < 2 or span.pulses[-1].place == 0:
        return line
    leads = {p: cost + abs(p - last) / 3 for p, cost in _approaches(span.chord, target).items() if p != last}
    lead = min(leads, key=leads.__getitem__, default=last)
    if gait == "bossa":
        line[span.end_beats - EIGHTH] = lead if rng.random() < 0.3 else last
    elif rng.random() < (0.75 if gait == "waltz" or abs(last - target) > 5 else 0.3):
        line[span.pulses[-1].beat] = lead
    return line


def bass_line(spans: Sequence[Span], gait: Gait, rng: Random) -> list[Note]:
    """The last span leads back into the first."""
    landings = _landings(spans, gait, rng)
    notes = []
    for index, (span, start) in enumerate(zip(spans, landings, strict=True)):
        if start is None:
            continue
        after = (index + 1) % len(spans)
        target = landings[after]
        pedal = span.chord.bass is not None and span.chord.bass == lowest_tone(spans[after].chord)
        if pedal:
            line = _sparse(span, gait, start, None, rng)
        elif gait == "walk" or (gait == "waltz" and span.bar % 4 == 3):
            pitches = _walk(span.chord, span.pulses, start, target, rng)
            line = {pulse.beat: pitch for pulse, pitch in zip(span.pulses, pitches, strict=True)}
        else:
            line = _sparse(span, gait, start, target, rng)
        onsets = sorted(line)
        for onset, end in zip(onsets, [*onsets[1:], span.end_beats], strict=True):
            weight = 84 if onset == span.start_beats else 66 if end - onset <= EIGHTH else 78
            notes.append(
                Note(onset, end - onset - min(0.08, (end - onset) / 4), line[onset], weight + rng.randint(-4, 4))
            )
    return notes
