"""Deleting one person's data."""

from __future__ import annotations

import shutil
from pathlib import Path

from msgspec.structs import replace

from miles_bridge.formats.files import write_whole
from miles_bridge.study.answers import stored_answers
from miles_bridge.study.exports import delete_exports
from miles_bridge.study.folder import Study
from miles_bridge.study.records import write_record


def withdraw(study: Study, person: str) -> tuple[list[Path], list[Path]]:
    """Delete their consent, takes and words, others' answers about them, and each page or report that holds any.

    Only an empty file with the pseudonym stays. It is written first, so that nothing counts their data even if this
    is cut short; running it again finishes the job. Returns what `delete_exports` does.
    """
    with study.holding(person):
        write_whole(study.root / "withdrawn" / person, b"")
        if study.folder_of(person).exists():
            shutil.rmtree(study.folder_of(person))
        study.answers_path(person).unlink(missing_ok=True)
        exports = delete_exports(study, person)
        theirs = f"{person}/"
        for answers in filter(None, (stored_answers(study, name) for name in study.experts + study.participants)):
            ratings = {take: opinion for take, opinion in answers.ratings.items() if not take.startswith(theirs)}
            later = {pair: take for pair, take in answers.later.items() if not take.startswith(theirs)}
            write_record(study.answers_path(answers.rater), replace(answers, ratings=ratings, later=later))
        return exports
