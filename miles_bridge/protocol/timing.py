"""What passes between the session and the timing process, besides the events."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from miles_bridge.music.chart import Chart
from miles_bridge.music.take import Take
from miles_bridge.protocol.band import BandReply
from miles_bridge.protocol.partner import Reply
from miles_bridge.protocol.settings import Settings
from miles_bridge.protocol.window import Act, Learn, PlayDemo


@dataclass(frozen=True, slots=True)
class Configuration:
    """What to play. None keeps the chart as it is."""

    settings: Settings
    chart: Chart | None = None


@dataclass(frozen=True, slots=True)
class Rerun:
    take: Take
    turn: int


@dataclass(frozen=True, slots=True)
class Restore:
    """Make the connections that an earlier timing process had, and release whatever it left sounding."""

    wires: tuple[tuple[str, str], ...]
    """As in `Ports`."""


Order = Configuration | Restore | Act | Learn | PlayDemo | Rerun | Reply | BandReply
Mode = Literal["play", "demo", "replay"]


@dataclass(frozen=True, slots=True)
class Setup:
    """The first message."""

    configuration: Configuration
    mode: Mode
    required: tuple[str, ...] = ()
    """What it cannot start without: "midi", and the roles ("in", "out", "band") whose named port must exist."""


@dataclass(frozen=True, slots=True)
class Up:
    """The ports are open, and the engine runs."""


@dataclass(frozen=True, slots=True)
class Refused:
    cause: str


@dataclass(frozen=True, slots=True)
class Quit:
    pass
