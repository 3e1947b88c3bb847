"""The length of a loop, from the bars that it has played."""

from __future__ import annotations

from collections.abc import Hashable, Sequence

import numpy as np

_REMEMBERED_BARS = 256
_EDIT_COST = 2


def period_of(bars: Sequence[Hashable]) -> int | None:
    """The period that tells the bars most briefly, as one pass and the later bars that differ from the pass before.

    So one edited bar does not unseat a loop, but a bridge after two A sections does. None if nothing repeats.
    """
    numbers: dict[Hashable, int] = {}
    played = np.array([numbers.setdefault(bar, len(numbers)) for bar in bars[-_REMEMBERED_BARS:]])

    def cost(period: int) -> int:
        return period + bool(period % 4) + _EDIT_COST * int((played[period:] != played[:-period]).sum())

    best = min(range(1, len(played)), key=cost, default=None)
    return best if best and cost(best) < len(played) else None
