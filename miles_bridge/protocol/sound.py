"""What the sound process is told, and what it reports."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from miles_bridge.protocol.events import Notice, Performer
from miles_bridge.protocol.settings.sound import Fader

Source = Literal["keys"] | Performer
"""Who plays. "keys" is the keyboard as it is played now, and "player" a recorded or built-in player."""
LEAD_S = 0.06
"""How far ahead a known note must be sent, to be placed on its sample."""


@dataclass(frozen=True, slots=True)
class Play:
    """A note, sustain pedal, expression or pitch bend, on any channel. Other MIDI messages are ignored."""

    source: Source
    message: tuple[int, ...]
    at_s: float = 0.0
    """By `time.perf_counter()`. A time in the past means at once. Messages for one time keep their order."""


@dataclass(frozen=True, slots=True)
class Withdraw:
    """Drop these sources' presses that still wait for their time. Their other messages stay."""

    sources: tuple[Source, ...]


@dataclass(frozen=True, slots=True)
class Release:
    """Drop all that waits for these sources, and lift their keys and pedals. None stands for every source."""

    sources: tuple[Source, ...] | None = None


SoundOrder = Play | Withdraw | Release
"""What the timing process sends."""


@dataclass(frozen=True, slots=True)
class SoundSetup:
    """The session's first message. Another set-up takes another process."""

    font: str | None = None
    device: str | None = None
    jack: bool = False


@dataclass(frozen=True, slots=True)
class Mix:
    gains: dict[Fader, float]
    voice: str = "line"
    style: str = "swing"


@dataclass(frozen=True, slots=True)
class SoundState:
    """The default is the state while sound is off."""

    device: str = ""
    """The audio device that is playing, if one is."""
    devices: tuple[str, ...] = ()
    font: str = ""
    """The name of the font in use."""
    latency_ms: float = 0.0
    """The length of one period of the device."""


def silent_notice(cause: object) -> Notice:
    return Notice("sound", f"MILES makes no sound of its own, as {cause}. MIDI and takes still work.", "error")
