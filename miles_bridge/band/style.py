"""What a file in `styles/` declares."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from random import Random

from miles_bridge.band.grid import Span
from miles_bridge.music.bars import TakeBar
from miles_bridge.music.swing import Feel

Line = dict[float, int]
"""Pitch by onset."""
Figure = tuple[tuple[float, float], ...]
"""(onset, length) in beats from the chord's arrival. A negative onset pushes the chord ahead of it."""
Stroke = tuple[float, int, int]
"""Beat within the bar, drum, velocity."""


@dataclass(frozen=True)
class Style:
    """Parts are written in even eighths; the band swings them."""

    words: str
    """A regular expression for the words, in lower case, by which a chart asks for it."""
    bass: Callable[[Span, int, int | None, Random], Line]
    """The line over one chord, from its first pitch towards that of the next chord. A pedal has no next pitch."""
    comping: Callable[[Span, Random], Figure]
    drums: Callable[[TakeBar, float, Random], Iterable[Stroke]]
    """One bar, at a tempo."""
    feel: Feel | None = "swing"
    """The feel that its words imply."""
    meter: tuple[int, int] | None = None
    """Set for a style that is chosen by its meter."""
    bass_keeps_to_roots: bool = False
    """Whether a chord that lasts into another bar starts on its root again."""
    voices: int = 3
    comping_velocity: int = 52
