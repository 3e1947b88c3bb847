"""The chords and the metre under a line, as tables with a row for each half beat."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import cache
from typing import get_args

import numpy as np

from miles_bridge.music.chart import Bar, Changes
from miles_bridge.music.chords.chord import Chord, Quality
from miles_bridge.music.grid import STEPS_PER_BEAT
from miles_bridge.partners.sideman.network import Floats, Ints

HALF_BEAT = STEPS_PER_BEAT // 2
QUALITIES = get_args(Quality)
PLACES = 7 * 4
"""The beats of a bar of four and of a bar of three, in each of four bars."""

CORE, NAMED, SCALE, ROOT = range(4)
KEY_CHANNEL = 8

_ROTATIONS = (np.arange(12)[:, None] + np.arange(12)) % 12


@cache
def _marks(chord: Chord) -> Floats:
    marks = np.zeros((4, 12), np.float32)
    for row, tones in enumerate((chord.core, chord.tones, chord.scale, chord.core[:1])):
        marks[row, list(tones)] = 1
    return marks


def key_profile(bars: Sequence[Bar]) -> Floats:
    """How much the tune's chords use each pitch class, from 0 to 1. It stands in for a key signature."""
    use = np.sum([_marks(c.chord)[CORE] * bar.beats / len(bar.chords) for bar in bars for c in bar.chords], axis=0)
    profile: Floats = (use / max(use.max(), 1)).astype(np.float32)
    return profile


def _place_in_bar(beat: int, beats: int) -> int:
    """Odd metres are heard as threes, then twos: five is 3 + 2."""
    if beats % 3 == 0 or (beats % 2 and beat < 3):
        return 4 + beat % 3
    return 3 - (beats - 1 - beat) % 4 if beats > 2 else beat


class ChordTables:
    """Steps count from the first downbeat of `changes`; the bars `before` it have negative ones."""

    def __init__(self, changes: Changes, profile: Floats, before: tuple[Bar, ...] = (), first_bar: int = 0) -> None:
        whole = Changes(before + changes.bars + changes.following)
        self._offset = round(2 * whole.barlines_beats[len(before)])
        beats = [cell / 2 + 0.01 for cell in range(math.ceil(2 * whole.length_beats))]
        chords = [whole.chord_at(beat) for beat in beats]
        bars = [whole.bar_at(beat) for beat in beats]
        self.places = np.array(
            [
                (bar - len(before) + first_bar) % 4 * 7
                + _place_in_bar(int(beat - whole.barlines_beats[bar]), math.ceil(whole.bars[bar].beats))
                for beat, bar in zip(beats, bars, strict=True)
            ]
        )
        self.marks = np.array([_marks(chord) for chord in chords])
        """[cell, CORE to ROOT, pitch class]."""
        roots = np.array([chord.root or 0 for chord in chords])
        qualities = np.array([QUALITIES.index(chord.quality) for chord in chords])
        sounding = np.array([[chord.root is not None] for chord in chords])
        self.degrees = qualities[:, None] * 12 + (np.arange(12) - roots[:, None]) % 12 * sounding
        """[cell, pitch class]: the chord's quality and the degree in it, as one number."""
        self._channels = self._stacked(profile)

    def _stacked(self, profile: Floats) -> Floats:
        cells = np.arange(len(self.marks))

        def later(half_beats: int) -> Floats:
            return self.marks[np.clip(cells + half_beats, 0, cells[-1])]

        degrees = [marks[:, ROOT][:, _ROTATIONS[-np.arange(12)]] for marks in (self.marks, later(2))]
        singles = (later(-2)[:, CORE], later(2)[:, CORE], later(4)[:, CORE], later(4)[:, ROOT])
        key = np.broadcast_to(profile, singles[0].shape)
        return np.concatenate([self.marks, np.stack([*singles, key], axis=1), *degrees], axis=1)

    def cells(self, steps: Ints) -> Ints:
        return np.minimum(np.maximum(steps // HALF_BEAT + self._offset, 0), len(self.marks) - 1)

    def channels(self, cells: Ints, pitches: Ints) -> Floats:
        """[note, channel, semitones above its pitch]: the chords past, present and coming, and the key."""
        return self._channels[cells[:, None], :, _ROTATIONS[pitches % 12]].transpose(0, 2, 1)
