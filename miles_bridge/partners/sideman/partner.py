"""One turn, from call to answer."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from miles_bridge.music.exchange import Answer, Request, Stage
from miles_bridge.music.grid import STEPS_PER_BEAT
from miles_bridge.music.phrase import Phrase
from miles_bridge.partners.sideman.answer_targets import AnswerTargets, targets_for
from miles_bridge.partners.sideman.chord_tables import HALF_BEAT, key_profile
from miles_bridge.partners.sideman.development import Development
from miles_bridge.partners.sideman.devices import Device, device_at
from miles_bridge.partners.sideman.figures import figures_at
from miles_bridge.partners.sideman.hearing import Call, Tone, heard
from miles_bridge.partners.sideman.improviser import Candidate, Improviser
from miles_bridge.partners.sideman.memory import Memory
from miles_bridge.partners.sideman.motif import motif_of
from miles_bridge.partners.sideman.network import sideman_network
from miles_bridge.partners.sideman.network_input import BREATH
from miles_bridge.partners.sideman.plan import Anchor, Grip, Stretch, plan_round, rest_in, stretches_of
from miles_bridge.partners.sideman.scoring import faults
from miles_bridge.partners.sideman.touch import first_step_from, performed, written

_NOTE_BUDGET = 440
"""How many notes are tried for a four, over all candidates. Counting work, not time, keeps answers repeatable."""
_FEWEST_CANDIDATES, _MOST_CANDIDATES = 6, 16
_RETURN_CHANCE = 0.4
_ARC = 0.18
_SHORT_TURN_BARS = 2


class Sideman:
    """Plays like a jazz soloist, and develops something from each call."""

    def __init__(self, stage: Stage) -> None:
        self._network = sideman_network()
        self._profile = key_profile(stage.chart.bars)
        self._memory = Memory()

    def learn(self, call: Phrase, answer: Phrase) -> None:
        self._memory.learn(call, answer)

    def answer(self, request: Request) -> Answer:
        figures = figures_at(request.tempo_bpm, request.feel)
        call = heard(request.call, figures)
        rng = _chance_for(request, call)
        device = device_at(self._memory.dial(rng.random()), request.controls.response)
        motif_seed, stretches = int(rng.integers(2**32)), stretches_of(request.changes, request.final, rng)
        mood = rng.uniform(-1, 1)
        if not call.tones:
            device = Device.OWN_LINE
        followed = call if call.tones or not self._memory.last_call else heard(self._memory.last_call, figures)
        targets = targets_for(request, followed, self._profile, device is Device.CONTRAST, mood)
        development = None
        if device not in (Device.CONTRAST, Device.OWN_LINE):
            motif = motif_of(call, device, request.controls.response, stretches[0].end, self._memory, motif_seed)
            development = Development(
                call, motif, device, targets, cramped=len(request.changes.bars) <= _SHORT_TURN_BARS
            )
        turn = _Turn(request, targets, Improviser(self._network, targets), self._memory, call.runs_on)
        before = [Tone(step - call.length_steps, pitch) for step, pitch in call.tones if step < call.length_steps]
        for index, (stretch, stretch_rng) in enumerate(zip(stretches, rng.spawn(len(stretches)), strict=True)):
            returns = stretch_rng.random() < _RETURN_CHANCE or not turn.sources or stretch.closes
            swell = 1 + _ARC * math.sin(math.pi * (1.6 * (index + 0.5) / len(stretches) - 0.8)) * (len(stretches) > 2)
            notes = swell * targets.pace * (stretch.end - stretch.start) / STEPS_PER_BEAT
            listened = before if device is not Device.OWN_LINE else []
            turn.fill(stretch, listened, development if returns else None, notes, len(stretches), stretch_rng)
        return turn.answer(call, device)


def _chance_for(request: Request, call: Call) -> np.random.Generator:
    """The music is mixed into the seed, so that one seed does not give every tune the same rests and devices."""
    roots = [chord.root or 0 for _, chord in request.changes.chord_starts]
    first_pitch = call.tones[0].pitch if call.settled else 0
    return np.random.default_rng([request.seed % 2**64, first_pitch, *roots])


class _Turn:
    """An answer in the making."""

    def __init__(
        self, request: Request, targets: AnswerTargets, improviser: Improviser, memory: Memory, waits: bool
    ) -> None:
        """One that `waits` leaves the downbeat to the player's last note."""
        self._request, self._targets, self._improviser, self._memory = request, targets, improviser, memory
        self._tones = written(request.opening, targets.offbeat)
        self._given = len(self._tones)
        self._free_step = max(first_step_from(request.free_from_beats, targets.offbeat), waits * HALF_BEAT // 2)
        self.sources: dict[int, int] = {}
        """For the step of each note that develops the motif, its index in the call."""

    def fill(
        self,
        stretch: Stretch,
        before: Sequence[Tone],
        development: Development | None,
        notes: float,
        stretch_count: int,
        rng: np.random.Generator,
    ) -> None:
        """Add the best of several lines, of about so many `notes`, to follow what has been played."""
        played = [tone for tone in self._tones if tone.step >= stretch.start]
        earliest = self._earliest(stretch, played)
        if earliest > stretch.last_onset:
            return
        rest = rest_in(stretch, self._targets.pace / (2 + 2 * self._targets.quick_share), rng)
        layouts = (development and development.layouts(stretch, earliest, played, rng)) or [[]]
        sounding = self._sounding(played[-1], layouts[0], earliest) if played else None
        notes = max(notes - len(played[:-1]), 1)
        budget = _NOTE_BUDGET / math.sqrt(stretch_count)
        count = min(max(round(budget / notes) - 3, _FEWEST_CANDIDATES), _MOST_CANDIDATES)
        ahead = [[anchor for anchor in layout if anchor.step >= earliest] for layout in layouts]
        plans = [plan_round(ahead[i % len(ahead)], stretch, earliest, sounding, rest, rng) for i in range(count)]
        lines = self._improviser.play([*before, *(self._tones[:-1] if played else self._tones)], plans, notes, rng)
        self.sources |= {anchor.step: anchor.source for anchor in layouts[0] if anchor.step < earliest}
        self._keep(min(lines, key=lambda line: faults(line, self._targets, notes, self._memory)), earliest)

    def _earliest(self, stretch: Stretch, played: Sequence[Tone]) -> int:
        """The first step that is still open. Nothing fits between a swung offbeat and the next beat."""
        earliest = max(self._free_step, stretch.start)
        if played:
            swung = self._request.opening[-1].onset_beats * STEPS_PER_BEAT - played[-1].step > 0.1
            return max(earliest, played[-1].step + (HALF_BEAT if swung else 1))
        return max(earliest, self._tones[-1].step + BREATH) if self._tones else earliest

    def _sounding(self, tone: Tone, layout: Sequence[Anchor], earliest: int) -> Anchor:
        """The opening's last note. The line goes on as that note's length, which is fixed by now, promises."""
        last = self._request.opening[-1]
        promised = round(last.end_beats * STEPS_PER_BEAT) - HALF_BEAT // 2
        rest = max((anchor.rest for anchor in layout if anchor.step == tone.step), default=0)
        return Anchor(tone.step, Grip.PITCH, tone.pitch, rest=max(max(earliest, promised) - tone.step, rest))

    def _keep(self, line: Candidate, earliest: int) -> None:
        for step, pitch, anchor in zip(line.steps.tolist(), line.pitches.tolist(), line.anchors, strict=True):
            if step >= earliest:
                self._tones.append(Tone(step, pitch))
                if anchor and anchor.source >= 0:
                    self.sources[step] = anchor.source

    def answer(self, call: Call, device: Device) -> Answer:
        request = self._request
        fresh = (
            performed(self._tones, self._targets, request.changes.length_beats)[self._given :] if self._tones else []
        )
        timely = {tone.step: note for tone, note in zip(self._tones[self._given :], fresh, strict=True)}
        timely = {step: note for step, note in timely.items() if note.onset_beats >= request.free_from_beats}
        by_step = {tone.step: note for tone, note in zip(self._tones, request.opening, strict=False)} | timely
        notes = (*request.opening, *timely.values())
        if device is Device.CONTRAST:
            return Answer(notes, device.value, call.notes, notes)
        if not self.sources:
            return Answer(notes, Device.OWN_LINE.value)
        developed = (note for step, note in by_step.items() if step in self.sources)
        taken = (call.notes[index] for index in sorted(set(self.sources.values())))
        if device.repeats and len(set(self.sources.values())) == len(self.sources):
            device = Device.QUOTE
        return Answer(notes, device.value, tuple(taken), tuple(developed))
