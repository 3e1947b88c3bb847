"""Solos as arrays for `sideman`'s networks."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.ndimage import uniform_filter1d

from miles_bridge.music.chart import Bar, Change, Changes
from miles_bridge.music.grid import STEPS_PER_BEAT, placed, timing_of
from miles_bridge.music.phrase import Phrase
from miles_bridge.partners.sideman.chord_tables import CORE, ChordTables
from miles_bridge.partners.sideman.figures import figures_at, tidied
from miles_bridge.partners.sideman.idiom import idiom_of
from miles_bridge.partners.sideman.network import Floats, Ints, Sight
from miles_bridge.partners.sideman.network_input import BREATH, Setting, countdown, move_of, sight_of_line, wait_between
from miles_bridge.partners.sideman.touch import LONGEST_BEATS, onsets_of, surroundings

_DOUBLE_TIME_BELOW_BPM = 100
_DOUBLE_TIME_PACE = 2.6
_MISFIT = 0.1
_LEVEL_NOTES = 33
_LANDING_EVERY_BEATS = (6, 18)


class Example(NamedTuple):
    """One solo, with a row for each note."""

    steps: Ints
    sight: Sight
    """Its countdowns are left blank, since each epoch draws others."""
    waits: Ints
    moves: Ints
    surroundings: Ints
    touch: Floats


def example_of(phrase: Phrase) -> Example | None:
    """None if the chords are wrong."""
    idiom, straight = idiom_of(phrase.changes.bars, "swing"), phrase.feel == "straight"
    if (
        phrase.tempo_bpm < _DOUBLE_TIME_BELOW_BPM
        and len(phrase.notes) > _DOUBLE_TIME_PACE * phrase.changes.length_beats
    ):
        phrase = _in_double_time(phrase)
    timing = timing_of(phrase.notes, phrase.tempo_bpm, phrase.feel)
    line = placed(phrase.notes, phrase.tempo_bpm, timing)
    tidy = tidied([place.step for place in line], figures_at(100, "straight" if straight else "swing"))
    notes = [place.note for place, step in zip(line, tidy, strict=True) if step is not None]
    steps, pitches = np.array([step for step in tidy if step is not None]), np.array([note.pitch for note in notes])
    tables = ChordTables(phrase.changes, replace(idiom, key_scale=frozenset()))
    fits = [tables.marks[tables.cells(steps), CORE, (pitches + shift) % 12].mean() for shift in range(12)]
    if max(fits) > fits[0] + _MISFIT:
        return None
    setting = Setting(tables, phrase.tempo_bpm, int(np.median(pitches)), straight)
    onsets, lengths, velocities = np.array([(n.onset_beats, n.length_beats, n.velocity) for n in notes]).T
    touch = (
        velocities - uniform_filter1d(velocities, _LEVEL_NOTES),
        (lengths / np.diff(onsets, append=np.inf).clip(0.05, LONGEST_BEATS)).clip(0, 1),
        onsets - onsets_of(steps.tolist(), timing.offbeat),
    )
    return Example(
        steps,
        sight_of_line(setting, steps, pitches, np.zeros((len(steps), 2), np.int64)),
        wait_between(steps, np.append(steps[1:], (steps[-1] // STEPS_PER_BEAT + 4) * STEPS_PER_BEAT)),
        move_of(np.diff(pitches, prepend=setting.centre_pitch)),
        surroundings(setting, steps, pitches),
        np.array(touch, np.float32).T,
    )


def countdowns(steps: Ints, rng: np.random.Generator) -> Ints:
    """To the ends of phrases drawn about a four apart, each from the note after the one before."""
    ends, landings = np.flatnonzero(np.diff(steps, append=steps[-1] + BREATH) >= BREATH), [-1]
    while landings[-1] < len(steps) - 1:
        later = ends[ends > landings[-1]]
        wanted = steps[landings[-1] + 1] + rng.uniform(*_LANDING_EVERY_BEATS) * STEPS_PER_BEAT
        landings.append(later[np.abs(steps[later] - wanted).argmin()])
    index = np.arange(len(steps))
    coming = np.array(landings)[np.searchsorted(landings, index)]
    return countdown(np.round((coming - index) * rng.lognormal(0, 0.1, len(steps))[coming]), steps[coming] - steps)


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
