"""The rhythms that one beat may hold. Keeping to these few is what makes the time feel tight."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from miles_bridge.music.grid import DIVISIONS, STEPS_PER_BEAT
from miles_bridge.music.swing import Feel
from miles_bridge.partners.sideman.network_input import SLOTS, WAIT_STEPS

Figure = tuple[int, ...]
"""Onsets in steps from the beat."""

_EIGHTHS = ((0,), (6,), (0, 6))
_SIXTEENTHS = ((0, 3, 6, 9), (3, 6, 9), (0, 6, 9), (6, 9), (0, 3, 6))
_TRIPLETS = ((0, 4, 8), (4, 8), (0, 2, 4, 6), (0, 6, 8, 10), (6, 8, 10), (0, 2, 4, 6, 8, 10), (2, 4, 6, 8, 10))
_SYNCOPATED = ((0, 9), (3, 9), (0, 3, 9), (9,), (3, 6))
_HEARD_AS_SWING = ((0, 6), (6,), (0, 8), (8,))
"""The first beat of a quarter-note triplet. Only the second beat tells it from swung eighths."""
_QUICKEST_S = 0.064
_SYNCOPATED_BELOW_BPM = 125

SLOT_BITS = np.zeros(STEPS_PER_BEAT, np.int64)
SLOT_BITS[SLOTS] = 1 << np.arange(len(SLOTS))


def division_of(figure: Sequence[int]) -> int:
    return next((n for n in DIVISIONS if not any(s * n % STEPS_PER_BEAT for s in figure)), STEPS_PER_BEAT)


def figures_at(tempo_bpm: float, feel: Feel, song: bool = False) -> tuple[Figure, ...]:
    """Those that fingers can play at a tempo. A `song` in straight time has no triplets."""
    straight = feel == "straight"
    figures = _EIGHTHS + _SIXTEENTHS + _SYNCOPATED * (straight and tempo_bpm < _SYNCOPATED_BELOW_BPM)
    finest = max(60 / tempo_bpm / _QUICKEST_S, 2)
    return tuple(f for f in figures + _TRIPLETS * (not (song and straight)) if division_of(f) <= finest)


def by_beat(steps: Sequence[int]) -> list[tuple[int, Figure]]:
    """Each beat's first step, and its figure."""
    beats = groupby(steps, key=lambda step: step - step % STEPS_PER_BEAT)
    return [(start, tuple(step - start for step in group)) for start, group in beats]


def tidied(steps: Sequence[int], figures: Sequence[Figure]) -> list[int | None]:
    """Each beat's onsets moved to the nearest figure; None for a note that no figure has room for."""
    beats = dict(by_beat(steps))
    tidy = {start: _nearest(played, tuple(figures)) for start, played in beats.items()}
    for start, played in beats.items():
        second, after = start + STEPS_PER_BEAT, beats.get(start + 2 * STEPS_PER_BEAT, ())
        if (4, 8) in figures and played in _HEARD_AS_SWING and beats.get(second) in ((4,), (3,)) and after[:1] == (0,):
            tidy[start], tidy[second] = (*played[:-1], 8), (4,)
    return [
        start + tidy[start][index] if index < len(tidy[start]) else None
        for start, played in beats.items()
        for index in range(len(played))
    ]


@lru_cache(maxsize=4096)
def _nearest(played: Figure, figures: tuple[Figure, ...]) -> Figure:
    size = max(len(figure) for figure in figures if len(figure) <= len(played))
    return min(
        (figure for figure in figures if len(figure) == size),
        key=lambda figure: sum((a - b + 0.1) ** 2 for a, b in zip(figure, played, strict=False)),
    )


def bits_of(steps: Sequence[int]) -> int:
    return sum(int(SLOT_BITS[step % STEPS_PER_BEAT]) for step in steps)


@cache
def onward_waits(figures: tuple[Figure, ...]) -> NDArray[np.bool_]:
    """[the beat's onsets so far as bits, wait]: whether the wait keeps to the figures."""
    allowed = np.zeros((1 << len(SLOTS), len(WAIT_STEPS)), bool)
    leaves = (WAIT_STEPS >= STEPS_PER_BEAT) & np.isin(WAIT_STEPS % STEPS_PER_BEAT, [figure[0] for figure in figures])
    for figure in figures:
        allowed[bits_of(figure)] |= leaves
        for count in range(1, len(figure)):
            allowed[bits_of(figure[:count])] |= figure[count] == WAIT_STEPS
    if (4, 8) in figures:
        for before, step in (((0,), 8), ((0, 8), 16), ((8,), 16), ((4,), 12)):
            allowed[bits_of(before)] |= step == WAIT_STEPS
    allowed[~allowed.any(axis=1)] = leaves
    return allowed
