"""A study's plan and progress, as lines for the terminal."""

from __future__ import annotations

from collections.abc import Iterator

from miles_bridge.analysis.tables import printable
from miles_bridge.study.answers import stored_answers
from miles_bridge.study.charts import titles_of
from miles_bridge.study.folder import Study


def plan_lines(study: Study) -> Iterator[str]:
    title_of = titles_of(study)
    for sitting in (sitting for name in study.participants for sitting in study.sittings(name)):
        takes = (printable(f"{title_of(slot)} with {slot.partner}") for slot in sitting.slots)
        yield f"{sitting.participant}  sitting {sitting.number}  {'; '.join(takes)}"


def progress_of(study: Study, participant: str) -> str:
    if not study.has_consented(participant):
        return "has not consented yet"
    sitting = study.next_sitting(participant)
    if sitting is None:
        return "finished"
    done, sittings = sum(study.played(slot) is not None for slot in sitting.slots), len(study.sittings(participant))
    return f"sitting {sitting.number} of {sittings}: {done} of {len(sitting.slots)} takes played"


def status_lines(study: Study) -> Iterator[str]:
    raters = study.raters
    for name in study.participants + study.experts:
        notes = [progress_of(study, name)] if name.startswith("P") else []
        if answers := stored_answers(study, name):
            notes.append(f"takes rated: {answers.takes_rated}, pairs judged: {len(answers.later)}")
        elif name in raters:
            notes.append("no answers imported")
        yield f"{name}  {'; '.join(notes)}"
    for name in sorted(study.withdrawn):
        yield f"{name}  withdrew"
