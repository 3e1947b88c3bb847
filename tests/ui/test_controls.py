"""Keys and clicks, and the commands that they send."""

from dataclasses import fields, replace

import pytest
from PySide6.QtCore import QMimeData, QPoint, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QFileDialog, QLabel, QPushButton, QWidget

from miles_bridge.music.chart import Key
from miles_bridge.protocol.events import Ended, Notice, Status
from miles_bridge.protocol.settings import PAGES, Settings
from miles_bridge.protocol.window import (
    Act,
    Configure,
    Learn,
    Loaded,
    OpenTune,
    Partners,
    PlayDemo,
    TuneEntry,
    Tunes,
)
from miles_bridge.ui.panels.settings import ROUTINE
from miles_bridge.ui.window import SMALLEST_SIZE
from tests.ui.script import BLUES, TUNES


def titles(listing):
    return [listing.topLevelItem(index).text(0) for index in range(listing.topLevelItemCount())]


def drop(window, data):
    actions = Qt.DropAction.CopyAction | Qt.DropAction.MoveAction
    for kind in (QDragEnterEvent, QDropEvent):
        event = kind(QPoint(300, 250), actions, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ShiftModifier)
        QApplication.sendEvent(window, event)
    return event


@pytest.mark.parametrize(
    ("key", "command"),
    [
        ("L", Act("last-chorus")),
        ("1", Act("bar-one")),
        ("[", Act("nudge-back")),
        ("]", Act("nudge-forward")),
        ("X", Act("panic")),
        ("N", Act("next-partner")),
        ("A", Configure({"armed": False})),
        ("D", PlayDemo()),
    ],
)
def test_shortcuts(session, key, command):
    session.press(key)
    assert session.sent == [command]


def test_space_starts_and_stops_whatever_has_the_focus(session):
    session.press("Space")
    session.begin()
    session.open_tab("Take")
    for name in ("panic", "tempo_bpm", "start_on_note"):
        session.find(name).setFocus()
        session.press("Space")
    assert session.sent == [Act("start"), *[Act("stop")] * 3]


def test_transport_buttons_follow_the_status(session):
    bottom = session.window.bottom
    assert not bottom.last_chorus.isEnabled()
    session.tell(Status("playing", "link", 1, 133.33))
    session.click("last-chorus")
    assert session.sent == [Act("last-chorus")] and not bottom.last_chorus.isChecked()
    session.tell(Status("playing", "link", 1, 133.33, last_chorus=True))
    assert bottom.last_chorus.isChecked() and bottom.start.text() == "Stop"
    assert (bottom.status.source.text(), bottom.status.tempo.reading.text()) == ("Link\n1 peer", "133.3")


@pytest.mark.parametrize(
    ("key", "text", "field", "value"),
    [
        ("K", "B♭", "key", "Bb"),
        ("B", "Solo", "trade_bars", -1),
        ("B", "Choruses", "trade_bars", 0),
        ("W", "MILES first", "first", "miles"),
        ("F", "Straight", "feel", "straight"),
    ],
)
def test_everyday_choices(session, key, text, field, value):
    session.press(key)
    session.choose(text)
    assert session.sent == [Configure({field: value})]
    assert session.find(field).caption == text


def test_a_menu_works_from_the_keyboard_alone(session):
    session.press("B", "Down", "Return")
    assert session.settings.trade_bars == 8


def test_the_trade_menu_shows_a_list_of_lengths_and_replaces_it(opened):
    session = opened(trade_bars=8, later_trades=(4, 2))
    menu = session.window.top.choices["trade_bars"]
    assert menu.caption == "8, 4, 2"
    session.press("B")
    session.choose("8 bars")
    assert (session.settings.later_trades, menu.caption) == ((), "8 bars")


def test_text_that_cannot_be_read_is_explained_and_undone(session):
    session.open_tab("Routine")
    session.find("later_trades").setFocus()
    session.type("fours")
    session.press("Return")
    assert "number of bars" in session.window.notices.text.text()
    assert session.find("later_trades").text() == ""


def test_the_key_button_names_the_written_key(session):
    session.tell(Loaded(replace(BLUES, key=Key(1, minor=True))))
    assert session.find("key").caption == "C♯m"


