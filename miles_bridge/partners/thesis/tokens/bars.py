"""Making a stream of tokens fill a given number of bars."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import cycle, islice

from miles_bridge.music.chart import Bar
from miles_bridge.partners.thesis.tokens.vocabulary import BARLINE

_MOST_LEADING_BARLINES = 64


def per_bar(count_in_four_four: int, bar: Bar) -> int:
    """One of the thesis's counts for a bar of 4/4, in proportion for another meter."""
    return max(round(count_in_four_four * bar.beats / 4), 1)


def limited(draw: Callable[[str], str], bars: Sequence[Bar], limit: int) -> str:
    """The thesis's bar limiter: draw tokens until every bar is closed, forcing a barline once one exceeds `limit`.

    `draw` is given the tokens so far. A barline that would open the phrase, or double a forced one, is passed over.
    """
    tokens, spare = "", _MOST_LEADING_BARLINES
    for bar in bars:
        for _ in range(per_bar(limit, bar) + 1):
            token = draw(tokens)
            while token == BARLINE and spare:
                token, spare = draw(tokens), spare - 1
            spare = 0
            if token == BARLINE:
                break
            tokens += token
        else:
            spare = 1
        tokens += BARLINE
    return tokens


def looped(tokens: str, bar_count: int) -> str:
    """The first `bar_count` bars of an encoded phrase, going round again if it has fewer."""
    bars = tokens.removesuffix(BARLINE).split(BARLINE)
    return "".join(bar + BARLINE for bar in islice(cycle(bars), bar_count))
