"""The keys, the lamps and the frames."""

from PySide6.QtCore import QTimer

from miles_bridge.music.notes import Note
from miles_bridge.protocol.events import (
    Ended,
    Position,
    Silenced,
    Sounded,
    Touched,
)
from miles_bridge.ui import theme
from tests.ui.script import color_at


def test_keys_and_lamps_light_while_notes_sound(session):
    keys, status = session.window.stage.keys, session.window.bottom.status
    session.tell(Touched((0x94, 61, 80)), Touched((0x90, 3, 80)))
    assert color_at(keys, *keys.key_rect(61).center().toTuple()) == theme.AMBER
    assert status.input.state and not status.output.state
    session.tell(Touched((0x94, 61, 0)), Touched((0xB0, 123, 0)))
    session.begin()
    session.tell(Sounded("miles", Note(0, 4, 72)), Sounded("bass", Note(0, 4, 40)), Position(1, session.now_s, 0))
    assert keys.state == {72: "miles"} and status.output.state
    session.tell(Silenced(1))
    assert keys.state == {}


def test_frames_run_only_while_the_music_moves_in_view(session):
    def timers():
        return [timer for timer in session.window.findChildren(QTimer) if timer.isActive() and not timer.isSingleShot()]

    assert not timers()
    session.begin()
    assert timers()
    session.window.showMinimized()
    assert not timers()
    session.window.showNormal()
    assert timers()
    session.tell(Position(2, 0, 0))
    assert not timers()
    session.tell(Position(2, 0, 120), Ended(3))
    assert not timers()
