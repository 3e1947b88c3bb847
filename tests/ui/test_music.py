"""What the window shows of a take."""

from dataclasses import replace

import pyqtgraph
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QColor, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from miles_bridge.formats.charts import load_chart
from miles_bridge.music.notes import Note
from miles_bridge.music.take import Turn
from miles_bridge.music.transpose import transposed
from miles_bridge.protocol.events import (
    Began,
    Ended,
    Planned,
    Played,
    Position,
    Silenced,
    Sounded,
    Status,
    Touched,
    Turns,
)
from miles_bridge.protocol.window import Loaded
from miles_bridge.ui import theme
from miles_bridge.ui.scene import Scene
from miles_bridge.ui.views import chord_grid
from miles_bridge.ui.views.chord_grid import line_starts
from tests.support import chart_of
from tests.ui.script import BLUES, color_at, trading

LONG = chart_of("|".join(["Cmaj7 | Am7 | Dm7 | G7"] * 16))


def cue(session):
    state = session.window.stage.card.state
    return state.headline, state.beats_left, state.then, state.closing


def owners(session):
    lines = session.window.stage.grid.state.lines
    return " ".join("".join(cell.owner[0] if cell.owner else "-" for cell in line) for line in lines)


def first_bars(session):
    return [line[0].song_bar for line in session.window.stage.grid.state.lines]


def color_of(session, note):
    roll = session.window.stage.roll
    roll.grab()
    middle = roll.axes.rects([note])[0].center()
    return color_at(roll, middle.x() - roll.axes.x(roll.span_beats()[0]), middle.y())


@pytest.mark.parametrize(
    ("beat", "expected"),
    [
        (-8, ("Count-in", 8, "then YOU", False)),
        (-0.5, ("Count-in", 1, "then YOU", True)),
        (0, ("YOU", 16, "then MILES", False)),
        (11.9, ("YOU", 5, "then MILES", False)),
        (12, ("YOU", 4, "then MILES", True)),
        (16, ("MILES", 16, "then YOU", False)),
    ],
)
def test_beats_count_down_to_the_handover(session, beat, expected):
    session.begin()
    session.play_to(beat)
    assert cue(session) == expected


def test_a_waltz_counts_in_threes(opened):
    session = opened(chart_of(meter=(3, 4)))
    session.begin()
    session.play_to(9)
    assert cue(session) == ("YOU", 3, "then MILES", True)
    assert session.window.stage.grid.state.current == 3


def test_the_turns_differ_in_brightness_and_not_only_in_hue(session):
    card, lightness = session.window.stage.card, []
    session.begin()
    for beat in (1, 17):
        session.play_to(beat)
        lightness.append(QColor(color_at(card, card.width() - 20, 10)).valueF())
    assert lightness[0] > 0.9 and lightness[1] < 0.2


def test_the_head_the_last_turn_and_a_pause_are_named(session):
    session.begin()
    session.tell(Turns((Turn("player", 0, 48, 0, 12, head=True),)), Position(40, 0, 0))
    assert cue(session) == ("HEAD", 8, "to the end", False)
    assert session.window.stage.card.state.caption.startswith("Paused")
    session.tell(Position(49, session.now_s, 120))
    assert cue(session)[0] == "The end"


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, "pppp mmmm pppp"),
        ({"first": "miles", "trade_bars": 2}, "mmpp mmpp mmpp"),
        ({"trade_bars": 0}, "pppp pppp pppp"),
        ({"head_choruses": 1, "first": "miles"}, "pppp pppp pppp"),
    ],
)
def test_the_grid_says_who_will_have_which_bars(opened, settings, expected):
    assert owners(opened(**settings)) == expected


def test_later_bars_follow_the_turns_announced_and_stop_at_the_end(opened):
    session = opened(trade_bars=2)
    session.begin()
    session.tell(Turns((Turn("miles", 0, 8, 0, 2), Turn("player", 8, 8, 2, 2))))
    assert owners(session) == "mmpp mmpp mmpp"
    session.tell(Status("playing", last_chorus=True))
    assert [session.window.scene.owner(bar) for bar in (11, 12)] == ["player", None]


def test_on_the_last_line_the_first_shows_who_has_it_next(session):
    session.begin()
    session.play_to(33)
    assert owners(session) == "mmmm mmmm pppp"
    assert session.window.stage.grid.state.current == 8


def test_a_long_form_scrolls_and_runs_on_into_the_next_chorus(opened):
    session = opened(LONG)
    session.press("PgDown", "PgDown", "PgUp")
    assert first_bars(session) == [4, 8, 12]
    session.begin()
    session.play_to(4 * 62)
    assert first_bars(session) == [60, 64, 68]


def test_a_section_starts_a_line():
    bars = tuple(replace(bar, section="B" * (index == 6)) for index, bar in enumerate(BLUES.bars))
    assert line_starts(replace(BLUES, bars=bars)) == [0, 4, 6, 10]


def test_a_locate_moves_the_grid_and_cuts_the_turn_short(session):
    session.begin()
    session.play_to(5)
    session.tell(Turns((Turn("miles", 6, 12, 5, 3, jump=True), Turn("player", 18, 16, 8, 4))))
    session.play_to(6.5)
    assert session.window.stage.grid.state.current == 5
    placed = [(bar.start_beats, bar.song_bar) for bar in session.window.scene.placed_bars(0, 12)]
    assert placed == [(0, 0), (4, 1), (6, 5), (10, 6)]


