"""The live wiring, with its real timing and partner processes. The demo needs no MIDI system and never joins Link."""

import multiprocessing
import signal
import sys
from dataclasses import replace

import pytest

from miles_bridge.app.loaded_tune import LoadedTune
from miles_bridge.app.partner_runner import Question
from miles_bridge.app.processes.partner import PartnerProcess
from miles_bridge.app.session import Session, SessionOptions
from miles_bridge.errors import MilesError
from miles_bridge.music.bars import melody_of
from miles_bridge.music.notes import Note
from miles_bridge.protocol.events import Bars, Began, Ended, Played, Preview, Sounded
from miles_bridge.protocol.settings import Settings
from miles_bridge.takes.file import read_take


@pytest.fixture(autouse=True)
def interpreter_restored():
    handlers = {number: handler for number in signal.Signals if (handler := signal.getsignal(number)) is not None}
    interval_s = sys.getswitchinterval()
    yield
    sys.setswitchinterval(interval_s)
    for number, handler in handlers.items():
        if signal.getsignal(number) != handler:
            signal.signal(number, handler)


class Window:
    """Stands where the window's process would, and never opens."""

    channel, shown, closed_by_user = None, True, False

    def __init__(self):
        self.updates = []

    def show(self, *updates):
        self.updates += updates

    def commands(self):
        return []

    def end(self):
        pass


def demo(folder, tune, **options):
    Session(SessionOptions(tune, folder, "demo", **options)).run()


def test_a_live_take_reaches_the_partner_the_band_the_window_and_the_disk(tmp_path, monkeypatch):
    window, jobs, do = Window(), [], PartnerProcess.do
    monkeypatch.setattr("miles_bridge.app.user_interface.WindowProcess", lambda: window)
    monkeypatch.setattr(PartnerProcess, "do", lambda process, job: (jobs.append(job), do(process, job)))
    settings = Settings().changed({"tempo_bpm": 280, "trade_bars": 2, "choruses": 1, "count_in_bars": 1})
    tune = LoadedTune.of(settings, bars="1-4")
    tune = replace(tune, chart=replace(tune.chart, melody=(Note(8.0, 1.0, 72, 80),)))
    demo(tmp_path, lambda: tune)

    (take,) = map(read_take, tmp_path.glob("*.mid"))
    assert [turn.side for turn in take.turns] == ["player", "miles"] and take.player_notes and take.miles_notes
    assert take.band_notes["bass"] and take.band_notes["drums"] and len(take.bars) == 4
    assert [path.suffix for path in tmp_path.iterdir()] == [".mid"]
    request = next(job.request for job in jobs if isinstance(job, Question))
    assert [note.pitch for note in melody_of(request.bars)] == [72]
    assert {Preview, Began, Bars, Played, Ended} <= set(map(type, window.updates))
    assert {update.performer for update in window.updates if isinstance(update, Sounded)} == {"miles"}


def test_a_tune_that_does_not_open_leaves_no_process_behind(tmp_path):
    before = set(multiprocessing.active_children())
    with pytest.raises(MilesError, match="no-such-tune"):
        demo(tmp_path, lambda: LoadedTune.of(Settings(tune="no-such-tune")), window=False)
    assert set(multiprocessing.active_children()) == before
