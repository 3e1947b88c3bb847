"""Stealing a lick and keeping the good answer, by mouse and keys, from the window to the ports and the disk."""

from pathlib import Path

import mido
import music21
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from miles_bridge.music.exchange import Answer
from miles_bridge.music.midi_events import is_press
from miles_bridge.music.notes import Note
from miles_bridge.protocol.practice import PlayLick
from miles_bridge.protocol.window import Blind
from miles_bridge.ui import theme
from tests.support import run_of
from tests.ui.lesson import drag, rows
from tests.ui.script import BLUES

PITCHES = [70, 74, 77, 80, 79, 76]


@pytest.fixture
def stolen(open_lesson):
    """MILES's answer over bars 5 to 8 of the blues, in the panel."""
    lesson = open_lesson(BLUES, lambda request: Answer(run_of(PITCHES, step=1)))
    lesson.trade(34)
    lesson.press("S")
    return lesson


def written(lesson):
    return [(note.name, note.degree) for note in lesson.panels.lick.staff.state.engraved.staff.notes]


def heard(lesson, since):
    """(seconds, pitch) of what MILES has sent."""
    return [(at, m[1]) for at, outlet, m in lesson.bench.sent if at >= since and outlet == "out" and is_press(m)]


def test_the_last_answer_is_written_with_names_and_degrees_over_its_chords(stolen):
    panel = stolen.panels.lick
    assert panel.turn.caption == "MILES, chorus 1, bar 5"
    assert written(stolen) == [("B♭", "1"), ("D", "3"), ("F", "5"), ("A♭", "♭7"), ("G", "♭13"), ("E", "11")]
    picture = panel.staff.grab().toImage()
    inked = [
        y for y in range(picture.height()) if picture.pixelColor(panel.staff.width() // 4, y).name() != theme.PANEL
    ]
    assert len(inked) >= 5, "the staff's lines are drawn"
    stolen.press("Up", "Up")
    assert (panel.key.caption, written(stolen)[:4]) == ("G", [("C", "1"), ("E", "3"), ("G", "5"), ("B♭", "♭7")])
    stolen.press("Left")
    assert (panel.turn.caption, panel.another.isEnabled()) == ("You, chorus 1, bar 1", False)


def test_a_click_on_the_roll_during_a_take_shows_that_turn_and_the_take_goes_on(lesson):
    lesson.begin()
    lesson.play_to(12)
    roll, panel = lesson.window.stage.roll, lesson.panels.lick
    QTest.mouseClick(roll, Qt.MouseButton.LeftButton, pos=QPoint(round(roll.width() * 0.5), roll.height() // 2))
    lesson.settle()
    so_far = len(written(lesson))
    assert (panel.isVisible(), panel.turn.caption) == (True, "You, chorus 1, bar 1")
    lesson.press("Return")
    lesson.play_to(18)
    assert len(written(lesson)) > so_far
    lesson.press("Esc")
    assert (lesson.bench.status.state, lesson.bench.takes) == ("playing", [])


def test_it_loops_slowly_round_the_keys_over_the_band_and_gives_the_roll_back(stolen):
    panel, take = stolen.panels.lick, stolen.window.scene.recording
    stolen.click(panel.speed)
    stolen.choose("50%")
    stolen.click(panel.key_step)
    stolen.choose("In fourths")
    since = stolen.now_s
    stolen.click(panel.modes["loop"])
    stolen.play_to(40)
    times, pitches = zip(*heard(stolen, since), strict=True)
    assert list(pitches) == [pitch + up for up in (0, 5, -2) for pitch in PITCHES]
    assert (times[1] - times[0], times[6] - times[0]) == pytest.approx((1, 16))
    assert (panel.key.caption, written(stolen)[0]) == ("E♭", ("A♭", "1"))
    assert any(at > since for at in stolen.bench.presses("band"))
    stolen.press("Esc")
    assert (stolen.bench.status.state, stolen.bench.sounding()) == ("waiting", set())
    assert stolen.window.scene.recording is take


def test_playing_it_back_shows_which_notes_matched(stolen):
    panel = stolen.panels.lick
    stolen.click(panel.modes["play-back"])
    stolen.play_to(15)
    octave_lower = run_of([58, 62, 66, 68, 67], start=1.1, step=1)
    stolen.bench.play([*octave_lower, Note(1, 4, 40)], stolen.now_s)
    stolen.play_to(19.5)
    assert panel.staff.state.marks == (True, True, False, True, None, None)
    stolen.play_to(31)
    stolen.play_to(36)
    assert panel.staff.state.marks == (True, True, False, True, True, False)
    assert panel.remark.words == "You matched 4 of 6 notes, and played 1 other"
    stolen.play_to(48.1)
    assert True not in panel.staff.state.marks


def test_another_answer_is_heard_and_dragged_out_alone(lesson, dragged):
    lesson.trade(66)
    lesson.press("S")
    panel, first, asked = lesson.panels.lick, written(lesson), len(lesson.bench.requests)
    since = lesson.now_s
    lesson.press("Ctrl+N")
    assert (panel.turn.caption, len(lesson.bench.requests)) == ("Answer 2, chorus 2, bar 1", asked)
    assert written(lesson) != first
    lesson.play_to(20)
    drag(panel.staff, QPoint(100, 40))
    in_clip = [m.note for m in mido.MidiFile(dragged[0]) if m.type == "note_on" and m.velocity]
    assert in_clip == [pitch for _, pitch in heard(lesson, since)] != []
    lesson.press("Left")
    assert written(lesson) == first


def test_a_partner_that_has_one_answer_says_so(open_lesson):
    lesson = open_lesson()
    lesson.bench.configure(partner="replay")
    lesson.trade(34)
    lesson.press("S", "Ctrl+N", "Ctrl+N")
    assert lesson.panels.lick.remark.words == "The partner gave the same answer again"


def test_kept_licks_outlast_the_window_and_are_renamed_exported_and_deleted(stolen, open_lesson, tmp_path, trash):
    stolen.press("*", "*", "Up", "*")
    assert stolen.panels.lick.keep.text() == "★ Kept"
    later = open_lesson()
    later.press("I", "F2")
    later.type("Bird & <b>me")
    later.press("Return")
    licks = later.panels.licks
    assert rows(licks.listing, 0) == ["Bird & <b>me", "Blues: MILES, chorus 1, bar 5"]
    assert rows(licks.listing, 2) == ["G♭", "F"]
    for kind, name in (("MusicXML", "licks.musicxml"), ("MIDI", "licks.mid")):
        later.click(licks.export)
        later.choose(f"As {kind}…")
        later.save_as(tmp_path / Path(name).stem)
        notes = music21.converter.parse(tmp_path / name).stripTies().recurse().getElementsByClass("Note")
        assert [note.pitch.midi for note in notes] == [*PITCHES, *(pitch + 1 for pitch in PITCHES)]
    later.click(licks.delete)
    assert (rows(licks.listing, 2), len(list(trash.iterdir()))) == (["F"], 1)
    later.click(licks.open)
    later.press("Return")
    later.play_to(8)
    assert [pitch for _, pitch in heard(later, 0)] == PITCHES


def test_with_no_take_it_says_what_to_do_and_a_study_hides_it(lesson):
    lesson.press("S", "Return", "Up", "Left", "Ctrl+N", "*")
    assert "Play a take" in lesson.panels.lick.staff.state.words
    assert not any(isinstance(command, PlayLick) for command in lesson.sent)
    lesson.tell(Blind("P1"))
    lesson.trade(34)
    lesson.panels.pick(20)
    assert not lesson.panels.lick.isVisible()


def test_a_long_lick_turns_its_page_by_a_click_and_follows_the_playhead(open_lesson):
    lesson = open_lesson(BLUES, lambda request: Answer(run_of([60, 62, 64, 65] * 24)), trade_bars=12, first="miles")
    lesson.trade(50)
    lesson.press("S")
    staff = lesson.panels.lick.staff
    QTest.mouseClick(staff, Qt.MouseButton.LeftButton, pos=QPoint(staff.width() - 20, 40))
    staff.grab()
    turned = staff.scrolled_px
    lesson.press("Return")
    lesson.play_to(46)
    staff.grab()
    assert 0 < turned < staff.scrolled_px
