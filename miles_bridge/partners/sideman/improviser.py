"""Playing several lines through one plan at once, with the network."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from miles_bridge.music.grid import STEPS_PER_BEAT
from miles_bridge.partners.sideman.answer_targets import AnswerTargets
from miles_bridge.partners.sideman.chord_tables import HALF_BEAT
from miles_bridge.partners.sideman.figures import SLOT_BITS, onward_waits
from miles_bridge.partners.sideman.harmony import CLASH, COLOUR
from miles_bridge.partners.sideman.hearing import Tone
from miles_bridge.partners.sideman.ideas import Device, Idea
from miles_bridge.partners.sideman.network import MOVES, REACH, Floats, Ints, LineNetwork
from miles_bridge.partners.sideman.network_input import (
    BREATH,
    WAIT_BEATS,
    WAIT_STEPS,
    countdown,
    recent_pitches,
    sight_of,
    sight_of_line,
    wait_between,
)
from miles_bridge.partners.sideman.plan import Plan

_LINES, _FINISHERS = 8, 6
_PRIMING_NOTES = 16
_BARRED = np.float32(1e4)
_ROAM_SEMITONES = 17
_TRAVEL = 5
"""A line heads for a register so many semitones above or below the one that it starts from."""
_BEND_COSTS = np.array([0.0, 4.5, 7.5, 14.0])
"""For bending one of the motif's intervals by so many semitones, in nats like every cost here."""
_WRONG_WAY_COST = 7.0
_SEQUENCE_COSTS = np.array([15.0, 0.5, 0.0, 0.5, 1.0, 1.0, 3.5, 2.5, 15.0], np.float32)
"""For repeating a motif so many semitones away."""
_OFF_COLOUR_COST = 0.6
"""The solos have few altered and diminished chords, and the network tends to play through them."""
_PLODDING_COST, _REST_BONUS = 0.7, 0.6
"""Given a number of notes to spread, the network leans on quarter notes, where a soloist would run and then rest."""
_HOME_BONUS = 0.6
_PUSH_BONUS = 1.0
_SONG_LEAP_COSTS = 0.3 * np.maximum(np.abs(MOVES) - 5, 0)
"""A song's line is more syncopated than a jazz soloist's, and easier to sing."""
_KEYS = np.arange(-REACH, 128 + REACH)
_MOVE_ROWS = np.arange(len(MOVES))


class Candidate(NamedTuple):
    """One line, as arrays with an entry a note."""

    steps: Ints
    pitches: Ints
    gaps: Ints
    surprise: Floats
    """At each pitch, in nats, as the network has it before any steering."""


class _Course:
    """A plan as tables with a row for each step from its entry to its landing."""

    def __init__(self, plan: Plan, idea: Idea, targets: AnswerTargets) -> None:
        steps = np.arange(plan.entry, plan.landing + 1)
        fixed = np.array([anchor.step for anchor in plan.motif], np.int64)
        first, last = (fixed[0], fixed[-1]) if plan.motif else (plan.landing + 1, plan.landing + 1)
        goals = np.append(fixed, plan.landing)
        self.goals = np.append(goals[goals.searchsorted(steps[:-1], side="right")], plan.landing + 4 * STEPS_PER_BEAT)
        """The next note that the plan fixes."""
        self.limits = self.goals - self.goals % STEPS_PER_BEAT
        """A wait that ends later than this goes to the goal instead."""
        self.limits[steps < first] = np.minimum(self.limits, first - plan.before)[steps < first]
        self.limits[((steps >= first) & (steps < last)) | (steps == plan.landing)] = plan.entry - 1
        ahead = (steps < first) & bool(plan.motif)
        self.fixed_notes = ahead * len(fixed)
        self.steps_left = (
            plan.landing - steps - ahead * np.minimum(last - first + plan.before + plan.after, plan.landing - steps)
        )
        """The network counts down the notes and the time that the motif leaves it."""
        gaps = WAIT_STEPS - steps[:, None] % STEPS_PER_BEAT
        hurried = float(np.interp(targets.quick_share, (0, 0.25), (1.0 + 8 * max(1.1 - targets.pace, 0), 0.0)))
        plodding = min(targets.pace, 1) * (_PLODDING_COST * (gaps == STEPS_PER_BEAT) - _REST_BONUS * (gaps > BREATH))
        too_soon = gaps < np.where(steps == last, max(plan.after, 1), 1)[:, None]
        self.wait_costs = _BARRED * too_soon + hurried * (WAIT_STEPS % HALF_BEAT > 0) + plodding
        self.move_costs = np.tile(_SONG_LEAP_COSTS * targets.idiom.song, (len(steps), 1))
        if targets.idiom.song and targets.setting.straight:
            self.wait_costs -= (
                _PUSH_BONUS * (steps[:, None] % HALF_BEAT + gaps > HALF_BEAT) * (WAIT_STEPS % STEPS_PER_BEAT > 0)
            )
        self.key_costs = np.tile(_key_costs(targets), (len(steps), 1))
        self.repeats = np.zeros(len(steps), bool)
        """Whether the motif starts again."""
        for anchor in plan.motif:
            row = anchor.step - plan.entry
            if anchor.costs is None:
                self.move_costs[row] = _bend_costs(anchor.move, idea.device, targets.controls.response)
            else:
                self.key_costs[row, REACH:-REACH] += anchor.costs
                self.repeats[row] = anchor.step > first


