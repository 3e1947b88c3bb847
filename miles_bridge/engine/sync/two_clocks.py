"""Telling two MIDI clocks on one port from one uneven clock. The messages name no sender, so only their times can."""

from __future__ import annotations

import cmath
import math
from collections.abc import Sequence
from operator import mul

from miles_bridge.engine.steady_pulse import Pulse

TWO_CLOCKS = (
    "Two devices are sending MIDI clock to MILES In, so MILES follows neither. Turn off the keyboard's clock output, "
    "and start the DAW again."
)
WINDOW = 96
"""How many clocks `interleaved` needs."""
_SLOWEST_HZ = 12.0
_ON_PULSE_S = 0.004


def joined(times: Sequence[float], pulse: Pulse) -> bool | None:
    """Whether an earlier pulse goes on among `times` with another added, or None if it is too soon to say."""
    due = int((times[-1] - pulse.last_s) / pulse.period_s)
    expected = (pulse.last_s + count * pulse.period_s for count in range(1, due + 1))
    missed = sum(all(abs(time_s - due_s) > _ON_PULSE_S for time_s in times) for due_s in expected)
    if due >= 8 and len(times) >= due + 3 and missed <= 0.15 * due:
        return True
    return False if missed > 6 or due >= 24 else None


def interleaved(times: Sequence[float]) -> bool:
    """Whether the times keep no pulse at their own rate, but two pulses whose rates add up to it."""
    span_s = times[-1] - times[0]
    if span_s <= 0:
        return False
    rate_hz, step_hz = (len(times) - 1) / span_s, 0.3 / span_s
    if max(_strengths(times, rate_hz - 2 * step_hz, step_hz, 5)) > 0.35:
        return False
    count = int((rate_hz - 2 * _SLOWEST_HZ) / step_hz) + 1
    strengths = _strengths(times, _SLOWEST_HZ, step_hz, count)
    if max(strengths, default=1.0) > 0.9:  # All on one grid: a single clock that comes once per audio buffer.
        return False
    # Each of two pulses is as strong as its share of the clocks, less what jitter takes.
    rates = [_SLOWEST_HZ + index * step_hz for index in range(count)]
    pulses = [hz for hz, strength in zip(rates, strengths, strict=True) if strength > 0.6 * hz / rate_hz]
    return any(abs(a + b - rate_hz) < 3 * step_hz and b - a > 5 * step_hz for a in pulses for b in pulses)


def _strengths(times: Sequence[float], first_hz: float, step_hz: float, count: int) -> list[float]:
    """How well the times keep each rate, from 0 to 1: the length of their mean phase."""
    phases, turns = ([cmath.rect(1, math.tau * hz * t) for t in times] for hz in (first_hz, step_hz))
    strengths = []
    for _ in range(count):
        strengths.append(abs(sum(phases)) / len(times))
        phases = list(map(mul, phases, turns))
    return strengths
