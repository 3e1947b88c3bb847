"""Turning notes into what the network sees, for training and for playing.

Everything is relative to the previous note, so the network plays alike in every key.
"""

from __future__ import annotations

from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from miles_bridge.music.grid import DIVISIONS, STEPS_PER_BEAT
from miles_bridge.partners.sideman.chord_tables import HALF_BEAT, PLACES, QUALITIES, ChordTables
from miles_bridge.partners.sideman.network import LAGS, MATCH_DEPTH, REACH, Ints, Sight

SLOTS = np.array(sorted({step for parts in DIVISIONS for step in range(0, STEPS_PER_BEAT, STEPS_PER_BEAT // parts)}))
"""The places in a beat at which a note may start."""
WAIT_BEATS = 8
WAIT_STEPS = (np.arange(WAIT_BEATS)[:, None] * STEPS_PER_BEAT + SLOTS).ravel()
"""A wait names the next onset, in steps from the start of the present beat."""
BREATH = 3 * HALF_BEAT
"""A gap of this many steps between onsets ends a phrase."""
RECENT = LAGS + MATCH_DEPTH + 1

_REGISTER = 18
GAP_EDGES = np.array([3, 4, 5, 7, 9, 11, 13, 17, 20, 25, 31, 37, 49, 73])
TEMPO_EDGES = np.array([80, 100, 120, 140, 165, 190, 220, 255, 290])
_PACE_EDGES = 0.3 * 1.13 ** np.arange(23)
_TIME_LEFT_EDGES = np.array([0, 2, 3, 4, *range(6, 48, 3), *range(48, 96, 6), *range(96, 217, 12)])
_SIZES = (
    2 * REACH + 1,
    12 * len(QUALITIES),
    2 * _REGISTER + 1,
    len(GAP_EDGES) + 1,
    STEPS_PER_BEAT,
    PLACES,
    len(TEMPO_EDGES) + 1,
    len(_PACE_EDGES) + 1,
    len(_TIME_LEFT_EDGES) + 1,
    2,
)
*FIELD_STARTS, VOCABULARY = accumulate(_SIZES, initial=0)
TEMPO_FIELD, PACE_FIELD, TIME_LEFT_FIELD = 6, 7, 8
_FIELD_STARTS = np.array(FIELD_STARTS)
_LAGGED = np.arange(RECENT - 2, RECENT - 2 - LAGS, -1)
_LAGGED_BY_DEPTH = _LAGGED - np.arange(1, MATCH_DEPTH + 1)[:, None]


class Setting(NamedTuple):
    tables: ChordTables
    tempo_bpm: float
    centre_pitch: int
    straight: bool


def countdown(notes_left: Ints, steps_left: Ints) -> Ints:
    """[note, 2]: the pace that is needed to reach a landing, and the time until it.

    Given these, the network lays out its own runs and rests, and leads into the last note.
    """
    pace = (notes_left + 1) * STEPS_PER_BEAT / (steps_left + STEPS_PER_BEAT)
    return np.array([_PACE_EDGES.searchsorted(pace), _TIME_LEFT_EDGES.searchsorted(steps_left)]).T


def wait_between(steps: Ints, next_steps: Ints) -> Ints:
    beats = np.minimum(next_steps // STEPS_PER_BEAT - steps // STEPS_PER_BEAT, WAIT_BEATS - 1)
    waits: Ints = beats * len(SLOTS) + SLOTS.searchsorted(next_steps % STEPS_PER_BEAT)
    return waits


def move_of(semitones: Ints) -> Ints:
    """The index of the nearest move that the network can make."""
    moves: Ints = np.minimum(np.maximum(semitones, -REACH), REACH) + REACH
    return moves


def sight_of(setting: Setting, recent: Ints, last_steps: Ints, steps: Ints, countdowns: Ints) -> Sight:
    """For a batch of notes at `steps`, whose pitches are still open. `recent` holds the pitches before each."""
    tables, last = setting.tables, recent[:, -1]
    cells = tables.cells(steps)
    moves = move_of(recent[:, 1:] - recent[:, :-1])
    ids = np.empty((len(steps), len(_SIZES)), np.int64)
    ids[:, 0] = moves[:, -1]
    ids[:, 1] = tables.degrees[tables.cells(last_steps), last % 12]
    ids[:, 2] = np.minimum(np.maximum(last - setting.centre_pitch, -_REGISTER), _REGISTER) + _REGISTER
    ids[:, 3] = GAP_EDGES.searchsorted(steps - last_steps, side="right")
    ids[:, 4] = steps % STEPS_PER_BEAT
    ids[:, 5] = tables.places[cells]
    ids[:, TEMPO_FIELD] = TEMPO_EDGES.searchsorted(setting.tempo_bpm)
    ids[:, PACE_FIELD : TIME_LEFT_FIELD + 1] = countdowns
    ids[:, 9] = setting.straight
    repeated = moves[:, _LAGGED_BY_DEPTH] == moves[:, : -MATCH_DEPTH - 1 : -1, None]
    matches = np.logical_and.accumulate(repeated, axis=1).sum(axis=1)
    echoes = np.concatenate([moves[:, _LAGGED], move_of(recent[:, _LAGGED] - last[:, None])], axis=1)
    return Sight(ids + _FIELD_STARTS, tables.channels(cells, last), echoes, matches)


def recent_pitches(pitches: Ints, centre_pitch: int) -> Ints:
    """[note, RECENT]: the pitches before each note, and in a last row those after the whole line."""
    unrelated = centre_pitch + np.arange(RECENT - 1, -1, -1) ** 2 * 3
    return sliding_window_view(np.concatenate([unrelated, pitches]), RECENT)


def sight_of_line(setting: Setting, steps: Ints, pitches: Ints, countdowns: Ints) -> Sight:
    """For each note of a finished line."""
    last_steps = np.concatenate([steps[:1] - WAIT_BEATS * STEPS_PER_BEAT, steps[:-1]])
    return sight_of(setting, recent_pitches(pitches, setting.centre_pitch)[:-1], last_steps, steps, countdowns)
