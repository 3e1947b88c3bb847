"""Tables in which text stays text: CSV for a spreadsheet, and columns for the terminal."""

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


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    """Lines with the first column to the left and the others to the right, and nothing that could drive a terminal."""
    cells = [["".join(c if c.isprintable() else " " for c in cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return ["  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]).rstrip() for row in cells]
