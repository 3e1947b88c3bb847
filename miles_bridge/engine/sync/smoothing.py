"""Finding the steady pulse under a jittery one.

A long straight-line fit averages jitter away but lags a tempo ramp; a short or curved fit does the opposite. So
several are made, from the most agile to the steadiest, and the steadiest that still agrees with all the more agile
ones, within their noise, is used (Lepski's method).
"""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import cache
from operator import mul

_FITS = ((6, 1), (12, 1), (32, 2), (64, 2), (128, 2), (256, 2), (256, 1))
"""(pulses, degree), in order of falling noise."""
_MEMORY = max(pulses for pulses, _ in _FITS)
_AGREEMENT_SIGMAS = 1.6
_LEAST_JITTER_S = 0.0001
_FIRST_JITTER_S = 0.002
_OUTLIER_SIGMAS = 4.0
_LONGEST_HOLD_UP = 12


@cache
def _weights(count: int, degree: int) -> tuple[tuple[float, ...], tuple[float, ...], float]:
    """Least-squares weights for the last pulse's time and for the period after it, and the former's noise gain."""
    xs = [index - (count - 1) / 2 for index in range(count)]
    mean_square = sum(x * x for x in xs) / count
    bases: list[Callable[[float], float]] = [lambda x: 1.0, lambda x: x, lambda x: x * x - mean_square]
    value, period = [0.0] * count, [0.0] * count
    for basis in bases[: degree + 1]:
        column = [basis(x) for x in xs]
        norm = sum(c * c for c in column)
        last, step = column[-1] / norm, (basis(xs[-1] + 1) - column[-1]) / norm
        value = [w + c * last for w, c in zip(value, column, strict=True)]
        period = [w + c * step for w, c in zip(period, column, strict=True)]
    return tuple(value), tuple(period), math.sqrt(value[-1])


class PulseSmoother:
    """After each `add`, `time_s` is when that pulse should have come and `period_s` the time to the next."""

    def __init__(self, period_s: float) -> None:
        self.period_s, self.time_s = period_s, 0.0
        self._jitter_s = _FIRST_JITTER_S
        self._seen = 0
        self._times: list[float] = []
        self._strays: list[tuple[float, float]] = []
        """(time, error) of the latest pulses that were far from where they were expected."""

    def restart(self) -> None:
        """The next pulse has a new phase. If the tempo stays, what was learned about it is kept."""
        self._strays, self.time_s = [], -math.inf

    def add(self, time_s: float) -> None:
        if self._times and self.time_s == -math.inf:
            known = min(len(self._times), 8)
            self._times = [time_s - back * self.period_s for back in range(known, 0, -1)] if known > 4 else []
            self.time_s = time_s - self.period_s
        self._admit(time_s)
        del self._times[:-_MEMORY]
        self._fit()

    def _admit(self, time_s: float) -> None:
        """Hold back a stray pulse, until those after it show whether the tempo changed or it was just held up."""
        expected = self.time_s + self.period_s
        error = time_s - expected
        limit = _OUTLIER_SIGMAS * self._jitter_s * (1 + 4 / (len(self._times) + 1)) + 0.0005
        if len(self._times) > 2:
            second_difference = time_s - 2 * self._times[-1] + self._times[-2]
            self._seen += 1
            sample = min(abs(second_difference) / 1.95, 3 * self._jitter_s)
            self._jitter_s = max(self._jitter_s + (sample - self._jitter_s) / min(self._seen + 4, 96), _LEAST_JITTER_S)
        if len(self._times) < 4 or abs(error) <= limit:
            self._strays = []
            self._times.append(time_s)
            return
        self._strays.append((time_s, error))
        errors = [error for _, error in self._strays[-3:]]
        drifting = len(errors) == 3 and (0 < errors[0] < errors[1] < errors[2] or 0 > errors[0] > errors[1] > errors[2])
        if drifting or len(self._strays) >= _LONGEST_HOLD_UP:
            self._times, self._strays = [stray for stray, _ in self._strays[-3:]], []
        else:
            self._times.append(expected)

    def _fit(self) -> None:
        times = self._times
        self.time_s = times[-1]
        if len(times) < 2:
            return
        low, high = -math.inf, math.inf
        for pulses, degree in _FITS:
            count = min(pulses, len(times))
            if degree == 2 and count < pulses // 2:
                continue
            count -= count % 8 if count > 32 else 0
            value_weights, period_weights, gain = _weights(count, degree)
            window = times[-count:]
            value, margin = sum(map(mul, value_weights, window)), _AGREEMENT_SIGMAS * gain * self._jitter_s
            low, high = max(low, value - margin), min(high, value + margin)
            if low > high:
                break
            self.time_s, chosen = value, (period_weights, window)
        self.period_s = sum(map(mul, *chosen))
