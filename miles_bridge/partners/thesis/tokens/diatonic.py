"""The v1 pitch and octave stages: seven letters, which the chord sharpens or flattens."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby, pairwise

from miles_bridge.music.chart import Changes
from miles_bridge.music.chords.chord import Chord, Quality
from miles_bridge.partners.thesis.tokens.vocabulary import LETTERS, PASSING, Slot

_NATURALS = (0, 2, 4, 5, 7, 9, 11)
_LETTER_OF_NOTE = (0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6)
_LETTER_OF_ROOT = (0, 1, 1, 2, 2, 3, 3, 4, 5, 5, 6, 6)
_SCALES: dict[Quality, tuple[int, ...]] = {
    "major": _NATURALS,
    "dominant": (0, 2, 4, 5, 7, 9, 10),
    "suspended": (0, 2, 4, 5, 7, 9, 10),
    "minor": (0, 2, 3, 5, 7, 8, 10),
    "half-diminished": (0, 1, 3, 5, 6, 8, 10),
    "diminished": (0, 2, 3, 5, 6, 8, 9),
}
_ALTERATIONS = ((), (1, 2, 3), (), (6,), (6, 8), (8, 9), (10, 11))
"""What each degree may become, in semitones above the root, when the chord's symbol says so."""
_FIRST_OCTAVE, _LOWEST_OCTAVE, _HIGHEST_OCTAVE = 5, 3, 6
"""As MIDI pitch divided by 12."""


def step_of(pitch: int) -> int:
    """A pitch as a diatonic step, seven to the octave."""
    return pitch // 12 * 7 + _LETTER_OF_NOTE[pitch % 12]


def pitch_of(step: int, chord: Chord) -> int:
    """A diatonic step as the chord's scale has it: over Bb7 the step of E gives Eb, in the same register."""
    octave, letter = divmod(step, 7)
    return 12 * octave + _letter_semitones(chord)[letter]


def _distance(pitch_class: int, letter: int) -> int:
    return (pitch_class - _NATURALS[letter] + 6) % 12 - 6


@lru_cache(maxsize=512)
def _letter_semitones(chord: Chord) -> tuple[int, ...]:
    """Semitones above C for each letter; a C flat is -1 and a B sharp 12."""
    if chord.root is None:
        return _NATURALS
    root_letter = "CDEFGAB".find(chord.symbol[:1].upper())
    if root_letter < 0 or abs(_distance(chord.root, root_letter)) > 1:
        root_letter = _LETTER_OF_ROOT[chord.root]
    scale = list(_SCALES[chord.quality])
    for degree, options in enumerate(_ALTERATIONS):
        if scale[degree] not in chord.intervals:
            scale[degree] = next((s for s in options if s in chord.intervals and s not in scale), scale[degree])
    return tuple(
        natural + _distance(chord.root + scale[(letter - root_letter) % 7], letter)
        for letter, natural in enumerate(_NATURALS)
    )


def name_pitches(pitches: Sequence[int]) -> list[str]:
    """A letter for each pitch, or a passing tone where the line goes on by the interval that it came by."""
    symbols = [LETTERS[_LETTER_OF_NOTE[pitch % 12]] for pitch in pitches]
    for index in range(1, len(pitches) - 1):
        if pitches[index] - pitches[index - 1] == pitches[index + 1] - pitches[index]:
            symbols[index] = PASSING
    return symbols


def choose_pitches(slots: Sequence[Slot], changes: Changes) -> list[int]:
    """A MIDI pitch for each slot; none at all if there are only passing tones."""
    lettered = [slot for slot in slots if slot.step.symbol != PASSING]
    if not lettered:
        return []
    steps = _with_octaves(lettered, changes.bar_at(slots[-1].start_beats) + 1)
    anchors = [pitch_of(step, changes.chord_at(slot.start_beats)) for step, slot in zip(steps, lettered, strict=True)]
    pitches: list[int] = []
    used = 0
    for passing, run in groupby(slots, key=lambda slot: slot.step.symbol == PASSING):
        count = len(list(run))
        if passing:
            before = anchors[used - 1] if used else anchors[0] - count - 1
            after = anchors[used] if used < len(anchors) else before + count + 1
            pitches += [before + (after - before) * place // (count + 1) for place in range(1, count + 1)]
        else:
            pitches += anchors[used : used + count]
            used += count
    return pitches


def _with_octaves(slots: Sequence[Slot], crossings: int) -> list[int]:
    """Diatonic steps, changing octave at the quickest and closest moves between B and the letters above it."""
    letters = [LETTERS.index(slot.step.symbol) for slot in slots]
    weights = [min(slot.end_beats - slot.start_beats, 1.0) for slot in slots]
    candidates = sorted(
        (weights[index - 1] + weights[index] + min(pair) / 2, index)
        for index, pair in enumerate(pairwise(letters), start=1)
        if max(pair) == 6 and min(pair) <= 2
    )
    chosen = {index for _, index in candidates[:crossings]}
    steps, octave = [], _FIRST_OCTAVE
    for index, letter in enumerate(letters):
        if index in chosen:
            octave = min(max(octave + (-1 if letter == 6 else 1), _LOWEST_OCTAVE), _HIGHEST_OCTAVE)
        steps.append(7 * octave + letter)
    return steps
