"""Finding the DAW's place again after MILES was held up, when its clocks come in a heap or not at all."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from statistics import median

from miles_bridge.engine.steady_pulse import steady_pulse

SILENCE_S = 0.6
"""Over four clocks at the slowest tempo."""
_SETTLE_S = 0.4
_PATIENCE_S = 3.0


class Stall:
    """Where clocks were lost, the DAW is taken to have kept its tempo."""

    def __init__(self, now_s: float, times: Sequence[float], period_s: float) -> None:
        """`times` are those of the latest clocks, and `period_s` is their period if they are too few to tell."""
        self.resumed_s = now_s
        self._last_s, self._count, self._gap = times[-1], 0, False
        self._origin_s, self._period_s, _ = steady_pulse(times) if len(times) >= 8 else (times[-1], period_s, 0)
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
