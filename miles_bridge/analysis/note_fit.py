"""How well each note of a line suits its chord, as a teacher hears it: where a note goes matters as much as what it is."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from miles_bridge.music.chart import Key
from miles_bridge.music.chords.chord import Chord, Quality
from miles_bridge.music.line import LANDING_BEATS, PUSH_BEATS
from miles_bridge.music.notes import Note
from miles_bridge.music.phrase import Phrase

CHORD_TONE, SCALE_TONE, PASSING, COLOUR, CLASH = 1.0, 0.85, 0.7, 0.45, 0.0
_COLOURS: dict[Quality, tuple[int, ...]] = {
    "dominant": (1, 3, 6, 8),
    "suspended": (1, 3),
    "major": (6,),
    "minor": (8, 11),
    "half-diminished": (2,),
}
"""Semitones above the root that players choose on purpose, though they lie outside the chord's usual scale."""
_BLUE_NOTES = (3, 6, 10)
_SHORT_BEATS, _LONGEST_WEIGHT, _LEAST_WEIGHT = 1.1, 2.0, 0.25


class Judged(NamedTuple):
    note: Note
    chord: Chord
    beat: float
    """A moment at which that chord sounds. A pushed note belongs to the chord that it anticipates."""
    fit: float
    weight: float


def _standing(note: Note, chord: Chord, key: Key | None) -> float:
    """The note by itself. One that is held a semitone above a chord tone rubs, even within the scale."""
    assert chord.root is not None
    tone = note.pitch % 12
    if tone in chord.tones or tone == chord.bass:
        return CHORD_TONE
    if tone in chord.scale:
        return COLOUR if (tone - 1) % 12 in chord.core and note.length_beats > _SHORT_BEATS else SCALE_TONE
    blue = key is not None and (tone - key.tonic) % 12 in _BLUE_NOTES
    return COLOUR if blue or (tone - chord.root) % 12 in _COLOURS.get(chord.quality, ()) else CLASH


def judged(phrase: Phrase, key: Key | None) -> Iterator[Judged]:
    """The notes that sound over a chord."""
    notes, changes = phrase.notes, phrase.changes
    standing: list[Judged | None] = []
    for note in notes:
        beats = (note.onset_beats + 0.1, note.onset_beats + PUSH_BEATS, note.onset_beats - LANDING_BEATS)
        weight = min(max(note.length_beats, _LEAST_WEIGHT), _LONGEST_WEIGHT)
        options = [
            Judged(note, chord, beat, _standing(note, chord, key), weight)
            for beat in beats
            if (chord := changes.chord_at(beat)).root is not None
        ]
        standing.append(max(options, key=lambda one: one.fit, default=None))
    for index, one in enumerate(standing):
        if one is not None:
            yield one._replace(fit=max(one.fit, _leading(one.note, standing[index + 1 : index + 3])))


def _leading(note: Note, following: list[Judged | None]) -> float:
    """What a short note earns as an approach, an enclosure or a passing note."""
    earned = CLASH
    for distance, target in enumerate(following, 1):
        if target is None or target.note.onset_beats - note.onset_beats > _SHORT_BEATS + 0.3 * (distance - 1):
            break
        step = abs(target.note.pitch - note.pitch)
        if distance == 1 and step == 1 and target.fit >= SCALE_TONE:
            earned = target.fit
        elif target.fit == CHORD_TONE and 0 < step <= 2:
            earned = max(earned, PASSING)
        if step > 4:
            break
    return earned
