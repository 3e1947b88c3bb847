"""A summary laid out as tables, which the terminal and the HTML report share."""

from __future__ import annotations

from dataclasses import dataclass

from miles_bridge.analysis.confidence import Interval
from miles_bridge.analysis.pages import figure
from miles_bridge.study.estimates import Accuracy, Likert, Mean
from miles_bridge.study.questions import QUESTIONS
from miles_bridge.study.report_files import METHOD_OPENING
from miles_bridge.study.summary import ByRole, Playing, Summary

METHOD = (
    f"{METHOD_OPENING} (strongly agree). Brackets hold 95% confidence intervals; values that "
    "are all equal give none. Those of mean scores treat ratings as independent; to compare partners, read the "
    "differences, where each pupil counts once."
)
_LABELS = tuple(question.label for question in QUESTIONS)


@dataclass(frozen=True)
class Cell:
    text: str
    interval: str = ""
    counts: tuple[int, ...] = ()


@dataclass(frozen=True)
class Table:
    key: str
    title: str
    names: tuple[str, ...]
    """Headings of the columns of text."""
    columns: tuple[str, ...]
    rows: list[tuple[tuple[str, ...], list[Cell]]]
    note: str = ""


def _interval(interval: Interval | None, digits: int = 2) -> str:
    return f"[{figure(interval[0], digits)}, {figure(interval[1], digits)}]" if interval else ""


def _means(means: list[Mean], digits: int = 2) -> list[Cell]:
    """The sample size, as a range where answers are missing, then each mean."""
    sizes = sorted({mean.n for mean in means})
    cells = [
        Cell(figure(mean.mean, digits), _interval(mean.ci95, digits), mean.counts if isinstance(mean, Likert) else ())
        for mean in means
    ]
    return [Cell(str(sizes[0]) if len(sizes) == 1 else f"{sizes[0]}-{sizes[-1]}"), *cells]


def _ratings(key: str, title: str, name: str, groups: dict[str, ByRole], note: str = "") -> Table:
    rows = [
        ((group if index == 0 else "", role), _means(list(scores.values())))
        for group, roles in groups.items()
        for index, (role, scores) in enumerate(roles.items())
    ]
    return Table(key, title, (name, "Rated by"), ("n", *_LABELS), list(rows), note)


def _accuracy(one: Accuracy) -> list[Cell]:
    share = Cell(figure(one.accuracy), _interval(one.ci95))
    return [Cell(str(one.n)), Cell(str(one.correct)), share, Cell(f"{one.p_value:.2g}")]


def _distances(playing: Playing) -> Table:
    return Table(
        "edit_distance",
        "Token edit distance",
        ("By", "Group"),
        ("Takes", "Player replies", "MILES replies"),
        [
            ((grouping if index == 0 else "", name), _means(list(sides.values()), 1))
            for grouping, groups in playing.edit_distance.items()
            for index, (name, sides) in enumerate(groups.items())
        ],
        "From one side's turn to the other's reply. Lower is more alike.",
    )


def _misses(playing: Playing) -> Table:
    return Table(
        "missed_turns",
        "Missed deadlines",
        ("Partner",),
        ("Turns", "Late"),
        [
            ((partner,), [Cell(str(turns)), Cell(str(late))])
            for partner, (late, turns) in playing.missed_turns.items()
            if late
        ],
        "In these turns a draft or a fallback may have been heard, and rated, in place of the partner's answer.",
    )


def heading(summary: Summary) -> str:
    return f"Study {summary.study}".strip() if summary.study.isdecimal() or not summary.study else summary.study


def extent(summary: Summary) -> str:
    counts = {"pupil": summary.pupils, "take": summary.takes} | {
        f"{role} rating": n for role, n in summary.ratings.items()
    }
    return ", ".join(f"{count} {name}{'s' * (count != 1)}" for name, count in counts.items() if count)


def tables_of(summary: Summary) -> list[Table]:
    ordering = summary.ordering
    tables = [
        _ratings("partner", "By partner", "Partner", summary.by_partner),
        Table(
            "differences",
            "Differences between partners",
            ("Partner", "Minus"),
            ("Pupils", *_LABELS),
            [((one.partner, one.versus), _means(list(one.scores.values()))) for one in summary.partner_differences],
            "Self-ratings, paired by pupil. Only an interval that leaves out 0 separates the two.",
        ),
        _ratings("tune", "By tune", "Tune", summary.by_tune),
        _ratings("sitting", "By sitting", "Sitting", summary.by_sitting),
        _ratings(
            "third_party",
            "Self against third party",
            "Partner",
            summary.self_vs_third_party,
            "Only takes that both the pupil and someone else rated.",
        ),
        Table(
            "agreement",
            "Agreement with the pupil",
            ("Rated by",),
            ("n", "Pearson r", "Slope"),
            [
                ((role,), [Cell(str(one.n)), Cell(figure(one.r), _interval(one.ci95)), Cell(figure(one.slope))])
                for role, one in summary.agreement.items()
            ],
            "Each self-rating against others' mean for that take and statement. The interval counts each take once.",
        ),
        Table(
            "ordering",
            "Which came later?",
            ("Partner",),
            ("Pairs judged", "Right", "Accuracy", "p"),
            [((name,), _accuracy(one)) for name, one in [*ordering.by_partner.items(), ("all", ordering.overall)]]
            if ordering
            else [],
            "A take of the first sitting against its repeat in the last. Guessing gives 0.50.",
        ),
        *([_distances(summary.playing), _misses(summary.playing)] if summary.playing else []),
    ]
    return [table for table in tables if table.rows]
