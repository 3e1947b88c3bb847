"""Swing: moving between the written grid and the time that is played."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Literal

from miles_bridge.music.notes import Note

Feel = Literal["swing", "straight"]

EVEN = 0.5
TRIPLET = 2 / 3


def offbeat_at(tempo_bpm: float, feel: Feel = "swing") -> float:
    """Where in the beat the second eighth falls: a triplet up to 120 bpm, flattening to 0.54 at 300."""
    if feel == "straight":
        return EVEN
    hurry = min(max((tempo_bpm - 120) / 180, 0.0), 1.0)
    return TRIPLET + hurry * (0.54 - TRIPLET)


def _warp(beats: float, source: float, target: float) -> float:
    whole = math.floor(beats)
    part = beats - whole
    if part < source:
        return whole + part * target / source
    return whole + target + (part - source) * (1 - target) / (1 - source)


def swung(notes: Iterable[Note], offbeat: float = TRIPLET) -> tuple[Note, ...]:
    """Written notes as played, with the middle of each beat moved to `offbeat`."""
    return tuple(n.spanning(_warp(n.onset_beats, EVEN, offbeat), _warp(n.end_beats, EVEN, offbeat)) for n in notes)


def unswung(notes: Iterable[Note], offbeat: float = TRIPLET) -> tuple[Note, ...]:
    """The inverse of `swung`."""
    return tuple(n.spanning(_warp(n.onset_beats, offbeat, EVEN), _warp(n.end_beats, offbeat, EVEN)) for n in notes)
