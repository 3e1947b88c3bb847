"""The HTML report on one take or many."""

from __future__ import annotations

from collections.abc import Sequence

from markupsafe import Markup

from miles_bridge.analysis.features import mean
from miles_bridge.analysis.form_chart import form_chart_html
from miles_bridge.analysis.form_fit import form_bars
from miles_bridge.analysis.marks import title_of
from miles_bridge.analysis.measures import HEADLINES, MEASURES, MOST_IN_FULL, SIDE_NAMES
from miles_bridge.analysis.pages import render
from miles_bridge.analysis.picture import picture_html
from miles_bridge.analysis.plots import Series, plot
from miles_bridge.analysis.remarks import heading, progress, remarks
from miles_bridge.analysis.turns import SIDES, MeasuredTake, in_order, measured
from miles_bridge.music.take import Take


def takes_html(takes: Sequence[tuple[str, Take]]) -> str:
    """One self-contained page on (name, take) pairs."""
    return report_html([measured(name, take) for name, take in takes])


def report_html(takes: Sequence[MeasuredTake]) -> str:
    takes = in_order(takes)
    return render(
        "takes.html",
        takes=[
            {
                "measured": one,
                "title": title_of(one.take),
                "heading": heading(one),
                "remarks": remarks(one),
                "form_chart": form_chart_html(one.take, form_bars(one.take, one.phrases)),
                "picture": picture_html(one.take),
                "plots": _turn_plots(one) if index >= len(takes) - MOST_IN_FULL else [],
            }
            for index, one in enumerate(takes)
        ],
        dated=all(one.started for one in takes),
        progress=progress(takes),
        progress_plots=_progress_plots(takes) if len(takes) > 1 else [],
        measures=MEASURES,
        headlines=HEADLINES,
        side_names=SIDE_NAMES,
    )


def _turn_plots(one: MeasuredTake) -> list[Markup]:
    traded = {side: one.traded(side) for side in SIDES}
    count = max(map(len, traded.values()))
    labels = [str(number) for number in range(1, count + 1)]
    return [
        plot(
            measure.label,
            labels,
            [
                Series(SIDE_NAMES[side], [turn.values[measure.key] for turn in turns] + [None] * (count - len(turns)))
                for side, turns in traded.items()
            ],
            height=130,
        )
        for measure in HEADLINES
    ]


def _progress_plots(takes: Sequence[MeasuredTake]) -> list[Markup]:
    days = [f"{one.started:%d %b %y}" for one in takes if one.started]
    labels = days if len(days) == len(takes) and days[0] != days[-1] else [str(n + 1) for n in range(len(takes))]
    reach = len(takes) // 8
    links, plots = [f"#take-{number + 1}" for number in range(len(takes))], []
    for measure in HEADLINES:
        values = {side: [one.means[side][measure.key] for one in takes] for side in SIDES}
        series = [Series(SIDE_NAMES[side], values[side]) for side in SIDES]
        if reach:
            around = (values["player"][max(i - reach, 0) : i + reach + 1] for i in range(len(takes)))
            trend = [mean([value for value in some if value is not None]) for some in around]
            series = [
                Series("Take", values["player"], (), "muted", "dots"),
                Series("Trend", trend, (), "player", "lines"),
            ]
        plots.append(plot(measure.label, labels, series, links=links, height=130))
    return plots
