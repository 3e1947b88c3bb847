"""What the window's commands do in the session."""

import re
import threading

from miles_bridge.app.commands import Commands
from miles_bridge.app.loaded_tune import LoadedTune
from miles_bridge.app.loop import Loop
from miles_bridge.app.settings_file import read_settings
from miles_bridge.app.user_interface import UserInterface
from miles_bridge.protocol.events import Notice
from miles_bridge.protocol.settings import Settings
from miles_bridge.protocol.window import Act, Blind, Configure, Loaded, OpenReport, OpenTune, Tunes


class User:
    def __init__(self, mode="play", tune=None):
        self.loop, self.ui, self.orders = Loop(), UserInterface(window=False), []
        self.commands = Commands(
            tune or LoadedTune.of(Settings(response=0.1)), mode, self.loop, self.ui, self.orders.append
        )

    def asks(self, *commands):
        for command in commands:
            self.commands.obey(command)
        self.commands.changes.finish()
        self.commands.lists.finish()


def test_a_tune_a_key_and_a_partner_change_without_a_restart_and_are_remembered(home):
    user = User()
    user.asks(OpenTune("rhythm-changes"), Configure({"key": "C"}), Act("next-partner"))
    chart = user.ui.latest(Loaded).chart
    assert (len(chart.bars), chart.key.tonic, user.orders[1].chart) == (32, 0, chart)
    assert (user.orders[2].chart, user.orders[2].settings.partner) == (None, "retrieval")
    user.commands.close()
    stored = Settings(tune="rhythm-changes", key="C", partner="retrieval", tunes={"rhythm-changes": {"key": "C"}})
    assert read_settings(home / "settings.toml")[0] == stored


def test_a_settings_file_broken_in_an_editor_is_left_alone_and_gets_the_change_once_mended(home, capfd):
    user, path = User(), home / "settings.toml"
    path.write_text('key = "C\n')
    user.asks(Configure({"trade_bars": 2}))
    user.commands.saver.flush()
    user.ui.close()
    assert (path.read_text(), user.commands.settings.trade_bars) == ('key = "C\n', 2)
    assert re.search("not stored yet.*settings.toml is damaged.*line 1", capfd.readouterr().err)
    path.write_text('key = "C"\n')
    user.commands.close()
    assert read_settings(path) == (Settings(key="C", trade_bars=2), "")


def test_a_refused_change_leaves_everything_as_it_was(tmp_path):
    user = User()
    (tmp_path / "bad.txt").write_text("| C7 | Hq |")
    user.asks(OpenTune(str(tmp_path / "bad.txt")), Configure({"partner": "nobody"}), Configure({"density": 3}))
    assert (user.orders, user.ui.latest(Settings)) == ([], Settings(response=0.1))


def test_a_playlists_songs_join_the_tunes(tmp_path):
    songs = "=".join(f"{title}=Anon=Medium Swing=C=n=[T44C7 |F7 Z" for title in ("One", "Two"))
    (tmp_path / "list.txt").write_text(f"irealbook://{songs}=")
    user = User()
    user.asks(OpenTune(str(tmp_path / "list.txt")))
    entry = user.ui.latest(Tunes).entries[-1]
    user.asks(OpenTune(entry.source, entry.song))
    assert user.commands.chart.title == "Two"


def test_the_demo_never_joins_link_whatever_is_set():
    user = User("demo")
    user.asks(Configure({"sync": "link"}))
    assert user.orders[0].settings.sync == "internal"


def test_in_a_blind_study_nothing_changes_the_conditions():
    user = User()
    user.ui.show(Blind("P1"))
    user.asks(Act("next-partner"), OpenTune("rhythm-changes"), Configure({"partner": "replay", "on_top": True}))
    assert user.commands.settings == Settings(response=0.1, on_top=True)


def test_a_tune_loads_and_the_settings_are_stored_while_a_report_is_still_being_made(home, monkeypatch):
    user, written = User(), threading.Event()
    monkeypatch.setattr("miles_bridge.app.commands._open_report", lambda path: written.wait(30) and Notice("report"))
    user.asks(OpenReport("take.mid"), OpenTune("rhythm-changes"))
    user.commands.saver.flush()
    assert read_settings(home / "settings.toml")[0].tune == "rhythm-changes"
    user.ui.show(Notice("report", "under way"))
    written.set()
    user.commands.reports.finish()
    assert Notice("report", "under way") not in user.ui.state(None)


def test_a_change_made_just_before_quitting_is_stored(home):
    commands = User().commands
    commands.obey(Configure({"trade_bars": 8}))
    commands.close()
    assert read_settings(home / "settings.toml")[0].trade_bars == 8
