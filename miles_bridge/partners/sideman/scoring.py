"""Choosing among candidate lines, by what a teacher would say about them."""

from __future__ import annotations

import math

import numpy as np

from miles_bridge.music.grid import STEPS_PER_BEAT
from miles_bridge.partners.sideman.answer_targets import AnswerTargets
from miles_bridge.partners.sideman.harmony import CLASH, COLOUR
from miles_bridge.partners.sideman.improviser import Candidate
from miles_bridge.partners.sideman.memory import Memory
from miles_bridge.partners.sideman.network_input import BREATH
from miles_bridge.partners.sideman.plan import Grip

_LONGEST_BREATH_S = 6.0


def faults(line: Candidate, targets: AnswerTargets, notes: float, memory: Memory) -> float:
    """The less the better. `notes` is how many there should be."""
    pitches = line.pitches.tolist()
    return (
        (math.log((len(pitches) + 1) / (notes + 1)) / 0.17) ** 2
        + _unidiomatic(line, targets)
        + targets.response * _unfaithful(line, pitches)
        + _sour(line, targets)
        + _ill_phrased(line, targets)
        + _stuck(pitches)
        + 6 * memory.staleness(pitches)
    )


def _unidiomatic(line: Candidate, targets: AnswerTargets) -> float:
    """The likeliest line is a bore and the least likely a mess: aim at the surprise of a real solo.

    The motif's notes were not the network's choice, so there the likelier setting is simply the better.
    """
    own = [cue is None or cue.grip in (Grip.FREE, Grip.FRESH) for cue in line.anchors]
    usual = 1.3 + 1.6 * targets.adventure
    excess = float((line.pitch_surprise[own] - usual).sum()) / math.sqrt(sum(own) + 1)
    lurches = np.maximum(line.pitch_surprise - 9.0, 0).sum() + np.maximum(line.wait_surprise[:-1] - 4.0, 0).sum()
    borrowed = float(line.pitch_surprise.sum() - line.pitch_surprise[own].sum())
    return 0.15 * excess**2 + 0.35 * borrowed + 0.25 * float(lurches)


def _unfaithful(line: Candidate, pitches: list[int]) -> float:
    bends = [
        abs(pitch - before - cue.value)
        for cue, before, pitch in zip(line.anchors[1:], pitches, pitches[1:], strict=False)
        if cue and cue.grip is Grip.MOVE
    ]
    return 0.9 * sum(min(bend, 3) for bend in bends)


def _sour(line: Candidate, targets: AnswerTargets) -> float:
    """Phrases that end on a wrong note, the last above all."""
    tension = targets.harmony.tension_of(line.steps, line.gaps, line.pitches)
    rubs = ((tension >= CLASH) & (line.gaps >= BREATH)).sum()
    return float(0.3 * rubs + (3 - 2.5 * targets.adventure) * max(tension[-1] - COLOUR, 0))


def _ill_phrased(line: Candidate, targets: AnswerTargets) -> float:
    """Stray single notes in a running line, a run with no breath in it, a leap off the end."""
    ends = np.flatnonzero(line.gaps >= BREATH).tolist()
    phrases = list(zip([0, *(end + 1 for end in ends)], ends, strict=False))
    strays = sum((1 + (last == ends[-1])) for first, last in phrases if first == last) * min(targets.pace, 1.0) ** 2
    longest = max((int(line.steps[last] - line.steps[first]) for first, last in phrases), default=0)
    breathless_s = longest / STEPS_PER_BEAT * 60 / targets.setting.tempo_bpm - _LONGEST_BREATH_S
    last_leap = abs(int(line.pitches[-1] - line.pitches[-2])) if len(line.pitches) > 1 else 0
    return 0.8 * strays + 0.6 * max(breathless_s, 0) + 0.3 * max(last_leap - 9, 0)


def _stuck(pitches: list[int]) -> float:
    """Worrying at two or three keys for too long."""
    return 0.2 * sum(len(set(pitches[i : i + 8])) <= 2 for i in range(len(pitches) - 7))
