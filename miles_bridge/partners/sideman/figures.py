"""The rhythms that one beat may hold. Keeping to these few is what makes the time feel tight."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from miles_bridge.music.grid import DIVISIONS, STEPS_PER_BEAT
from miles_bridge.music.swing import Feel
from miles_bridge.partners.sideman.network_input import SLOTS, WAIT_STEPS

Figure = tuple[int, ...]
"""Onsets in steps from the beat."""

_PLAIN = ((0,), (6,), (0, 6), (0, 4, 8), (4, 8))
_SIXTEENTHS = ((0, 3, 6, 9), (3, 6, 9), (0, 6, 9), (6, 9), (0, 3, 6))
_SEXTUPLETS = ((0, 2, 4, 6), (0, 6, 8, 10), (6, 8, 10), (0, 2, 4, 6, 8, 10), (2, 4, 6, 8, 10))
_SYNCOPATED = ((0, 9), (3, 9), (0, 3, 9), (9,), (3, 6))
_QUICKEST_S = 0.064
_SYNCOPATED_BELOW_BPM = 125

SLOT_BITS = np.zeros(STEPS_PER_BEAT, np.int64)
SLOT_BITS[SLOTS] = 1 << np.arange(len(SLOTS))


def division_of(figure: Sequence[int]) -> int:
    return next((n for n in DIVISIONS if not any(s * n % STEPS_PER_BEAT for s in figure)), STEPS_PER_BEAT)


def figures_at(tempo_bpm: float, feel: Feel) -> tuple[Figure, ...]:
    """Those that fingers can play at a tempo."""
    syncopated = _SYNCOPATED if feel == "straight" and tempo_bpm < _SYNCOPATED_BELOW_BPM else ()
    finest = max(60 / tempo_bpm / _QUICKEST_S, 2)
    return tuple(f for f in _PLAIN + _SIXTEENTHS + _SEXTUPLETS + syncopated if division_of(f) <= finest)


def by_beat(steps: Sequence[int]) -> list[tuple[int, Figure]]:
    """Each beat's first step, and its figure."""
    beats = groupby(steps, key=lambda step: step - step % STEPS_PER_BEAT)
    return [(start, tuple(step - start for step in group)) for start, group in beats]


def tidied(steps: Sequence[int], figures: Sequence[Figure]) -> list[int | None]:
    """Each beat's onsets moved to the nearest figure; None for a note that no figure has room for."""
    tidy: list[int | None] = []
    for start, played in by_beat(steps):
        size = max(len(figure) for figure in figures if len(figure) <= len(played))
        nearest = min(
            (figure for figure in figures if len(figure) == size),
            key=lambda figure: sum((a - b + 0.1) ** 2 for a, b in zip(figure, played, strict=False)),
        )
        tidy += [start + step for step in nearest] + [None] * (len(played) - size)
    return tidy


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
    allowed[~allowed.any(axis=1)] = leaves
    return allowed
