"""Figures with their sample sizes and 95% confidence intervals. What too little data leaves undefined is None."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from statistics import correlation, linear_regression

from msgspec import Struct
from scipy import special  # scipy.stats would add two seconds to every report.

from miles_bridge.analysis.confidence import Interval, sample_deviation, t_interval
from miles_bridge.analysis.features import mean
from miles_bridge.study.questions import SCALE

_Z = float(special.ndtri(0.975))


class Mean(Struct, frozen=True):
    n: int
    mean: float | None
    sd: float | None
    ci95: Interval | None


class Likert(Mean, frozen=True):
    counts: tuple[int, ...]
    """How often each score was given, from 1 to 5."""


class Accuracy(Struct, frozen=True):
    n: int
    correct: int
    accuracy: float
    ci95: Interval
    p_value: float
    """Two-sided, against guessing."""


class Agreement(Struct, frozen=True):
    n: int
    r: float | None
    ci95: Interval | None
    slope: float | None
    intercept: float | None
    points: list[tuple[float, float, int]]
    """(x, y, how often)."""


def mean_of(values: Sequence[float], limits: Interval) -> Mean:
    return Mean(len(values), mean(values), sample_deviation(values), t_interval(values, limits))


def likert_of(scores: Sequence[int]) -> Likert:
    found = mean_of(scores, (float(SCALE[0]), float(SCALE[-1])))
    return Likert(found.n, found.mean, found.sd, found.ci95, tuple(map(scores.count, SCALE)))


def accuracy_of(verdicts: Sequence[bool]) -> Accuracy:
    """With Wilson's interval and an exact binomial test."""
    n, correct = len(verdicts), sum(verdicts)
    centre = (correct + _Z**2 / 2) / (n + _Z**2)
    margin = _Z * math.sqrt(correct * (n - correct) / n + _Z**2 / 4) / (n + _Z**2)
    p_value = min(2 * float(special.bdtr(min(correct, n - correct), n, 0.5)), 1.0)
    return Accuracy(n, correct, correct / n, (max(centre - margin, 0.0), min(centre + margin, 1.0)), p_value)


def agreement_of(points: Sequence[tuple[float, float]], takes: int) -> Agreement:
    """Pearson's r and the least-squares line. Fisher's interval counts `takes`, as a take's points go together."""
    xs, ys = [x for x, _ in points], [y for _, y in points]
    counted = [(x, y, count) for (x, y), count in sorted(Counter(points).items())]
    if takes < 4 or len(set(xs)) < 2 or len(set(ys)) < 2:
        return Agreement(len(points), None, None, None, None, counted)
    r, line = correlation(xs, ys), linear_regression(xs, ys)
    reach = math.tanh(_Z / math.sqrt(takes - 3))
    interval = ((r - reach) / (1 - r * reach), (r + reach) / (1 + r * reach))
    return Agreement(len(points), r, interval, line.slope, line.intercept, counted)
