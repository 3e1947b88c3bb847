"""Playing through many plans at once with the network."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from miles_bridge.music.grid import STEPS_PER_BEAT
from miles_bridge.partners.sideman.answer_targets import AnswerTargets
from miles_bridge.partners.sideman.figures import SLOT_BITS, bits_of
from miles_bridge.partners.sideman.hearing import Tone
from miles_bridge.partners.sideman.network import MOVES, Floats, Ints, LineNetwork
from miles_bridge.partners.sideman.network_input import (
    FAR,
    UNAIMED,
    WAIT_BEATS,
    WAIT_STEPS,
    aim_at,
    pace_of,
    recent_pitches,
    sight_of,
    sight_of_line,
    wait_between,
)
from miles_bridge.partners.sideman.plan import Anchor
from miles_bridge.partners.sideman.steering import BARRED, Anchors, Steering

_PRIMING_NOTES = 16
_GIVEN_UP_SHARE = 0.25
_PACE_SLACK_BEATS = 3


@dataclass(frozen=True)
class Candidate:
    """One line, as arrays with an entry a note."""

    steps: Ints
    pitches: Ints
    gaps: Ints
    anchors: list[Anchor | None]
    pitch_surprise: Floats
    wait_surprise: Floats
    """Both in nats, as the network has them before any steering."""


class _Lines(NamedTuple):
    """The unfinished lines, each about to play a note at `steps`."""

    rows: Ints
    due: Ints
    """The index of the next anchor in the line's plan."""
    last_steps: Ints
    steps: Ints
    figures: Ints
    """The onsets of the present beat, as bits."""
    recent: Ints
    state: Floats


class _Sampled(NamedTuple):
    """One note of each line."""

    rows: Ints
    steps: Ints
    pitches: Ints
    gaps: Ints
    anchor_indices: Ints
    moves: Ints
    move_logits: Floats
    waits: Ints
    wait_logits: Floats


