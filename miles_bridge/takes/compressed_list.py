"""A list for hours of playing, in a few megabytes."""

from __future__ import annotations

import pickle
import zlib
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import Any, TypeVar, overload

Item = TypeVar("Item")
BOX_ITEMS = 128


@lru_cache(maxsize=32)
def _unpacked(box: bytes) -> Any:
    return pickle.loads(zlib.decompress(box))


class CompressedList(Sequence[Item]):
    """Items in the order of `beat_of`. It changes only at its end, so the older ones are kept in compressed boxes."""

    def __init__(self, beat_of: Callable[[Item], float]) -> None:
        self.recent: list[Item] = []
        """The items that are in no box, which may be replaced. Appending leaves at least a boxful here."""
        self._beat_of = beat_of
        self._boxes: list[bytes] = []
        self._last_beats: list[float] = []

    def append(self, item: Item) -> None:
        self.recent.append(item)
        if len(self.recent) == 2 * BOX_ITEMS:
            old, self.recent = self.recent[:BOX_ITEMS], self.recent[BOX_ITEMS:]
            self._boxes.append(zlib.compress(pickle.dumps(old, pickle.HIGHEST_PROTOCOL)))
            self._last_beats.append(self._beat_of(old[-1]))

    def drop_from(self, beat: float) -> None:
        """Remove the items at that beat or later."""
        while self and self._beat_of(self[-1]) >= beat:
            if not self.recent:
                self.recent = list(_unpacked(self._boxes.pop()))
                self._last_beats.pop()
            self.recent.pop()

    def count_to(self, beat: float) -> int:
        """How many items lie at that beat or before."""
        box = bisect_right(self._last_beats, beat)
        return box * BOX_ITEMS + bisect_right(self._items_in(box), beat, key=self._beat_of)

    def _items_in(self, box: int) -> list[Item]:
        return _unpacked(self._boxes[box]) if box < len(self._boxes) else self.recent

    def __len__(self) -> int:
        return len(self._boxes) * BOX_ITEMS + len(self.recent)

    def __iter__(self) -> Iterator[Item]:
        for box in range(len(self._boxes) + 1):
            yield from self._items_in(box)

    @overload
    def __getitem__(self, index: int) -> Item: ...
    @overload
    def __getitem__(self, index: slice) -> list[Item]: ...
    def __getitem__(self, index: int | slice) -> Item | list[Item]:
        places = range(len(self))[index]
        if isinstance(places, range):
            return self._at(places)
        return self._at([places])[0]

    def _at(self, places: Sequence[int]) -> list[Item]:
        boxes, recent, boxed = self._boxes, self.recent, len(self._boxes) * BOX_ITEMS
        return [
            recent[place - boxed] if place >= boxed else _unpacked(boxes[place // BOX_ITEMS])[place % BOX_ITEMS]
            for place in places
        ]
