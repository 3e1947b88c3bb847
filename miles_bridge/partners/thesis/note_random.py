"""Note Random: the baseline for the note partners."""

from __future__ import annotations

from itertools import count
from random import Random

from miles_bridge.music.exchange import Answer, Request, Stage
from miles_bridge.partners.thesis.gestures import Gesture, answer_of_gestures

_A4, _C6 = 40, 49
"""As diatonic steps."""


class NoteRandom:
    def __init__(self, stage: Stage) -> None:
        pass

    def answer(self, request: Request) -> Answer:
        random = Random(request.seed)
        gestures = (Gesture(random.randint(_A4, _C6), 96, random.uniform(0.5, 1.3), random.random()) for _ in count())
        return answer_of_gestures(request, gestures)
