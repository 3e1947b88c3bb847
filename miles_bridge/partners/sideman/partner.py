"""One turn, from call to answer."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from statistics import median

import numpy as np

from miles_bridge.music.exchange import Answer, Request, Stage
from miles_bridge.music.grid import STEPS_PER_BEAT
from miles_bridge.music.notes import Note, to_ticks
from miles_bridge.music.phrase import Phrase
from miles_bridge.music.swing import unswung
from miles_bridge.partners.sideman.answer_targets import AnswerTargets, intensity_of, targets_for
from miles_bridge.partners.sideman.chord_tables import HALF_BEAT
from miles_bridge.partners.sideman.figures import Figure, figures_at
from miles_bridge.partners.sideman.hearing import Line, Tone, heard, settled, unsettled_beats
from miles_bridge.partners.sideman.ideas import Device, Idea, device_for, idea_for
from miles_bridge.partners.sideman.idiom import Idiom, idiom_for
from miles_bridge.partners.sideman.improviser import improvised
from miles_bridge.partners.sideman.memory import Memory
from miles_bridge.partners.sideman.network import LineNetwork, sideman_weights
from miles_bridge.partners.sideman.network_input import BREATH
from miles_bridge.partners.sideman.plan import EARLIEST_PICKUP, motif_in, plan_round, stretches_of
from miles_bridge.partners.sideman.scoring import faults
from miles_bridge.partners.sideman.touch import MOST_LAY_BACK_BEATS, performed

_RETURN_CHANCE = 0.4
_SWELL = 0.18
_FEWEST_NOTES = 3


class Sideman:
    """Plays like a jazz soloist, and develops something from each call."""

    def __init__(self, stage: Stage) -> None:
        self._network, self._chart, self._memory = LineNetwork(sideman_weights()), stage.chart, Memory()
        self._drafted: tuple[Request, Answer] | None = None
        """The latest draft, which saves working it out again for the replan."""

    def learn(self, call: Phrase, answer: Phrase) -> None:
        self._memory.learn(call, answer)
        self._drafted = None

    def answer(self, request: Request) -> Answer:
        """The draft stands, unless something else has been played or the call's last notes belong to the idea."""
        early = settled(request.call)
        late = len(request.call.notes) > len(early.notes)
        device = device_for(request, not early.notes, self._memory, _chance_for(request, early))
        if late and len(early.notes) < _FEWEST_NOTES:
            answer = self._composed(request, request.call, 0.0, resumes=False)
        elif late and device is Device.PICK_UP:
            answer = self._composed(request, early, unsettled_beats(early), resumes=True)
        else:
            answer = self._draft(replace(request, call=early, opening=(), free_from_beats=0.0, pickup_beats=0.0))
            if _keys(request.opening, request.free_from_beats) != _keys(answer.notes, request.free_from_beats):
                answer = self._composed(request, early, unsettled_beats(early), resumes=False)
        first = request.free_from_beats - request.pickup_beats * (not late)
        notes = (*request.opening, *(note for note in answer.notes if to_ticks(note.onset_beats) >= to_ticks(first)))
        motif = _keys(answer.answer_motif)
        return replace(answer, notes=notes, answer_motif=tuple(note for note in notes if _keys([note]) & motif))

    def _draft(self, request: Request) -> Answer:
        if self._drafted is None or self._drafted[0] != request:
            self._drafted = request, self._composed(request, request.call, unsettled_beats(request.call), resumes=False)
        return self._drafted[1]

    def _composed(self, request: Request, known: Phrase, unheard_beats: float, resumes: bool) -> Answer:
        """The notes after the opening, on an idea from what is `known` of the call.

        If it `resumes` a draft, the motif goes on from where the draft put it.
        """
        memory, idiom, rng = self._memory, idiom_for(request, self._chart), _chance_for(request, known)
        figures = figures_at(request.tempo_bpm, request.feel, idiom.song)
        call, device = heard(known, figures, unheard_beats), device_for(request, not known.notes, memory, rng)
        stretches = stretches_of(request.changes, request.final)
        idea = idea_for(device, request, call, memory, figures, stretches[0].end, rng)
        targets = self._targets(request, call, idea, idiom, figures)
        if idea.device is Device.PICK_UP and call.tones and request.call != known:
            idea = idea.to_the_end_of(heard(request.call, figures))
        opening = heard(Phrase(request.opening, request.changes, request.tempo_bpm, request.feel), figures)
        history, opens = self._history(call, opening.tones, idea, targets)
        earliest = max(opens, _first_step(request, targets, history))
        tones: list[Tone] = []
        sources: dict[int, int] = {}
        for index, stretch in enumerate(stretches):
            motif = motif_in(stretch, idea, targets, opens if resumes and not index else earliest, rng)
            if sources and stretch is not stretches[-1] and rng.random() > _RETURN_CHANCE:
                motif = ()
            stated, motif = motif, tuple(anchor for anchor in motif if anchor.step >= earliest)
            swell = 1 + _SWELL * math.sin(math.pi * (1.6 * (index + 0.5) / len(stretches) - 0.8)) * (len(stretches) > 2)
            notes = swell * targets.pace * (stretch.end - stretch.start) / STEPS_PER_BEAT
            notes = max(notes - len(request.opening) * (not index), len(motif), 1)
            if plan := plan_round(motif, idea, stretch, earliest, rng):
                here = replace(targets, final=stretch.last_chord is not None)
                lines = improvised(self._network, here, history + tones, plan, idea, notes, rng)
                best = min(lines, key=lambda line: faults(line, plan, idea, here, notes, memory))
                tones += map(Tone, best.steps.tolist(), best.pitches.tolist())
                earliest = plan.landing + BREATH
            sources |= {anchor.step: anchor.source for anchor in stated}
        from_beats = request.free_from_beats or -math.inf
        played = performed(tones, targets, from_beats, request.changes.length_beats) if tones else []
        begun = [note for tone, note in zip(opening.tones, opening.notes, strict=True) if tone.step in sources]
        developed = (*begun, *(note for tone, note in zip(tones, played, strict=True) if tone.step in sources))
        return _explained(tuple(played), developed, idea, list(sources.values()))

    def _targets(
        self, request: Request, call: Line, idea: Idea, idiom: Idiom, figures: tuple[Figure, ...]
    ) -> AnswerTargets:
        """When the player first lays out it keeps to their last call. If they stay out, it takes a solo."""
        memory = self._memory
        if not call.tones and memory.exchanges:
            call = heard(memory.exchanges[-1].call, figures)
        intensity = intensity_of(request, None if call.tones else memory.bars_alone)
        return targets_for(request, call, idiom, figures, intensity, idea.device is Device.CONTRAST)

    def _history(
        self, call: Line, opening: Sequence[Tone], idea: Idea, targets: AnswerTargets
    ) -> tuple[list[Tone], int]:
        """The notes that lead up to the answer, and the first step that they leave it.

        An instrument hears them in its own octave, or it would start from the nearest end of its range.
        """
        line, opens = call, HALF_BEAT // 2 if call.runs_on else EARLIEST_PICKUP
        if not call.tones:
            opens = 0
            if self._memory.bars_alone:
                line = heard(self._memory.exchanges[-1].answer, targets.figures)
                opens = HALF_BEAT * any(tone.step > line.length_steps - STEPS_PER_BEAT for tone in line.tones[-1:])
        until = line.length_steps + (opening[0].step if opening else 1)
        octaves = 0
        if call.tones and targets.controls.voice != "line":
            octaves = round((targets.setting.centre_pitch - median(tone.pitch for tone in call.tones)) / 12)
        before = [Tone(step - line.length_steps, pitch + 12 * octaves) for step, pitch in line.tones if step < until]
        listens = not call.tones or idea.device is not Device.OWN_LINE
        return [*before * listens, *opening], opens


