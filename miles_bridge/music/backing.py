"""What passes between the engine and the band."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from miles_bridge.music.bars import TakeBar
from miles_bridge.music.notes import Note

Part = Literal["bass", "drums", "comping"]
CHANNELS: dict[Part, int] = {"bass": 1, "comping": 2, "drums": 9}
"""MIDI channels, from 0."""
PROGRAMS: dict[Part, int] = {"bass": 32, "comping": 4}
"""General MIDI programs, from 0: acoustic bass and electric piano."""
USUAL_FOLLOW = 0.7

BandBar = tuple[tuple[Part, Note], ...]
"""Notes as they are played, swing included, in beats from the bar's downbeat."""
Occasion = Literal["count-in", "bar", "ending"]


@dataclass(frozen=True)
class BandRequest:
    """One bar to play. Bars are asked for in order, once each, a beat or two before they start."""

    occasion: Occasion
    bar: TakeBar
    """For a count-in the take's first bar, and for the ending its last."""
    before: tuple[TakeBar, ...]
    following: tuple[TakeBar, ...]
    """Up to eight bars on each side. `following` stops where the take ends."""
    tempo_bpm: float
    player_notes: tuple[Note, ...] = ()
    miles_notes: tuple[Note, ...] = ()
    """What each side began in the last four bars, both hands, in beats from the coming downbeat."""
    heard_beats: float = 0.0
    """Where hearing stops, in the same beats."""
    voice: str = "line"
    """What MILES plays in its turns."""
    follow: float = USUAL_FOLLOW
    """How much the band follows whoever has the turn, from 0 to 1."""
    solo: bool = False
    """Whether MILES has every bar."""