def improvised(
    network: LineNetwork,
    targets: AnswerTargets,
    history: Sequence[Tone],
    plan: Plan,
    idea: Idea,
    notes: float,
    rng: np.random.Generator,
) -> list[Candidate]:
    """Lines of about so many `notes` to follow `history`. A note's wait is drawn first, then a pitch to suit it."""
    setting, course, tension_costs = targets.setting, _Course(plan, idea, targets), _tension_costs(targets)
    setting = setting._replace(centre_pitch=setting.centre_pitch + int(rng.choice((-_TRAVEL, _TRAVEL))))
    onward = _BARRED * ~onward_waits(targets.figures)
    heat = np.float32(0.8 + 0.4 * targets.controls.adventure)
    state, recent, last_steps = _primed(network, targets, history, plan.entry)
    steps = np.full(_LINES, plan.entry)
    figures, landed = SLOT_BITS[steps % STEPS_PER_BEAT], np.zeros(_LINES, bool)
    played: list[tuple[Ints, Ints, Ints, Ints, Floats]] = []
    while landed.sum() < _FINISHERS:
        rows, lasts = steps - plan.entry, recent[:, -1:]
        notes_left = np.maximum(notes - 1 - len(played) - course.fixed_notes[rows], 0) * (steps < plan.landing)
        sight = sight_of(setting, recent, last_steps, steps, countdown(notes_left, course.steps_left[rows]))
        state = network.feed(state, sight)
        waits = _drawn(network.wait_logits(state) - course.wait_costs[rows] - onward[figures], rng)
        drawn = steps - steps % STEPS_PER_BEAT + WAIT_STEPS[waits]
        next_steps = np.where(drawn > course.limits[rows], course.goals[rows], drawn)
        waits, gaps, landing = wait_between(steps, next_steps), next_steps - steps, steps == plan.landing
        logits, pitches = network.move_logits(state, sight, waits), lasts + MOVES
        weights = (gaps >= STEPS_PER_BEAT).astype(np.int64) + (gaps > BREATH) + landing
        cells = targets.harmony.cells_heard(steps, gaps)
        costs = course.move_costs[rows] + course.key_costs[rows[:, None], lasts + _MOVE_ROWS]
        costs += tension_costs[weights[:, None], cells[:, None], pitches % 12]
        if (again := course.repeats[rows]).any():
            apart = np.abs(pitches - recent[:, -len(idea.motif), None])
            costs += again[:, None] * (8 * apart if idea.device is Device.RIFF else _SEQUENCE_COSTS[apart.clip(0, 8)])
        moves = _drawn(logits / heat - costs, rng)
        chosen = np.minimum(np.maximum(lasts[:, 0] + MOVES[moves], 0), 127)
        played.append((steps, chosen, gaps, moves, logits))
        figures = figures * (WAIT_STEPS[waits] < STEPS_PER_BEAT) | SLOT_BITS[next_steps % STEPS_PER_BEAT]
        recent = np.concatenate([recent[:, 1:], chosen[:, None]], axis=1)
        last_steps, steps, landed = steps, np.minimum(next_steps, plan.landing), landing
    all_steps, all_pitches, all_gaps, all_moves, all_logits = (np.stack(c, axis=1) for c in zip(*played, strict=True))
    all_logits -= all_logits.max(axis=2, keepdims=True)
    surprise = np.log(np.exp(all_logits).sum(axis=2)) - np.take_along_axis(all_logits, all_moves[..., None], 2)[..., 0]
    counts = (all_steps < plan.landing).sum(axis=1) + 1
    return [
        Candidate(*(column[line, : counts[line]] for column in (all_steps, all_pitches, all_gaps, surprise)))
        for line in np.flatnonzero(landed)
    ]


