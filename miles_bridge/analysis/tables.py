"""Tables in which text stays text: CSV for a spreadsheet, and columns for the terminal."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterable, Sequence

# Where the spreadsheet's separator is a semicolon or a tab, a cell also starts after one, and after a line break.
# Apostrophes that were there already get one more, so that `unescaped` can take exactly one away.
_FORMULA_START = r"(?:(?:^|(?<=[;\t\r\n]))(?='*[ \"]*[=+\-@＝＋－＠])|^(?='*[\t\r]))"
_TO_ESCAPE, _ESCAPE = re.compile(_FORMULA_START), re.compile(_FORMULA_START + "'")


def _cell(value: object) -> object:
    return _TO_ESCAPE.sub("'", value) if isinstance(value, str) else value


def unescaped(cell: str) -> str:
    """The text that `csv_text` was given."""
    return _ESCAPE.sub("", cell)


def csv_text(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Text that would be a formula gets an apostrophe before it. Numbers stay numbers, and None is an empty cell."""
    text = io.StringIO()
    csv.writer(text).writerows([_cell(value) for value in row] for row in (header, *rows))
    return text.getvalue()


def csv_file(text: str) -> bytes:
    """Excel needs the byte order mark to read anything but ASCII."""
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")


def printable(text: str) -> str:
    """With a space for each character that could drive a terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    """Lines with the first column to the left and the others to the right."""
    cells = [list(map(printable, row)) for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return ["  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]).rstrip() for row in cells]
