"""What `sideman` keeps from earlier in the take."""

from __future__ import annotations

import math
import zlib
from collections import deque
from collections.abc import Sequence
from itertools import pairwise

from miles_bridge.music.phrase import Phrase

_LICK_MOVES = 6
_KEPT_ANSWERS = 64
_GOLDEN = (math.sqrt(5) - 1) / 2
_WOBBLE = 0.08


def _licks(pitches: Sequence[int]) -> list[tuple[int, ...]]:
    moves = [after - before for before, after in pairwise(pitches)]
    return [tuple(moves[i : i + _LICK_MOVES]) for i in range(len(moves) - _LICK_MOVES + 1)]


class Memory:
    def __init__(self) -> None:
        self._dial: float | None = None
        self._answers: deque[set[tuple[int, ...]]] = deque(maxlen=_KEPT_ANSWERS)
        self._played: set[tuple[int, ...]] = set()
        self.last_call: Phrase | None = None
        """The latest that had notes: it sets the pace, register and loudness when the player lays out."""

    def learn(self, call: Phrase, answer: Phrase) -> None:
        pitches = [note.pitch for note in answer.notes]
        start = zlib.crc32(repr(pitches).encode()) / 2**32 if self._dial is None else self._dial
        self._dial = (start + _GOLDEN) % 1
        self._answers.append(set(_licks(pitches)))
        self._played = set().union(*self._answers)
        if call.notes:
            self.last_call = call

    def dial(self, chance: float) -> float:
        """Where the wheel of devices stands. Turning it by the golden ratio spreads them evenly over a take."""
        return chance if self._dial is None else (self._dial + _WOBBLE * chance) % 1

    def staleness(self, pitches: Sequence[int]) -> float:
        """The share of a line's seven-note licks that earlier answers had, in any key."""
        licks = _licks(pitches)
        return sum(lick in self._played for lick in licks) / max(len(licks), 1)
