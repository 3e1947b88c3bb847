"""Choosing among candidate lines, by what a teacher would say about them."""

from __future__ import annotations

import math
from itertools import pairwise

import numpy as np

from miles_bridge.partners.sideman.answer_targets import AnswerTargets
from miles_bridge.partners.sideman.harmony import COLOUR
from miles_bridge.partners.sideman.ideas import Device, Idea
from miles_bridge.partners.sideman.improviser import Candidate
from miles_bridge.partners.sideman.memory import Memory
from miles_bridge.partners.sideman.plan import Plan

_LURCH_NATS = 8.0


def faults(line: Candidate, plan: Plan, idea: Idea, targets: AnswerTargets, notes: float, memory: Memory) -> float:
    """The less the better: too many or few `notes`, a lurch, a bent motif, a sour ending, a rut, an old lick."""
    steps, pitches = line.steps.tolist(), line.pitches.tolist()
    moves = {step: after - before for step, (before, after) in zip(steps[1:], pairwise(pitches), strict=True)}
    bends = sum(min(abs(moves.get(a.step, a.move) - a.move), 3) for a in plan.motif if a.costs is None)
    last_tension = targets.harmony.tension_of(line.steps[-1:], line.gaps[-1:], line.pitches[-1:])[0]
    return float(
        (math.log((len(pitches) + 1) / (notes + 1)) / 0.17) ** 2
        + 0.3 * np.maximum(line.surprise - _LURCH_NATS, 0).sum()
        + targets.controls.response * bends * (idea.device is not Device.RHYTHM)
        + (3 - 2.5 * targets.controls.adventure) * max(last_tension - COLOUR, 0)
        + 0.8 * _ruts(pitches, keys=1, notes=4)
        + 0.4 * _ruts(pitches, keys=2, notes=8)
        + 6 * memory.staleness(pitches)
    )


def _ruts(pitches: list[int], keys: int, notes: int) -> int:
    """How often so many notes in a row use so few keys."""
    return sum(len(set(pitches[first : first + notes])) <= keys for first in range(len(pitches) - notes + 1))
