"""Deleting one person's data."""

from __future__ import annotations

import shutil
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from msgspec.structs import replace

from miles_bridge.analysis.tables import printable
from miles_bridge.formats.files import write_whole
from miles_bridge.study.answers import stored_answers
from miles_bridge.study.exports import delete_exports, holds_only_others
from miles_bridge.study.folder import Study
from miles_bridge.study.personal_data import PersonalData
from miles_bridge.study.records import write_record
from miles_bridge.study.spreadsheets import without_person

_Value = TypeVar("_Value")


@dataclass(frozen=True)
class Withdrawal:
    """What became of the copies of someone's data."""

    deleted: list[Path]
    missed: list[Path]
    """Files that the study wrote, but that were moved since, or edited outside its folder."""
    trimmed: list[Path] = field(default_factory=list)
    """The researcher's own tables, which lost only rows."""
    doubtful: list[Path] = field(default_factory=list)
    """The researcher's other files that mention the person. They are left as they are."""

    def lines(self, person: str) -> Iterator[str]:
        """For the terminal."""
        yield f"{person} has withdrawn, and their data is deleted."
        for words, paths in (
            ("Deleted", self.deleted),
            ("Took their rows out of", self.trimmed),
            ("Delete this yourself if you still have it, as it was edited or moved since MILES wrote it:", self.missed),
            (f"Check this yourself, as it may hold data of {person} among your own work:", self.doubtful),
        ):
            yield from (f"{words} {printable(str(path))}" for path in paths)
        yield (
            "MILES cannot reach pages that you sent out, answer files that you received, backups, or anything else "
            "outside the study's folder, such as reports made from copies of its CSV files. It cannot look into "
            "archives or documents of other programs."
        )


def withdraw(study: Study, person: str) -> Withdrawal:
    """Delete their consent, takes and words, others' answers about them, and each page or report that holds any.

    Only an empty file with the pseudonym stays. It is written first, so that nothing counts their data even if this
    is cut short; running it again finishes the job.
    """
    with study.holding(person):
        write_whole(study.root / "withdrawn" / person, b"")
        study.answers_path(person).unlink(missing_ok=True)
        for answers in filter(None, (stored_answers(study, name) for name in study.experts + study.participants)):
            kept = replace(
                answers,
                ratings=_about_others(answers.ratings, person),
                later=_about_others(answers.later, person),
                dates=_about_others(answers.dates, person),
            )
            write_record(study.answers_path(answers.rater), kept)
        done = Withdrawal(*delete_exports(study, person))
        _clear_folder(study, person, done)
        if study.folder_of(person).exists():
            shutil.rmtree(study.folder_of(person))
        return done


def _about_others(by_take: dict[str, _Value], person: str) -> dict[str, _Value]:
    return {take: value for take, value in by_take.items() if not take.startswith(f"{person}/")}


def _clear_folder(study: Study, person: str, done: Withdrawal) -> None:
    """Deal with what the study's list of exports does not know: copies, and reports made by other routes."""
    theirs = PersonalData(study, person)
    for path, data in theirs.files():
        if theirs.is_copy(path, data):
            if not holds_only_others(study, path, person):
                path.unlink()
                done.deleted.append(path)
        elif path.suffix.lower() in (".csv", ".tsv") and (rest := without_person(path, person)) is not None:
            write_whole(path, rest)
            done.trimmed.append(path)
        elif theirs.is_mentioned(path, data):
            done.doubtful.append(path)
