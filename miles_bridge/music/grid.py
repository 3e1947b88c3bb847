"""Writing down a played line: each beat gets one division, and each note a place in it."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from miles_bridge.music.chart import Changes
from miles_bridge.music.notes import Note
from miles_bridge.music.swing import EVEN, Feel, offbeat_at

STEPS_PER_BEAT = 12
DIVISIONS = (2, 3, 4, 6)
"""Eighths (swung or not), triplets, sixteenths and sextuplets."""

_DIVISION_COST = {2: 0.0, 3: 2.6, 4: 2.8, 6: 5.5}
_RAGGED_COST = 1.6
_DROP_COST = 9.0
_SLOP_S = 0.03
_GRACE_S = 0.04
_LEAST_SLOP_BEATS = 0.065
_OFFBEAT_LEEWAY = 0.05
_PATHS = 7


@dataclass(frozen=True, slots=True)
class Timing:
    """How a player sits on the beat."""

    lag_beats: float = 0.0
    offbeat: float = EVEN
    """Where the second eighth falls, once the lag is taken off."""


@dataclass(frozen=True, slots=True)
class Placed:
    """A note and its place on the written grid, where a swung offbeat is the middle of the beat."""

    note: Note
    step: int
    """The onset in twelfths of a beat."""
    division: int
    """Into how many parts its beat is cut."""


class _Path(NamedTuple):
    cost: float
    step: int
    division: int
    error_beats: float
    note: Note | None
    before: _Path | None


def feel_over(changes: Changes, feel: Feel) -> Feel:
    """Meters of eighths, such as 6/8, do not swing. Nor does a stretch in which a downbeat falls between two beats."""
    in_eighths = all(bar.meter[1] >= 8 for bar in changes.bars)
    return "straight" if in_eighths or any(beat % 1 for beat in changes.barlines_beats[:-1]) else feel


def timing_of(notes: Sequence[Note], tempo_bpm: float, feel: Feel = "swing") -> Timing:
    """The lag and swing of a line. With few notes to go by, both lean to the usual ones for the tempo."""
    onsets = [note.onset_beats for note in notes]
    lag = 0.0
    for _ in range(2):
        offsets = [(onset - lag + 0.5) % 1 - 0.5 + lag for onset in onsets]
        lag = median([0.0, 0.0, *(offset for offset in offsets if -0.17 < offset - lag < 0.22)])
    between: dict[int, list[float]] = defaultdict(list)
    for onset in onsets:
        if 0.17 < (onset - lag) % 1 < 0.85:
            between[math.floor(onset - lag)].append((onset - lag) % 1)
    offbeats = [parts[0] for parts in between.values() if len(parts) == 1 and 0.42 < parts[0] < 0.8]
    return Timing(lag, max(median([offbeat_at(tempo_bpm, feel)] * 2 + offbeats), EVEN))


def placed(notes: Sequence[Note], tempo_bpm: float, timing: Timing) -> tuple[Placed, ...]:
    """The simplest rhythm that explains a single line, with no two notes in one place.

    A note for which there is no room, such as a grace note or the seventh in a beat, is left out.
    """
    slop = max(_SLOP_S * tempo_bpm / 60, _LEAST_SLOP_BEATS)
    paths = [_Path(0.0, -(10**9), 2, 0.0, None, None)]
    grace = _GRACE_S * tempo_bpm / 60
    firm = [note for note, after in pairwise(notes) if after.onset_beats - note.onset_beats >= grace]
    for note in [*firm, *notes[-1:]]:
        options = [
            _extended(paths, note, step, division, error, slop)
            for step, division, error in _places(note.onset_beats - timing.lag_beats, timing.offbeat)
        ]
        dropped = [path._replace(cost=path.cost + _DROP_COST) for path in paths[:2]]
        paths = sorted([path for path in options if path] + dropped, key=lambda path: path.cost)[:_PATHS]
    line = []
    last: _Path | None = paths[0]
    while last and last.note:
        line.append(Placed(last.note, last.step, last.division))
        last = last.before
    return tuple(reversed(line))


def _places(onset: float, offbeat: float) -> list[tuple[int, int, float]]:
    """(step, division, error in beats) of the places on either side of an onset, in each division."""
    beat = math.floor(onset)
    part, start = onset - beat, beat * STEPS_PER_BEAT
    late = part - offbeat
    places = [
        (start, 2, part) if late < 0 else (start + STEPS_PER_BEAT, 2, part - 1),
        (start + STEPS_PER_BEAT // 2, 2, math.copysign(max(abs(late) - _OFFBEAT_LEEWAY, 0), late)),
    ]
    for division in DIVISIONS[1:]:
        below = math.floor(part * division)
        places += [(start + k * STEPS_PER_BEAT // division, division, part - k / division) for k in (below, below + 1)]
    return places


def _extended(paths: list[_Path], note: Note, step: int, division: int, error: float, slop: float) -> _Path | None:
    """The cheapest way to reach one place. A player drifts, so an error like the last one costs less."""
    best, least = None, math.inf
    unit = STEPS_PER_BEAT // division
    for path in paths:
        same_beat = path.step // STEPS_PER_BEAT == step // STEPS_PER_BEAT
        if path.step >= step or (same_beat and path.division != division):
            continue
        drift = 0.5 * path.error_beats if step - path.step <= STEPS_PER_BEAT else 0.0
        cost = path.cost + 0.5 * ((error - drift) / slop) ** 2
        if not same_beat:
            cost += _DIVISION_COST[division] * (0.6 if path.division == division else 1)
        if division > 2 and step % (STEPS_PER_BEAT // 2) and step - path.step > unit:
            cost += _RAGGED_COST
        if cost < least:
            best, least = path, cost
    return best and _Path(least, step, division, error, note, best)


def played_beats(step: int, division: int, offbeat: float) -> float:
    """When a written place sounds. Only eighths swing: triplets and sixteenths stay even."""
    beat, part = divmod(step, STEPS_PER_BEAT)
    return beat + (offbeat if division == 2 and part else part / STEPS_PER_BEAT)


def quantised(notes: Sequence[Note], tempo_bpm: float, feel: Feel = "swing") -> tuple[Note, ...]:
    """A single line as it would be written: swing taken out, and each note ending on its beat's grid.

    A silence shorter than an eighth is articulation, not a rest, so the note before it is written in full.
    """
    timing = timing_of(notes, tempo_bpm, feel)
    line = placed(notes, tempo_bpm, timing)
    units = {place.step // STEPS_PER_BEAT: STEPS_PER_BEAT // place.division for place in line}
    written = []
    for index, place in enumerate(line):
        heard = (place.note.end_beats - timing.lag_beats) * STEPS_PER_BEAT
        unit = units.get(math.floor(heard / STEPS_PER_BEAT), STEPS_PER_BEAT // 2)
        end = max(round(heard / unit) * unit, place.step + STEPS_PER_BEAT // place.division)
        if index + 1 < len(line) and line[index + 1].step - end < STEPS_PER_BEAT // 2:
            end = line[index + 1].step
        written.append(place.note.spanning(place.step / STEPS_PER_BEAT, end / STEPS_PER_BEAT))
    return tuple(written)
