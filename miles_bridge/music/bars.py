"""The bars of a take: what is played in each, and by whom."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from miles_bridge.music.chart import Bar, Changes, Key, Style
from miles_bridge.music.notes import Note, shifted
from miles_bridge.music.swing import Feel

Side = Literal["player", "miles"]


@dataclass(frozen=True, slots=True)
class TakeBar:
    """One bar of a take. Partners, the band, the window, analysis and the take's file all read these."""

    start_beats: float
    bar: Bar
    """Its chords as they sound, its meter and its rehearsal mark."""
    song_bar: int
    """Counted from 0 through all choruses. It follows the DAW's locates, and is negative before the form starts."""
    chorus: int
    form_bar: int
    """Both from 0."""
    form_bars: int
    """The length of the chorus."""
    side: Side = "player"
    opens_turn: bool = False
    head: bool = False
    title: str = ""
    key: Key | None = None
    semitones: int = 0
    """How far a routine has moved it from its chart's key."""
    feel: Feel = "swing"
    style: Style = "swing"
    tempo_bpm: float | None = None
    """Given only while a routine sets the tempo."""
    melody: tuple[Note, ...] = ()
    """The tune's notes that start in it, as written, in beats from its downbeat."""

    @property
    def end_beats(self) -> float:
        return self.start_beats + self.bar.beats

    @property
    def written_bar(self) -> int:
        """The number that users see, and that `--bars` takes. A repeated bar has the same each time."""
        return self.form_bar + 1 if self.bar.number is None else self.bar.number

    @property
    def place(self) -> str:
        """Such as "chorus 2, bar 5"."""
        return f"chorus {self.chorus + 1}, bar {self.written_bar}"


def changes_of(bars: Sequence[TakeBar], count: int | None = None) -> Changes:
    """The chords of the first `count` bars, with the rest to look ahead to."""
    written = tuple(one.bar for one in bars)
    return Changes(written) if count is None else Changes(written[:count], written[count:])


def melody_of(bars: Sequence[TakeBar]) -> tuple[Note, ...]:
    """The tune over these bars, in beats from their first downbeat."""
    return tuple(note for one in bars for note in shifted(one.melody, one.start_beats - bars[0].start_beats))
