"""Plug-in partners that tests run with `--partner`."""

import os
import time

from miles_bridge.music.exchange import Answer
from miles_bridge.music.notes import Note


class Drone:
    """Holds one note for its whole turn, so that a test can always act in mid-note."""

    def __init__(self, stage):
        pass

    def answer(self, request):
        return Answer((Note(0, request.changes.length_beats, 70),))


class Quarters(Drone):
    def answer(self, request):
        return Answer(tuple(Note(beat, 0.5, 70, 50 + beat) for beat in range(int(request.changes.length_beats))))


class _FailsOnce(Quarters):
    def answer(self, request):
        return self.fail() if request.song_bar == 4 else super().answer(request)


class Raises(_FailsOnce):
    def fail(self):
        raise KeyError("no such lick")


class Dies(_FailsOnce):
    def fail(self):
        os._exit(3)


class Hangs(_FailsOnce):
    def fail(self):
        time.sleep(3600)


class Babbles(_FailsOnce):
    def fail(self):
        return Answer((Note(float("nan"), 1, 60),))


class NeverStarts(Drone):
    def __init__(self, stage):
        raise RuntimeError("no weights")
