"""The thesis's tokens, one character each, and the steps that they spell."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import NamedTuple

REST, PASSING, LOUD, QUIET, BARLINE = ".", "p", "L", "Q", "M"
LETTERS = "1234567"
"""The v1 pitches: C D E F G A B, sharpened or flattened by the chord."""
PITCH_CLASSES = "123456789!@#"
"""The v2 pitches: the semitones from C to B."""
SPEED_BEATS = {"F": 0.25, "f": 0.5, "s": 1.0, "S": 2.0}
FIRST_SPEED = "f"

_SPEEDS = "".join(SPEED_BEATS)


def alphabet(pitches: str) -> str:
    """Every token of a pipeline, in the order of its ids."""
    return REST + pitches + PASSING + _SPEEDS + LOUD + QUIET + BARLINE


def speed_of(length_beats: float) -> str:
    """The speed token nearest to a length, on a logarithmic scale."""
    shortest, longest = SPEED_BEATS["F"], SPEED_BEATS["S"]
    return _SPEEDS[round(math.log2(min(max(length_beats, shortest), longest) / shortest))]


class Step(NamedTuple):
    """A pitch, passing tone, rest or barline, with the modifiers that are in force on it."""

    symbol: str
    speed: str = FIRST_SPEED
    loud: bool = False
    opens_group: bool = False
    """Whether a speed token stands before it, even one that changes nothing."""

    @property
    def nominal_beats(self) -> float:
        return SPEED_BEATS[self.speed]


def parse(tokens: str) -> list[Step]:
    """Resolve the modifiers, which last until they are changed."""
    steps = []
    speed, loud, opens_group = FIRST_SPEED, False, False
    for token in tokens:
        if token in SPEED_BEATS:
            speed, opens_group = token, True
        elif token in (LOUD, QUIET):
            loud = token == LOUD
        else:
            steps.append(Step(token, speed, loud, opens_group))
            opens_group = False
    return steps


def spell(steps: Iterable[Step]) -> str:
    """The tokens for `steps`, with only the modifiers that they need."""
    tokens = []
    speed, loud = FIRST_SPEED, False
    for step in steps:
        if step.symbol != BARLINE and (step.opens_group or step.speed != speed):
            speed = step.speed
            tokens.append(speed)
        if step.symbol not in (BARLINE, REST) and step.loud != loud:
            loud = step.loud
            tokens.append(LOUD if loud else QUIET)
        tokens.append(step.symbol)
    return "".join(tokens)


class Slot(NamedTuple):
    """A step that is not a barline, and its stretch of written time."""

    step: Step
    start_beats: float
    end_beats: float
