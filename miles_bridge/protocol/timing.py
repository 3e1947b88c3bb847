"""What passes between the session and the timing process, besides the events."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from miles_bridge.music.chart import Chart
from miles_bridge.music.midi_events import MidiEvent
from miles_bridge.music.take import Take
from miles_bridge.protocol.band import BandReply
from miles_bridge.protocol.partner import Reply
from miles_bridge.protocol.settings import Settings
from miles_bridge.protocol.window import Act, KeyPress, Learn, PlayDemo


@dataclass(frozen=True, slots=True)
class Configuration:
    """What to play. None keeps the chart as it is."""

    settings: Settings
    chart: Chart | None = None
    revised: bool = False
    """Whether it is the same tune with other chords or another length, in force at once and keeping the place."""


@dataclass(frozen=True, slots=True)
class Rerun:
    take: Take
    turn: int
    listening: bool = False
    """Whether the player's keys are reported as `Played`, to play along."""


@dataclass(frozen=True, slots=True)
class Restore:
    """Make the connections that an earlier timing process had, and release whatever it left sounding."""

    wires: tuple[tuple[str, str], ...]
    """As in `Ports`."""


Order = Configuration | Restore | Act | KeyPress | Learn | PlayDemo | Rerun | Reply | BandReply
Mode = Literal["play", "demo", "replay"]


@dataclass(frozen=True, slots=True)
class Setup:
    """The first message."""

    configuration: Configuration
    mode: Mode
    required: tuple[str, ...] = ()
    """What it cannot start without: "midi", and the roles ("in", "out", "band") whose named port must exist."""
    daw: bool = False
    """Whether an earlier timing process had seen a DAW."""


@dataclass(frozen=True, slots=True)
class ChordTrack:
    """What came in on the chord port, and how far the song has got, in beats from the form's first bar."""

    events: tuple[MidiEvent, ...]
    """Notes, the pedal and All Notes Off."""
    beat: float
    located: bool
    """Whether the DAW gives its song position. If not, beats are only counted from a start."""
    jumped: bool = False
    """Whether the song has started or moved since the last report. All that was held before is over."""


@dataclass(frozen=True, slots=True)
class Sounding:
    """Whether the built-in sound is wanted."""

    on: bool


@dataclass(frozen=True, slots=True)
class Up:
    """The ports are open, and the engine runs."""


@dataclass(frozen=True, slots=True)
class Refused:
    cause: str


@dataclass(frozen=True, slots=True)
class Quit:
    pass
