"""Note Factor Oracle: a walk through the notes of the player and of the reference solo."""

from __future__ import annotations

from itertools import zip_longest
from random import Random

from miles_bridge.music.exchange import Answer, Request, Stage
from miles_bridge.music.phrase import Phrase
from miles_bridge.partners.thesis.gestures import Gesture, answer_of_gestures
from miles_bridge.partners.thesis.models.oracle import FactorOracle
from miles_bridge.partners.thesis.tokens.diatonic import step_of
from miles_bridge.partners.thesis.tokens.pipelines import inner_line


def _gestures(phrase: Phrase) -> list[Gesture]:
    line = inner_line(phrase)
    return [
        Gesture(
            step_of(note.pitch),
            note.velocity,
            note.length_beats,
            following.onset_beats - note.end_beats if following else 0.0,
        )
        for note, following in zip_longest(line, line[1:])
    ]


class NoteOracle:
    def __init__(self, stage: Stage) -> None:
        self._oracle = FactorOracle(_gestures(stage.reference().solo))

    def learn(self, call: Phrase, answer: Phrase) -> None:
        self._oracle.learn(_gestures(call))

    def answer(self, request: Request) -> Answer:
        with self._oracle.trying(_gestures(request.call)):
            return answer_of_gestures(request, self._oracle.walk(Random(request.seed), continuity=0.5), "collage")
