"""What is taken off the network's logits so that it keeps to a plan, a range and a clean rhythm."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from miles_bridge.music.grid import STEPS_PER_BEAT
from miles_bridge.partners.sideman.answer_targets import AnswerTargets
from miles_bridge.partners.sideman.chord_tables import HALF_BEAT
from miles_bridge.partners.sideman.figures import onward_waits
from miles_bridge.partners.sideman.harmony import CLASH, COLOUR
from miles_bridge.partners.sideman.network import MOVES, REACH, Floats, Ints
from miles_bridge.partners.sideman.network_input import BREATH, WAIT_STEPS, move_of
from miles_bridge.partners.sideman.plan import Grip

BARRED = np.float32(1e4)
_ROAM_SEMITONES = 16
_BEND_COSTS = np.array([0.0, 3.6, 6.5, 14.0])
"""For bending one of the motif's intervals by so many semitones, in nats like every cost here."""
_WRONG_WAY_COST = 7.0
_OFF_COLOUR_COST = 0.6
"""The solos have few altered and diminished chords, and the network tends to play through them."""
_KEPT_PITCHES, _ECONOMY = 7, 0.22
_SPARSE_PACE, _CROWDING_COST = 0.8, np.float32(3)


class Anchors(NamedTuple):
    """One `Anchor` for each line of a batch; all zero for a note that has none."""

    step: Ints
    grip: Ints
    value: Ints
    joined: Ints
    lands: Ints
    rest: Ints
    source: Ints


class Steering:
    def __init__(self, targets: AnswerTargets) -> None:
        self._targets = targets
        self._onward = onward_waits(targets.figures)
        self._longest_wait = int(np.interp(targets.pace, (0.3, 1.0, 2.0), (6, 5, 4)) * STEPS_PER_BEAT)
        hurried = np.interp(targets.quick_share, (0, 0.4, 1), (1.6 + 8 * max(1 - targets.pace, 0), 0.3, -0.6))
        self._hurry_costs = (hurried * (WAIT_STEPS % HALF_BEAT > 0)).astype(np.float32)
        self._grip_costs = _grip_costs(targets.response)
        self._key_costs = _key_costs(targets)
        self._tension_costs = _tension_costs(targets)

    def wait_costs(self, steps: Ints, figures: Ints, anchors: Anchors, coming: Anchors, spare: Floats) -> Floats:
        """[line, wait]. No wait passes over the `coming` anchor, or crowds it within its beat.

        A sparse line with no `spare` notes left takes its time, so as not to bury a beginner.
        """
        slots = (steps % STEPS_PER_BEAT)[:, None]
        goals = (coming.step - steps)[:, None] + slots
        allowed = self._onward[figures] & (slots + np.maximum(anchors.rest, 1)[:, None] <= WAIT_STEPS)
        allowed &= (np.minimum(goals - goals % STEPS_PER_BEAT, slots + self._longest_wait) >= WAIT_STEPS) | (
            goals == WAIT_STEPS
        )
        costs: Floats = np.where(allowed, self._hurry_costs, BARRED)
        if self._targets.pace < _SPARSE_PACE:
            costs += _CROWDING_COST * ((spare < 1)[:, None] & (np.minimum(goals, slots + 2 * BREATH) > WAIT_STEPS))
        return costs

    def move_costs(self, recent: Ints, steps: Ints, gaps: Ints, anchors: Anchors, ending: Ints) -> Floats:
        """[line, move]. Left to chance a line wanders more than a soloist's, so its last few pitches cost less."""
        last_pitches = recent[:, -1]
        pitches = last_pitches[:, None] + MOVES
        asked = move_of(anchors.value - last_pitches * (anchors.grip == Grip.PITCH.value))
        weights = np.where(gaps + anchors.lands > BREATH, 2 + ending * self._targets.final, gaps >= STEPS_PER_BEAT)
        cells = self._targets.harmony.cells_heard(steps, gaps)
        costs: Floats = (
            self._grip_costs[anchors.grip, asked]
            + self._key_costs[pitches + REACH]
            + self._tension_costs[weights[:, None], cells[:, None], pitches % 12]
        )
        costs[np.arange(len(steps))[:, None], move_of(recent[:, -_KEPT_PITCHES:] - recent[:, -1:])] -= _ECONOMY
        return costs


def _grip_costs(response: float) -> Floats:
    """[grip, the move asked for, the move made]. The more imitative, the less a motif bends."""
    asked, made = MOVES[:, None], MOVES
    bend, wrong_way = np.abs(made - asked), np.sign(made) != np.sign(asked)
    bent = _BEND_COSTS[np.minimum(bend, 3)] + np.maximum(bend - 3, 0) + _WRONG_WAY_COST * wrong_way
    costs = np.zeros((len(Grip), len(MOVES), len(MOVES)), np.float32)
    costs[Grip.PITCH] = 30.0 * bend
    costs[Grip.MOVE] = bent * (0.45 + 0.55 * response)
    costs[Grip.FRESH] = 0.5 * (bend == 0) + 1.0 * wrong_way
    return costs


def _key_costs(targets: AnswerTargets) -> Floats:
    """[pitch + REACH]: a wall at the ends of the range, and a slope far from the player's register."""
    keys = np.arange(-REACH, 128 + REACH)
    beyond = np.maximum(targets.lowest_pitch - keys, 0) + np.maximum(keys - targets.highest_pitch, 0)
    astray = np.maximum(np.abs(keys - targets.setting.centre_pitch) - _ROAM_SEMITONES, 0)
    costs: Floats = (BARRED * beyond + 0.3 * astray).astype(np.float32)
    return costs


def _tension_costs(targets: AnswerTargets) -> Floats:
    """[passing note, quarter, end of a phrase, last note of the tune; cell; pitch class].

    The sparser the line, the more it lives on the colour of its long notes: ninths and thirteenths.
    """
    tension = targets.harmony.tension
    sour, colourful = tension >= CLASH, (tension > 0) & (tension <= COLOUR)
    passing = (
        1.8 * (1 - 2 * targets.adventure) * np.minimum(tension, 0.6) + _OFF_COLOUR_COST * targets.harmony.off_colour
    )
    colour = targets.adventure * np.interp(targets.pace, (0.7, 1.3), (0.9, 0.2))
    ending = passing - colour * colourful + 0.3 * (tension > COLOUR) + 1.6 * sour
    costs: Floats = np.stack([passing, passing + 0.15 * sour, ending, 80 * tension]).astype(np.float32)
    return costs
