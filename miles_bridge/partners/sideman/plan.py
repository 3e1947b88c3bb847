"""A plan fixes a few notes of a stretch, as anchors; the network fills the space between them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np

from miles_bridge.music.chart import Changes
from miles_bridge.music.grid import STEPS_PER_BEAT
from miles_bridge.partners.sideman.chord_tables import HALF_BEAT
from miles_bridge.partners.sideman.network_input import BREATH

_STRETCH_BARS = 4
_ENTRIES = {0: 0.16, 6: 0.42, 12: 0.18, 18: 0.16, 24: 0.06, 30: 0.02}
_LANDINGS = {54: 0.05, 48: 0.12, 42: 0.1, 36: 0.08, 30: 0.22, 24: 0.2, 18: 0.18, 12: 0.05}
"""How likely the last note is to start so many steps before the barline."""
_RESTS = (24, 24, 30, 30, 36, 36, 42, 48)
_EARLIEST_LANDING = 0.66


class Grip(IntEnum):
    """How an anchor holds its note's pitch."""

    FREE = 0
    PITCH = 1
    MOVE = 2
    """The interval from the note before; it may bend a little to suit the chord."""
    FRESH = 3
    """Any interval but that one, and rather in the same direction."""


class Anchor(NamedTuple):
    step: int
    grip: Grip = Grip.FREE
    value: int = 0
    """The pitch or the interval that the grip holds."""
    joined: bool = False
    """Whether it follows the anchor before it with no notes between."""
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
    last_chord: int = 0
    """Where the tune's last chord starts, if this turn ends the tune."""

    @cached_property
    def landings(self) -> dict[int, float]:
        """The steps on which its last note may start, with their weights."""
        least = self.start + _EARLIEST_LANDING * (self.end - self.start)
        if self.end - self.start <= 2 * self.bar_steps:
            least -= STEPS_PER_BEAT
        least = max(least, (self.last_chord - HALF_BEAT) * self.closes)
        usual = {self.end - before: weight for before, weight in _LANDINGS.items() if self.end - before >= least}
        return usual or {max(self.end - STEPS_PER_BEAT, on_eighth(self.start + HALF_BEAT - 1)): 1.0}

    @property
    def last_onset(self) -> int:
        return max(self.landings)


def on_eighth(step: int) -> int:
    return step - step % HALF_BEAT


def stretches_of(changes: Changes, final: bool, rng: np.random.Generator) -> list[Stretch]:
    """A long turn is cut near every fourth barline, but not always on it, so that its phrases are not square."""
    barlines = [round(2 * beat) * HALF_BEAT for beat in changes.barlines_beats]
    bar_steps = max(barlines[1], HALF_BEAT)
    inner = [
        barlines[bar] + int(rng.choice([0, 0, 1, 2, 3, -1])) * STEPS_PER_BEAT * (bar_steps >= 3 * STEPS_PER_BEAT)
        for bar in range(_STRETCH_BARS, len(changes.bars) - 1, _STRETCH_BARS)
    ]
    end = max(barlines[-1], HALF_BEAT)
    last_chord = barlines[-2] + round(changes.bars[-1].chords[-1].beat * STEPS_PER_BEAT) if final else 0
    return [Stretch(a, b, bar_steps, b == end, last_chord) for a, b in zip([0, *inner], [*inner, end], strict=True)]


def rest_in(stretch: Stretch, crowding: float, rng: np.random.Generator) -> int:
    """Steps from the end of one phrase to the start of the next; 0 for a stretch played in one breath.

    `crowding` is the share of the player's usual subdivisions that the notes will fill.
    """
    rest = int(rng.choice(_RESTS))
    wanted = rng.random() < np.interp(crowding, (0.55, 0.85), (0.9, 0.4))
    return rest if wanted and stretch.end - stretch.start >= 3 * rest else 0


def _drawn(weights: dict[int, float], chance: float) -> int:
    left = chance * sum(weights.values())
    for step, weight in weights.items():
        if (left := left - weight) <= 0:
            return step
    return step


