"""A study's figures. These structures are also the report's JSON."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from itertools import combinations
from statistics import fmean
from typing import TypeVar, get_args

from msgspec import Struct

from miles_bridge.analysis.turns import SIDES, MeasuredTake
from miles_bridge.music.bars import Side
from miles_bridge.study.estimates import (
    Accuracy,
    Agreement,
    Likert,
    Mean,
    accuracy_of,
    agreement_of,
    likert_of,
    mean_of,
)
from miles_bridge.study.questions import QUESTIONS
from miles_bridge.study.results import Ordering, Rating, Remark, Results, Role, Trial

T = TypeVar("T")
ByRole = dict[str, dict[str, Likert]]
"""By role, then by question."""
GROUPINGS = ("partner", "tune", "sitting")
FEATURES = ("extrema_ratio", "note_share_135", "npvi")
_MOST_COMPARED = 24


class Difference(Struct, frozen=True):
    """`partner` minus `versus` in self-ratings, over the pupils who rated both. Each pupil counts once."""

    partner: str
    versus: str
    scores: dict[str, Mean]


class Orderings(Struct, frozen=True):
    overall: Accuracy
    by_partner: dict[str, Accuracy]


class Playing(Struct, frozen=True):
    edit_distance: dict[str, dict[str, dict[Side, Mean]]]
    """By grouping, group and the side that replies. Each take counts once, with its mean."""
    features: dict[str, dict[str, dict[Side, list[Mean]]]]
    """By feature, partner and side: over all takes' first turns, their second turns, and so on."""
    missed_turns: dict[str, tuple[int, int]]
    """By partner: its turns with a missed deadline, and all its turns."""


class Comment(Struct, frozen=True):
    take: str
    partner: str
    tune: str
    role: Role
    rater: str
    text: str


class Summary(Struct, frozen=True):
    study: str
    pupils: int
    takes: int
    ratings: dict[str, int]
    overall: ByRole
    by_partner: dict[str, ByRole]
    by_tune: dict[str, ByRole]
    by_sitting: dict[str, ByRole]
    partner_differences: list[Difference]
    self_vs_third_party: dict[str, ByRole]
    """By partner, over only the takes that both sides rated, with a role `combined`."""
    agreement: dict[str, Agreement]
    """By role: each self-rating (x) against the mean that others gave on the same take and question (y)."""
    ordering: Orderings | None
    playing: Playing | None
    comments: list[Comment]
    thoughts: list[Remark]


def _grouped(items: Iterable[T], key: Callable[[T], object]) -> dict[str, list[T]]:
    """Numbers in their order and text in its, leaving out items with no key."""
    groups: dict[str, list[T]] = {}
    for item in items:
        if key(item) not in (None, ""):
            groups.setdefault(str(key(item)), []).append(item)
    return {name: groups[name] for name in sorted(groups, key=lambda name: name.zfill(9) if name.isdecimal() else name)}


def _scores(ratings: Iterable[Rating], question: int) -> list[int]:
    return [score for rating in ratings if (score := rating.scores[question]) is not None]


def _by_question(ratings: Sequence[Rating]) -> dict[str, Likert]:
    return {question.key: likert_of(_scores(ratings, index)) for index, question in enumerate(QUESTIONS)}


def _by_role(ratings: Sequence[Rating]) -> ByRole:
    roles = _grouped(ratings, lambda rating: rating.role)
    return {role: _by_question(roles[role]) for role in get_args(Role) if role in roles}


def _by(grouping: str, ratings: Sequence[Rating]) -> dict[str, ByRole]:
    groups = _grouped(ratings, lambda rating: getattr(rating.trial, grouping))
    return {name: _by_role(group) for name, group in groups.items()}


def _differences(own: Sequence[Rating]) -> list[Difference]:
    means = {
        partner: {
            (pupil, index): fmean(scores)
            for pupil, theirs in _grouped(ratings, lambda rating: rating.trial.pupil).items()
            for index in range(len(QUESTIONS))
            if (scores := _scores(theirs, index))
        }
        for partner, ratings in _grouped(own, lambda rating: rating.trial.partner).items()
    }
    differences = []
    for (partner, a), (versus, b) in combinations(means.items() if len(means) <= _MOST_COMPARED else (), 2):
        gaps = {
            question.key: mean_of([a[key] - b[key] for key in a if key[1] == index and key in b], (-4.0, 4.0))
            for index, question in enumerate(QUESTIONS)
        }
        if any(mean.n > 1 for mean in gaps.values()):
            differences.append(Difference(partner, versus, gaps))
    return differences


