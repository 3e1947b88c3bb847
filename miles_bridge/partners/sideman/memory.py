"""What `sideman` keeps from earlier in the take."""

from __future__ import annotations

import math
import zlib
from collections import deque
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from miles_bridge.music.phrase import Phrase

_LICK_MOVES = 6
_KEPT_EXCHANGES = 64
_GOLDEN = (math.sqrt(5) - 1) / 2
_WOBBLE = 0.08


class Exchange(NamedTuple):
    call: Phrase
    answer: Phrase
    licks: set[tuple[int, ...]]
    """The answer's."""


def _licks(pitches: Sequence[int]) -> list[tuple[int, ...]]:
    moves = [after - before for before, after in pairwise(pitches)]
    return [tuple(moves[i : i + _LICK_MOVES]) for i in range(len(moves) - _LICK_MOVES + 1)]


class Memory:
    def __init__(self) -> None:
        self._dial: float | None = None
        self._played: set[tuple[int, ...]] = set()
        self.exchanges: deque[Exchange] = deque(maxlen=_KEPT_EXCHANGES)
        self.bars_alone = 0
        """How long it has played since the last call that had notes."""
        self.theme: Phrase | None = None
        """The first thing that it played in that time."""

    def learn(self, call: Phrase, answer: Phrase) -> None:
        pitches = [note.pitch for note in answer.notes]
        start = zlib.crc32(repr(pitches).encode()) / 2**32 if self._dial is None else self._dial
        self._dial = (start + _GOLDEN) % 1
        self.exchanges.append(Exchange(call, answer, set(_licks(pitches))))
        self._played = set().union(*(exchange.licks for exchange in self.exchanges))
        self.bars_alone = 0 if call.notes else self.bars_alone + len(answer.changes.bars)
        self.theme = None if call.notes else self.theme or answer

    def dial(self, chance: float) -> float:
        """Where the wheel of devices stands. Turning it by the golden ratio spreads them evenly over a take."""
        return chance if self._dial is None else (self._dial + _WOBBLE * chance) % 1

    def staleness(self, pitches: Sequence[int]) -> float:
        """The share of a line's seven-note licks that earlier answers had, in any key."""
        licks = _licks(pitches)
        return sum(lick in self._played for lick in licks) / max(len(licks), 1)
