"""What the window and the terminal are told."""

from miles_bridge.app.user_interface import UserInterface
from miles_bridge.formats.charts import load_chart
from miles_bridge.music.bars import TakeBar
from miles_bridge.music.notes import Note
from miles_bridge.protocol.events import Bars, Began, Notice, Preview, Sounded
from miles_bridge.protocol.window import Blind
from miles_bridge.takes.recording import Recording


def test_in_a_blind_study_the_folders_name_is_not_shown(capfd):
    ui = UserInterface(window=False)
    ui.show(Blind("P1"), Notice("saved", "Saved oracle-or-markov/take.mid", "info"), Notice("take", "Not kept", "info"))
    ui.close()
    assert capfd.readouterr().out == "Not kept\n"


def test_a_reopened_window_is_blinded_first_and_gets_the_latest_preview_and_the_take_but_for_the_band():
    chart, ui = load_chart("blues"), UserInterface(window=False)
    bars = tuple(TakeBar(4.0 * n, bar, n, 0, n, 12) for n, bar in enumerate(chart.bars))
    recording, note = Recording(Began(chart, "sideman", 0, "", 120.0)), Note(0.0, 1.0, 60, 80)
    for event in (Bars(bars), Sounded("bass", note), Sounded("miles", note), Sounded("left-hand", note)):
        recording.apply(event)
    ui.show(Preview(bars[:4]), Preview(bars[:8]), Blind("P1"))
    state = ui.state(recording)
    assert state[:3] == [Blind("P1"), Preview(bars[:8]), recording.began] and Bars(bars) in state
    assert [update.performer for update in state if isinstance(update, Sounded)] == ["miles", "left-hand"]
