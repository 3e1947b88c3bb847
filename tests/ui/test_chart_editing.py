"""Looping, correcting, typing and saving chords, by mouse and keys."""

from dataclasses import replace

import pytest
from PySide6.QtCore import QMimeData, QPoint, Qt, QUrl
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit

from miles_bridge.app.chart_edits import passage_of, retyped
from miles_bridge.protocol.events import Ended, Status
from miles_bridge.protocol.window import (
    Act,
    Blind,
    CorrectChord,
    Loaded,
    LoopBars,
    LoopSelection,
    OpenTune,
    SaveChart,
    UndoCorrections,
)
from tests.ui.script import BLUES
from tests.ui.test_controls import drop

LEFT = Qt.MouseButton.LeftButton


def point(session, form_bar, share=0.1):
    rect = next(rect for cell, rect in session.window.stage.grid.places() if cell.form_bar == form_bar)
    return QPoint(round(rect.left() + share * rect.width()), round(rect.center().y()))


def click(session, form_bar, share=0.1):
    QTest.mouseClick(session.window.stage.grid, LEFT, pos=point(session, form_bar, share))


def drag(session, *form_bars):
    grid = session.window.stage.grid
    QTest.mousePress(grid, LEFT, pos=point(session, form_bars[0]))
    for form_bar in form_bars[1:]:
        QTest.mouseMove(grid, point(session, form_bar))
    selected = grid.state.selected
    QTest.mouseRelease(grid, LEFT, pos=point(session, form_bars[-1]))
    return selected


def test_dragging_either_way_loops_bars_and_a_button_or_a_key_goes_back(session):
    stage = session.window.stage
    assert drag(session, 9, 6, 2) == range(2, 10)
    drag(session, 4, 5, 4)
    assert not (stage.whole_tune.isVisible() or stage.grid.editor.isVisible())
    session.tell(Loaded(passage_of(BLUES, range(4, 8)), (5, 8)))
    assert stage.looping.text() == "Looping bars 5–8"
    assert [cell.written_bar for cell, _ in stage.grid.places()] == [5, 6, 7, 8]
    session.click(stage.whole_tune)
    session.press("0")
    assert session.sent == [LoopSelection(2, 9), LoopSelection(4, 4), LoopBars(None), LoopBars(None)]


def test_a_passage_can_be_typed(session):
    session.press("U")
    session.window.more.passage.setFocus()
    session.type("9 to 12")
    session.press("Return")
    assert session.sent == [LoopBars((9, 12))]


def test_a_click_corrects_the_chord_under_it_and_tab_goes_on_to_the_next(session):
    click(session, 3, 0.8)
    assert session.window.stage.grid.editor.text() == "F7"
    session.type("B7 E7")
    session.press("Tab", "Tab")
    session.type("Eb7")
    session.press("Return")
    click(session, 0)
    session.type("G")
    session.press("Esc", "X")
    assert session.sent == [CorrectChord(3, 2.0, "B7 E7"), CorrectChord(5, 0.0, "Eb7"), Act("panic")]


def test_a_stray_click_on_the_chart_does_not_keep_space_from_stopping(session):
    session.begin()
    click(session, 0)
    session.press("Space")
    assert session.sent == [Act("stop")] and not session.window.stage.grid.editor.isVisible()


def test_a_chord_is_corrected_in_the_key_being_played_and_shows_at_once_even_if_it_has_passed(opened):
    session = opened(key_step=2)
    session.begin()
    session.play_to(48 + 9)
    click(session, 0)
    session.type("Gmaj7")
    session.press("Return")
    assert session.sent == [CorrectChord(0, 0.0, "Gmaj7", 2)]
    session.tell(Loaded(replace(BLUES, bars=(retyped(BLUES.bars[0], 0.0, "Gmaj7", 2), *BLUES.bars[1:]))))
    assert session.window.stage.grid.state.lines[0][0].bar.chords[0].chord.symbol == "Gmaj7"


def test_a_correction_after_a_take_leaves_it_in_the_roll_and_can_be_undone(session):
    session.begin()
    session.play_to(8)
    session.tell(Ended(8), Status(), Loaded(replace(BLUES, bars=BLUES.bars[::-1]), corrected=True))
    assert session.window.scene.recording
    session.press("T")
    session.click(session.window.tunes.undo)
    assert session.sent == [UndoCorrections()]


def test_a_study_allows_neither(session):
    session.tell(Blind("P1"))
    drag(session, 0, 3)
    click(session, 0)
    assert session.sent == [] and not session.window.stage.grid.editor.isVisible()


@pytest.mark.parametrize("text", ["Am7 | D7/F# G7", "Am F C G"])
def test_chords_are_typed_in_the_tune_list(session, text):
    session.press("T")
    session.type(text)
    session.press("Return")
    assert session.sent == [OpenTune(text)]


def test_chords_are_pasted_on_the_window_or_in_the_tune_list_and_other_text_is_not(session):
    chart = "Title: Mine\n| Am7 | D7 |\n| G | % |"
    QApplication.clipboard().setText(chart)
    session.press("Ctrl+V", "T", "Ctrl+V", "Return")
    QApplication.clipboard().setText("see you on Tuesday")
    session.press("Ctrl+V")
    assert session.sent == [OpenTune(chart)] * 2 and "no chords" in session.window.notices.text.text()


def test_a_midi_clip_is_dropped(session):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile("/clips/verse.mid")])
    drop(session.window, data)
    assert session.sent == [OpenTune("/clips/verse.mid")]


def test_the_chart_is_saved_as_the_kind_that_is_chosen(session, tmp_path):
    session.press("Ctrl+S")
    dialog = session.window.findChild(QFileDialog)
    dialog.selectNameFilter(dialog.nameFilters()[1])
    dialog.filterSelected.emit(dialog.nameFilters()[1])
    dialog.findChild(QLineEdit, "fileNameEdit").setText(str(tmp_path / "mine"))
    dialog.accept()
    assert session.sent == [SaveChart((tmp_path / "mine.musicxml").as_posix())]
