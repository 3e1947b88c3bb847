"""How well each note of a line suits its chord. As for a teacher, where a note goes counts as well as what it is."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from miles_bridge.analysis.features import heard_at
from miles_bridge.music.chart import Key
from miles_bridge.music.chords.chord import Chord, Quality
from miles_bridge.music.line import PUSH_BEATS
from miles_bridge.music.notes import Note
from miles_bridge.music.take import Take

CHORD_TONE, SCALE_TONE, LEANING, BLUE, COLOUR, CLASH = 1.0, 0.9, 0.55, 0.5, 0.25, 0.0
"""A leaning note is foreign to the chord, but slides to a note of its scale."""
_COLOURS: dict[Quality, tuple[int, ...]] = {
    "dominant": (1, 3, 6, 8),
    "suspended": (1, 3),
    "major": (6,),
    "minor": (8, 11),
    "half-diminished": (2,),
}
"""Semitones above the root that players choose on purpose, though they lie outside the chord's usual scale."""
_BLUE_NOTES, _BLUES_ROOTS = (3, 6, 10), (0, 5, 7)
_MAJOR_SCALE, _MINOR_SCALE = (0, 2, 4, 5, 7, 9, 11), (0, 2, 3, 5, 7, 8, 10, 11)
_SHORT_BEATS, _HELD_OVER_BEATS = 1.15, 1.9
_LEAST_WEIGHT, _MOST_WEIGHT = 0.25, 2.0


class Judged(NamedTuple):
    pitch: int
    chord: Chord
    bar: int
    """Its index in the take."""
    fit: float
    beats: float

    @property
    def weight(self) -> float:
        """Scale and passing notes say less than the others about whether the player knows the chord."""
        return min(max(self.beats, _LEAST_WEIGHT), _MOST_WEIGHT) / (2 if BLUE < self.fit < CHORD_TONE else 1)


def judged(line: Sequence[Note], take: Take) -> Iterator[Judged]:
    """The notes, in the take's beats, that sound over a chord. One that is held on is judged again in the next bar."""
    changes = take.changes
    alone = [_alone(note, take) for note in line]
    for index, (note, one) in enumerate(zip(line, alone, strict=True)):
        if one.chord.root is not None and 0 <= heard_at(note.onset_beats, note.length_beats) < changes.length_beats:
            yield one._replace(fit=max(one.fit, _leading(line, alone, index, take.bars[one.bar].key)))
        for bar in range(one.bar + 1, changes.bar_at(note.end_beats - _HELD_OVER_BEATS) + 1):
            held = _alone(note.spanning(changes.barlines_beats[bar], note.end_beats), take)
            if held.chord.root is not None:
                yield held


def _alone(note: Note, take: Take) -> Judged:
    """A note in the last eighth before a change may belong to either chord."""
    beat = heard_at(note.onset_beats, note.length_beats)
    bar = take.changes.bar_at(beat)
    chords = [take.changes.chord_at(at) for at in (beat, note.onset_beats + PUSH_BEATS)]
    fit = max(_standing(note.pitch % 12, chord, take.bars[bar].key) for chord in chords)
    return Judged(note.pitch, chords[0], bar, fit, note.length_beats)


def _in_key(pitch: int, key: Key | None) -> bool:
    return key is not None and (pitch - key.tonic) % 12 in (_MINOR_SCALE if key.minor else _MAJOR_SCALE)


def _standing(tone: int, chord: Chord, key: Key | None) -> float:
    """The fourth of a major or dominant chord rubs against its third, although it is in the scale."""
    if chord.root is None:
        return CLASH
    if tone in chord.tones or tone == chord.bass:
        return CHORD_TONE
    degree = (tone - chord.root) % 12
    if tone in chord.scale:
        return BLUE if degree == 5 and 4 in chord.intervals else SCALE_TONE
    colour = degree in _COLOURS.get(chord.quality, ())
    if key and key.minor and colour and _in_key(tone, key):
        return LEANING
    if key and (tone - key.tonic) % 12 in _BLUE_NOTES and (chord.root - key.tonic) % 12 in _BLUES_ROOTS:
        return BLUE
    return COLOUR if colour else CLASH


def _leading(line: Sequence[Note], alone: Sequence[Judged], index: int, key: Key | None) -> float:
    """What a note earns by moving on soon: as a passing note, an approach, or the first half of an enclosure."""

    def step(to: int) -> int:
        """Semitones from the note before; 0 if either is missing, or if they are too far apart in time."""
        joined = 0 < to < len(line) and line[to].onset_beats - line[to - 1].onset_beats <= _SHORT_BEATS
        return line[to].pitch - line[to - 1].pitch if joined else 0

    came, goes, then = step(index), step(index + 1), step(index + 2)
    if not goes:
        return CLASH
    one, after = alone[index : index + 2]
    if one.pitch % 12 in one.chord.scale and abs(goes) <= 2:
        return SCALE_TONE
    if came == 2 * goes and all(_in_key(note.pitch, key) for note in line[index - 1 : index + 2]):
        return CLASH  # The home key's scale happens to have a semitone here.
    if abs(goes) == 1 and (after.fit == CHORD_TONE or goes in (came, then)):
        return SCALE_TONE
    if goes * then < 0 and abs(then) < abs(goes) <= 3 and alone[index + 2].fit == CHORD_TONE:
        return SCALE_TONE
    if abs(goes) == 1 and after.pitch % 12 in after.chord.scale:
        return LEANING
    return BLUE if abs(goes) == 2 and after.fit == CHORD_TONE and one.fit > CLASH else CLASH
