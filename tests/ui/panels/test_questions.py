"""Forms, and the blind window."""

from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel

from miles_bridge.music.take import Turn
from miles_bridge.protocol.events import Ended, Position, Turns
from miles_bridge.protocol.window import Act, Blind, Form, FormReply
from tests.support import run_of

RATINGS = Form("take", "How was it?", statements=("It listens.", "It swings."), comment_label="Why?")
CONSENT = Form("consent", "Consent", "We record <you>.", accept_label="I agree", decline_label="No")


def test_ratings_from_the_keyboard_alone(session):
    session.tell(RATINGS)
    assert not session.window.stage.isVisible()
    session.press("1", "Ctrl+Return", "Space")
    assert session.sent == []
    session.press("Up", "4", "1")
    session.type("a lot ")
    session.press("Ctrl+Return", "Space")
    assert session.sent == [FormReply("take", True, (4, 1), "a lot"), Act("start")]
    assert session.window.stage.isVisible()


def test_a_stray_key_gives_no_consent(session):
    session.tell(CONSENT)
    session.press("Space", "Return", "Esc")
    assert session.sent == []
    session.press("Tab", "Tab", "Return")
    assert session.sent == [FormReply("consent", False)]


def test_one_form_follows_another(session):
    session.tell(CONSENT)
    session.click(session.window.form.accept)
    session.tell(Form("end", "Last thoughts", comment_label="Anything else?"))
    assert not session.window.form.decline.isVisible()
    session.type("fun")
    session.press("Tab", "Return")
    assert session.sent == [FormReply("consent", True), FormReply("end", True, (), "fun")]


def test_a_form_gives_way_to_a_take_and_keeps_its_answers(session):
    session.tell(RATINGS)
    session.press("5")
    session.begin()
    assert session.window.stage.isVisible() and not session.window.form.isVisible()
    session.tell(Ended(0))
    session.press("Down", "2", "Ctrl+Return")
    assert session.sent == [FormReply("take", True, (5, 2))]


def test_a_blind_window_neither_names_nor_changes_the_partner(opened):
    session = opened(hint_seen=False)
    session.press("R")
    session.sent.clear()
    session.tell(Blind("Take 2 of 6"))
    session.begin()
    session.press(*"TKPNBWFRDH", "Ctrl+O", "M")
    assert session.sent == [] and QApplication.activePopupWidget() is None
    widgets = session.window.findChildren(QLabel) + session.window.findChildren(QAbstractButton)
    texts = [widget.text() for widget in widgets if widget.isVisible()]
    assert "Take 2 of 6" in texts and not {"sideman", "Response", "Takes"} & set(texts)


def test_a_blind_window_looks_the_same_whoever_answers(session):
    session.tell(Blind("Take 1"))
    session.begin()
    pictures = []
    motifs = {"device": "sequence", "call_motif": run_of([60, 64], 10), "answer_motif": run_of([62, 65], 17)}
    for fields in ({"partner": "markov-v1"}, {"partner": "sideman", **motifs}):
        session.tell(Turns((Turn("miles", 16, 16, 4, 4, **fields),)), Position(20, session.now_s, 0))
        pictures.append(session.window.grab().toImage())
    assert pictures[0] == pictures[1]
