"""The kinds of value that a setting can have: their limits, how they are typed, and how a knob runs through them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal

from miles_bridge.music.notes import HIGHEST_KEY, LOWEST_KEY

PRESSED = 64
"""The lowest CC value that counts as on."""


class Kind:
    wanted = "text"
    """What an error says that the setting takes."""
    metavar = "NAME"

    def allows(self, value: Any) -> bool:
        """Whether a value of the right type is within the limits."""
        return True

    def read(self, text: str) -> Any:
        """The value as the user types it. Raises ValueError."""
        return text

    def written(self, value: Any) -> str:
        return str(value)

    def turned(self, position: int) -> object:
        """The value for a CC at 0 to 127."""
        raise TypeError(f"no knob can set {self.wanted}")


class Text(Kind):
    def __init__(self, metavar: str = "NAME") -> None:
        self.metavar = metavar


class Port(Kind):
    """The name of an existing MIDI port. None stands for MILES's own port of that role."""

    metavar = "PORT"

    def __init__(self, role: Literal["in", "out", "band"]) -> None:
        self.role = role


class Switch(Kind):
    wanted = "true or false"

    def turned(self, position: int) -> bool:
        return position >= PRESSED


class Number(Kind):
    """`usual` is where the window's arrows start from an empty box."""

    decimals = 1

    def __init__(self, lowest: float, highest: float, metavar: str = "N", usual: float = 0) -> None:
        self.lowest, self.highest, self.metavar, self.usual = lowest, highest, metavar, usual
        self.wanted = f"a {'' if self.decimals else 'whole '}number from {lowest} to {highest}"

    def allows(self, value: float) -> bool:
        return self.lowest <= value <= self.highest

    def read(self, text: str) -> float:
        return float(text) if self.decimals else int(text)

    def written(self, value: float) -> str:
        return f"{value:g}" if self.decimals else str(value)

    def turned(self, position: int) -> float:
        return round(self.lowest + (self.highest - self.lowest) * position / 127, self.decimals or None)


class Whole(Number):
    decimals = 0


class Share(Number):
    """From 0 to 1. The window reads it out in `words`, or else as a percentage."""

    decimals = 2

    def __init__(self, *words: str) -> None:
        super().__init__(0, 1, "0..1")
        self.words = words


class Pitch(Whole):
    def __init__(self) -> None:
        super().__init__(LOWEST_KEY, HIGHEST_KEY)


class Choice(Kind):
    """One of some names. `captions` are for those that the window does not simply capitalise."""

    def __init__(self, names: Iterable[str], captions: Mapping[str, str] | None = None) -> None:
        self.captions = {name: (captions or {}).get(name, name.capitalize()) for name in names}
        self.wanted = "one of " + ", ".join(self.captions)
        self.metavar = "|".join(self.captions)

    def allows(self, value: str) -> bool:
        return value in self.captions

    def read(self, text: str) -> str:
        return text.strip().lower()

    def turned(self, position: int) -> str:
        return list(self.captions)[position * len(self.captions) // 128]


class Several(Kind):
    """A tuple, typed with commas or spaces between its items."""

    def __init__(self, item: Kind, metavar: str = "LIST") -> None:
        self.item, self.metavar, self.wanted = item, metavar, f"a list, each item {item.wanted}"

    def allows(self, value: tuple[Any, ...]) -> bool:
        return all(map(self.item.allows, value))

    def read(self, text: str) -> tuple[Any, ...]:
        return tuple(map(self.item.read, text.replace(",", " ").split()))

    def written(self, value: tuple[Any, ...]) -> str:
        return ", ".join(map(self.item.written, value))


class LeftOut(Several):
    """Those of a choice that are off. The window ticks the others."""

    item: Choice


class Controllers(Kind):
    """A CC number for each of some controls. `names` gives them, once every setting is declared."""

    metavar = "CONTROL=N"
    _NUMBER = Whole(0, 119)

    def __init__(self, names: Callable[[], Iterable[str]]) -> None:
        self._names = names

    @property
    def wanted(self) -> str:  # type: ignore[override]
        return f"{self.metavar}, where N is {self._NUMBER.wanted} and CONTROL is one of {', '.join(self._names())}"

    def allows(self, value: dict[str, int]) -> bool:
        return set(value) <= set(self._names()) and all(map(self._NUMBER.allows, value.values()))

    def read(self, text: str) -> dict[str, int]:
        control, _, number = text.partition("=")
        return {control.strip().lower(): int(number)}
