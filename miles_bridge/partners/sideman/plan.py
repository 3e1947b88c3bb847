"""A plan fixes a few notes of a stretch: its entry, a motif and its landing. The network phrases the rest."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from miles_bridge.music.chart import Changes
from miles_bridge.music.grid import STEPS_PER_BEAT
from miles_bridge.partners.sideman.answer_targets import AnswerTargets
from miles_bridge.partners.sideman.chord_tables import HALF_BEAT
from miles_bridge.partners.sideman.ideas import Device, Idea
from miles_bridge.partners.sideman.network import Floats
from miles_bridge.partners.sideman.network_input import BREATH

EARLIEST_PICKUP = -8
PITCHES = np.arange(128)

_STRETCH_BARS = 4
_ENTRIES = {-8: 0.12, -6: 0.5, 0: 0.14, 6: 0.4, 12: 0.14, 18: 0.1, 24: 0.03}
"""How likely the first note is to start so many steps after the barline."""
_LANDINGS = {48: 0.04, 42: 0.04, 36: 0.06, 30: 0.13, 24: 0.17, 18: 0.2, 12: 0.12, 6: 0.1, 0: 0.14}
"""How likely the last note is to start so many steps before the barline."""
_EARLIEST_LANDING = 0.66
_PLACES = {0.0: 0.56, 0.5: 0.22, 1.0: 0.22}
"""How likely a motif is to open the stretch, to come in its middle and to close it."""
_REPEATED = 4
"""A motif's last repeat goes its own way after so many notes."""
_RUN_ON_CHANCE = 0.2
"""That the line may run on from a motif after which the player rested."""
_LEAD_IN = 30
"""A phrase of its own before the motif needs so many steps."""


class Anchor(NamedTuple):
    """A note of the motif."""

    step: int
    source: int
    """Its index in the idea's line."""
    move: int
    """The interval from the note before. It may bend a little to suit the chord."""
    costs: Floats | None = None
    """For the first note of a statement, in place of that: what it costs to start on each pitch."""


@dataclass(frozen=True)
class Stretch:
    """About four bars of a turn, in steps."""

    start: int
    end: int
    bar_steps: int
    last_chord: int | None
    """Where the tune's last chord starts, if the stretch ends the tune."""

    @property
    def landings(self) -> dict[int, float]:
        """The steps on which its last note may start, with their weights."""
        least = self.start + _EARLIEST_LANDING * (self.end - self.start)
        most = self.end
        if self.last_chord is not None:
            least, most = max(least, self.last_chord - HALF_BEAT), self.end - 2 * STEPS_PER_BEAT
        usual = {
            self.end - before: weight for before, weight in _LANDINGS.items() if least <= self.end - before <= most
        }
        return usual or {max(self.end - STEPS_PER_BEAT, self.start, self.last_chord or 0): 1.0}


class Plan(NamedTuple):
    entry: int
    motif: tuple[Anchor, ...]
    landing: int
    before: int
    after: int
    """The least silence on either side of the motif, in steps."""


def stretches_of(changes: Changes, final: bool) -> list[Stretch]:
    barlines = [round(2 * beat) * HALF_BEAT for beat in changes.barlines_beats]
    end = max(barlines[-1], HALF_BEAT)
    last_chord = min(barlines[-2] + round(2 * changes.bars[-1].chords[-1].beat) * HALF_BEAT, end - HALF_BEAT)
    cuts = [0, *barlines[_STRETCH_BARS:-2:_STRETCH_BARS], end]
    bar_steps = max(barlines[1], HALF_BEAT)
    return [Stretch(a, b, bar_steps, last_chord if final and b == end else None) for a, b in pairwise(cuts)]


