"""A plan fixes a few notes of a stretch, as cues; the network fills the space between them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np

from miles_bridge.music.chart import Changes
from miles_bridge.music.grid import STEPS_PER_BEAT
from miles_bridge.partners.sideman.ground import HALF_BEAT
from miles_bridge.partners.sideman.sight import BREATH

_STRETCH_BARS = 4
_ENTRIES = {0: 0.1, 6: 0.36, 12: 0.2, 18: 0.2, 24: 0.1, 30: 0.04}
_LANDINGS = {54: 0.09, 48: 0.2, 42: 0.13, 36: 0.1, 30: 0.22, 24: 0.16, 18: 0.1}
"""How likely the last note is to start so many steps before the barline."""
_EARLIEST_LANDING = 0.66


class Grip(IntEnum):
    """How a cue holds its note's pitch."""

    FREE = 0
    PITCH = 1
    MOVE = 2
    """The interval from the note before; it may bend a little to suit the chord."""
    FRESH = 3
    """Any interval but that one, and rather in the same direction."""


class Cue(NamedTuple):
    step: int
    grip: Grip = Grip.FREE
    value: int = 0
    """The pitch or the interval that the grip holds."""
    joined: bool = False
    """Whether it follows the cue before it with no notes between."""
    lands: bool = False
    """Whether it ends a phrase."""
    rest: int = 0
    """The fewest steps to the next note."""
    source: int = -1
    """The note of the call that it develops."""


@dataclass(frozen=True)
class Stretch:
    """About four bars of a turn, in steps."""

    start: int
    end: int
    bar_steps: int
    closes: bool
    """Whether the turn ends with it."""

    @cached_property
    def landings(self) -> dict[int, float]:
        """The steps on which its last note may start, with their weights."""
        least = self.start + _EARLIEST_LANDING * (self.end - self.start)
        if self.end - self.start <= 2 * self.bar_steps:
            least -= STEPS_PER_BEAT
        usual = {self.end - before: weight for before, weight in _LANDINGS.items() if self.end - before >= least}
        return usual or {max(self.end - STEPS_PER_BEAT, on_eighth(self.start + HALF_BEAT - 1)): 1.0}

    @property
    def last_onset(self) -> int:
        return max(self.landings)


def on_eighth(step: int) -> int:
    return step - step % HALF_BEAT


def stretches_of(changes: Changes, rng: np.random.Generator) -> list[Stretch]:
    """A long turn is cut near every fourth barline, but not always on it, so that its phrases are not square."""
    barlines = [round(2 * beat) * HALF_BEAT for beat in changes.barlines_beats]
    bar_steps = max(barlines[1], HALF_BEAT)
    inner = [
        barlines[bar] + int(rng.choice([0, 0, 1, 2, 3, -1])) * STEPS_PER_BEAT * (bar_steps >= 3 * STEPS_PER_BEAT)
        for bar in range(_STRETCH_BARS, len(changes.bars) - 1, _STRETCH_BARS)
    ]
    end = max(barlines[-1], HALF_BEAT)
    return [Stretch(a, b, bar_steps, b == end) for a, b in zip([0, *inner], [*inner, end], strict=True)]


def _drawn(weights: dict[int, float], chance: float) -> int:
    left = chance * sum(weights.values())
    for step, weight in weights.items():
        if (left := left - weight) <= 0:
            return step
    return step


def plan_round(
    fixed: Sequence[Cue], stretch: Stretch, earliest: int, sounding: Cue | None, rng: np.random.Generator
) -> list[Cue]:
    """The cues of a motif, with an entry, a phrase that leads up to them and a landing, as far as there is room.

    `sounding` is the last note that has been played already; no other may start before step `earliest`.
    The last cue is not played: it stands for the silence that follows.
    """
    entry_chance, breath_chance, landing_chance = rng.random(3)
    cues = [sounding] if sounding else []
    first = on_eighth(earliest + HALF_BEAT - 1)
    if not sounding:
        latest = max((stretch.end - stretch.start) // 6, HALF_BEAT)
        entries = {stretch.start + s: w for s, w in _ENTRIES.items() if s <= latest and stretch.start + s >= first}
        entry = _drawn(entries, entry_chance) if entries else first
        if not fixed or fixed[0].step - entry >= 2 * BREATH:
            cues.append(Cue(entry))
    if fixed and cues and fixed[0].grip is Grip.PITCH:
        pause = on_eighth(fixed[0].step) - _drawn({12: 0.3, 18: 0.45, 24: 0.25}, breath_chance)
        if pause >= max(first, cues[-1].step + STEPS_PER_BEAT):
            cues.append(Cue(pause, lands=True))
    cues += fixed
    reached = max(cues[-1].step + max(cues[-1].rest + STEPS_PER_BEAT, HALF_BEAT), first)
    landings = {step: weight for step, weight in stretch.landings.items() if step >= reached}
    if fixed and cues[-1].step >= min(stretch.landings) and (cues[-1].rest or not landings):
        cues[-1] = cues[-1]._replace(lands=True)
    elif landings or stretch.last_onset >= max(first, cues[-1].step + 1):
        cues[-1] = cues[-1]._replace(rest=cues[-1].rest * bool(landings))
        cues.append(Cue(_drawn(landings, landing_chance) if landings else stretch.last_onset, lands=True))
    silence = max(stretch.end + STEPS_PER_BEAT * stretch.closes, on_eighth(cues[-1].step) + 2 * STEPS_PER_BEAT)
    return [*cues, Cue(silence, joined=True)]
