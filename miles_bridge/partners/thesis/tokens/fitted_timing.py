"""The v2 timing stage: each note keeps its own speed, and the whole phrase is fitted to its turn."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import zip_longest

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from miles_bridge.music.chart import Changes
from miles_bridge.partners.thesis.tokens.vocabulary import BARLINE, PASSING, REST, SPEED_BEATS, Slot, Step, speed_of

SHORTEST_NOTE_BEATS = 0.08
_OPENING_REST_BEATS = 0.2
_SHORTEST_REST_BEATS = 0.5
_PUSH_BEATS = 0.12
"""A note this close before a barline is written after it."""

_EIGHTH_BEATS, _SIXTEENTH_BEATS, _THIRTY_SECOND_BEATS = 0.5, 0.25, 0.125
_WHOLE_NOTE_BEATS = 4.0
"""The unit of time in the thesis's objective."""
_OFF_GRID_WEIGHT, _DEPARTURE_WEIGHT, _SHORT_NOTE_WEIGHT = 1.0, 0.1, 1.0


def write_timing(slots: Sequence[Slot], changes: Changes) -> list[Step]:
    """Steps for a line, with rests, each at its own speed, and a barline after every bar."""
    steps: list[Step] = []
    closed = 0
    for step, start, end in _with_rests(slots, changes.length_beats):
        bar = max(changes.bar_at(start + _PUSH_BEATS), closed)
        steps += [Step(BARLINE)] * (bar - closed)
        steps.append(Step(step.symbol, speed_of(end - start), step.loud))
        closed = bar
    return steps + [Step(BARLINE)] * (len(changes.bars) - closed)


def _with_rests(slots: Sequence[Slot], length_beats: float) -> Iterator[Slot]:
    if slots and slots[0].start_beats > _OPENING_REST_BEATS:
        yield from _rests(0.0, slots[0].start_beats)
    for (step, start, end), following in zip_longest(slots, slots[1:]):
        next_start = following.start_beats if following else length_beats
        if next_start - end < _SHORTEST_REST_BEATS:
            yield Slot(step, start, next_start)
        else:
            yield Slot(step, start, end)
            yield from _rests(end, next_start)


def _rests(start_beats: float, end_beats: float) -> Iterator[Slot]:
    """As many rests as it takes for their speeds to add up to the silence, to within an eighth."""
    while True:
        left = end_beats - start_beats
        fitting = [beats for beats in SPEED_BEATS.values() if beats <= left + _PUSH_BEATS]
        length = max(fitting, default=left)
        yield Slot(Step(REST), start_beats, start_beats + length)
        start_beats += length
        if end_beats - start_beats < _SHORTEST_REST_BEATS - _PUSH_BEATS:
            return


def read_timing(steps: Sequence[Step], changes: Changes) -> list[Slot]:
    """Fill the turn exactly, ignoring barlines: on sixteenths, or on thirty-seconds if those are too few.

    Steps that even thirty-seconds have no room for are left out.
    """
    timed = [step for step in steps if step.symbol not in (BARLINE, PASSING)]
    cell_beats = _SIXTEENTH_BEATS if len(timed) * _SIXTEENTH_BEATS <= changes.length_beats else _THIRTY_SECOND_BEATS
    cells = int(changes.length_beats / cell_beats)
    timed = timed[:cells]
    if all(step.symbol == REST for step in timed):
        return []
    edges = [edge * cell_beats for edge in _best_edges(timed, cells, cell_beats)]
    return [Slot(step, start, end) for step, start, end in zip(timed, edges, edges[1:], strict=False)]


def _best_edges(steps: Sequence[Step], cells: int, cell_beats: float) -> list[int]:
    """The cell on which each step starts, then the last one's end, at the exact minimum of the thesis's objective.

    The objective is a sum over steps of terms in each one's onset and length, so dynamic programming over
    (steps placed, cells filled) solves it. Its minima are many; the one taken spreads any stretch most evenly.
    """
    notes = sum(step.symbol != REST for step in steps)
    slack = cells - len(steps)
    lengths = np.arange(slack + 1, 0, -1) * cell_beats
    phase = np.arange(cells) * cell_beats % _EIGHTH_BEATS
    off_grid = _OFF_GRID_WEIGHT * np.minimum(phase, _EIGHTH_BEATS - phase) / _WHOLE_NOTE_BEATS / notes
    too_short = _SHORT_NOTE_WEIGHT * (lengths < _SIXTEENTH_BEATS) / notes
    # Two different values of the objective lie at least this far apart, and all tie-breaks together stay below it.
    least_difference = _DEPARTURE_WEIGHT * cell_beats / _WHOLE_NOTE_BEATS / notes / len(steps)
    tie_break = least_difference / (8 * (cells * cell_beats) ** 2 + 4 * len(steps))

    # Every step takes one cell at least, so a state is the number of cells used beyond that.
    padded = np.full(2 * slack + 1, np.inf)
    cost, before = padded[slack:], sliding_window_view(padded, slack + 1)
    cost[0] = 0.0
    states, extras = np.arange(slack + 1), []
    for index, step in enumerate(steps):
        departure = np.abs(lengths - step.nominal_beats)
        by_length = _DEPARTURE_WEIGHT * departure / _WHOLE_NOTE_BEATS / len(steps)
        by_length += tie_break * departure**2 / step.nominal_beats
        if step.symbol != REST:
            cost += off_grid[index : index + slack + 1]
            by_length += too_short
        totals = before + by_length
        best = totals.argmin(axis=1)
        cost[:] = totals[states, best]
        extras.append(slack - best)
    edges, state = [cells], slack
    for index in reversed(range(len(steps))):
        state -= int(extras[index][state])
        edges.append(index + state)
    return edges[::-1]