def motif_in(
    stretch: Stretch, idea: Idea, targets: AnswerTargets, earliest: int, rng: np.random.Generator
) -> tuple[Anchor, ...]:
    """The idea's notes, stated once or more, as far as they fit. They keep their place in the bar if they can."""
    place, thrice = rng.choice(list(_PLACES), p=list(_PLACES.values())), rng.random() < 0.4
    tones, moves = idea.tones, idea.moves
    if not tones:
        return ()
    offsets = [tone.step - tones[0].step for tone in tones]
    first, latest = max(earliest, stretch.start), min(max(stretch.landings), stretch.end - HALF_BEAT)
    half_bar, length = stretch.bar_steps // 2, stretch.end - stretch.start
    pulse = half_bar if length > 2 * stretch.bar_steps and half_bar % STEPS_PER_BEAT == 0 else STEPS_PER_BEAT
    most = 1 + idea.device.repeats * (1 + (thrice and 3 * len(tones) <= 0.8 * targets.pace * length / STEPS_PER_BEAT))
    gap = min(max(idea.line.gaps[idea.motif[-1]], HALF_BEAT), STEPS_PER_BEAT)
    starts = [first + (tones[0].step - first) % STEPS_PER_BEAT]
    for count, unit in ((count, unit) for count in range(most, 0, -1) for unit in (pulse, STEPS_PER_BEAT)):
        period = -(-(offsets[-1] + gap) // unit) * unit
        room = range(first + (tones[0].step - first) % unit, latest - offsets[-1] - (count - 1) * period + 1, unit)
        if room:
            start = room[round(place * (len(room) - 1)) * (idea.device is not Device.PICK_UP)]
            if idea.device is Device.MELODY and tones[0].step in room:
                start = tones[0].step
            starts = [start + index * period for index in range(count)]
            break
    anchors = [
        Anchor(start + offset, source, move, None if offset else _start_costs(idea, targets, start))
        for start in starts
        for offset, source, move in zip(offsets, idea.motif, [0, *moves], strict=True)
        if start + offset <= latest
    ]
    if len(starts) > 1:
        anchors = [anchor for anchor in anchors if anchor.step < starts[-1] or anchor.source in idea.motif[:_REPEATED]]
    return tuple(anchors) if len(anchors) >= min(len(tones), 2) else ()


def _start_costs(idea: Idea, targets: AnswerTargets, start: int) -> Floats:
    """How ill each transposition suits the chords and the register. The idea's own pitches ring a bell."""
    tones, controls = idea.tones, targets.controls
    steps = np.array([start + tone.step - tones[0].step for tone in tones])
    gaps = np.array([idea.line.gaps[index] for index in idea.motif])
    shape = np.cumsum([0, *idea.moves])
    tension = targets.harmony.awkwardness_of(steps, gaps, np.arange(12)[:, None] + shape).sum(axis=1)
    tension *= 1.6 - 1.2 * controls.adventure
    tension[tones[0].pitch % 12] -= 4 if idea.device is Device.MELODY else 0.6
    below, above = controls.lowest_pitch - PITCHES - shape.min(), PITCHES + shape.max() - controls.highest_pitch
    off_centre = (PITCHES + shape.mean() - targets.setting.centre_pitch) / 10
    outside = np.maximum(below, 0) + np.maximum(above, 0)
    costs: Floats = 1.6 * (tension[PITCHES % 12] + 3 * outside + off_centre**2).astype(np.float32)
    return costs


def plan_round(
    motif: tuple[Anchor, ...], idea: Idea, stretch: Stretch, earliest: int, rng: np.random.Generator
) -> Plan | None:
    """An entry from step `earliest` on and a landing, round the motif; None if no room is left."""
    latest = stretch.start + max((stretch.end - stretch.start) // 6, HALF_BEAT)
    entries = {stretch.start + s: w for s, w in _ENTRIES.items() if earliest <= stretch.start + s <= latest}
    entry = _drawn(entries, rng) if entries else earliest + -earliest % HALF_BEAT
    before = after = 0
    landings = {step: weight for step, weight in stretch.landings.items() if step >= entry}
    if motif:
        first, last = motif[0], motif[-1]
        apart = idea.line.starts_phrase(first.source)
        pickup = entry < stretch.start and first.step <= stretch.start + HALF_BEAT
        if first.costs is None or first.step < entry or (apart and not pickup and first.step - entry < _LEAD_IN):
            entry = first.step
        elif apart and not pickup:
            before = STEPS_PER_BEAT
        after = min(gap, BREATH) if (gap := idea.line.gaps[last.source]) >= STEPS_PER_BEAT else 0
        after *= rng.random() > _RUN_ON_CHANCE
        closes = after and last.step >= min(stretch.landings)
        reached = last.step + (after + BREATH if after else STEPS_PER_BEAT)
        landings = {step: weight for step, weight in landings.items() if step >= reached and not closes}
        if not landings:
            soon = last.step < min(stretch.landings) or (not after and last.step < max(stretch.landings))
            landings = {max(stretch.landings) if soon else last.step: 1.0}
    return Plan(entry, motif, _drawn(landings, rng), before, after) if landings else None


def _drawn(weights: dict[int, float], rng: np.random.Generator) -> int:
    edges = np.cumsum(list(weights.values()))
    return list(weights)[int(edges.searchsorted(rng.random() * edges[-1]))]
