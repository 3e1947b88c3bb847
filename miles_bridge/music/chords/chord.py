"""A chord, and what an improviser reads from it."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

Quality = Literal["major", "dominant", "minor", "half-diminished", "diminished", "suspended", "none"]

_SCALES: dict[Quality, tuple[int, ...]] = {
    "major": (0, 2, 4, 5, 7, 9, 11),
    "dominant": (0, 2, 4, 5, 7, 9, 10),
    "suspended": (0, 2, 4, 5, 7, 9, 10),
    "minor": (0, 2, 3, 5, 7, 9, 10),
    "half-diminished": (0, 1, 3, 5, 6, 8, 10),
    "diminished": (0, 2, 3, 5, 6, 8, 9, 11),
    "none": (),
}


@dataclass(frozen=True)
class Chord:
    """Pitch classes count from C = 0. `tones` holds every one that the symbol names, root first."""

    symbol: str
    root: int | None
    tones: tuple[int, ...] = ()
    bass: int | None = None
    """The bass note of a slash chord."""

    @cached_property
    def intervals(self) -> frozenset[int]:
        """Semitones above the root, 0 to 11."""
        root = self.root
        return frozenset() if root is None else frozenset((tone - root) % 12 for tone in self.tones)

    @cached_property
    def quality(self) -> Quality:
        has = self.intervals
        if self.root is None:
            return "none"
        if 4 in has:
            return "dominant" if 10 in has else "major"
        if 3 in has:
            if 6 in has and 7 not in has:
                return "half-diminished" if 10 in has else "diminished"
            return "minor"
        return "suspended" if has & {2, 5} else "major"

    @cached_property
    def core(self) -> tuple[int, ...]:
        """Pitch classes of the root, third (or suspension), fifth and seventh (or sixth), where named."""
        if self.root is None:
            return ()
        choices = ((0,), (4, 3, 5, 2), (7, 6, 8), (10, 11, 9))
        steps = (next((step for step in options if step in self.intervals), None) for options in choices)
        return tuple((self.root + step) % 12 for step in steps if step is not None)

    @cached_property
    def scale(self) -> tuple[int, ...]:
        """Pitch classes that suit the chord, rising from the root: its usual mode, bent to the named alterations."""
        if self.root is None:
            return ()
        usual = set(_SCALES[self.quality])
        altered = self.intervals - usual
        displaced = {step + side for step in altered for side in (-1, 1)}
        return tuple((self.root + step) % 12 for step in sorted((usual - displaced) | self.intervals))


NO_CHORD = Chord("N.C.", None)
