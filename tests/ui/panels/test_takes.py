"""The list of takes, by mouse and keys, from the window to the disk."""

from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from miles_bridge.protocol.events import Notice, Status
from miles_bridge.protocol.practice import CancelRender, FindWeakPlaces, Passage, Rendering, RenderTake, WeakPlaces
from miles_bridge.protocol.window import Act, LoopBars, OpenReport, OpenTune, PlayTake, Takes
from miles_bridge.takes.file import take_bytes
from miles_bridge.takes.names import first_stem
from tests.takes.builders import changing_take
from tests.ui.lesson import drag, rows
from tests.ui.script import TAKES

PLACES = (Passage(5, 6, "You held B♭ over B°7."), Passage(9, 9, "You rested."))


@pytest.fixture
def listed(open_lesson, home):
    take = changing_take()
    (home / "takes").mkdir()
    for day, title in enumerate(["Água de Beber", "Solar", "Blues"], 1):
        started = f"2020-05-0{day}T20:15:00+02:00"
        saved = replace(take, chart=replace(take.chart, title=title), started=started)
        (home / "takes" / f"{first_stem(started, title)}.mid").write_bytes(take_bytes(saved))
    lesson = open_lesson()
    lesson.window.takes.examining.timeout.disconnect()
    lesson.press("R")
    return lesson


def files(home):
    return sorted(path.stem[20:] for path in (home / "takes").glob("*.mid"))


def cell(listing, row, column):
    return listing.visualRect(listing.model().index(row, column)).center()


def test_it_shows_tune_key_tempo_and_length_and_searches_them(listed):
    takes = listed.window.takes
    assert [rows(takes.listing, column)[0] for column in (1, 3, 4, 5)] == ["Blues", "F", "120 bpm", "0:17"]
    listed.press("/")
    listed.type("agua 120")
    listed.press("Return", "Return")
    assert listed.sent[-1].path.endswith("Água de Beber.mid")
    listed.press("R", "Ctrl+F")
    listed.type("no such")
    assert (takes.replay.isEnabled(), takes.places.remark.words) == (False, "No take matches that")


def test_a_take_is_renamed_starred_found_by_its_star_and_deleted(listed, home, trash):
    listing = listed.window.takes.listing
    listed.press("Down", "F2")
    listed.type("Best so far")
    listed.press("Return", "*")
    assert files(home) == ["Blues", "Água de Beber", "★ Best so far"]
    assert not any(isinstance(command, PlayTake) for command in listed.sent)
    QTest.mouseClick(listing.viewport(), Qt.MouseButton.LeftButton, pos=cell(listing, 2, 0))
    listed.press("/")
    listed.type("*")
    assert (rows(listing, 1), rows(listing, 2)) == (["Best so far", "Água de Beber"], ["Solar", ""])
    listed.press("Down", "Delete")
    assert (files(home), [path.stem[20:] for path in trash.iterdir()]) == (
        ["Blues", "★ Best so far"],
        ["★ Água de Beber"],
    )


def test_a_name_that_no_file_can_have_is_refused(listed, home):
    listed.click(listed.window.takes.rename)
    listed.type("../ii/V")
    listed.press("Return")
    assert "cannot hold '/'" in listed.notice
    assert (rows(listed.window.takes.listing, 1)[0], files(home)[0]) == ("Blues", "Blues")


def test_takes_replay_from_a_turn_open_their_report_and_drag_out(session, dragged):
    takes = session.window.takes
    session.press("R")
    drag(takes.listing.viewport(), cell(takes.listing, 0, 1))
    assert dragged[0] == TAKES[0].path
    session.click(takes.turn)
    session.choose("2 MILES")
    session.click(takes.replay)
    assert session.window.stage.roll.isVisible()
    session.press("R", "Down")
    session.click(takes.report)
    session.press("Return")
    asked = [command for command in session.sent if not isinstance(command, FindWeakPlaces)]
    assert asked == [PlayTake(TAKES[0].path, 1), OpenReport(TAKES[1].path), PlayTake(TAKES[1].path, 0)]


def test_a_play_along_is_asked_for_shows_its_progress_and_can_be_cancelled(listed, tmp_path):
    takes, asked = listed.window.takes, []
    listed.practice.obey = asked.append
    listed.click(takes.audio)
    listed.choose("A play-along, without you…")
    listed.save_as(tmp_path / "along")
    listed.tell(Rendering(0.42))
    assert takes.cancel.text() == "Audio 42% · Cancel"
    listed.click(takes.cancel)
    assert asked == [RenderTake(takes.chosen.path, str(tmp_path / "along.wav"), True), CancelRender()]
    listed.tell(Rendering(None))
    assert takes.audio.isVisible()


def test_after_a_take_one_click_loops_a_weak_place(session):
    practice = session.window.practice
    session.tell(Takes(TAKES, saved=TAKES[0].path), WeakPlaces(TAKES[0].path, PLACES))
    assert (practice.offered.buttons[0].text(), practice.offered.remark.words) == ("Loop bars 5–6", PLACES[0].reason)
    session.click(practice.offered.buttons[1])
    session.tell(session.settings)
    assert session.sent == [FindWeakPlaces(TAKES[0].path), LoopBars((9, 9)), Act("start")]
    assert not practice.offer.isVisible()


@pytest.mark.parametrize("obstacle", [None, Notice("refused", "There is no bar 5.", "error"), Status(source="link")])
def test_a_weak_place_in_the_list_opens_its_tune_and_starts_unless_refused_or_a_daw_leads(session, qtbot, obstacle):
    session.press("R", "Down")
    qtbot.waitUntil(lambda: FindWeakPlaces(TAKES[1].path) in session.sent)
    session.tell(WeakPlaces(TAKES[1].path, PLACES))
    session.sent.clear()
    session.click(session.window.takes.places.buttons[0])
    session.tell(session.settings, *filter(None, [obstacle]), session.settings)
    assert session.sent == [OpenTune("minor-blues"), LoopBars((5, 6)), *[Act("start")] * (obstacle is None)]
