"""The bar that is about to be played, as a style sees it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import TypeVar

from miles_bridge.band.grid import Span
from miles_bridge.band.listening import Mood
from miles_bridge.band.patterns import Slot
from miles_bridge.music.bars import TakeBar

T = TypeVar("T")
_LOUDEST_GAIN = 0.3


@dataclass(frozen=True)
class Moment:
    bar: TakeBar
    tempo_bpm: float
    spans: Sequence[Span]
    ahead: Sequence[Span]
    """Those of the next few bars."""
    slots: tuple[Slot, ...]
    mood: Mood
    may_push: bool
    """Whether the next bar's chord may be played early, and held over the barline."""
    static: bool
    """Whether one chord fills this bar and at least three beside it."""
    rng: Random
    phrase_luck: float
    section_luck: float
    """From 0 to 1, drawn anew every four bars and every section, for choices that last that long."""

    @property
    def ends_phrase(self) -> bool:
        return self.bar.form_bar % 4 == 3 or self.bar.form_bar == self.bar.form_bars - 1

    def keep(self, *options: T) -> T:
        """One of `options`, which run from sparse to busy. It lasts through a section unless the mood changes."""
        return self._by_mood(options, self.section_luck, 0.5)

    def vary(self, *options: T) -> T:
        """As `keep`, but chosen afresh, and more freely, in each bar."""
        return self._by_mood(options, self.rng.random(), 0.9)

    def _by_mood(self, options: Sequence[T], luck: float, freedom: float) -> T:
        place = 0.5 + 0.45 * self.mood.busy + freedom * (luck - 0.5)
        place = max(min(place, 2 - place), -place)
        return options[min(int(place * len(options)), len(options) - 1)]

    def velocity(self, usual: float) -> int:
        """A velocity at the mood's loudness."""
        return min(max(round(usual * (1 + _LOUDEST_GAIN * self.mood.loud)), 10), 124)
