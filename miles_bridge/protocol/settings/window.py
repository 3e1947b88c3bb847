"""The window's own state, and what it remembers of each tune."""

from dataclasses import dataclass
from typing import TypedDict

from miles_bridge.protocol.settings.declare import Page, setting
from miles_bridge.protocol.settings.kinds import Kind, Several, Switch, Text


class Correction(TypedDict):
    """A written bar's chords, as (beat, symbol), before and after the user corrected them in the key of `tonic`."""

    bar: int
    tonic: int
    was: list[tuple[float, str]]
    now: list[tuple[float, str]]


class TuneMemory(TypedDict, total=False):
    tempo_bpm: float
    key: str
    band_style: str
    chords: list[Correction]


class _Tunes(Kind):
    wanted = "a table for each tune, with its tempo_bpm, key, band_style and chords"


@dataclass(frozen=True, kw_only=True)
class WindowPage(Page):
    title = "Window"
    free_in_a_study = True

    on_top: bool = setting(False, Switch(), "Stay on top")
    show_roll: bool = setting(True, Switch(), "Show the piano roll")
    # Not stored, as a MILES that started disarmed would seem broken.
    armed: bool = setting(True, Switch(), "Armed", knob="armed", on_page=False, stored=False)
    hint_seen: bool = setting(False, Switch())
    recent_files: tuple[str, ...] = setting((), Several(Text()))
    tunes: dict[str, TuneMemory] = setting({}, _Tunes())
