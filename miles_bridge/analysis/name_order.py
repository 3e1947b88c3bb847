"""The order of takes that have only their names to go by."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from pathlib import PurePath
from typing import TypeVar

_Item = TypeVar("_Item")


def in_counting_order(items: Iterable[_Item], file_name: Callable[[_Item], str] = str) -> list[_Item]:
    """Where names differ in a number, 2 comes before 10. Where they differ in words, the order given is kept."""
    ranks: dict[tuple[tuple[int, ...], str], int] = {}

    def place(item: _Item) -> tuple[int, ...]:
        name = file_name(item)
        key: tuple[int, ...] = ()
        for index, part in enumerate(re.split(r"(\d+)", name.removesuffix(PurePath(name).suffix))):
            key += (int(part) if index % 2 else ranks.setdefault((key, part.strip(" -_").casefold()), len(ranks)),)
        return key

    return sorted(items, key=place)
