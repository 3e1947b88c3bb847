"""What passes between the session and the timing process, besides the bridge's orders and reports."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from miles_bridge.engine.orders import Cue

Mode = Literal["play", "demo", "replay"]


@dataclass(frozen=True, slots=True)
class Setup:
    """The first message."""

    cue: Cue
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
