"""Plain lines made by rule, in microseconds a note: stand-ins for a late partner or band, and the demo's pianist."""

from __future__ import annotations

import math
import random
from itertools import pairwise

from miles_bridge.music.backing import BandBar, Occasion, Part
from miles_bridge.music.chart import Bar, Changes
from miles_bridge.music.chords.chord import Chord
from miles_bridge.music.notes import Note, folded
from miles_bridge.music.swing import Feel, offbeat_at, swung

_FIGURES = (
    (0, 1, 2, 3, 4, 5, 7),
    (1, 2, 3, 4, 5, 6, 7, 8),
    (0, 3, 4, 5, 6, 8, 9),
    (1, 2, 3, 5, 6, 7, 9),
    (2, 3, 4, 5, 6, 7, 8, 9, 10),
    (0, 2, 3, 5, 7, 8),
    (1, 3, 4, 5, 8, 9, 11),
    (0, 1, 3, 6, 7, 8, 10),
)
"""Onsets in eighths, each filling most of two bars of 4/4."""
_FIGURE_BEATS = 8
_SIDE_STICK, _RIDE = 37, 51
_WHITE_KEYS = (0, 2, 4, 5, 7, 9, 11)


def riff(
    changes: Changes, seed: int, tempo_bpm: float, feel: Feel, lowest: int = 62, highest: int = 84
) -> tuple[Note, ...]:
    """One figure, stated every two bars or so over the chords of the moment, each time landing on a chord tone."""
    chance = random.Random(seed)
    eighths = chance.choice(_FIGURES)
    direction, moves = chance.choice((-1, 1)), []
    for _ in eighths:
        direction = -direction if chance.random() < 0.35 else direction
        moves.append(direction * chance.choice((1, 1, 1, 2, 2, 3)))
    notes: list[Note] = []
    starts = [0.0]
    for barline in changes.barlines_beats[1:-1]:
        if barline - starts[-1] >= _FIGURE_BEATS - 2:
            starts.append(barline)
    for start, end in pairwise([*starts, changes.length_beats]):
        onsets = [start + eighth / 2 for eighth in eighths if start + eighth / 2 <= end - 1] or [start]
        pitch = (lowest + highest) // 2 + chance.randint(-3, 3)
        ends = [*onsets[1:], min(onsets[-1] + 1.5, end)]
        for onset, until, move in zip(onsets, ends, moves, strict=False):
            offbeat, held = onset % 1 > 0, until - onset >= 1 or onset == onsets[-1]
            chord = changes.chord_at(onset + 0.5 if offbeat and held else onset)
            pitch = _moved(pitch, move if lowest < pitch + 2 * move < highest else -move, chord, held)
            velocity = 74 + 10 * offbeat + 6 * held + 2 * move
            notes.append(Note(onset, (until - onset) * 0.9, folded(pitch, lowest, highest), velocity))
    return swung(notes, offbeat_at(tempo_bpm, feel))


def _moved(pitch: int, steps: int, chord: Chord, on_chord: bool) -> int:
    """`steps` along the chord's scale, and on to a chord tone if asked."""
    scale, direction = chord.scale or _WHITE_KEYS, 1 if steps > 0 else -1
    targets = (chord.core if on_chord else ()) or scale
    remaining = abs(steps)
    while remaining > 0 or pitch % 12 not in targets:
        pitch += direction
        remaining -= pitch % 12 in scale
    return pitch


def left_hand(changes: Changes) -> tuple[Note, ...]:
    """The third and seventh of each chord, struck once, below middle C."""
    starts = [(beat, chord) for beat, chord in changes.chord_starts if beat < changes.length_beats]
    ends = [beat for beat, _ in starts[1:]] + [changes.length_beats]
    return tuple(
        Note(beat, min(1.25, (end - beat) * 0.9), folded(tone, 48, 59), 58)
        for (beat, chord), end in zip(starts, ends, strict=True)
        for tone in (chord.core[1::2] if len(chord.core) > 3 else chord.core[1:])
    )


def plain_backing(bar: Bar, occasion: Occasion) -> BandBar:
    """A stroke on each beat over the bass note of each chord. A count-in has no bass, and an ending one stroke."""
    beats = range(1 if occasion == "ending" else math.ceil(bar.beats))
    drum = _SIDE_STICK if occasion == "count-in" else _RIDE
    notes: list[tuple[Part, Note]] = [("drums", Note(beat, 0.25, drum, 70)) for beat in beats]
    for beat in beats if occasion == "bar" else ():
        chord = Changes((bar,)).chord_at(beat)
        if (tone := chord.root if chord.bass is None else chord.bass) is not None:
            notes.append(("bass", Note(beat, 0.9, folded(tone, 33, 44), 76)))
    return tuple(notes)