def test_every_setting_that_a_musician_needs_has_a_control(session):
    for title in (ROUTINE, *(page.title for page in PAGES)):
        session.open_tab(title)
    elsewhere = {"song", "midi_api", "cc", "hint_seen", "recent_files", "tunes", "chord_track"}
    elsewhere |= {"silent_parts", "silent_keyboards"}
    assert {field.name for field in fields(Settings) if not session.find(field.name)} == elsewhere


@pytest.mark.parametrize(
    ("tab", "field", "text", "value"),
    [
        ("Take", "tempo_bpm", "187.5", 187.5),
        ("Take", "trade_bars", "chorus", 0),
        ("Take", "count_in_bars", "0", 0),
        ("Routine", "choruses", "5", 5),
        ("Routine", "later_trades", "2, chorus", (2, 0)),
        ("Routine", "key_step", "-5", -5),
        ("Routine", "tempo_step_bpm", "7.5", 7.5),
        ("Sync", "quantum_beats", "3.5", 3.5),
        ("Sync", "form_start_bar", "1200", 1200),
        ("Sync", "input_latency_ms", "-12", -12),
        ("Partner", "seed", "42", 42),
        ("Partner", "artist", "Clifford Brown", "Clifford Brown"),
    ],
)
def test_typed_settings(session, tab, field, text, value):
    session.open_tab(tab)
    session.window.more.findChild(QWidget, field).setFocus()
    session.press("Ctrl+A")
    session.type(text)
    session.press("Return")
    assert session.sent == [Configure({field: value})]
    assert getattr(session.settings, field) == value


def test_an_emptied_number_goes_back_to_automatic_and_steps_from_a_usual_value(opened):
    session = opened(tempo_bpm=200.0)
    session.open_tab("Take")
    session.find("tempo_bpm").setFocus()
    session.press("Ctrl+A", "Del", "Return", "Up")
    assert session.sent == [Configure({"tempo_bpm": None}), Configure({"tempo_bpm": 120})]


def test_a_refused_change_is_undone_and_explained(session):
    session.open_tab("Partner")
    for field, key in (("response", "Right"), ("lowest_pitch", "Right"), ("lowest_pitch", "End")):
        session.find(field).setFocus()
        session.press(key)
    assert (session.settings.response, session.settings.lowest_pitch) == (0.71, 49)
    assert session.find("lowest_pitch").value() == 49
    assert "octave" in session.window.notices.text.text()


def test_band_and_ports(opened):
    session = opened(out_port="Gone")
    session.open_tab("Band")
    for part in ("bass", "drums", "bass"):
        session.click(part)
    session.open_tab("Ports")
    session.click("in_port")
    session.choose("Piano")
    assert (session.settings.muted_parts, session.settings.in_port) == (("drums",), "Piano")
    assert session.find("out_port").caption == "Gone (absent)"


def test_midi_learn(opened):
    session = opened(cc={"stop": 21, "density": 1})
    session.open_tab("MIDI learn")
    session.click("learn start")
    session.tell(Status(learning="start"))
    assert (session.find("learn start").text(), session.find("learn stop").text()) == ("Move it…", "CC 21")
    session.click("learn start")
    session.click("forget stop")
    assert session.sent == [Learn("start"), Learn(None), Configure({"cc": {"density": 1}})]


def test_on_top(session):
    session.press("O")
    assert session.window.isVisible()
    assert session.window.windowHandle().flags() & Qt.WindowType.WindowStaysOnTopHint


@pytest.mark.parametrize(
    ("typed", "keys", "command"),
    [
        ("blues", ["Down"], OpenTune("minor-blues")),
        ("AGUA", [], OpenTune("/lists/Jazz.html", "Água de Beber")),
        ("me dont", [], OpenTune("/lists/Jazz.html", "Don’t Blame Me")),
        ("", [], OpenTune("/charts/solar.musicxml")),
        ("my tune", [], OpenTune("irealb://My%20Tune=Me/you")),
        ("irealb://A%20B=x", [], OpenTune("irealb://A%20B=x")),
    ],
)
def test_finding_a_tune(opened, typed, keys, command):
    session = opened(recent_files=("/charts/solar.musicxml", "irealb://My%20Tune=Me/you"))
    session.press("T")
    session.type(typed)
    session.press(*keys, "Return")
    assert session.sent == [command]
    assert session.window.stage.roll.isVisible()


