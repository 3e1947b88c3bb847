"""The chords and the metre under a line, as tables with a row for each half beat."""

from __future__ import annotations

import math
from functools import lru_cache
from typing import get_args

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from miles_bridge.music.chart import Bar, Changes
from miles_bridge.music.chords.chord import Chord, Quality
from miles_bridge.music.grid import STEPS_PER_BEAT
from miles_bridge.partners.sideman.idiom import Idiom
from miles_bridge.partners.sideman.network import Floats, Ints

HALF_BEAT = STEPS_PER_BEAT // 2
QUALITIES = get_args(Quality)
PLACES = 7 * 4
"""The beats of a bar of four and of a bar of three, in each of four bars."""

CORE, NAMED, SCALE, ROOT = range(4)
KEY_CHANNEL = 8

_ROTATIONS = (np.arange(12)[:, None] + np.arange(12)) % 12


@lru_cache(maxsize=1024)
def _marks(chord: Chord, idiom: Idiom) -> Floats:
    marks = np.zeros((4, 12), np.float32)
    for row, tones in enumerate((chord.core, chord.tones, idiom.scale_over(chord), chord.core[:1])):
        marks[row, list(tones)] = 1
    return marks


def _place_in_bar(beat: int, beats: int) -> int:
    """Odd metres are heard as threes, then twos: five is 3 + 2."""
    if beats % 3 == 0 or (beats % 2 and beat < 3):
        return 4 + beat % 3
    return 3 - (beats - 1 - beat) % 4 if beats > 2 else beat


class ChordTables:
    """Steps count from the first downbeat of `changes`; the bars `before` it have negative ones."""

    def __init__(self, changes: Changes, idiom: Idiom, before: tuple[Bar, ...] = (), first_bar: int = 0) -> None:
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
        self.marks = np.array([_marks(chord, idiom) for chord in chords])
        """[cell, CORE to ROOT, pitch class]."""
        roots = np.array([chord.root or 0 for chord in chords])
        qualities = np.array([QUALITIES.index(chord.quality) for chord in chords])
        sounding = np.array([[chord.root is not None] for chord in chords])
        self.degrees = qualities[:, None] * 12 + (np.arange(12) - roots[:, None]) % 12 * sounding
        """[cell, pitch class]: the chord's quality and the degree in it, as one number."""
        self._channels = sliding_window_view(self._stacked(idiom), 12, axis=2)

    def _stacked(self, idiom: Idiom) -> Floats:
        cells = np.arange(len(self.marks))

        def later(half_beats: int) -> Floats:
            return self.marks[np.clip(cells + half_beats, 0, cells[-1])]

        degrees = [marks[:, ROOT][:, _ROTATIONS[-np.arange(12)]] for marks in (self.marks, later(2))]
        singles = (later(-2)[:, CORE], later(2)[:, CORE], later(4)[:, CORE], later(4)[:, ROOT])
        tune = np.array([idiom.profile, [tone in idiom.blues_scale for tone in range(12)]], np.float32)
        keys = np.broadcast_to(tune, (len(cells), *tune.shape))
        stacked = np.concatenate([self.marks, np.stack(singles, axis=1), keys, *degrees], axis=1)
        return np.concatenate([stacked, stacked], axis=2)

    def cells(self, steps: Ints) -> Ints:
        return np.minimum(np.maximum(steps // HALF_BEAT + self._offset, 0), len(self.marks) - 1)

    def channels(self, cells: Ints, pitches: Ints) -> Floats:
        """[note, channel, semitones above its pitch]: the chords past, present and coming, the key and the blues."""
        return self._channels[cells, :, pitches % 12]