class Improviser:
    def __init__(self, network: LineNetwork, targets: AnswerTargets) -> None:
        self._network, self._targets, self._steering = network, targets, Steering(targets)
        self._heat = 0.8 + 0.4 * targets.adventure

    def play(
        self, history: Sequence[Tone], plans: Sequence[Sequence[Anchor]], notes: float, rng: np.random.Generator
    ) -> list[Candidate]:
        """A line of about so many `notes` for most of the plans; those that run on longest are given up."""
        width = max(len(plan) for plan in plans)
        table = np.array([[*plan, *[plan[-1]] * (width - len(plan))] for plan in plans], np.int64)
        lines = self._primed(history, table[:, 0, 0])
        played: list[_Sampled] = []
        while len(lines.rows) > _GIVEN_UP_SHARE * len(plans):
            lines, note = self._advanced(lines, table, notes - len(played), rng)
            played.append(note)
        whole = _Sampled(*(np.concatenate(column) for column in zip(*played, strict=True)))
        surprises = _surprise(whole.move_logits, whole.moves), _surprise(whole.wait_logits, whole.waits)
        candidates = []
        for row in sorted(set(range(len(plans))) - set(lines.rows.tolist())):
            own = np.flatnonzero(whole.rows == row)
            anchors = [plans[row][index] if index >= 0 else None for index in whole.anchor_indices[own].tolist()]
            line = whole.steps[own], whole.pitches[own], whole.gaps[own]
            candidates.append(Candidate(*line, anchors, surprises[0][own], surprises[1][own]))
        return candidates

    def _primed(self, history: Sequence[Tone], entries: Ints) -> _Lines:
        """Lines that start at `entries`, after the network has heard what went before."""
        setting, count, first = self._targets.setting, len(entries), int(entries.min())
        tones = [tone for tone in history if tone.step < first][-_PRIMING_NOTES:]
        silence = Tone(first - WAIT_BEATS * STEPS_PER_BEAT, setting.centre_pitch)
        steps, pitches = np.array(tones or [silence], np.int64).T
        state = self._network.start()
        if tones:
            paces, aims = pace_of(np.full(len(tones), self._targets.pace)), np.full(len(tones), UNAIMED)
            state = self._network.feed_line(state, sight_of_line(setting, steps, pitches, paces, aims))[-1:]
        beat_so_far = bits_of([tone.step for tone in tones if tone.step >= first - first % STEPS_PER_BEAT])
        return _Lines(
            rows=np.arange(count),
            due=np.zeros(count, np.int64),
            last_steps=steps[-1:].repeat(count),
            steps=entries,
            figures=SLOT_BITS[entries % STEPS_PER_BEAT] | beat_so_far,
            recent=recent_pitches(pitches, setting.centre_pitch)[-1:].repeat(count, axis=0),
            state=state.repeat(count, axis=0),
        )

    def _advanced(
        self, lines: _Lines, table: Ints, notes_left: float, rng: np.random.Generator
    ) -> tuple[_Lines, _Sampled]:
        """Choose each line's wait and then its pitch, so that the pitch suits the note's length."""
        rows, due, last_steps, steps, figures, recent, state = lines
        network, silences = self._network, table[rows, -1, 0]
        cued = table[rows, due, 0] == steps
        anchors, coming = Anchors(*(table[rows, due].T * cued)), Anchors(*table[rows, due + cued].T)
        paces = self._paces(notes_left, silences - steps)
        sight = sight_of(self._targets.setting, recent, last_steps, steps, paces, _aims(steps, anchors, coming))
        state = network.feed(state, sight)
        wait_logits, next_steps = network.wait_logits(state), coming.step
        if not coming.joined.all():
            onsets = table[rows, :, 0]
            spare = notes_left - 1 - ((onsets > steps[:, None]) & (onsets < silences[:, None])).sum(axis=1)
            costs = self._steering.wait_costs(steps, figures, anchors, coming, spare)
            drawn = steps - steps % STEPS_PER_BEAT + WAIT_STEPS[_drawn(wait_logits - costs, rng)]
            next_steps = np.where(coming.joined | (costs.min(axis=1) >= BARRED), coming.step, drawn)
        waits, gaps, ending = wait_between(steps, next_steps), next_steps - steps, next_steps >= silences
        move_logits = network.move_logits(state, sight, waits)
        costs = self._steering.move_costs(recent, steps, gaps, anchors, ending)
        moves = _drawn(move_logits / self._heat - costs, rng)
        pitches = np.minimum(np.maximum(recent[:, -1] + MOVES[moves], 0), 127)
        figures = figures * (WAIT_STEPS[waits] < STEPS_PER_BEAT) | SLOT_BITS[next_steps % STEPS_PER_BEAT]
        recent = np.concatenate([recent[:, 1:], pitches[:, None]], axis=1)
        lines = _Lines(rows, due + cued, steps, next_steps, figures, recent, state)
        if ending.any():
            lines = _Lines._make(column[~ending] for column in lines)
        indices = np.where(cued, due, -1)
        return lines, _Sampled(rows, steps, pitches, gaps, indices, moves, move_logits, waits, wait_logits)

    def _paces(self, notes_left: float, steps_to_silence: Ints) -> Ints:
        """Hurry or hold back, to arrive at the landing, some three beats sooner, with the right number of notes."""
        pace = self._targets.pace
        needed = (0.85 * notes_left + _PACE_SLACK_BEATS * pace) * STEPS_PER_BEAT / steps_to_silence
        return pace_of(np.minimum(np.maximum(needed, 0.6 * pace), 1.5 * pace))


def _aims(steps: Ints, anchors: Anchors, coming: Anchors) -> Ints:
    """Tell the network when a landing is near, so that it can lead into it."""
    near = aim_at(coming.step, steps)
    return np.where(anchors.lands, 1, np.where(coming.lands * (near < FAR - 2), near, UNAIMED))


def _drawn(logits: Floats, rng: np.random.Generator) -> Ints:
    edges = np.exp(np.maximum(logits - logits.max(axis=1, keepdims=True), -60)).cumsum(axis=1)
    chosen: Ints = (edges >= edges[:, -1:] * (1 - rng.random((len(logits), 1)))).argmax(axis=1)
    return chosen


def _surprise(logits: Floats, chosen: Ints) -> Floats:
    logits = logits - logits.max(axis=1, keepdims=True)
    nats: Floats = np.log(np.exp(logits).sum(axis=1)) - logits[np.arange(len(logits)), chosen]
    return nats
