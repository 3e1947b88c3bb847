"""Which notes may be held over which chords."""

from __future__ import annotations

import numpy as np

from miles_bridge.music.grid import STEPS_PER_BEAT
from miles_bridge.partners.sideman.chord_tables import CORE, HALF_BEAT, NAMED, SCALE, ChordTables
from miles_bridge.partners.sideman.idiom import Idiom
from miles_bridge.partners.sideman.network import Floats, Ints

CLASH = 1.0
COLOUR, _OUTSIDE = 0.15, 0.55
_OUT_OF_KEY, _RARE = 0.3, 0.25
_MAJOR_SCALES = np.array([np.roll([1, 0, 1, 0, 1, 1, 0, 1, 0, 1, 0, 1], tonic) for tonic in range(12)])


class Harmony:
    def __init__(self, tables: ChordTables, idiom: Idiom) -> None:
        self._tables = tables
        core, named, scale = (tables.marks[:, row] > 0 for row in (CORE, NAMED, SCALE))
        free = ~core.any(axis=1, keepdims=True)
        blue = np.isin(np.arange(12), list(idiom.blues_scale))
        in_key = (np.array(idiom.profile) >= _RARE) | blue | np.isin(np.arange(12), list(idiom.key_scale))
        rubs = np.roll(core, 1, axis=1)
        self.tension: Floats = np.select(
            [core | free, named, rubs, scale | blue], [0.0, COLOUR / 2, CLASH, COLOUR], _OUTSIDE
        ).astype(np.float32)
        """[cell, pitch class]: 0 on a chord tone, up to `CLASH` a semitone above one."""
        diatonic = (scale @ _MAJOR_SCALES.T).max(axis=1, keepdims=True) == scale.sum(axis=1, keepdims=True)
        self.off_colour = ~diatonic & ~scale
        """[cell, pitch class]: outside the scale of an altered or diminished chord."""
        self.out_of_key = ~scale & bool(idiom.key_scale)
        """[cell, pitch class]: outside the key of a tune that has only one."""
        self.home = blue | (idiom.song & (core | ~(np.roll(scale, 6, axis=1) & scale)))
        """[cell, pitch class]: in the blues scale of a blues, or in a song's pentatonic scale or chord."""
        self._foreign = _OUTSIDE * ~(scale | blue | (free & in_key)) + _OUT_OF_KEY * ~(in_key | named) + self.out_of_key

    def cells_heard(self, steps: Ints, gaps: Ints) -> Ints:
        """Where each note's chord is. One that is pushed ahead of a beat and held over it belongs to that beat."""
        return self._tables.cells(steps + HALF_BEAT * (gaps >= STEPS_PER_BEAT))

    def tension_of(self, steps: Ints, gaps: Ints, pitches: Ints) -> Floats:
        return self.tension[self.cells_heard(steps, gaps), pitches % 12]

    def awkwardness_of(self, steps: Ints, gaps: Ints, pitches: Ints) -> Floats:
        """For lines along the last axis. A long note should be consonant; any may pass, a foreign one best by step."""
        cells = self.cells_heard(steps, gaps)
        dwell = np.clip(gaps / STEPS_PER_BEAT - 0.75, 0, 0.75)
        sour = np.maximum(self.tension[cells, pitches % 12] - COLOUR, 0)
        leaps = np.abs(np.diff(pitches, append=pitches[..., -1:] + 12)) > 2
        awkwardness: Floats = (0.3 + 0.6 * leaps) * self._foreign[cells, pitches % 12] + 1.6 * dwell * sour
        return awkwardness

    def clear_until(self, step: int, pitch: int, last_step: int) -> int:
        """How long a held note can ring before a new chord turns it sour."""
        steps = np.arange(step - step % HALF_BEAT + HALF_BEAT, last_step, HALF_BEAT)
        tension = self.tension[self._tables.cells(steps), pitch % 12]
        sour = (tension >= CLASH) | ((tension >= _OUTSIDE) & (tension > tension[:1]))
        return int(steps[sour.argmax()]) if sour.any() else last_step
