"""What an evaluation found, and the page, JSON and table that show it."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import NamedTuple

from markupsafe import Markup

from miles_bridge.analysis.pages import figure, render
from miles_bridge.analysis.picture import picture_html
from miles_bridge.analysis.plots import Series, plot
from miles_bridge.analysis.tables import aligned, csv_text, printable
from miles_bridge.evaluation import limits
from miles_bridge.evaluation.comparison import COLUMNS, Row
from miles_bridge.evaluation.limits import LIMIT_TESTS, Verdict
from miles_bridge.evaluation.population import DISTRIBUTIONS, Shares
from miles_bridge.music.take import Take

VIEWS = ("population", "reading", "limits", "composition", "practice")


class Example(NamedTuple):
    caption: str
    take: Take
    notation: Markup | None = None
    """Without it, the piano roll is shown."""
    file: str = ""
    """Where it is saved, from the report's folder and without a suffix."""


@dataclass
class Evaluation:
    """Each view fills in its own fields. Those of a view that was not run stay empty."""

    partners: Sequence[str]
    command: str
    calls: str
    """A sentence on where the calls come from."""
    corpus_solos: int
    credit: str = ""
    baseline: Shares = field(default_factory=dict)
    rows: list[Row] = field(default_factory=list)
    readings: dict[str, list[Example]] = field(default_factory=dict)
    verdicts: dict[str, dict[str, dict[str, Verdict]]] = field(default_factory=dict)
    """By partner, test and step."""
    plain_verdicts: dict[str, Verdict] = field(default_factory=dict)
    extremes: dict[str, list[Example]] = field(default_factory=dict)
    seed_phrase: str = ""
    continuations: dict[str, list[Example]] = field(default_factory=dict)
    heeds_temperature: dict[str, bool] = field(default_factory=dict)
    book_fours: int = 0
    book_folder: str = ""
    faults: dict[str, list[str]] = field(default_factory=dict)

    def held(self, partner: str) -> int | None:
        if partner not in self.verdicts:
            return None
        return sum(not verdict.breaks for steps in self.verdicts[partner].values() for verdict in steps.values())

    @property
    def table(self) -> dict[str, Mapping[str, float | None]]:
        """The comparison: each row's values by the keys of `COLUMNS`."""
        rows = {row.name: row.values for row in self.rows}
        rows = rows or {name: dict.fromkeys(column.key for column in COLUMNS) for name in self.verdicts}
        return {name: {**values, "limits_held": self.held(name)} for name, values in rows.items()}


def evaluation_text(found: Evaluation) -> str:
    if not found.table:
        return ""
    rows = [(name, *(figure(values[c.key], c.digits) for c in COLUMNS)) for name, values in found.table.items()]
    lines = aligned([("Partner", *(column.label for column in COLUMNS)), *rows])
    missing = "There is no corpus, so Difference is from the calls, and copying is not measured."
    notes = ["", printable(found.calls), *[missing] * (not found.corpus_solos)] if found.rows else []
    return "\n".join([*lines, *notes, ""])


def evaluation_csv(found: Evaluation) -> str:
    rows = ((name, *values.values()) for name, values in found.table.items())
    return csv_text(("partner", *(column.key for column in COLUMNS)), rows)


def evaluation_json(found: Evaluation) -> str:
    verdicts = {
        partner: {"Plain": {"plain": asdict(found.plain_verdicts[partner])}}
        | {test: {step: asdict(verdict) for step, verdict in steps.items()} for test, steps in tests.items()}
        for partner, tests in found.verdicts.items()
    }
    population = {
        row.name: {
            "fours": row.fours,
            "shares": row.shares,
            "differences": row.differences,
            "reply_95": row.reply_interval,
        }
        for row in found.rows
    }
    results = {
        "command": found.command,
        "calls": found.calls,
        "corpus_solos": found.corpus_solos,
        "comparison": found.table,
        "bins": {one.key: one.bins for one in DISTRIBUTIONS},
        "yardstick": found.baseline,
        "population": population,
        "limits": verdicts,
        "faults": found.faults,
    }
    return json.dumps(results) + "\n"


def evaluation_html(found: Evaluation) -> str:
    baseline = "Corpus" if found.corpus_solos else "Calls"
    names = [row.name for row in found.rows]
    intervals = [row.reply_interval for row in found.rows]
    replies = Series("Reply", [row.values["reply"] for row in found.rows], intervals, "miles")
    chance = Series("Chance", [0.5] * len(names), colour="muted", kind="lines")
    return render(
        "evaluation.html",
        "miles_bridge.evaluation",
        found=found,
        columns=COLUMNS,
        distributions=DISTRIBUTIONS,
        tests=LIMIT_TESTS,
        limits=limits,
        baseline=baseline,
        reply_plot=plot("Reply, with 95% intervals", names, [replies, chance], "dots", width=620, height=200),
        plots={row.name: _distribution_plots(row, baseline, found.baseline) for row in found.rows},
        picture=picture_html,
    )


def _distribution_plots(row: Row, baseline: str, shares: Shares) -> list[Markup]:
    def series(name: str, values: Sequence[float] | None, bins: int, colour: str) -> Series:
        return Series(name, [100 * value for value in values] if values else [None] * bins, colour=colour)

    return [
        plot(
            f"{one.label}, %",
            one.bins,
            [
                series(baseline, shares[one.key], len(one.bins), "muted"),
                series("Answers", row.shares[one.key], len(one.bins), "miles"),
            ],
            "bars",
            height=130,
        )
        for one in DISTRIBUTIONS
    ]
