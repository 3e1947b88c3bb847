"""A band's parts, written out ahead so that playing them takes no thought."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from miles_bridge.music.notes import Note

Part = Literal["bass", "drums", "comping"]
CHANNELS: dict[Part, int] = {"bass": 1, "comping": 2, "drums": 9}
"""MIDI channels, from 0."""
PROGRAMS: dict[Part, int] = {"bass": 32, "comping": 4}
"""General MIDI programs, from 0: acoustic bass and electric piano."""

BandBar = tuple[tuple[Part, Note], ...]
"""Notes on the written grid, without swing, in beats from the bar's downbeat. Each starts inside the bar."""


@dataclass(frozen=True)
class Backing:
    bars: tuple[BandBar, ...]
    """A whole number of choruses, which loop."""
    count_in: BandBar
    """One bar of clicks, in the meter of the chart's first bar."""
    ending: BandBar
    """The closing chord, on the downbeat after the last chorus."""
