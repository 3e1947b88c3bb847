"""One row of figures for each partner."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median
from typing import NamedTuple

from miles_bridge.analysis.confidence import Interval, t_interval
from miles_bridge.analysis.features import features_of, mean, observations_of, pooled
from miles_bridge.analysis.measures import Measure
from miles_bridge.evaluation.limits import dries_up
from miles_bridge.evaluation.population import Originals, Shares, difference, reply_scores, shares_of
from miles_bridge.music.phrase import Phrase

COLUMNS = (
    Measure(
        "reply",
        "Reply",
        2,
        "How often an answer shares a longer figure with its own call than with another of the take. Chance is 0.5.",
    ),
    Measure(
        "difference",
        "Difference",
        2,
        "Mean of the five distributions' differences from the baseline. Lower is closer.",
    ),
    Measure("chord_tone_share", "Chord tones", 2, "Share of notes that the chord symbol names."),
    Measure("note_count", "Notes", 1, "Notes in an answer."),
    Measure("velocity_deviation", "Dynamics", 1, "Standard deviation of velocity within an answer."),
    Measure(
        "dries_up", "Dries up", 2, "Share of answers with under three notes, or none started in their second half."
    ),
    Measure(
        "copied_median",
        "Copied",
        0,
        "Median of each answer's longest run of notes from the corpus, in any key or rhythm.",
    ),
    Measure("copied_longest", "Longest", 0, "The longest such run in any answer."),
    Measure("failed", "Failed", 0, "Turns in which the partner failed. A fallback played, and is in no other figure."),
    Measure("limits_held", "Limits held", 0, "Steps out of the idiom, of 16, at which nothing broke."),
)


class Round(NamedTuple):
    """The calls of one take, and one partner's answers; None where it failed."""

    calls: Sequence[Phrase]
    answers: Sequence[Phrase | None]
    solo: str = ""
    """The solo that the answers come from, if they are a soloist's."""


@dataclass(frozen=True)
class Row:
    name: str
    fours: int
    values: dict[str, float | None]
    """By the keys of `COLUMNS`."""
    shares: Shares
    differences: dict[str, float | None]
    reply_interval: Interval | None
    """95%, taking each take as one observation."""


def row_of(name: str, rounds: Sequence[Round], baseline: Shares, originals: Originals | None) -> Row:
    answered = [(answer, one.solo) for one in rounds for answer in one.answers if answer is not None]
    answers = [answer for answer, _ in answered]
    shares = shares_of(answers)
    differences = {key: difference(shares[key], baseline[key]) for key in shares}
    observed = list(map(observations_of, answers))
    features = list(map(features_of, answers, observed))
    runs = [originals.longest_run(answer.notes, solo) for answer, solo in answered] if originals else []
    replies = [reply for one in rounds if (reply := _reply(one)) is not None]
    values: dict[str, float | None] = {
        key: mean([value for one in features if (value := getattr(one, key)) is not None])
        for key in ("note_count", "velocity_deviation")
    }
    values |= {
        "chord_tone_share": mean(pooled(observed).chord_tones),
        "reply": mean(replies),
        "difference": mean([value for value in differences.values() if value is not None]),
        "dries_up": mean([dries_up(answer) for answer in answers]),
        "copied_median": median(runs) if runs else None,
        "copied_longest": max(runs, default=None),
        "failed": sum(len(one.answers) for one in rounds) - len(answers),
        "limits_held": None,
    }
    ordered = {column.key: values[column.key] for column in COLUMNS}
    return Row(name, len(answers), ordered, shares, differences, t_interval(replies, (0.0, 1.0)))


def _reply(one: Round) -> float | None:
    pairs = [(call, answer) for call, answer in zip(one.calls, one.answers, strict=True) if answer is not None]
    scores = reply_scores([call for call, _ in pairs], [answer for _, answer in pairs])
    return mean([score for score in scores if score is not None])