def _agreement(own: Sequence[Rating], others: Sequence[Rating]) -> Agreement:
    by_take = _grouped(others, lambda rating: rating.trial.take)
    points = [
        (rating.trial.take, (score, fmean(theirs)))
        for rating in own
        for index, score in enumerate(rating.scores)
        if score is not None and (theirs := _scores(by_take.get(rating.trial.take, []), index))
    ]
    return agreement_of([point for _, point in points], len({take for take, _ in points}))


def _orderings(orderings: Sequence[Ordering]) -> Orderings:
    groups = _grouped(orderings, lambda ordering: ordering.trials[0].partner)
    return Orderings(
        accuracy_of([one.correct for one in orderings]),
        {partner: accuracy_of([one.correct for one in group]) for partner, group in groups.items()},
    )


def _defined(values: Iterable[float | None]) -> Mean:
    return mean_of([value for value in values if value is not None], (0.0, float("inf")))


def _playing(takes: dict[Trial, MeasuredTake]) -> Playing:
    def groups(grouping: str) -> dict[str, list[MeasuredTake]]:
        trials = _grouped(takes, lambda trial: getattr(trial, grouping))
        return {name: [takes[trial] for trial in group] for name, group in trials.items()}

    def course(group: list[MeasuredTake], side: Side, feature: str) -> list[Mean]:
        turns = [take.traded(side) for take in group]
        places = range(max(map(len, turns)))
        return [_defined(one[place].values[feature] for one in turns if place < len(one)) for place in places]

    distances = {
        grouping: {
            name: {side: _defined(take.means[side]["edit_distance"] for take in group) for side in SIDES}
            for name, group in groups(grouping).items()
        }
        for grouping in GROUPINGS
    }
    features = {
        feature: {
            partner: {side: course(group, side, feature) for side in SIDES}
            for partner, group in groups("partner").items()
        }
        for feature in FEATURES
    }
    missed = {
        partner: [bool(one.turn.misses) for take in group for one in take.traded("miles")]
        for partner, group in groups("partner").items()
    }
    return Playing(distances, features, {partner: (sum(turns), len(turns)) for partner, turns in missed.items()})


def _summary(study: str, results: Results) -> Summary:
    given = [rating for rating in results.ratings if rating.trial.study == study]
    ratings = [rating for rating in given if any(rating.scores)]
    orderings = [ordering for ordering in results.orderings if ordering.trials[0].study == study]
    trials = {rating.trial for rating in ratings} | {ordering.trials[0] for ordering in orderings}
    own = [rating for rating in ratings if rating.role == "self"]
    others = [rating for rating in ratings if rating.role != "self"]
    both = {rating.trial for rating in own} & {rating.trial for rating in others}
    shared = _grouped((rating for rating in ratings if rating.trial in both), lambda rating: rating.trial.partner)
    return Summary(
        study=study,
        pupils=len({trial.pupil for trial in trials} - {""}),
        takes=len({rating.trial for rating in ratings}),
        ratings={role: count for role in get_args(Role) if (count := sum(r.role == role for r in ratings))},
        overall=_by_role(ratings),
        by_partner=_by("partner", ratings),
        by_tune=_by("tune", ratings),
        by_sitting=_by("sitting", ratings),
        partner_differences=_differences(own),
        self_vs_third_party={
            name: _by_role(group) | {"combined": _by_question(group)} for name, group in shared.items()
        },
        agreement={role: _agreement(own, group) for role, group in _grouped(others, lambda r: r.role).items() if both},
        ordering=_orderings(orderings) if orderings else None,
        playing=_playing(results.takes) if results.takes else None,
        comments=[
            Comment(r.trial.take, r.trial.partner, r.trial.tune, r.role, r.rater, r.comment) for r in given if r.comment
        ],
        thoughts=[remark for remark in results.thoughts if remark.study == study],
    )


def summarise(results: Results) -> list[Summary]:
    """One for each study in the results, which are never pooled."""
    studies = [rating.trial.study for rating in results.ratings] + [one.trials[0].study for one in results.orderings]
    return [_summary(study, results) for study in sorted(set(studies))]
