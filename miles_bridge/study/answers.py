"""Taking in the file that a rater sends back."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from miles_bridge.errors import MilesError
from miles_bridge.study.blinding import Blinding
from miles_bridge.study.folder import Study
from miles_bridge.study.records import Answers, read_record, write_record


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


def import_answers(study: Study, path: Path) -> Imported:
    """Add to what the rater sent before. Where two files answer the same item, the one saved later counts."""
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
    older, newer = sorted((stored_answers(study, rater) or incoming, incoming), key=lambda answers: answers.saved)
    merged = Answers(
        rater=rater, saved=newer.saved, ratings=older.ratings | newer.ratings, later=older.later | newer.later
    )
    write_record(study.answers_path(rater), merged)
    return Imported(rater, len(ratings), len(later), dropped)
