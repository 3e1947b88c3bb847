"""Solos as arrays for `sideman`'s network."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from miles_bridge.music.chart import Bar, Change, Changes
from miles_bridge.music.grid import STEPS_PER_BEAT, placed, timing_of
from miles_bridge.music.phrase import Phrase
from miles_bridge.partners.sideman.chord_tables import CORE, ChordTables, key_profile
from miles_bridge.partners.sideman.network_input import (
    BREATH,
    Setting,
    aim_at,
    move_of,
    pace_of,
    sight_of_line,
    wait_between,
)

_BLOCK = 16 * STEPS_PER_BEAT
_DOUBLE_TIME_BELOW_BPM = 100
_DOUBLE_TIME_PACE = 2.6
_MISFIT = 0.1


def examples(phrase: Phrase) -> list[np.ndarray] | None:
    """A row for each note: the four parts of a `Sight`, the wait and the move. None if the chords are wrong."""
    if (
        phrase.tempo_bpm < _DOUBLE_TIME_BELOW_BPM
        and len(phrase.notes) > _DOUBLE_TIME_PACE * phrase.changes.length_beats
    ):
        phrase = _in_double_time(phrase)
    line = placed(phrase.notes, phrase.tempo_bpm, timing_of(phrase.notes, phrase.tempo_bpm, phrase.feel))
    steps, pitches = np.array([(place.step, place.note.pitch) for place in line]).T
    ground = ChordTables(phrase.changes, key_profile(phrase.changes.bars))
    fits = [ground.marks[ground.cells(steps), CORE, (pitches + shift) % 12].mean() for shift in range(12)]
    if max(fits) > fits[0] + _MISFIT:
        return None
    next_steps = np.append(steps[1:], (steps[-1] // STEPS_PER_BEAT + 4) * STEPS_PER_BEAT)
    landings = steps[next_steps - steps >= BREATH]
    aims = aim_at(landings[landings.searchsorted(steps)], steps)
    blocks = steps // _BLOCK + 1
    paces = pace_of(np.bincount(blocks)[blocks] * STEPS_PER_BEAT / _BLOCK)
    centre = int(np.median(pitches))
    sight = sight_of_line(Setting(ground, phrase.tempo_bpm, centre), steps, pitches, paces, aims)
    return [*sight, wait_between(steps, next_steps), move_of(np.diff(pitches, prepend=centre))]


def _in_double_time(phrase: Phrase) -> Phrase:
    """A florid ballad, counted in eighths, so that its runs fit the grid."""
    notes = tuple(note.spanning(2 * note.onset_beats, 2 * note.end_beats) for note in phrase.notes)
    bars = []
    for bar in phrase.changes.bars:
        whole = Changes((bar,))
        for start in (0, bar.beats):
            chords = (Change(beat, whole.chord_at((start + beat) / 2)) for beat in range(int(bar.beats)))
            bars.append(Bar(tuple(chords), bar.meter))
    return replace(phrase, notes=notes, changes=Changes(tuple(bars)), tempo_bpm=2 * phrase.tempo_bpm, feel="straight")
