"""Taking in the file that a rater sends back."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any, cast

from miles_bridge.errors import MilesError
from miles_bridge.study.blinding import Blinding
from miles_bridge.study.folder import Study
from miles_bridge.study.questions import QUESTIONS
from miles_bridge.study.records import Answers, Opinion, Scores, read_record, write_record

_SCORES = tuple(question.key for question in QUESTIONS)


@dataclass(frozen=True)
class Imported:
    rater: str
    ratings: int
    judgements: int
    dropped: int
    """Answers about takes that are no longer in the study."""


def stored_answers(study: Study, rater: str) -> Answers | None:
    path = study.answers_path(rater)
    return read_record(path, Answers) if path.exists() else None


def _parts(answers: Answers) -> list[tuple[datetime, str, str, Any]]:
    """(date, take, part, value) for each score, comment and judgement that was given."""
    parts: list[tuple[str, str, Any]] = [(take, "later", chosen) for take, chosen in answers.later.items()]
    for take, opinion in answers.ratings.items():
        parts += [(take, key, score) for key, score in zip(_SCORES, opinion.scores, strict=True)]
        parts.append((take, "comment", opinion.comment))
    return [
        (answers.dates.get(take, {}).get(part, answers.saved), take, part, value)
        for take, part, value in parts
        if value
    ]


def _merged(stored: Answers, incoming: Answers) -> Answers:
    """The latest answer to each question, in whatever order the files came. A blank erases nothing."""
    saved = max(stored.saved, incoming.saved)
    values: dict[str, dict[str, Any]] = {}
    dates: dict[str, dict[str, datetime]] = {}
    for date, take, part, value in sorted(_parts(stored) + _parts(incoming), key=lambda given: given[0]):
        values.setdefault(take, {})[part] = value
        dates.setdefault(take, {})[part] = date
    return Answers(
        rater=incoming.rater,
        saved=saved,
        ratings={
            take: Opinion(cast("Scores", tuple(map(given.get, _SCORES))), given.get("comment", ""))
            for take, given in values.items()
            if set(given) != {"later"}
        },
        later={take: given["later"] for take, given in values.items() if "later" in given},
        dates={
            take: older
            for take, all_parts in dates.items()
            if (older := {part: date for part, date in all_parts.items() if date < saved})
        },
    )


def import_answers(study: Study, path: Path) -> Imported:
    """Add to what the rater sent before."""
    if path.suffix.lower() in (".html", ".htm"):
        raise MilesError(f"{path} is a page, not its answers: ask for the .json file that 'Save my answers' downloads")
    sent = read_record(path, Answers)
    rater = study.person(sent.rater, study.raters, "rater")
    blinding = Blinding(study, rater)
    if sent.page != blinding.page:
        raise MilesError(f"{path} was not saved from this study's page for {rater}")
    ratings = {blinding.takes[code].name: given for code, given in sent.ratings.items() if code in blinding.takes}
    later = {
        pair[0].name: chosen.name
        for code, pair in blinding.pairs.items()
        if (chosen := blinding.sides(pair).get(sent.later.get(code, "")))
    }
    dropped = len(sent.ratings) + len(sent.later) - len(ratings) - len(later)
    incoming = Answers(rater=rater, saved=sent.saved, ratings=ratings, later=later)
    write_record(study.answers_path(rater), _merged(stored_answers(study, rater) or incoming, incoming))
    return Imported(rater, incoming.takes_rated, len(later), dropped)
