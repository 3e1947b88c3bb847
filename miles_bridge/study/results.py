"""Everything that was said and played in a study, or rated in a folder of takes, as plain rows."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from miles_bridge.analysis.marks import title_of
from miles_bridge.analysis.turns import MeasuredTake, measured
from miles_bridge.study.answers import stored_answers
from miles_bridge.study.blinding import repeated_pairs
from miles_bridge.study.folder import Study, StudyTake
from miles_bridge.study.records import RATINGS_SUFFIX, Scores, SelfRating, Thoughts, read_record
from miles_bridge.takes.file import read_take

Role = Literal["self", "expert", "peer"]
Measurer = Callable[[Sequence[Path]], list[MeasuredTake]]
"""Gives `measured_file` of each path. That is nearly all of a report's work."""


@dataclass(frozen=True)
class Trial:
    """What is known of a take, apart from its notes. Unknown text is empty."""

    study: str
    take: str
    pupil: str
    sitting: int | None
    tune: str
    partner: str


@dataclass(frozen=True)
class Rating:
    trial: Trial
    role: Role
    rater: str
    scores: Scores
    comment: str = ""


@dataclass(frozen=True)
class Ordering:
    """One judgement of a pair."""

    trials: tuple[Trial, Trial]
    """The earlier, then the later."""
    rater: str
    correct: bool


@dataclass(frozen=True)
class Remark:
    """A participant's closing thoughts."""

    study: str
    pupil: str
    sitting: int
    text: str


@dataclass
class Results:
    ratings: list[Rating] = field(default_factory=list)
    orderings: list[Ordering] = field(default_factory=list)
    thoughts: list[Remark] = field(default_factory=list)
    takes: dict[Trial, MeasuredTake] = field(default_factory=dict)

    @property
    def people(self) -> set[str]:
        names = {name for rating in self.ratings for name in (rating.rater, rating.trial.pupil)}
        return names | {ordering.rater for ordering in self.orderings} | {remark.pupil for remark in self.thoughts}


def measured_file(path: Path) -> MeasuredTake:
    return measured(path.stem, read_take(path, band=False))


def _trials(study: Study, takes: list[tuple[StudyTake, MeasuredTake]]) -> dict[str, Trial]:
    """By name. Two tunes with one title, such as a tune at two tempos, are told apart by their places in the config."""
    places = {played.name: study.design.tunes.index(played.slot.tune) + 1 for played, _ in takes if played.slot}
    titles = {places.get(played.name): title_of(one.take) for played, one in takes}
    trials = {}
    for played, one in takes:
        slot = played.slot
        title = titles[places[played.name]] if slot else title_of(one.take)
        tune = f"{title} ({places[played.name]})" if list(titles.values()).count(title) > 1 else title
        pupil, sitting, partner = (slot.participant, slot.sitting, slot.partner) if slot else ("", None, one.partners)
        trials[played.name] = Trial(study.config.title, played.name, pupil, sitting, tune, partner)
    return trials


def study_results(study: Study, measure: Measurer) -> Results:
    all_played = study.all_played()
    takes = list(zip(all_played, measure([played.path for played in all_played]), strict=True))
    results, trials, pairs = Results(), _trials(study, takes), repeated_pairs(study, all_played)
    for played, take in takes:
        trial = trials[played.name]
        results.takes[trial] = take
        if played.rating and played.rating.scores:
            results.ratings.append(Rating(trial, "self", trial.pupil, played.rating.scores, played.rating.comment))
    for rater in study.experts + study.participants:
        if answers := stored_answers(study, rater):
            role: Role = "expert" if rater.startswith("E") else "peer"
            results.ratings += [
                Rating(trials[name], role, rater, opinion.scores, opinion.comment)
                for name, opinion in answers.ratings.items()
                if name in trials
            ]
            results.orderings += [
                Ordering((trials[earlier.name], trials[later.name]), rater, answers.later[earlier.name] == later.name)
                for earlier, later in pairs
                if earlier.name in answers.later
            ]
    for sitting in (sitting for name in study.participants for sitting in study.sittings(name)):
        path = study.thoughts_path(sitting)
        if path.exists() and (text := read_record(path, Thoughts).text):
            results.thoughts.append(Remark(study.config.title, sitting.participant, sitting.number, text))
    return results


def practice_results(folder: Path, measure: Measurer) -> Results:
    """The ratings beside a folder's takes. Each day with ratings is a sitting."""
    rated = [
        (path, read_record(record, SelfRating))
        for record in sorted(folder.glob(f"[!.]*{RATINGS_SUFFIX}"))
        if (path := record.with_name(record.name.removesuffix(RATINGS_SUFFIX) + ".mid")).exists()
    ]
    days = sorted({rating.saved.date() for _, rating in rated})
    results = Results()
    for (_, rating), one in zip(rated, measure([path for path, _ in rated]), strict=True):
        if rating.scores:
            sitting = days.index(rating.saved.date()) + 1
            trial = Trial("Practice", one.name, "you", sitting, title_of(one.take), one.partners)
            results.takes[trial] = one
            results.ratings.append(Rating(trial, "self", "you", rating.scores, rating.comment))
    return results
