"""NoteRep Markov v2: a Continuator over coarsely described notes, deaf to the chords."""

from __future__ import annotations

from itertools import pairwise
from random import Random
from typing import NamedTuple

from miles_bridge.music.exchange import Answer, Request, Stage
from miles_bridge.music.notes import Note
from miles_bridge.music.phrase import Phrase
from miles_bridge.music.swing import swung
from miles_bridge.partners.thesis.answers import answer_of_notes, offbeat_of, temperature_of
from miles_bridge.partners.thesis.models.markov import Markov
from miles_bridge.partners.thesis.tokens.pipelines import written_line

_MIDDLE_C = 60
_LENGTHS_BEATS = (0.25, 0.5, 1.0, 1.5)
"""For 0 to 3 whole eighths until the next note."""
_HURRY_BEATS = 0.125
"""An eighth that is played this much too short still counts as one."""


class _Symbol(NamedTuple):
    pitch: int
    velocity: int
    length_beats: float


def _symbols(phrase: Phrase) -> list[_Symbol]:
    line = written_line(phrase)
    gaps = [after.onset_beats - note.onset_beats for note, after in pairwise(line)] + [1.0]
    return [
        _Symbol(
            _MIDDLE_C + (note.pitch - _MIDDLE_C) % 24,
            96 if note.velocity >= 64 else 32,
            _LENGTHS_BEATS[min(int(2 * (gap + _HURRY_BEATS)), 3)],
        )
        for note, gap in zip(line, gaps, strict=False)
    ]


class NoteRepMarkov:
    def __init__(self, stage: Stage) -> None:
        self._model = Markov(3, [_symbols(stage.reference().solo)])

    def learn(self, call: Phrase, answer: Phrase) -> None:
        self._model.learn(_symbols(call))

    def answer(self, request: Request) -> Answer:
        notes, onset = [], 0.0
        with self._model.trying(_symbols(request.call)):
            for pitch, velocity, length_beats in self._model.continuator(Random(request.seed), temperature_of(request)):
                notes.append(Note(onset, length_beats, pitch, velocity))
                onset += length_beats
                if onset >= request.changes.length_beats:
                    break
        return answer_of_notes(request, swung(notes, offbeat_of(request)))
