"""Laying a motif over the new chords: where it falls, how often, and on which pitches."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from miles_bridge.music.grid import STEPS_PER_BEAT
from miles_bridge.partners.sideman.answer_targets import AnswerTargets
from miles_bridge.partners.sideman.devices import Device
from miles_bridge.partners.sideman.hearing import Call, Tone
from miles_bridge.partners.sideman.network import Floats
from miles_bridge.partners.sideman.network_input import BREATH
from miles_bridge.partners.sideman.plan import Anchor, Grip, Stretch

_PLACES = {0.0: 0.52, 0.5: 0.24, 1.0: 0.24}
"""How likely a motif is to open the stretch, to come in its middle and to close it."""
_VARIANTS = 8
_FEWEST_NOTES = 2
_SHIFTS = np.arange(-48, 49)
_SEQUENCE_STEPS = np.array([-9.0, 0.3, 0.6, 0.3, 0.0, 0.0, -1.5, -0.8, -9.0], np.float32)
"""How well a repeat so many semitones away is heard as a sequence."""


@dataclass(frozen=True)
class Development:
    call: Call
    motif: range
    device: Device
    targets: AnswerTargets
    cramped: bool
    """Whether the turn is so short that the motif gets one chance, and is cut down until it fits."""

    def layouts(
        self, stretch: Stretch, earliest: int, played: Sequence[Tone], rng: np.random.Generator
    ) -> list[list[Anchor]]:
        """Ways to state what `played` leaves of the motif, from step `earliest`; none if it has no room."""
        place = rng.choice(list(_PLACES), p=list(_PLACES.values())) * (
            self.device is not Device.PICK_UP or stretch.start > 0
        )
        thrice = rng.random() < 0.5
        timings = self._timings(stretch, thrice)
        for starts in timings:
            if self._has_begun(starts, earliest, played) and (self.cramped or not place or len(played) > 2):
                return self._variants(starts, played, _VARIANTS, rng)
        after = max(earliest, played[-1].step + STEPS_PER_BEAT if played else 0)
        timings = [starts for starts in timings if starts[0] >= after]
        if not timings and self.cramped and (smaller := self._cut_down()):
            return smaller.layouts(stretch, earliest, played, rng)
        best = place * (len(timings) - 1)
        timings = [starts for index, starts in enumerate(timings) if abs(index - best) <= 0.6 + 0.5 * (place > 0)]
        variants = [self._variants(starts, (), _VARIANTS // len(timings), rng) for starts in timings]
        return [layout for group in zip(*variants, strict=True) for layout in group]

    def _cut_down(self) -> Development | None:
        if self.device.repeats:
            return replace(self, device=Device.QUOTE)
        if len(self.motif) > _FEWEST_NOTES:
            return replace(self, motif=self.motif[1:] if self.device is Device.PICK_UP else self.motif[:-1])
        return None

    @property
    def _tones(self) -> Sequence[Tone]:
        return self.call.tones[self.motif.start : self.motif.stop]

    def _timings(self, stretch: Stretch, thrice: bool) -> list[list[int]]:
        """For each timing, the steps at which its statements start. The motif keeps its place in the bar if it can."""
        first, span = self._tones[0].step, self._tones[-1].step - self._tones[0].step
        half_bar = stretch.bar_steps // 2
        roomy = stretch.end - stretch.start > 2 * stretch.bar_steps
        pulse = half_bar if roomy and half_bar % STEPS_PER_BEAT == 0 else STEPS_PER_BEAT
        counts = [1]
        if self.device.repeats and stretch.start == 0:
            room = self.targets.pace * (stretch.end - stretch.start) / STEPS_PER_BEAT
            counts = [3, 2, 1] if thrice and 3 * len(self.motif) <= 0.8 * room else [2, 1]
        for count in counts:
            for unit in (pulse, STEPS_PER_BEAT):
                gap = min(self.call.gaps[self.motif[-1]], STEPS_PER_BEAT)
                period = -(-(span + max(gap, STEPS_PER_BEAT // 2)) // unit) * unit
                start = stretch.start + (first - stretch.start) % unit
                starts = range(start, stretch.last_onset - span - (count - 1) * period + 1, unit)
                if starts:
                    return [[start + i * period for i in range(count)] for start in starts]
        return []

    def _has_begun(self, starts: list[int], earliest: int, played: Sequence[Tone]) -> bool:
        steps = [start + tone.step - self._tones[0].step for start in starts for tone in self._tones]
        begun = [tone for tone in played if tone.step >= starts[0]]
        if not begun or [tone.step for tone in begun] != [step for step in steps if step < earliest]:
            return False
        moves = [after.pitch - before.pitch for before, after in pairwise(begun[: len(self.motif)])]
        return self.device is Device.RHYTHM or all(abs(a - b) <= 2 for a, b in zip(moves, self._moves, strict=False))

    @cached_property
    def _moves(self) -> list[int]:
        """The motif's intervals, with any leap of more than an octave brought within one."""
        sign = -1 if self.device is Device.INVERSION else 1
        moves = [sign * (after.pitch - before.pitch) for before, after in pairwise(self._tones)]
        return [int(math.copysign((abs(move) - 1) % 12 + 1, move)) if move else 0 for move in moves]

    def _variants(
        self, starts: list[int], played: Sequence[Tone], count: int, rng: np.random.Generator
    ) -> list[list[Anchor]]:
        fits = {start: self._fit(start) for start in starts}
        return [self._cues(fits, played, rng) for _ in range(count)]

    def _cues(self, fits: dict[int, Floats], played: Sequence[Tone], rng: np.random.Generator) -> list[Anchor]:
        tones, moves = self._tones, self._moves
        grip = Grip.FRESH if self.device is Device.RHYTHM else Grip.MOVE
        sounded = dict(played)
        anchors: list[Anchor] = []
        for start, fit in fits.items():
            appeal = fit + rng.gumbel(size=len(_SHIFTS)) * 0.5
            if not anchors and self.device is Device.RIFF:
                appeal += sum(later for step, later in fits.items() if step > start) * 0.6
            elif anchors:
                apart = np.abs(tones[0].pitch + _SHIFTS - anchors[-len(tones)].value)
                sequenced = _SEQUENCE_STEPS[np.minimum(apart, len(_SEQUENCE_STEPS) - 1)]
                appeal += -99 * apart if self.device is Device.RIFF else sequenced
            pitch = sounded.get(start, tones[0].pitch + int(_SHIFTS[appeal.argmax()]))
            anchors.append(Anchor(start, Grip.PITCH, pitch, joined=True, source=self.motif[0]))
            anchors += [
                Anchor(start + tone.step - tones[0].step, grip, move, joined=True, source=source)
                for tone, move, source in zip(tones[1:], moves, self.motif[1:], strict=True)
            ]
        gap = self.call.gaps[self.motif[-1]]
        anchors[-1] = anchors[-1]._replace(rest=min(gap, BREATH) if gap >= STEPS_PER_BEAT else 0)
        return anchors

    def _fit(self, start: int) -> Floats:
        """How well each transposition suits the chords and the register. The player's own pitches ring a bell."""
        targets, tones = self.targets, self._tones
        steps = np.array([start + tone.step - tones[0].step for tone in tones])
        gaps = np.array([self.call.gaps[index] for index in self.motif])
        pitches = tones[0].pitch + np.cumsum([0, *self._moves]) + _SHIFTS[:, None]
        tension = targets.harmony.awkwardness_of(steps, gaps, pitches).sum(axis=1)
        outside = np.maximum(targets.lowest_pitch - pitches, 0) + np.maximum(pitches - targets.highest_pitch, 0)
        off_centre = np.abs(pitches.mean(axis=1) - targets.setting.centre_pitch)
        familiar = (_SHIFTS % 12 == 0) * (self.device in (Device.QUOTE, Device.PICK_UP, Device.RIFF))
        fit: Floats = (
            familiar - (1.6 - 1.2 * targets.adventure) * tension - 3 * outside.sum(axis=1) - (off_centre / 8) ** 2
        )
        return fit
