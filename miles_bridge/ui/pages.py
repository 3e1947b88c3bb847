"""Which lines of a chart are in view. Lines count from the top of the chorus, and run on into the next."""

from __future__ import annotations

import math
from bisect import bisect_right


def page_tops(count: int, fitting: int) -> list[int]:
    """The first line of each page, and then `count`. The pages are as even as they can be."""
    pages = math.ceil(count / fitting)
    return [math.ceil(page * count / pages) for page in range(pages + 1)]


def lines_in_view(count: int, fitting: int, line: int, goes_on: bool) -> list[int]:
    """The page that holds `line`. No line ever moves while it is read.

    The upper half turns to the next page once the player has left it. Of a single page only the first line turns, for
    the last, and only if the take `goes_on` into another chorus.
    """
    tops = page_tops(count, fitting)
    page = bisect_right(tops, line)
    lines = list(range(tops[page - 1], tops[page]))
    turned = math.ceil(len(lines) / 2) if count > fitting else 1
    due = lines.index(line) >= (turned if count > fitting else max(count - 1, 1))
    if due and (goes_on or tops[page] < count):
        lines[:turned] = range(tops[page], tops[page] + turned)
    return lines
