"""What the engine tells the rest of the program. Beats are the take's, and negative before the form starts."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from miles_bridge.music.backing import CHANNELS, Part
from miles_bridge.music.bars import TakeBar
from miles_bridge.music.chart import Chart
from miles_bridge.music.notes import Note
from miles_bridge.music.take import Tempo, Turn

Performer = Literal["miles", "left-hand", "drum-solo", "melody", "player"] | Part
"""The player's notes are sent only in a demo or a replay."""
PERFORMER_CHANNELS: dict[Performer, int] = {"miles": 0, "left-hand": 0, "player": 3, "melody": 4, "drum-solo": 9}
"""From 0. Only MILES's hands share one, and the drummers, so one synth can take both ports."""
PERFORMER_CHANNELS.update(CHANNELS.items())
Source = Literal["internal", "link", "midi-clock", "link+position"]


@dataclass(frozen=True, slots=True)
class Began:
    """A take begins, perhaps with a count-in."""

    chart: Chart
    partner: str
    seed: int
    started: str
    tempo_bpm: float
    replay: bool = False


@dataclass(frozen=True, slots=True)
class Bars:
    """Coming bars, which replace all from the first one's start. Unless the take ends, some 48 are always known."""

    bars: tuple[TakeBar, ...]


@dataclass(frozen=True, slots=True)
class Turns:
    """The current turn and, unless it is the last, the next. They replace all turns from the first one's start."""

    turns: tuple[Turn, ...]


@dataclass(frozen=True, slots=True)
class Played:
    """A channel message from the player."""

    beat: float
    message: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Sounded:
    """A note has just been sent. It will last as written, unless `Silenced` comes first."""

    performer: Performer
    note: Note


@dataclass(frozen=True, slots=True)
class Silenced:
    """Every note that was sent and still sounding has been released: of these performers, or of all."""

    beat: float
    performers: tuple[Performer, ...] = ()


@dataclass(frozen=True, slots=True)
class Planned:
    """MILES's notes that are still to be sent. They replace the earlier plan."""

    notes: tuple[Note, ...]


@dataclass(frozen=True, slots=True)
class Ended:
    beat: float
    complete: bool = False
    """Whether the last chorus was played out."""


TakeEvent = Began | Tempo | Bars | Turns | Played | Sounded | Silenced | Planned | Ended


@dataclass(frozen=True, slots=True)
class Preview:
    """The first bars of the next take, as the chart and the settings now stand."""

    bars: tuple[TakeBar, ...]


@dataclass(frozen=True, slots=True)
class Position:
    """The take was at `beat` when `time.perf_counter()` read `at_s`. It moves at `tempo_bpm`, 0 in a pause."""

    beat: float
    at_s: float
    tempo_bpm: float


@dataclass(frozen=True, slots=True)
class Status:
    state: Literal["waiting", "playing", "replaying"] = "waiting"
    source: Source = "internal"
    peers: int = 0
    tempo_bpm: float = 120.0
    demo: bool = False
    last_chorus: bool = False
    learning: str = ""
    """The control that is waiting for a CC."""


@dataclass(frozen=True, slots=True)
class Touched:
    """A key went down or up while no take was running."""

    message: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Notice:
    """A plain sentence for the user. It replaces the last on its topic; with no text, it only clears that one."""

    topic: str
    text: str = ""
    level: Literal["info", "warning", "error"] = "warning"


FeedEvent = TakeEvent | Preview | Position | Status | Touched | Notice
