"""The smoothest way through a series of choices, for bass lines and voicings alike."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import TypeVar

T = TypeVar("T")


def cheapest_path(start: T, stages: Iterable[Mapping[T, float]], move_cost: Callable[[T, T], float]) -> list[T]:
    """`start`, then one option of each stage, so that the costs of the options and the moves add up to the least."""
    totals, trail = {start: 0.0}, []
    for stage in stages:
        reached, came_from = {}, {}
        for option, own_cost in stage.items():
            least = float("inf")
            for before, total in totals.items():
                if total < least and (cost := total + move_cost(before, option)) < least:
                    least, came_from[option] = cost, before
            reached[option] = least + own_cost
        totals = reached
        trail.append(came_from)
    path = [min(totals, key=totals.__getitem__)]
    for came_from in reversed(trail):
        path.append(came_from[path[-1]])
    return path[::-1]