def test_a_replay_shows_its_own_chart_until_it_ends(session):
    began = Began(replace(LONG, title="Other"), "oracle-v2", 1, "", 100, replay=True)
    session.tell(began, Turns((Turn("miles", 32, 16, 8, 4),)), Position(33, 0, 100), Status("replaying"))
    assert (session.window.top.tune.caption, first_bars(session)[0]) == ("Other", 8)
    assert session.window.stage.card.state.caption.startswith("Replay")
    session.tell(Ended(34), Status())
    assert (session.window.top.tune.caption, cue(session)[0]) == ("Blues", "Ready")


def test_a_replay_shows_its_own_key_and_not_the_stored_one(opened):
    session = opened(key="F")
    session.tell(Began(transposed(BLUES, 2), "sideman", 1, "", 100, replay=True), Status("replaying"))
    assert session.window.top.choices["key"].caption == "G"
    session.tell(Ended(4), Status())
    assert session.window.top.choices["key"].caption == "F"


def test_the_lead_sheet_shows_written_bar_numbers(opened, tmp_path, monkeypatch):
    (tmp_path / "tune.txt").write_text("|: C | F | G | C :| D | G | A | D | E | A | B | E |")
    drawn = []
    monkeypatch.setattr(chord_grid, "write", lambda painter, x, y, text, *rest, **how: drawn.append(text))
    session = opened(load_chart(str(tmp_path / "tune.txt")))
    drawn.clear()
    session.window.stage.grid.grab()
    assert [text for text in drawn if str(text).isdecimal()][:3] == ["1", "1", "5"]


def test_notes_are_drawn_in_their_sides_colour_and_planned_ones_hollow(session):
    played, held, sounded, planned = Note(1, 2, 60), Note(4, 2, 64), Note(2, 2, 72), Note(8, 2, 76)
    session.begin()
    session.tell(Played(1, (0x90, 60, 80)), Played(3, (0x80, 60, 0)), Played(4, (0x90, 64, 80)))
    session.tell(Sounded("miles", sounded), Planned((planned,)), Position(6, session.now_s, 0))
    colors = [color_of(session, note) for note in (played, held, sounded, planned)]
    assert colors == [theme.AMBER, theme.AMBER, theme.BLUE, theme.PANEL]
    session.tell(Sounded("miles", planned))
    assert color_of(session, planned) == theme.BLUE


def test_the_motif_is_marked_in_both_phrases(session):
    call, answer = (Note(10, 1, 60), Note(13, 1, 68)), (Note(17, 1, 62), Note(20, 1, 70))
    session.begin()
    turn = Turn("miles", 16, 16, 4, 4, device="sequence", call_motif=call, answer_motif=answer)
    session.tell(Turns((turn,)), Position(22, session.now_s, 0))
    inside = [color_of(session, Note(beat, 0.5, 65)) for beat in (11, 18)]
    assert inside == [theme.blend(theme.AMBER, 0.17), theme.blend(theme.BLUE, 0.17)]
    assert session.window.stage.card.state.caption.endswith("sequence")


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


def test_a_finished_take_can_be_dragged_and_zoomed_until_another_tune_is_loaded(session, monkeypatch):
    monkeypatch.setitem(pyqtgraph.CONFIG_OPTIONS, "mouseRateLimit", 0)
    roll = session.window.stage.roll
    session.begin()
    session.play_to(100)
    session.tell(Ended(100), Status())
    roll.grab()
    left, right = roll.span_beats()
    QTest.mousePress(roll.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(100, 60))
    for x in (110, 400):
        QTest.mouseMove(roll.viewport(), QPoint(x, 60))
    QTest.mouseRelease(roll.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(400, 60))
    assert roll.span_beats()[0] == pytest.approx(left - 300 / roll.width() * (right - left), abs=0.5)
    at, none = QPointF(300, 60), (Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier)
    wheel = QWheelEvent(at, roll.mapToGlobal(at), QPoint(), QPoint(0, 120), *none, Qt.ScrollPhase.NoScrollPhase, False)
    QApplication.sendEvent(roll.viewport(), wheel)
    assert roll.span_beats()[1] - roll.span_beats()[0] < right - left
    session.tell(Loaded(LONG))
    assert roll.span_beats()[0] < 0


@given(st.integers(1, 9), st.sampled_from([(4, 4), (3, 4), (5, 4), (7, 8)]), st.floats(0, 150), st.floats(1, 60))
def test_a_stretch_holds_exactly_its_notes_and_bars(bars, meter, left, span):
    chart, scene, right = chart_of(meter=meter), Scene(), left + span
    scene.apply(Began(chart, "", 0, "", 120))
    for beat, event in trading(chart, bars):
        if beat > 220:
            break
        scene.apply(event)
    for side, notes in (("player", scene.recording.player_notes), ("miles", scene.recording.sounded["miles"])):
        assert scene.notes(side, left, right) == [n for n in notes if n.onset_beats <= right and n.end_beats > left]
    placed = list(scene.placed_bars(left, right))
    assert [bar.start_beats for bar in placed] == [chart.beat_of(chart.bar_at(left) + i) for i in range(len(placed))]
    assert placed[-1].start_beats < right <= placed[-1].start_beats + placed[-1].bar.beats + 1e-6
