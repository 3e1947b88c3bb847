"""Lines together with the chords that they were played over."""

from __future__ import annotations

from dataclasses import dataclass

from miles_bridge.music.chart import Changes, Key
from miles_bridge.music.notes import Note
from miles_bridge.music.swing import Feel


@dataclass(frozen=True)
class Phrase:
    """A single line as played, swing included, sorted by onset.

    Beat 0 is the first downbeat of `changes`. A pickup has a negative onset, and the last note may land just
    after the closing barline.
    """

    notes: tuple[Note, ...]
    changes: Changes
    tempo_bpm: float = 120.0
    feel: Feel = "swing"


@dataclass(frozen=True)
class Solo:
    """A whole solo from the corpus. Its beat 0 is bar 1 of the first chorus, or of a lead-in of whole fours."""

    name: str
    """Unique within its source, such as `wjazzd/56`."""
    title: str
    performer: str
    phrase: Phrase
    key: Key | None = None
    chorus_bars: int | None = None
    phrase_starts: tuple[int, ...] = ()
    """Indices of the notes that begin a phrase, where the source marks them."""