def plan_round(
    motif: Sequence[Anchor],
    stretch: Stretch,
    earliest: int,
    sounding: Anchor | None,
    rest: int,
    rng: np.random.Generator,
) -> list[Anchor]:
    """The anchors of a motif, with an entry, a landing and a `rest` of so many steps, as far as there is room.

    `sounding` is the last note that has been played already; no other may start before step `earliest`.
    The last anchor is not played: it stands for the silence that follows.
    """
    entry_chance, landing_chance, rest_chance = rng.random(3)
    first = on_eighth(earliest + HALF_BEAT - 1)
    anchors = [sounding] if sounding else _entry(motif, stretch, first, entry_chance)
    if motif and anchors and motif[0].grip is Grip.PITCH:
        lead_in = on_eighth(motif[0].step) - max(first, anchors[-1].step + STEPS_PER_BEAT)
        pause = min(max(rest, STEPS_PER_BEAT + HALF_BEAT * int(3 * rest_chance)), lead_in)
        if pause >= STEPS_PER_BEAT:
            anchors.append(Anchor(on_eighth(motif[0].step) - pause, lands=True))
        rest *= pause < rest
    anchors = _landed([*anchors, *motif], stretch, first, rest, landing_chance)
    if rest and len(anchors) > 1 and not anchors[-1].joined:
        anchors[-2:-1] = _resting(anchors[-2], anchors[-1].step, first, rest, rest_chance)
    silence = max(stretch.end + STEPS_PER_BEAT * stretch.closes, on_eighth(anchors[-1].step) + 2 * STEPS_PER_BEAT)
    return [*anchors, Anchor(silence, joined=True)]


def _entry(motif: Sequence[Anchor], stretch: Stretch, first: int, chance: float) -> list[Anchor]:
    """The first note, unless the motif comes too soon for a phrase before it."""
    latest = max((stretch.end - stretch.start) // 6, HALF_BEAT)
    entries = {stretch.start + s: w for s, w in _ENTRIES.items() if s <= latest and stretch.start + s >= first}
    entry = _drawn(entries, chance) if entries else first
    return [] if motif and motif[0].step - entry < 2 * BREATH else [Anchor(entry)]


def _landed(anchors: list[Anchor], stretch: Stretch, first: int, rest: int, chance: float) -> list[Anchor]:
    """With a last note: the motif's own if that comes late enough, or else one that leaves room for the rest."""
    *others, last = anchors
    reached = max(last.step + last.rest + STEPS_PER_BEAT, first)
    landings = {step: weight for step, weight in stretch.landings.items() if step >= reached}
    if last.source >= 0 and last.step >= min(stretch.landings) and (last.rest or not landings):
        return [*others, last._replace(lands=True)]
    if landings:
        roomy = {step: weight for step, weight in landings.items() if step >= last.step + rest + BREATH}
        return [*anchors, Anchor(_drawn(roomy or landings, chance), lands=True)]
    if stretch.last_onset >= max(first, last.step + 1):
        return [*others, last._replace(rest=0), Anchor(stretch.last_onset, lands=True)]
    return anchors


def _resting(last: Anchor, landing: int, first: int, rest: int, chance: float) -> list[Anchor]:
    """`last`, and a rest before the closing phrase: straight after a motif that ended a phrase, or a little later."""
    latest = landing - BREATH - rest
    soonest = max(on_eighth(last.step) + (HALF_BEAT if last.source >= 0 else 2 * STEPS_PER_BEAT), first)
    if last.source >= 0 and (last.rest or latest < soonest):
        ending = [last._replace(lands=True)] if last.rest else [last, Anchor(soonest, lands=True)]
        resumed = min(on_eighth(ending[-1].step) + rest, landing - STEPS_PER_BEAT)
        return [*ending, Anchor(resumed, joined=True)] if resumed >= soonest + STEPS_PER_BEAT else [last]
    if latest < soonest:
        return [last]
    end = on_eighth(soonest + round(chance * (latest - soonest)))
    return [last, Anchor(end, lands=True), Anchor(end + rest, joined=True)]
