"""Routines, the tempo, the partner's menu, the mixer, and keys that play."""

import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from miles_bridge.music.exchange import Answer
from miles_bridge.music.notes import Note
from miles_bridge.protocol.events import Status, Touched
from miles_bridge.protocol.sound import SoundState
from miles_bridge.protocol.window import Act, Configure, KeyPress, Ports, Watching

LEFT = Qt.MouseButton.LeftButton


def presses(session):
    return [(one.pitch, one.velocity > 0) for one in session.sent if isinstance(one, KeyPress)]


def test_a_routine_is_set_from_the_menus_and_its_next_key_and_tempo_show_four_bars_ahead(opened):
    session = opened(tempo_step_bpm=10.0)
    card = session.window.stage.card
    session.press("K")
    session.choose("Each chorus", "Up a fourth")
    session.press("B")
    session.choose("Shrinking: 8, 4, 2")
    assert (card.state.remark, session.find("trade_bars").caption) == ("Each chorus: up a fourth, +10 bpm", "8, 4, 2")
    session.begin()
    coming = []
    for bar in (7, 8, 11, 12):
        session.play_to(4 * bar + 1)
        coming.append(card.state.coming)
    assert coming == ["", "In 4 bars: B♭ major, 130 bpm", "Next bar: B♭ major, 130 bpm", ""]


def test_the_trade_menu_leads_to_the_whole_routine(session):
    session.press("B")
    session.choose("Practice routine…")
    session.click("swap_lead")
    session.press("U")
    assert session.settings.swap_lead and session.window.stage.roll.isVisible()


def test_the_tempo_is_typed_over_or_turned_with_the_wheel(session):
    tempo = session.window.bottom.status.tempo
    session.click(tempo.reading)
    session.type("96.5")
    session.press("Return", "Z", "Del", "Return")
    at, none = QPointF(5, 5), (Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier)
    wheel = QWheelEvent(at, at, QPoint(), QPoint(0, 120), *none, Qt.ScrollPhase.NoScrollPhase, False)
    QApplication.sendEvent(tempo, wheel)
    assert session.sent == [Configure({"tempo_bpm": bpm}) for bpm in (96.5, None, 122)]


def test_three_taps_set_the_tempo_and_a_pause_starts_afresh(session):
    for gap_s in (0.41, 0.39, 5):
        session.click(session.window.bottom.status.tempo.tapper)
        session.wait(gap_s)
    for gap_s in (1, 1, 1):
        session.press("Q")
        session.wait(gap_s)
    assert session.sent == [Configure({"tempo_bpm": 150}), Configure({"tempo_bpm": 60})]


def test_a_daws_tempo_cannot_be_set(session):
    tempo = session.window.bottom.status.tempo
    session.tell(Status(source="link", peers=1))
    session.click(tempo.reading)
    assert not (tempo.editor.isVisible() or tempo.tapper.isVisible())


def test_the_partner_menu_describes_each_keeps_the_thesis_under_a_heading_and_has_the_voices(session):
    session.press("P")
    texts = [action.text().strip() for action in QApplication.activePopupWidget().actions()]
    assert texts == ["sideman\tDevelops your motifs", "From the thesis", "", "Voice: One line"]
    session.choose("From the thesis", "oracle-v2")
    session.press("P")
    session.choose("Voice: One line", "Trumpet")
    assert (session.find("partner").caption, session.settings.voice) == ("oracle-v2", "trumpet")


def test_the_card_says_where_an_idea_came_from(opened):
    session = opened(partner=lambda request: Answer((Note(0, 1, 60),), source="the melody"))
    session.begin()
    session.play_to(22)
    assert session.window.stage.card.state.remark == "From the melody"


def test_the_mixer(session):
    status = session.window.bottom.status
    session.tell(SoundState("Speakers", ("Speakers", "USB")))
    session.click(status.output)
    session.click("hear drums")
    session.find("bass_level").setFocus()
    session.press("Left")
    session.click("audio_device")
    session.choose("USB")
    session.click(session.window.more.mixer.own_sound)
    now = session.settings
    assert (now.silent_parts, now.bass_level, now.audio_device) == (("drums",), 0.69, "USB")
    assert (now.silent_keyboards, status.output.caption) == (("Piano",), "Sound")
    session.press("V")
    assert session.window.stage.roll.isVisible()


def test_the_keyboard_is_named_beside_the_lamp_for_its_notes(session):
    lamp = session.window.bottom.status.input
    session.tell(Touched((0x90, 60, 80)))
    assert (lamp.caption, lamp.state) == ("Piano", True)


def test_with_no_keyboard_the_letters_play_and_shift_gives_their_shortcuts(session):
    session.tell(Ports())
    session.press("A", ".", "W", ";", "Shift+L", "X", "Space")
    assert presses(session) == [(pitch, down) for pitch in (60, 73, 88) for down in (True, False)]
    assert session.sent[6:] == [Act("last-chorus"), Act("panic"), Act("start")]
    session.press("Shift+T")
    session.type("shade")
    assert (session.window.tunes.search.text(), len(session.sent)) == ("shade", 9)


@pytest.mark.parametrize(
    "ports", [Ports(keyboards=("Piano",)), Ports(daw=True), Ports(wires=(("in", "Ardour"),)), Watching()]
)
def test_the_letters_are_shortcuts_again_once_something_else_plays_unless_asked_for(session, ports):
    session.tell(Ports(), ports)
    session.press("L", "Ctrl+K", "L")
    session.click(session.window.bottom.status.input)
    session.press("L")
    assert session.sent == [Act("last-chorus"), KeyPress(74, 84), KeyPress(74, 0), Act("last-chorus")]


@pytest.mark.parametrize("keys", ["Shift+T", "B", "Ctrl+K", "."])
def test_no_computer_key_sticks(session, keys):
    session.tell(Ports())
    QTest.keyPress(session.window, Qt.Key.Key_A)
    session.press(keys)
    QTest.keyRelease(QApplication.activePopupWidget() or QApplication.focusWidget(), Qt.Key.Key_A)
    assert presses(session) == [(60, True), (60, False)]
    if menu := QApplication.activePopupWidget():
        menu.close()


def test_the_keys_on_screen_play_and_slide(session):
    keys = session.window.stage.keys
    QTest.mousePress(keys, LEFT, pos=keys.key_rect(61).center())
    QTest.mouseMove(keys, keys.key_rect(62).bottomLeft())
    session.press("T")
    QTest.mouseRelease(keys, LEFT)
    assert presses(session) == [(61, True), (61, False), (62, True), (62, False)]


def test_a_key_held_over_a_panel_is_released_when_another_program_takes_the_keyboard(session):
    session.tell(Ports())
    session.press("M")
    QTest.keyPress(QApplication.focusWidget(), Qt.Key.Key_A)
    QApplication.sendEvent(session.window, QEvent(QEvent.Type.WindowDeactivate))
    assert presses(session) == [(60, True), (60, False)]
