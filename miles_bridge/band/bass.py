"""Bass lines. Each chord gets a landing note first; the notes between are then chosen to lead to the next."""

from __future__ import annotations

from collections.abc import Sequence
from random import Random

from miles_bridge.band.grid import EIGHTH, Span
from miles_bridge.band.paths import cheapest_path
from miles_bridge.band.style import Line, Style
from miles_bridge.music.chords.chord import Chord
from miles_bridge.music.notes import Note, folded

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


def _approaches(chord: Chord, target: int) -> dict[int, float]:
    """The notes that point at `target`, with costs: a semitone away, a step of the scale away, or its dominant."""
    options = {target - 1: 0.0, target + 1: 0.0 if (target + 1) % 12 in chord.scale else 0.9}
    options |= {pitch: 0.4 for pitch in (target - 2, target + 2) if pitch % 12 in chord.scale}
    options |= {pitch: 0.2 for pitch in (target - 5, target + 7) if pitch % 12 in chord.core}
    return {pitch: cost for pitch, cost in options.items() if LOWEST <= pitch <= HIGHEST}


def walk(span: Span, start: int, target: int | None, rng: Random) -> Line:
    """A pitch for each pulse: chord tones on the strong ones, others by step, and an approach note last."""
    chord, pulses = span.chord, span.pulses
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

    return dict(zip((pulse.beat for pulse in pulses), cheapest_path(start, stages, move_cost), strict=False))


def _alternate(chord: Chord, start: int, target: int | None) -> int:
    """The note that answers the landing: the fifth, or the third where the fifth is taken. A slash bass stays."""
    if chord.bass is not None:
        return start
    goal = start if target is None else target
    tones = [tone for tone in (*chord.core[2:3], *chord.core[:2]) if tone not in (start % 12, goal % 12)] or [start]
    options = [p for p in range(max(start - 9, LOWEST), min(start + 9, HIGHEST) + 1) if (p - tones[0]) % 12 == 0]
    return min(options or [start], key=lambda pitch: abs(pitch - goal))


def on_strong_beats(span: Span, start: int, target: int | None) -> Line:
    other = _alternate(span.chord, start, target)
    strong = [pulse.beat for pulse in span.pulses if pulse.place == 0]
    return {beat: other if index % 2 else start for index, beat in enumerate(strong)}


def pickup(span: Span, last: int, target: int | None) -> int | None:
    """The note that best leads from `last` into the next chord, if the span ends on a weak beat."""
    if target is None or len(span.pulses) < 2 or span.pulses[-1].place == 0:
        return None
    leads = {p: cost + abs(p - last) / 3 for p, cost in _approaches(span.chord, target).items() if p != last}
    return min(leads, key=leads.__getitem__, default=last)


def in_two(span: Span, start: int, target: int | None, rng: Random, pickups: float = 0.3) -> Line:
    """The strong beats, and at times a pickup, which is likelier before a leap."""
    line = on_strong_beats(span, start, target)
    last = line[max(line)]
    lead = pickup(span, last, target)
    if lead is not None and target is not None and rng.random() < (0.75 if abs(last - target) > 5 else pickups):
        line[span.pulses[-1].beat] = lead
    return line


class Bassist:
    def __init__(self, rng: Random) -> None:
        self._rng, self._previous = rng, _CENTRE
        self._aim: tuple[object, int | None] = (None, None)
        """The place that the last bar led into, and the pitch that it led to."""

    def play(self, spans: Sequence[Span], after: Span | Chord, style: Style) -> list[Note]:
        """One bar. `after` is the first span of the next, or the closing chord."""
        place, pitch = self._aim
        landings = [pitch if place == spans[0].place else self._landing(spans[0], style)]
        landings += [self._landing(span, style) for span in spans[1:]]
        if isinstance(after, Span):
            landings.append(self._landing(after, style))
            self._aim, next_chord = (after.place, landings[-1]), after.chord
        else:
            tone = lowest_tone(after)
            landings.append(None if tone is None else folded(tone, LOWEST, LOWEST + 11))
            self._aim, next_chord = (None, None), after
        notes = []
        next_chords = [*(span.chord for span in spans[1:]), next_chord]
        for span, chord, start, target in zip(spans, next_chords, landings, landings[1:], strict=False):
            if start is not None:
                pedal = span.chord.bass is not None and span.chord.bass == lowest_tone(chord)
                notes += self._notes(span, style.bass(span, start, None if pedal else target, self._rng))
        return notes

    def _landing(self, span: Span, style: Style) -> int | None:
        """The first pitch of a span: near the one before, and drawn to the middle of the bass."""
        tone, previous = lowest_tone(span.chord), self._previous
        if tone is None:
            return None
        if not span.fresh and span.chord.bass is None and not style.bass_keeps_to_roots and previous % 12 == tone:
            tone = self._rng.choice(span.chord.core[:3])
        costs = {
            pitch: abs(pitch - previous) + abs(pitch - _CENTRE) / 2 + self._rng.uniform(0, 7)
            for pitch in range(folded(tone, _LOWEST_LANDING, HIGHEST), _HIGHEST_LANDING + 1, 12)
        }
        self._previous = min(costs, key=costs.__getitem__)
        return self._previous

    def _notes(self, span: Span, line: Line) -> list[Note]:
        notes, onsets = [], sorted(line)
        for onset, end in zip(onsets, [*onsets[1:], span.end_beats], strict=True):
            weight = 84 if onset == span.start_beats else 66 if end - onset <= EIGHTH else 78
            length = end - onset - min(0.08, (end - onset) / 4)
            notes.append(Note(onset, length, line[onset], weight + self._rng.randint(-4, 4)))
        return notes
