"""Telling presses, which are worth a spin, from releases."""

from miles_bridge.engine.scheduler import Scheduler
from miles_bridge.music.notes import Note


def test_only_a_press_that_is_due_counts():
    scheduler = Scheduler(lambda *_: None, lambda *_: None)
    scheduler.add("miles", [Note(0, 0.5, 60, 80), Note(1, 0.5, 62, 80)])
    assert scheduler.presses_by(0)
    scheduler.play(0)
    assert scheduler.next_beats == 0.5
    assert not scheduler.presses_by(0.9)
    assert scheduler.presses_by(1)
