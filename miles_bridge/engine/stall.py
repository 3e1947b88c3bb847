"""Finding the DAW's place again after MILES was held up, when its clocks come in a heap or not at all."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from statistics import linear_regression, median

SILENCE_S = 0.6
"""Over four clocks at the slowest tempo."""
_SETTLE_S = 0.4
_PATIENCE_S = 3.0


def _fit(times: list[float]) -> tuple[float, float, float]:
    """The period, the last clock's time and the usual error of a straight line that leaves held-up clocks out."""
    kept = points = list(enumerate(times, 1 - len(times)))
    for _ in range(3):
        period_s, last_s = linear_regression(*zip(*kept, strict=True))
        errors = [abs(time_s - last_s - index * period_s) for index, time_s in points]
        usual_s = median(errors)
        kept = [point for point, error in zip(points, errors, strict=True) if error <= 2.5 * usual_s]
    return period_s, last_s, usual_s


def _steady_pulse(times: list[float]) -> tuple[float, float]:
    """The period and the last clock's time, over as many clocks as have kept one tempo."""
    fits = [_fit(times[-count:]) for count in (len(times), 192, 96, 48)]
    limit_s = 1.5 * fits[-1][2] + 0.0005
    return next((period_s, last_s) for period_s, last_s, usual_s in fits if usual_s <= limit_s)


class Stall:
    """Where clocks were lost, the DAW is taken to have kept its tempo."""

    def __init__(self, now_s: float, times: Sequence[float], period_s: float) -> None:
        """`times` are those of the latest clocks, and `period_s` is their period if they are too few to tell."""
        self.resumed_s = now_s
        self._last_s, self._count, self._gap = times[-1], 0, False
        self._period_s, self._origin_s = _steady_pulse(list(times)) if len(times) >= 8 else (period_s, times[-1])
        self._behind: deque[float] = deque(maxlen=9)

    def given_up(self, now_s: float) -> bool:
        return now_s - self.resumed_s > _PATIENCE_S

    def clock(self, time_s: float, located: bool) -> int | None:
        """Count a clock. Once they come steadily again, return how many were lost since the position was known."""
        if time_s - self._last_s > SILENCE_S:
            self._gap, self.resumed_s = True, max(self.resumed_s, time_s)
        self._last_s = time_s
        self._count += 1
        if located:
            self._origin_s, self._count, self._gap = time_s, 0, False
        self._behind.append((time_s - self._origin_s) / self._period_s - self._count)
        if time_s < self.resumed_s + _SETTLE_S:
            return None
        return max(round(median(self._behind)), 0) if self._gap else 0
