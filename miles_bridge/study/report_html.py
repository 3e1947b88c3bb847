"""The report as one page, with plots."""

from __future__ import annotations

from collections.abc import Sequence

from markupsafe import Markup

from miles_bridge.analysis.measures import BY_KEY, SIDE_NAMES
from miles_bridge.analysis.pages import render
from miles_bridge.analysis.plots import Series, plot
from miles_bridge.study.estimates import Mean
from miles_bridge.study.layout import METHOD, extent, heading, tables_of
from miles_bridge.study.questions import QUESTIONS
from miles_bridge.study.summary import ByRole, Playing, Summary

_COLOURS = {"self": "player", "expert": "miles", "peer": "third"}


def _series(name: str, means: Sequence[Mean | None], colour: str = "") -> Series:
    return Series(name, [mean.mean if mean else None for mean in means], [m.ci95 if m else None for m in means], colour)


def _rating_plots(groups: dict[str, ByRole]) -> list[Markup]:
    roles = [role for role in _COLOURS if any(role in group for group in groups.values())]
    return [
        plot(
            question.label,
            list(groups),
            [
                _series(role, [group.get(role, {}).get(question.key) for group in groups.values()], _COLOURS[role])
                for role in roles
            ],
            "dots",
            limits=(1, 5),
            width=270,
        )
        for question in QUESTIONS
    ]


def _distance_plots(playing: Playing) -> list[Markup]:
    return [
        plot(
            f"By {grouping}",
            list(groups),
            [
                _series(f"{name} replies", [sides[side] for sides in groups.values()])
                for side, name in SIDE_NAMES.items()
            ],
            "dots",
        )
        for grouping, groups in playing.edit_distance.items()
        if groups
    ]


def _course_plots(playing: Playing) -> dict[str, list[Markup]]:
    """For each feature a plot a partner, all on one scale."""
    plots: dict[str, list[Markup]] = {}
    for feature, partners in playing.features.items():
        top = max((m.mean or 0 for sides in partners.values() for means in sides.values() for m in means), default=0)
        for partner, sides in partners.items():
            count = max(map(len, sides.values()))
            series = [
                Series(SIDE_NAMES[side], [mean.mean for mean in means] + [None] * (count - len(means)))
                for side, means in sides.items()
            ]
            drawn = plot(
                partner, [str(turn + 1) for turn in range(count)], series, limits=(0, top), width=270, height=130
            )
            plots.setdefault(BY_KEY[feature].label, []).append(drawn)
    return plots


def _plots(summary: Summary) -> dict[str, list[Markup]]:
    """By the key of the table that they go with."""
    plots = {
        "partner": _rating_plots(summary.by_partner),
        "tune": _rating_plots(summary.by_tune) if len(summary.by_tune) > 1 else [],
        "sitting": _rating_plots(summary.by_sitting) if len(summary.by_sitting) > 1 else [],
        "agreement": [
            Markup(render("scatter.html", "miles_bridge.study", role=role, fit=fit))
            for role, fit in summary.agreement.items()
        ],
    }
    if summary.ordering:
        shares = summary.ordering.by_partner
        right = Series("Right", [one.accuracy for one in shares.values()], [one.ci95 for one in shares.values()])
        chance = Series("Guessing", [0.5] * len(shares), colour="muted", kind="lines")
        plots["ordering"] = [plot("Accuracy", list(shares), [right, chance], "bars", limits=(0, 1), width=270)]
    if summary.playing:
        plots["edit_distance"] = _distance_plots(summary.playing)
    return plots


def report_html(summaries: list[Summary]) -> str:
    studies = [
        {
            "summary": summary,
            "heading": heading(summary),
            "extent": extent(summary),
            "tables": tables_of(summary),
            "plots": _plots(summary),
            "courses": _course_plots(summary.playing) if summary.playing else {},
        }
        for summary in summaries
    ]
    return render("report.html", "miles_bridge.study", studies=studies, method=METHOD, questions=QUESTIONS)
