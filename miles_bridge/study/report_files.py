"""Telling the files that a study writes from the researcher's own."""

from __future__ import annotations

from enum import Enum, auto
from typing import Annotated

import msgspec

from miles_bridge.analysis.report_files import Page, is_json_of

METHOD_OPENING = "Scores run from 1 (strongly disagree) to 5"
"""Every report says this, printed or not."""


class StudyFile(Enum):
    """These hold people's data without naming them."""

    REPORT_PAGE = auto()
    REPORT_JSON = auto()
    RATING_PAGE = auto()


_GENERATORS = {"miles study report": StudyFile.REPORT_PAGE, "miles study page": StudyFile.RATING_PAGE}


class _Summary(msgspec.Struct):
    self_vs_third_party: msgspec.Raw


class _Report(msgspec.Struct):
    studies: Annotated[list[_Summary], msgspec.Meta(min_length=1)]


def kind_of(text: str) -> StudyFile | None:
    if is_json_of(_Report, text):
        return StudyFile.REPORT_JSON
    page = Page(text)
    return _GENERATORS.get(page.generator) if page.generator else _kind_in_0_1(page)


def _kind_in_0_1(page: Page) -> StudyFile | None:
    """Pages written by MILES 0.1 name no generator."""
    if page.title.endswith(": results") and any(METHOD_OPENING in text for text in page.texts):
        return StudyFile.REPORT_PAGE
    return StudyFile.RATING_PAGE if page.title == "Rate trading fours" and "setup" in page.ids else None
