"""A bound on what a model keeps of the sequences that it learns as it goes."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from typing import Generic, TypeVar

Symbol = TypeVar("Symbol")

KEPT_SYMBOLS = 5000


class Recall(Generic[Symbol]):
    """The latest whole sequences that fit in `KEPT_SYMBOLS`, and always the very latest."""

    def __init__(self) -> None:
        self.kept: deque[Sequence[Symbol]] = deque()

    def add(self, sequence: Sequence[Symbol]) -> list[Sequence[Symbol]]:
        """Keep one more, and return those that it pushes out."""
        if sequence:
            self.kept.append(sequence)
        forgotten = []
        while len(self.kept) > 1 and sum(map(len, self.kept)) > KEPT_SYMBOLS:
            forgotten.append(self.kept.popleft())
        return forgotten
