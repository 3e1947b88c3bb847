"""Playing through many plans at once with the network."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from miles_bridge.models.line_network import MOVES, REACH, Floats, Ints, LineNetwork
from miles_bridge.music.grid import STEPS_PER_BEAT
from miles_bridge.partners.sideman.brief import Brief
from miles_bridge.partners.sideman.figures import SLOT_BITS, bits_of, onward_waits
from miles_bridge.partners.sideman.harmony import CLASH, COLOUR
from miles_bridge.partners.sideman.hearing import Tone
from miles_bridge.partners.sideman.plan import Cue, Grip
from miles_bridge.partners.sideman.sight import (
    BREATH,
    FAR,
    UNAIMED,
    WAIT_BEATS,
    WAIT_STEPS,
    aim_at,
    move_of,
    pace_of,
    recent_pitches,
    sight_of,
    sight_of_line,
    wait_between,
)

_PRIMING_NOTES = 24
_BARRED = 1e4
_ENOUGH_FINISHED = 0.75
_ROAM = 13
_BEND_COSTS = np.array([0.0, 3.6, 6.5, 14.0])
_WRONG_WAY_COST = 7.0


@dataclass(frozen=True)
class Candidate:
    """One line, as arrays with an entry a note."""

    steps: Ints
    pitches: Ints
    gaps: Ints
    cues: list[Cue | None]
    pitch_surprise: Floats
    wait_surprise: Floats
    """Both in nats, as the network has them before any steering."""


def _grip_costs() -> Floats:
    """[grip, the move asked for, the move made]."""
    asked, made = MOVES[:, None], MOVES
    bend, wrong_way = np.abs(made - asked), np.sign(made) != np.sign(asked)
    costs = np.zeros((len(Grip), len(MOVES), len(MOVES)), np.float32)
    costs[Grip.PITCH] = 30.0 * bend
    costs[Grip.MOVE] = _BEND_COSTS[np.minimum(bend, 3)] + np.maximum(bend - 3, 0) + _WRONG_WAY_COST * wrong_way
    costs[Grip.FRESH] = 0.5 * (bend == 0) + 1.2 * wrong_way
    return costs


_GRIP_COSTS = _grip_costs()


def _drawn(logits: Floats, costs: Floats, heat: float, rng: np.random.Generator) -> tuple[Ints, Floats]:
    """One choice for each row, and its surprise without the costs."""
    steered = logits / heat - costs
    edges = np.exp(steered - steered.max(axis=1, keepdims=True)).cumsum(axis=1)
    return _surprised(logits, (edges <= edges[:, -1:] * rng.random((len(logits), 1))).sum(axis=1))


def _surprised(logits: Floats, chosen: Ints) -> tuple[Ints, Floats]:
    logits = logits - logits.max(axis=1, keepdims=True)
    return chosen, np.log(np.exp(logits).sum(axis=1)) - logits[np.arange(len(logits)), chosen]


class Improviser:
    def __init__(self, network: LineNetwork, brief: Brief) -> None:
        self._network, self._brief = network, brief
        self._onward = onward_waits(brief.figures)
        self._heat = 0.8 + 0.4 * brief.adventure
        self._longest_wait = int(np.interp(brief.pace, (0.3, 1.0, 2.0), (6, 5, 4)) * STEPS_PER_BEAT)
        keys = np.arange(-REACH, 128 + REACH)
        beyond = np.maximum(brief.lowest_pitch - keys, 0) + np.maximum(keys - brief.highest_pitch, 0)
        astray = np.maximum(np.abs(keys - brief.setting.centre_pitch) - _ROAM, 0)
        self._key_costs = (_BARRED * beyond + 0.3 * astray).astype(np.float32)
        self._tension_costs = self._costs_of_tension()

    def _costs_of_tension(self) -> Floats:
        """[passing, held, phrase ending or last of the tune; cell; pitch class]."""
        tension, daring = self._brief.harmony.tension, 2 * self._brief.adventure - 1
        sour = (tension >= CLASH).astype(np.float32)
        passing = -1.6 * daring * np.minimum(tension, 0.65)
        held = passing - 0.8 * self._brief.adventure * ((tension > 0) & (tension <= COLOUR))
        return np.stack([passing, held + sour, held + 1.2 * (tension > COLOUR) + 3 * sour, 25 * tension])

    def play(
        self, history: Sequence[Tone], plans: Sequence[Sequence[Cue]], notes: float, rng: np.random.Generator
    ) -> list[Candidate]:
        """A line of about so many `notes` for most of the plans; those that run on longest are given up."""
        brief, network, count = self._brief, self._network, len(plans)
        width = max(len(plan) for plan in plans) + 1
        table = np.array([[*plan, *[plan[-1]] * (width - len(plan))] for plan in plans], np.int64)
        silences = table[:, -1, 0]
        last_onsets = np.array([plan[-2].step for plan in plans])
        state, recent, last_step = self._primed(history, min(plan[0].step for plan in plans))
        state, recent = state.repeat(count, axis=0), recent.repeat(count, axis=0)
        rows, due = np.arange(count), np.zeros(count, np.int64)
        last_steps, steps = np.full(count, last_step), table[:, 0, 0]
        beat_so_far = bits_of([tone.step for tone in history[-6:] if tone.step // 12 == steps[0] // 12])
        figures = SLOT_BITS[steps % STEPS_PER_BEAT] | beat_so_far
        record: list[tuple[Ints, ...] | tuple[Ints | Floats, ...]] = []
        while len(rows) > (1 - _ENOUGH_FINISHED) * count:
            cued = table[rows, due, 0] == steps
            cue = table[rows, due] * cued[:, None]
            cue_indices = np.where(cued, due, -1)
            due = due + cued
            coming = table[rows, due]
            aims = self._aims(steps, cue, coming)
            paces = self._paces(notes - len(record), last_onsets[rows] - steps)
            sight = sight_of(brief.setting, recent, last_steps, steps, paces, aims)
            state = network.feed(state, sight)
            next_steps, waits, wait_surprise = self._wait(network.wait_logits(state), steps, figures, cue, coming, rng)
            ending = next_steps >= silences[rows]
            costs = self._move_costs(recent[:, -1], steps, next_steps - steps, cue, ending)
            moves, pitch_surprise = _drawn(network.move_logits(state, sight, waits), costs, self._heat, rng)
            pitches = np.minimum(np.maximum(recent[:, -1] + MOVES[moves], 0), 127)
            record.append((rows, steps, pitches, next_steps - steps, cue_indices, pitch_surprise, wait_surprise))
            same_beat = next_steps // STEPS_PER_BEAT == steps // STEPS_PER_BEAT
            figures = figures * same_beat | SLOT_BITS[next_steps % STEPS_PER_BEAT]
            recent = np.concatenate([recent[:, 1:], pitches[:, None]], axis=1)
            last_steps, steps = steps, next_steps
            if ending.any():
                going = (array[~ending] for array in (rows, due, last_steps, steps, figures, recent))
                (rows, due, last_steps, steps, figures, recent), state = going, state[~ending]
        owners, *columns = (np.concatenate(column) for column in zip(*record, strict=True))
        candidates = []
        for row in sorted(set(range(count)) - set(rows.tolist())):
            own = np.flatnonzero(owners == row)
            onsets, line, gaps, indices, pitch_nats, wait_nats = (column[own] for column in columns)
            cues = [plans[row][index] if index >= 0 else None for index in indices.tolist()]
            candidates.append(Candidate(onsets, line, gaps, cues, pitch_nats, wait_nats))
        return candidates

    def _primed(self, history: Sequence[Tone], first_step: int) -> tuple[Floats, Ints, int]:
        """The network's state, the recent pitches and the last onset, after hearing what went before."""
        setting = self._brief.setting
        tones = [tone for tone in history if tone.step < first_step][-_PRIMING_NOTES:]
        state, last_step = self._network.start(), first_step - WAIT_BEATS * STEPS_PER_BEAT
        steps, pitches = np.array(tones or [(last_step, setting.centre_pitch)], np.int64).T
        if tones:
            paces, aims = pace_of(np.full(len(tones), self._brief.pace)), np.full(len(tones), UNAIMED)
            state = self._network.feed_line(state, sight_of_line(setting, steps, pitches, paces, aims))[-1:]
        return state, recent_pitches(pitches, setting.centre_pitch)[-1:], int(steps[-1])

    def _paces(self, notes_left: float, steps_left: Ints) -> Ints:
        """Hurry or hold back, to arrive at the landing with about the right number of notes."""
        pace, slack = self._brief.pace, 3
        needed = (0.85 * notes_left + slack * pace) / (steps_left / STEPS_PER_BEAT + slack)
        return pace_of(np.minimum(np.maximum(needed, 0.6 * pace), 1.5 * pace))

    @staticmethod
    def _aims(steps: Ints, cue: Ints, coming: Ints) -> Ints:
        """Tell the network when a landing is near, so that it can lead into it."""
        near = aim_at(coming[:, 0], steps)
        return np.where(cue[:, 4], 1, np.where(coming[:, 4] * (near < FAR - 2), near, UNAIMED))

    def _wait(
        self, logits: Floats, steps: Ints, figures: Ints, cue: Ints, coming: Ints, rng: np.random.Generator
    ) -> tuple[Ints, Ints, Floats]:
        """The next onsets, their waits and the surprise of those. No cue is passed over."""
        goal = coming[:, :1]
        onsets = (steps - steps % STEPS_PER_BEAT)[:, None] + WAIT_STEPS
        gaps = onsets - steps[:, None]
        allowed = self._onward[figures] & (gaps >= np.maximum(cue[:, 5:6], 1)) & (gaps <= self._longest_wait)
        allowed &= (onsets <= goal - goal % STEPS_PER_BEAT) | (onsets == goal)
        drawn, _ = _drawn(logits, _BARRED * ~allowed, 1.0, rng)
        straight_there = (coming[:, 3] > 0) | ~allowed.any(axis=1)
        next_steps = np.where(straight_there, goal[:, 0], onsets[np.arange(len(steps)), drawn])
        return next_steps, *_surprised(logits, wait_between(steps, next_steps))

    def _move_costs(self, last: Ints, steps: Ints, gaps: Ints, cue: Ints, ending: Ints) -> Floats:
        pitches = last[:, None] + MOVES
        grips, values = cue[:, 1], cue[:, 2]
        weight = (gaps >= STEPS_PER_BEAT).astype(np.int64) + ((gaps >= BREATH) & ((cue[:, 4] > 0) | (gaps > BREATH)))
        weight += ending * self._brief.final
        cells = self._brief.harmony.cells_heard(steps, gaps)
        costs: Floats = (
            _GRIP_COSTS[grips, move_of(np.where(grips == Grip.PITCH, values - last, values))]
            + self._key_costs[pitches + REACH]
            + self._tension_costs[weight[:, None], cells[:, None], pitches % 12]
        )
        return costs