def test_a_large_playlist_is_narrowed_by_typing(session):
    session.tell(Tunes(tuple(TuneEntry(f"Song {n}", "/p.html", f"Song {n}") for n in range(1400))))
    session.press("T")
    assert titles(session.window.tunes.listing)[-1].startswith("1200 more")
    session.type("1399")
    assert titles(session.window.tunes.listing) == ["Song 1399"]
    session.type("z")
    session.press("Return", "Esc")
    assert session.sent == [] and session.window.stage.roll.isVisible()


def test_opening_and_dropping_a_file(session, tmp_path):
    path = tmp_path / "so #1 é.txt"
    path.touch()
    session.press("Ctrl+O")
    dialog = session.window.findChild(QFileDialog)
    dialog.findChild(type(session.window.tunes.search), "fileNameEdit").setText(str(path))
    dialog.accept()
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path)])
    assert drop(session.window, data).dropAction() == Qt.DropAction.CopyAction
    data.setUrls([QUrl("https://example.org/tune")])
    drop(session.window, data)
    assert session.sent == [OpenTune(path.as_posix())] * 2


def test_opening_a_playlist_asks_which_song(session):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile("/lists/Jazz.html")])
    drop(session.window, data)
    session.tell(Tunes(TUNES, "/lists/Jazz.html"))
    session.press("Down", "Return")
    assert session.sent[-1] == OpenTune("/lists/Jazz.html", "Don’t Blame Me")
    session.tell(Tunes(TUNES))
    assert session.window.stage.roll.isVisible()


def test_the_hint_offers_the_demo_and_returns_after_it(opened):
    session = opened(hint_seen=False)
    hint = session.window.hint
    session.click(hint.demo)
    session.begin()
    session.tell(Status("playing", demo=True))
    session.play_to(8)
    assert not hint.isVisible()
    session.tell(Ended(8), Status())
    session.click(hint.got_it)
    assert session.sent == [PlayDemo(), Configure({"hint_seen": True})]
    assert not hint.isVisible()


def test_the_hint_is_done_with_once_the_player_is_heard(opened):
    session = opened(hint_seen=False)
    session.begin()
    session.play_to(8)
    session.tell(Ended(8))
    assert session.settings.hint_seen and not session.window.hint.isVisible()


def test_the_gravest_notice_comes_first(session):
    notices = session.window.notices
    session.tell(Notice("feedback", "Feedback.", "error"), Notice("input", "No notes."), Notice("saved", "Hi", "info"))
    assert notices.text.text() == "Feedback."
    session.tell(Notice("feedback"))
    assert notices.text.text() == "No notes."
    session.click(notices.dismiss)
    session.press("Esc")
    assert not notices.isVisible()


def test_news_passes_but_a_warning_stays(session):
    notices = session.window.notices
    session.tell(Notice("take", "Saved.", "info"), Notice("chart", "MILES had to guess."))
    assert not notices.passing.isActive()
    session.tell(Notice("chart"))
    assert notices.passing.isActive()
    notices.passing.timeout.emit()
    assert not notices.isVisible()


def test_names_from_files_stay_plain_text_and_never_grow_the_window(session):
    window, name = session.window, "<b>R&B</b>"
    session.tell(Loaded(replace(BLUES, title=name)), Partners({"sideman": name}), Notice("x", name))
    QApplication.processEvents()
    assert window.top.tune.text() == "<b>R&&B</b>"
    assert "&lt;b&gt;R&amp;B" in window.top.tune.toolTip()
    assert all(label.textFormat() == Qt.TextFormat.PlainText for label in window.findChildren(QLabel))
    size = window.size()
    session.tell(Loaded(replace(BLUES, title="W" * 5000)), Notice("x", "W" * 5000))
    QApplication.processEvents()
    assert window.size() == size and window.top.more.geometry().right() < size.width()


def test_no_everyday_button_is_clipped_at_the_smallest_size(opened):
    session = opened(replace(BLUES, title="All the Things That One Could Be"), first="miles", feel="straight", key="Bb")
    session.window.resize(*SMALLEST_SIZE)
    session.tell(Status("playing", "link+position", 12, 187.5))
    QApplication.processEvents()
    top, bottom = session.window.top, session.window.bottom
    for widget in (*top.findChildren(QPushButton), *bottom.findChildren(QPushButton), bottom.status.source):
        assert widget.width() >= widget.minimumSizeHint().width(), widget.text()
