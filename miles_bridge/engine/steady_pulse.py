"""The pulse of a run of clocks, exact enough to be carried far ahead. `smoothing` follows changes instead."""

from __future__ import annotations

from collections.abc import Sequence
from statistics import linear_regression, median
from typing import NamedTuple


class Pulse(NamedTuple):
    last_s: float
    period_s: float
    error_s: float
    """How far a clock usually is from it."""


def steady_pulse(times: Sequence[float]) -> Pulse:
    """Over as many of the latest clocks as have kept one tempo."""
    runs = (list(times)[-count:] for count in (len(times), 192, 96, 48))
    limit_s = 1.5 * _fit(list(times)[-48:]).error_s + 0.0005
    return next(pulse for pulse in map(_fit, runs) if pulse.error_s <= limit_s)


def _fit(times: list[float]) -> Pulse:
    """A straight line that leaves held-up clocks out."""
    kept = points = list(enumerate(times, 1 - len(times)))
    for _ in range(3):
        period_s, last_s = linear_regression(*zip(*kept, strict=True))
        errors = [abs(time_s - last_s - index * period_s) for index, time_s in points]
        usual_s = median(errors)
        kept = [point for point, error in zip(points, errors, strict=True) if error <= 2.5 * usual_s]
    return Pulse(last_s, period_s, usual_s)
