"""What notes say besides their chords: whether they hold harmony, keep to a click and swing."""

from __future__ import annotations

import cmath
import math
from collections.abc import Sequence
from itertools import pairwise

from miles_bridge.music.notes import Note
from miles_bridge.music.swing import Feel

_TOGETHER_BEATS = 0.15
_OVERLAP_BEATS = 0.3
_STEPWISE = 0.3
_ON_THE_GRID, _SURELY_ON = 0.12, 0.75
_BEYOND_CHANCE = 2.3


def chord_share(notes: Sequence[Note]) -> float:
    """The share of notes, sorted by onset, that sound with one of another pitch class for more than a slur."""
    ringing: list[Note] = []
    count = 0
    for note in notes:
        onset = note.onset_beats
        ringing = [
            other
            for other in ringing[-16:]
            if other.end_beats > onset + _OVERLAP_BEATS or onset - other.onset_beats < _TOGETHER_BEATS / 3
        ]
        count += any((other.pitch - note.pitch) % 12 for other in ringing)
        ringing.append(note)
    return count / max(len(notes), 1)


def is_line(notes: Sequence[Note]) -> bool:
    """Whether the notes are a melody or a bass line: one at a time, and too often by step to be broken chords."""
    if chord_share(notes) > 0.1:
        return False
    moves = [step for a, b in pairwise(notes) if (step := abs(b.pitch - a.pitch)) % 12]
    return 2 * len(moves) < len(notes) or sum(step <= 2 for step in moves) > _STEPWISE * len(moves)


def _attacks(notes: Sequence[Note]) -> list[float]:
    """Onsets, with a chord's counted once, even if it is rolled."""
    onsets = [-math.inf, *sorted(note.onset_beats for note in notes)]
    return [onset for before, onset in pairwise(onsets) if onset - before > _TOGETHER_BEATS / 2]


def keeps_to_click(notes: Sequence[Note]) -> bool:
    """Whether the attacks keep step with some division of the beat, early or late, more than chance would."""
    attacks = _attacks(notes)
    fit = max(abs(sum(cmath.rect(1, math.tau * parts * onset) for onset in attacks)) for parts in (1, 2, 3, 4, 6))
    return fit / len(attacks) >= max(_ON_THE_GRID, min(_BEYOND_CHANCE / math.sqrt(len(attacks)), _SURELY_ON))


def feel_of(notes: Sequence[Note]) -> Feel | None:
    """By where the notes between beats fall. None if too few do."""
    parts = [onset % 1 for onset in _attacks(notes)]
    even, late = sum(0.2 < part < 0.28 or 0.44 < part < 0.55 for part in parts), sum(0.56 < p < 0.72 for p in parts)
    return None if even + late < max(len(parts) / 10, 2) else "straight" if even > late else "swing"
