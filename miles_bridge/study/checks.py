"""What must hold before a participant sits down."""

from __future__ import annotations

from pathlib import Path

from miles_bridge.corpus.reference import find_reference
from miles_bridge.errors import MilesError
from miles_bridge.partners.registry import check_partner, load_partner
from miles_bridge.study.charts import charts_of
from miles_bridge.study.conditions import check_unedited
from miles_bridge.study.folder import Study


def _partners(study: Study) -> list[str]:
    return [study.partner(name) for name in (*study.design.partners, study.design.warm_up_partner)]


def playable_study(path: Path) -> Study:
    """The study, once it is certain that each of its takes can start."""
    study = Study(path)
    if study.config.book is not None:
        raise MilesError("a study of a book has no sittings: 'miles study page' writes its rating pages")
    study.check_design()
    for partner in _partners(study):
        check_partner(partner)
    charts_of(study)
    check_unedited(study)
    return study


def try_partners(study: Study) -> None:
    """Once the window is blind, a riff would stand in for a partner that cannot start, and be rated as it."""
    for partner in _partners(study):
        load_partner(partner)
    for chart, settings in charts_of(study):
        if settings.solo or settings.artist:
            find_reference(chart, 0, settings.solo, settings.artist)
