"""Notes, and the tick grid on which takes are stored."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

TICKS_PER_BEAT = 960
LOWEST_KEY, HIGHEST_KEY = 21, 108
"""The keys of a piano, as MIDI pitches."""
SLOWEST_BPM, FASTEST_BPM = 20, 999


@dataclass(frozen=True, slots=True, order=True)
class Note:
    """One note. Notes sort by onset."""

    onset_beats: float
    length_beats: float
    pitch: int
    velocity: int = 80

    @property
    def end_beats(self) -> float:
        return self.onset_beats + self.length_beats

    def spanning(self, onset_beats: float, end_beats: float) -> Note:
        """The same key and velocity over another stretch of time."""
        return Note(onset_beats, end_beats - onset_beats, self.pitch, self.velocity)


def shifted(notes: Iterable[Note], beats: float = 0.0, semitones: int = 0) -> tuple[Note, ...]:
    """The notes moved later by `beats` and up by `semitones`."""
    return tuple(Note(n.onset_beats + beats, n.length_beats, n.pitch + semitones, n.velocity) for n in notes)


def to_ticks(beats: float) -> int:
    return round(beats * TICKS_PER_BEAT)


def on_tick(beats: float) -> float:
    """The nearest time that a take can store."""
    return to_ticks(beats) / TICKS_PER_BEAT


def folded(pitch: int, lowest: int, highest: int) -> int:
    """The pitch moved by whole octaves into a range that spans at least eleven semitones."""
    if pitch < lowest:
        return lowest + (pitch - lowest) % 12
    if pitch > highest:
        return highest - (highest - pitch) % 12
    return pitch
