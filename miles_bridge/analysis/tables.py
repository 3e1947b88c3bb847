"""CSV that a spreadsheet opens without running anything."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterable, Sequence

# Where the spreadsheet's separator is a semicolon or a tab, a cell also starts after one, and after a line break.
_FORMULA_START = re.compile(r"(?:^|(?<=[;\t\r\n]))(?=[ \"]*[=+\-@＝＋－＠])|^(?=[\t\r])")


def _cell(value: object) -> object:
    return _FORMULA_START.sub("'", value) if isinstance(value, str) else value


def csv_text(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Text that would be a formula gets an apostrophe before it. Numbers stay numbers, and None is an empty cell."""
    text = io.StringIO()
    csv.writer(text).writerows([_cell(value) for value in row] for row in (header, *rows))
    return text.getvalue()
