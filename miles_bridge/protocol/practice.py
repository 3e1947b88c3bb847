"""What passes between the session and the window's panels for licks and takes. Each command stands alone."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from miles_bridge.music.lick import Lick
from miles_bridge.music.take import Take

LickMode = Literal["once", "loop", "play-back"]
"""In the last, MILES plays the lick and then leaves the same bars to the player, over and over."""
LICK_PARTNER = "a lick"
"""Stands as the partner in the replay that plays a lick."""


@dataclass(frozen=True, slots=True)
class Engrave:
    lick: Lick


@dataclass(frozen=True, slots=True)
class PlayLick:
    lick: Lick
    mode: LickMode = "once"
    speed: float = 1.0
    key_step: int = 0
    """Semitones by which each round lies above the last."""


@dataclass(frozen=True, slots=True)
class AskAgain:
    """Another answer in place of the take's last turn."""

    take: Take
    seed: int


@dataclass(frozen=True, slots=True)
class ListLicks:
    pass


@dataclass(frozen=True, slots=True)
class KeepLick:
    lick: Lick
    path: str = ""
    """That of the kept lick which it replaces."""


@dataclass(frozen=True, slots=True)
class DeleteLick:
    path: str


@dataclass(frozen=True, slots=True)
class ExportLicks:
    """The suffix of `path` chooses MusicXML or MIDI."""

    licks: tuple[Lick, ...]
    path: str


@dataclass(frozen=True, slots=True)
class MarkTake:
    """Give a take's file this name after its date, and this star."""

    path: str
    name: str
    starred: bool


@dataclass(frozen=True, slots=True)
class DeleteTake:
    path: str


@dataclass(frozen=True, slots=True)
class RenderTake:
    path: str
    audio_path: str
    play_along: bool = False
    """Whether the player is left out."""


@dataclass(frozen=True, slots=True)
class CancelRender:
    pass


@dataclass(frozen=True, slots=True)
class FindWeakPlaces:
    path: str


PracticeCommand = (
    Engrave
    | PlayLick
    | AskAgain
    | ListLicks
    | KeepLick
    | DeleteLick
    | ExportLicks
    | MarkTake
    | DeleteTake
    | RenderTake
    | CancelRender
    | FindWeakPlaces
)


@dataclass(frozen=True, slots=True)
class WrittenNote:
    x: float
    """The middle of its head."""
    beat: float
    """When it is played, swing included."""
    pitch: int
    name: str
    degree: str
    """Over its chord. Empty where there is none."""
    chord_tone: bool


@dataclass(frozen=True, slots=True)
class Staff:
    """One line of notation without words. Lengths are in staff spaces."""

    svg: bytes
    width: float
    height: float
    notes: tuple[WrittenNote, ...]
    places: tuple[tuple[float, float], ...]
    """(beat as written, x) of every note and rest, and of the last barline."""


@dataclass(frozen=True, slots=True)
class Engraved:
    lick: Lick
    staff: Staff | None
    clip: str
    """A MIDI file to drag into a DAW."""
    trouble: str = ""
    """Why either is missing."""


@dataclass(frozen=True, slots=True)
class Answered:
    seed: int
    lick: Lick | None
    """None if the partner failed."""


@dataclass(frozen=True, slots=True)
class Licks:
    """Each kept lick with its file, newest first."""

    kept: tuple[tuple[str, Lick], ...]


@dataclass(frozen=True, slots=True)
class Rendering:
    share: float | None
    """How much is done; None once it has ended, however it did."""


@dataclass(frozen=True, slots=True)
class Passage:
    """Written bars, with the reason for practising them."""

    first_bar: int
    last_bar: int
    reason: str


@dataclass(frozen=True, slots=True)
class WeakPlaces:
    path: str
    passages: tuple[Passage, ...]
    trouble: str = ""
    """Why the take could not be examined."""


PracticeUpdate = Engraved | Answered | Licks | Rendering | WeakPlaces
