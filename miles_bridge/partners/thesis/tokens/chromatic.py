"""The v2 pitch and octave stages: twelve pitch classes, of which those that clash with the chord are bent."""

from __future__ import annotations

from collections.abc import Sequence

from miles_bridge.music.chart import Changes
from miles_bridge.music.chords.chord import Chord, Quality
from miles_bridge.partners.thesis.tokens.vocabulary import PITCH_CLASSES, Slot

_SUBSTITUTIONS: dict[Quality, dict[int, int]] = {
    "major": {3: 4, 6: 5, 10: 11},
    "dominant": {3: 4, 6: 5, 11: 10},
    "suspended": {3: 2, 6: 5, 11: 10},
    "minor": {4: 3, 6: 5, 11: 10},
    "half-diminished": {4: 3, 7: 6, 11: 10},
    "diminished": {4: 3, 7: 6, 10: 9},
}
_ANTICIPATION_BEATS = 0.4
_FIRST_OCTAVE, _LOWEST_OCTAVE, _HIGHEST_OCTAVE = 6, 3, 8
"""As MIDI pitch divided by 12."""


def name_pitches(pitches: Sequence[int]) -> list[str]:
    return [PITCH_CLASSES[pitch % 12] for pitch in pitches]


def choose_pitches(slots: Sequence[Slot], changes: Changes) -> list[int]:
    """A MIDI pitch for each slot, moving to each pitch class by the shorter way."""
    pitches, octave, previous = [], _FIRST_OCTAVE, None
    for slot in slots:
        pitch_class = PITCH_CLASSES.index(slot.step.symbol)
        if previous is not None and abs(pitch_class - previous) >= 6:
            octave = min(max(octave + (-1 if pitch_class > previous else 1), _LOWEST_OCTAVE), _HIGHEST_OCTAVE)
        previous = pitch_class
        pitches.append(_bent(12 * octave + pitch_class, changes.chord_at(slot.start_beats + _ANTICIPATION_BEATS)))
    return pitches


def _bent(pitch: int, chord: Chord) -> int:
    """The thesis's substitution, except for a tone that the chord's symbol names."""
    if chord.root is None or pitch % 12 in chord.tones:
        return pitch
    degree = (pitch - chord.root) % 12
    return pitch + _SUBSTITUTIONS[chord.quality].get(degree, degree) - degree
