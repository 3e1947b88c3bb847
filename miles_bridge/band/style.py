"""What a file in `styles/` declares. `patterns.py` says how patterns are written."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from miles_bridge.band.grid import Span
from miles_bridge.band.moment import Moment
from miles_bridge.music.swing import Feel

Line = dict[float, int]
"""Pitch by onset."""
Gait = Callable[[Moment, Span, int, int | None], Line]
"""A bass line over one chord, from its first pitch towards that of the next chord. A pedal has no next pitch."""


@dataclass(frozen=True)
class Drums:
    time: Callable[[Moment], Mapping[int, str]]
    """A pattern for each drum that marks the style: `x` is a stroke, `X` an accent, `o` a soft one, and `?` one that
    is played as often as the drummers played it."""
    groove: str
    """The learned table of figures, velocities and timing."""
    fills: str
    """The learned table of fills."""
    adds: str = "ksg"
    """What it takes from the learned figures: kick, snare, ghost notes. Without `s`, accents become ghost notes."""
    share: float = 1.0
    """How many of those strokes it plays, in a middling mood."""
    repeats: bool = True
    """Whether those figures come round every two bars, or are made up as it goes."""
    level: float = 1.0
    balance: Mapping[int, float] = field(default_factory=dict)
    """What the learned velocities are multiplied by: all of them, and those of one drum."""


@dataclass(frozen=True)
class Style:
    words: str
    """A regular expression for the words, in lower case, by which a chart asks for it."""
    bass: Callable[[Moment], str | Gait]
    """A gait from `walking.py`, or a pattern in the marks that `bass.py` lists."""
    comping: Callable[[Moment], str]
    """A pattern in the marks that `comping.py` lists."""
    drums: Drums
    feel: Feel | None = "swing"
    """None if it takes the chart's."""
    double_time_below_bpm: float = 0
    """Below this tempo, two bars of its patterns go into one."""
    voices: int = 3
    jazz_harmony: bool = True
    """Whether the comping adds ninths and thirteenths, and moves in fourths over a static chord."""
    comping_velocity: int = 52
    ends_short: bool = False
    """Whether the last chord is a short stab, or rings."""