def _primed(
    network: LineNetwork, targets: AnswerTargets, history: Sequence[Tone], entry: int
) -> tuple[Floats, Ints, Ints]:
    """For each line: the network's state after what went before, the recent pitches, and the last step."""
    setting, tones = targets.setting, [tone for tone in history if tone.step < entry][-_PRIMING_NOTES:]
    steps, pitches = np.array(tones or [Tone(entry - WAIT_BEATS * STEPS_PER_BEAT, setting.centre_pitch)], np.int64).T
    state = network.start()
    if tones:
        countdowns = countdown(np.arange(len(tones))[::-1], steps[-1] - steps)
        state = network.feed_line(state, sight_of_line(setting, steps, pitches, countdowns))[-1:]
    recent = recent_pitches(pitches, setting.centre_pitch)[-1:]
    return state.repeat(_LINES, axis=0), recent.repeat(_LINES, axis=0), steps[-1:].repeat(_LINES)


def _drawn(logits: Floats, rng: np.random.Generator) -> Ints:
    chosen: Ints = (logits + rng.gumbel(size=logits.shape)).argmax(axis=1)
    return chosen


def _bend_costs(asked: int, device: Device, response: float) -> Floats:
    """[move]. The more imitative, the less a motif bends; one that keeps only its rhythm prefers new intervals."""
    bend, wrong_way = np.abs(MOVES - asked), np.sign(MOVES) != np.sign(asked)
    bent = _BEND_COSTS[np.minimum(bend, 3)] + np.maximum(bend - 3, 0) + _WRONG_WAY_COST * wrong_way
    costs: Floats = 0.5 * (bend == 0) + wrong_way if device is Device.RHYTHM else bent * (0.45 + 0.55 * response)
    return costs


def _key_costs(targets: AnswerTargets) -> Floats:
    """[pitch + REACH]: a wall at the ends of the range, and a slope far from the player's register."""
    beyond = np.maximum(targets.controls.lowest_pitch - _KEYS, 0) + np.maximum(
        _KEYS - targets.controls.highest_pitch, 0
    )
    astray = np.maximum(np.abs(_KEYS - targets.setting.centre_pitch) - _ROAM_SEMITONES, 0)
    costs: Floats = (_BARRED * beyond + 0.3 * astray).astype(np.float32)
    return costs


def _tension_costs(targets: AnswerTargets) -> Floats:
    """[passing note, quarter, end of a phrase, landing; cell; pitch class].

    The sparser the line, the more it lives on the colour of its long notes: ninths and thirteenths.
    """
    harmony, adventure = targets.harmony, targets.controls.adventure
    tension = harmony.tension
    sour, colourful = tension >= CLASH, (tension > 0) & (tension <= COLOUR)
    passing = (
        1.8 * (1 - 2 * adventure) * np.minimum(tension, 0.6)
        + _OFF_COLOUR_COST * harmony.off_colour
        + np.interp(adventure, (0.5, 0.75, 1), (40 if targets.idiom.song else 6, 2, 0.5)) * harmony.out_of_key
        - _HOME_BONUS * harmony.home
    )
    colour = adventure * np.interp(targets.pace, (0.7, 1.3), (1.2, 0.3))
    ending = passing - colour * colourful + 0.5 * (tension > COLOUR) + 2.0 * sour
    landing = 80 * tension if targets.final else ending + 2.5 * (tension > COLOUR)
    costs: Floats = np.stack([passing, passing + 0.4 * sour, ending, landing]).astype(np.float32)
    return costs
