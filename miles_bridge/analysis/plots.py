"""Small SVG plots for reports. A series takes its colour from its place in the list, or from `colour`."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from markupsafe import Markup

from miles_bridge.analysis.pages import render

Kind = Literal["lines", "bars", "dots"]

_COLOURS = ("player", "miles", "third")
_LEFT, _TOP, _MARGIN = 40, 8, 8
_LETTER_PX = 6.2
_LONGEST_LABEL = 24


@dataclass(frozen=True)
class Series:
    name: str
    values: Sequence[float | None]
    """One for each label of the plot; None leaves a gap."""
    intervals: Sequence[tuple[float, float] | None] = ()
    """The ends of each value's whisker."""
    colour: str = ""
    """A colour of `style.css`: player, miles, third or muted."""
    kind: Kind | None = None
    """How to draw it, if not as the rest of the plot."""


def plot(
    title: str,
    labels: Sequence[str],
    series: Sequence[Series],
    kind: Kind = "lines",
    *,
    limits: tuple[float, float] | None = None,
    links: Sequence[str] = (),
    width: int = 340,
    height: int = 170,
) -> Markup:
    """A `figure.plot` with one column for each label. Put several in a `div.plots`. `links` say where a click leads."""
    ticks = _ticks(*(limits or _extent(series, from_zero=kind == "bars")))
    column = (width - _LEFT - _MARGIN) / max(len(labels), 1)
    shown = [label if len(label) <= _LONGEST_LABEL else label[: _LONGEST_LABEL - 1] + "…" for label in labels]
    label_px = max(map(len, shown), default=0) * _LETTER_PX + 4
    slanted = label_px > max(column, 30)
    every = math.ceil(((14 if column >= 14 else 40) if slanted else label_px) / column)
    floor = height - 20

    def y_of(value: float) -> float:
        share = (min(max(value, ticks[0]), ticks[-1]) - ticks[0]) / (ticks[-1] - ticks[0])
        return round(floor - share * (floor - _TOP), 1)

    beside = [one for one in series if (one.kind or kind) != "lines"]
    slot = column * (0.8 if kind == "bars" else 0.5) / max(len(beside), 1)
    drawn = []
    for number, one in enumerate(series):
        place = next((i - (len(beside) - 1) / 2 for i, other in enumerate(beside) if other is one), 0)
        points = [
            None
            if value is None
            else {
                "x": round(_LEFT + (index + 0.5) * column + place * slot, 1),
                "y": y_of(value),
                "whisker": [y_of(end) for end in (one.intervals[index] or ())] if one.intervals else [],
                "tip": f"{one.name}, {label}: {value:.3g}",
            }
            for index, (label, value) in enumerate(zip(labels, one.values, strict=True))
        ]
        drawn.append(
            {
                "name": one.name,
                "kind": one.kind or kind,
                "colour": one.colour or _COLOURS[number % len(_COLOURS)],
                "runs": [list(run) for present, run in groupby(points, key=bool) if present],
                "marked": one.kind != "lines",
            }
        )
    return Markup(
        render(
            "plot.html",
            title=title,
            width=width,
            height=height + (round(label_px * 0.6) if slanted else 0),
            left=_LEFT,
            right=width - _MARGIN,
            floor=floor,
            zero=y_of(0),
            slot=round(slot, 2),
            radius=min(3.2, max(column / 3, 1.2)),
            ticks=[(y_of(tick), f"{tick:zg}") for tick in ticks],
            labels=[(round(_LEFT + (i + 0.5) * column, 1), text) for i, text in enumerate(shown) if i % every == 0],
            slanted=slanted,
            column=round(column, 2),
            links=[(round(_LEFT + i * column, 2), link, _tip(labels[i], series, i)) for i, link in enumerate(links)],
            series=drawn,
            legend=len(series) > 1,
        )
    )


def _tip(label: str, series: Sequence[Series], index: int) -> str:
    values = (f"{one.name} {value:.3g}" for one in series if (value := one.values[index]) is not None)
    return f"{label}: {', '.join(values)}"


def _extent(series: Sequence[Series], from_zero: bool) -> tuple[float, float]:
    values = [value for one in series for value in one.values if value is not None]
    values += [end for one in series for interval in one.intervals if interval for end in interval]
    values += [0.0] * (from_zero or not values)
    return min(values), max(values)


def _ticks(low: float, high: float) -> list[float]:
    """Round values, about five, from at most `low` to at least `high`."""
    if high - low < 1e-9:
        low, high = (low - 1 if low else 0), high + 1
    power = 10 ** math.floor(math.log10((high - low) / 5))
    step = next(power * factor for factor in (1, 2, 5, 10) if (high - low) / (power * factor) <= 5 + 1e-9)
    return [round(k * step, 12) for k in range(math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9) + 1)]
