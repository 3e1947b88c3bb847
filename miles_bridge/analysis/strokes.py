"""Notes that are struck together, as one rhythm that a score can write: MILES's drums, and its left hand."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace

from miles_bridge.music.line import PUSH_BEATS
from miles_bridge.music.notes import Note, shifted
from miles_bridge.music.phrase import Phrase
from miles_bridge.music.take import Turn

_TOGETHER_BEATS = 0.12
_MIDDLE_LINE = 71


class Strokes:
    def __init__(self, notes: Sequence[Note]) -> None:
        self._groups: list[list[Note]] = []
        for note in sorted(notes):
            if not self._groups or note.onset_beats - self._groups[-1][0].onset_beats > _TOGETHER_BEATS:
                self._groups.append([])
            self._groups[-1].append(note)

    def _index(self, beat: float) -> int:
        return bisect_left(self._groups, beat, key=lambda group: group[0].onset_beats)

    def line(self, turn: Turn, phrase: Phrase) -> Phrase:
        """`phrase` with one note for each stroke in its turn."""
        groups = self._groups[self._index(turn.start_beats - PUSH_BEATS) : self._index(turn.end_beats)]
        return replace(phrase, notes=shifted([group[0] for group in groups], -turn.start_beats))

    def rhythm(self, turn: Turn, phrase: Phrase) -> Phrase:
        """The same on one pitch, in eighths at the longest."""
        notes = self.line(turn, phrase).notes
        return replace(phrase, notes=tuple(Note(one.onset_beats, 0.45, _MIDDLE_LINE) for one in notes))

    def pitches_near(self, beat: float) -> list[int]:
        index = self._index(beat)
        nearest = min(self._groups[max(index - 1, 0) : index + 1], key=lambda group: abs(group[0].onset_beats - beat))
        return sorted({note.pitch for note in nearest})
