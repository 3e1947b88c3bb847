"""Laying chosen bars of a line over other changes."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence

from miles_bridge.music.chart import Changes
from miles_bridge.music.notes import Note
from miles_bridge.music.phrase import Phrase

_EARLY_BEATS = 0.1
"""A note this close before a barline is the next bar's downbeat, played a little early."""


def notes_of_bar(phrase: Phrase, bar: int) -> tuple[Note, ...]:
    start, end = (
        bisect_left(phrase.notes, barline - _EARLY_BEATS, key=lambda note: note.onset_beats)
        for barline in phrase.changes.barlines_beats[bar : bar + 2]
    )
    return phrase.notes[start:end]


def spliced(phrase: Phrase, bars: Sequence[int], changes: Changes) -> tuple[Note, ...]:
    """A single line that has bar `bars[i]` of the phrase in bar i of `changes`, less what a shorter bar cannot hold."""
    notes: list[Note] = []
    for source, bar, downbeat in zip(bars, changes.bars, changes.barlines_beats, strict=False):
        shift = downbeat - phrase.changes.barlines_beats[source]
        for note in notes_of_bar(phrase, source):
            onset = max(note.onset_beats + shift, 0.0)
            end = min(onset + note.length_beats, changes.length_beats)
            if onset >= downbeat + bar.beats - _EARLY_BEATS or (notes and onset <= notes[-1].onset_beats):
                continue
            if notes and notes[-1].end_beats > onset:
                notes[-1] = notes[-1].spanning(notes[-1].onset_beats, onset)
            notes.append(note.spanning(onset, end))
    return tuple(notes)