def _chance_for(request: Request, call: Phrase) -> np.random.Generator:
    """The music is mixed into the seed, so that one seed does not give every tune the same rests and devices."""
    roots = [chord.root or 0 for _, chord in request.changes.chord_starts]
    return np.random.default_rng([request.seed % 2**64, *(note.pitch for note in call.notes[:1]), *roots])


def _keys(notes: Sequence[Note], until_beats: float = math.inf) -> set[tuple[int, int]]:
    """Which keys are struck when, from the downbeat on."""
    return {(to_ticks(n.onset_beats), n.pitch) for n in notes if 0 <= n.onset_beats < until_beats - 1e-6}


def _first_step(request: Request, targets: AnswerTargets, history: Sequence[Tone]) -> int:
    """The first written place that the opening leaves free."""
    if not request.free_from_beats:
        return EARLIEST_PICKUP
    free = unswung([Note(request.free_from_beats - MOST_LAY_BACK_BEATS, 1, 0)], targets.offbeat)[0].onset_beats
    return max([math.ceil(free * STEPS_PER_BEAT - 0.01), *(tone.step + 1 for tone in history[-1:])])


def _explained(notes: tuple[Note, ...], developed: tuple[Note, ...], idea: Idea, sources: list[int]) -> Answer:
    """`sources` has, for each note that develops the motif, its index in the idea's line."""
    if idea.device is Device.CONTRAST:
        return Answer(notes, idea.device.value, idea.line.notes, notes)
    if not sources:
        return Answer(notes, Device.OWN_LINE.value)
    device = Device.QUOTE if idea.device.repeats and len(set(sources)) == len(sources) else idea.device
    taken = () if idea.source else tuple(idea.line.notes[index] for index in sorted(set(sources)))
    return Answer(notes, device.value, taken, developed, source=idea.source, recalls=idea.recalls)
