"""The piano roll."""

from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from miles_bridge.music.chart import Key
from miles_bridge.music.exchange import Answer
from miles_bridge.music.notes import Note
from miles_bridge.music.take import Turn
from miles_bridge.protocol.events import (
    Ended,
    Planned,
    Played,
    Position,
    Sounded,
    Status,
    Turns,
)
from miles_bridge.protocol.window import Loaded
from miles_bridge.ui import theme
from miles_bridge.ui.views.roll_picture import LEFT_HAND_COLOR
from tests.support import chart_of
from tests.ui.script import color_at

LONG = chart_of("|".join(["Cmaj7 | Am7 | Dm7 | G7"] * 16), title="Long", key=Key(0))


def color_of(session, note):
    roll = session.window.stage.roll
    roll.grab()
    middle = roll.axes.rects([note])[0].center()
    return color_at(roll, middle.x() - roll.axes.x(roll.span_beats()[0]), middle.y())


def test_notes_are_drawn_in_their_sides_colour_and_planned_ones_hollow(session):
    played, held, sounded, planned = Note(1, 2, 60), Note(4, 2, 64), Note(2, 2, 72), Note(8, 2, 76)
    session.begin()
    session.tell(Played(1, (0x90, 60, 80)), Played(3, (0x80, 60, 0)), Played(4, (0x90, 64, 80)))
    session.tell(Sounded("miles", sounded), Planned((planned,)), Position(6, session.now_s, 0))
    colors = [color_of(session, note) for note in (played, held, sounded, planned)]
    assert colors == [theme.AMBER, theme.AMBER, theme.BLUE, theme.PANEL]
    session.tell(Sounded("miles", planned))
    assert color_of(session, planned) == theme.BLUE


def test_chords_the_left_hand_a_pickup_and_a_landing_note_are_drawn_and_light_their_keys(opened):
    pickup, landing, left_hand = Note(-0.5, 0.45, 79), Note(16, 1, 77), Note(4, 2, 43)
    chord = (Note(4, 2, 66), Note(4, 2, 74))
    session = opened(partner=lambda request: Answer((pickup, *chord, landing), left_hand=(left_hand,)))
    session.begin()
    session.wait(4 + 15.7 / 2)
    assert session.window.stage.keys.state == {79: "miles"}
    session.wait(5.3 / 2)
    assert session.window.stage.keys.state == dict.fromkeys((43, 66, 74), "miles")
    session.wait(11.5 / 2)
    assert session.window.stage.keys.state == {77: "miles"}
    notes = [replace(note, onset_beats=note.onset_beats + 16) for note in (pickup, *chord, landing, left_hand)]
    assert [color_of(session, note) for note in notes] == [theme.BLUE] * 4 + [LEFT_HAND_COLOR]


def test_the_motif_is_marked_in_both_phrases(session):
    call, answer = (Note(10, 1, 60), Note(13, 1, 68)), (Note(17, 1, 62), Note(20, 1, 70))
    session.begin()
    turn = Turn("miles", 16, 16, 4, 4, device="sequence", call_motif=call, answer_motif=answer)
    session.tell(Turns((turn,)), Position(22, session.now_s, 0))
    inside = [color_of(session, Note(beat, 0.5, 65)) for beat in (11, 18)]
    assert inside == [theme.blend(theme.AMBER, 0.17), theme.blend(theme.BLUE, 0.17)]
    assert session.window.stage.card.state.countdown.caption.endswith("sequence")


def test_a_finished_take_can_be_dragged_and_zoomed_until_another_tune_is_loaded(session):
    roll = session.window.stage.roll
    session.begin()
    session.play_to(100)
    session.tell(Ended(100), Status())
    roll.grab()
    left, right = roll.span_beats()
    QTest.mousePress(roll, Qt.MouseButton.LeftButton, pos=QPoint(100, 60))
    for x in (110, 400):
        QTest.mouseMove(roll, QPoint(x, 60))
    QTest.mouseRelease(roll, Qt.MouseButton.LeftButton, pos=QPoint(400, 60))
    assert roll.span_beats()[0] == pytest.approx(left - 300 / roll.width() * (right - left), abs=0.5)
    at, none = QPointF(300, 60), (Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier)
    wheel = QWheelEvent(at, roll.mapToGlobal(at), QPoint(), QPoint(0, 120), *none, Qt.ScrollPhase.NoScrollPhase, False)
    QApplication.sendEvent(roll, wheel)
    assert roll.span_beats()[1] - roll.span_beats()[0] < right - left
    session.tell(Loaded(LONG))
    assert roll.span_beats()[0] < 0


def test_the_melody_shows_in_the_head_only(opened):
    note = Note(5, 2, 79)
    session = opened(replace(chart_of(), melody=(note,)), head_choruses=1)
    session.begin()
    assert color_of(session, note) == theme.PANEL
    session.play_to(48)
    assert color_of(session, replace(note, onset_beats=53)) != theme.PANEL


def test_a_click_picks_the_beat_under_it(session):
    roll, picked = session.window.stage.roll, []
    roll.picked.connect(picked.append)
    session.begin()
    session.play_to(20)
    left, right = roll.span_beats()
    QTest.mouseClick(roll, Qt.MouseButton.LeftButton, pos=QPoint(roll.width() // 2, 60))
    assert picked == [pytest.approx((left + right) / 2)]


def test_a_note_that_is_added_to_the_picture_shows_beside_the_earlier_ones(session):
    session.begin()
    session.play_to(6)
    notes = [Note(beat, 0.75, pitch, 80) for beat, pitch in ((6, 62), (7, 67), (8, 71))]
    for index, note in enumerate(notes):
        assert color_of(session, note) != theme.BLUE
        session.tell(Sounded("miles", note))
        assert [color_of(session, one) for one in notes[: index + 1]] == [theme.BLUE] * (index + 1)
