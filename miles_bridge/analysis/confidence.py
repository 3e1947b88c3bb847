"""The 95% confidence interval of a mean."""

from __future__ import annotations

import math
from collections.abc import Sequence
from statistics import fmean, stdev

Interval = tuple[float, float]


def sample_deviation(values: Sequence[float]) -> float | None:
    return stdev(values) if len(values) > 1 else None


def t_interval(values: Sequence[float], limits: Interval) -> Interval | None:
    """Student's, cut to the `limits` of the scale. Equal values have none: a width of 0 would claim certainty."""
    from scipy.special import stdtrit

    spread = sample_deviation(values)
    if spread is None or spread < 1e-9:
        return None
    centre, margin = fmean(values), float(stdtrit(len(values) - 1, 0.975)) * spread / math.sqrt(len(values))
    return max(centre - margin, limits[0]), min(centre + margin, limits[1])
