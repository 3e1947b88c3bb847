"""What the window's commands do in the session."""

import re
import select
import socket

import pytest

from miles_bridge.app.commands import Commands
from miles_bridge.app.loaded_tune import LoadedTune
from miles_bridge.app.processes.channel import Channel
from miles_bridge.app.screen import Screen
from miles_bridge.app.settings_file import read_settings
from miles_bridge.app.worker import Mailbox, Worker
from miles_bridge.protocol.events import Notice
from miles_bridge.protocol.settings import Settings
from miles_bridge.protocol.window import Act, Blind, Configure, Loaded, OpenTune, Tunes


class Office:
    def __init__(self, mode="play"):
        self.mailbox, self.screen, self.orders = Mailbox(), Screen(window=False), []
        self.commands = Commands(
            LoadedTune.of(Settings(response=0.1)), mode, self.mailbox, self.screen, self.orders.append
        )

    def obey(self, *commands):
        for command in commands:
            self.commands.obey(command)
        for _ in range(2):
            self.commands.worker.finish()
            self.mailbox.deliver()

    def close(self):
        disk = Worker(self.mailbox, pytest.fail)
        self.commands.close(disk)
        disk.finish()


def test_a_tune_a_key_and_a_partner_change_without_a_restart_and_are_remembered(home):
    office = Office()
    office.obey(OpenTune("rhythm-changes"), Configure({"key": "C"}), Act("next-partner"))
    chart = office.screen.latest(Loaded).chart
    assert (len(chart.bars), chart.key.tonic, office.orders[1].chart) == (32, 0, chart)
    assert (office.orders[2].chart, office.orders[2].settings.partner) == (None, "retrieval")
    office.close()
    assert read_settings(home / "settings.toml")[0] == Settings(tune="rhythm-changes", key="C", partner="retrieval")


def test_a_settings_file_broken_in_an_editor_is_left_alone_and_gets_the_change_once_mended(home, capfd):
    office, path = Office(), home / "settings.toml"
    path.write_text('key = "C\n')
    office.obey(Configure({"trade_bars": 2}))
    office.commands.tick(office.commands.worker)
    office.obey()
    office.screen.close()
    assert (path.read_text(), office.commands.settings.trade_bars) == ('key = "C\n', 2)
    assert re.search("not stored yet.*settings.toml is damaged.*line 1", capfd.readouterr().err)
    path.write_text('key = "C"\n')
    office.close()
    assert read_settings(path) == (Settings(key="C", trade_bars=2), "")


def test_a_refused_change_leaves_everything_as_it_was(tmp_path):
    office = Office()
    (tmp_path / "bad.txt").write_text("| C7 | Hq |")
    office.obey(OpenTune(str(tmp_path / "bad.txt")), Configure({"partner": "nobody"}), Configure({"density": 3}))
    assert (office.orders, office.screen.latest(Settings)) == ([], Settings(response=0.1))


def test_a_playlists_songs_join_the_tunes(tmp_path):
    songs = "=".join(f"{title}=Anon=Medium Swing=C=n=[T44C7 |F7 Z" for title in ("One", "Two"))
    (tmp_path / "list.txt").write_text(f"irealbook://{songs}=")
    office = Office()
    office.obey(OpenTune(str(tmp_path / "list.txt")))
    entry = office.screen.latest(Tunes).entries[-1]
    office.obey(OpenTune(entry.source, entry.song))
    assert office.commands.chart.title == "Two"


def test_the_demo_never_joins_link_whatever_is_set():
    office = Office("demo")
    office.obey(Configure({"sync": "link"}))
    assert office.orders[0].settings.sync == "internal"


def test_in_a_blind_study_nothing_changes_the_conditions():
    office = Office()
    office.screen.show(Blind("P1"))
    office.obey(Act("next-partner"), OpenTune("rhythm-changes"), Configure({"partner": "replay", "on_top": True}))
    assert office.commands.settings == Settings(response=0.1, on_top=True)


def test_in_a_blind_study_the_folders_name_is_not_shown(capfd, tmp_path):
    screen = Screen(window=False)
    screen.show(Blind("P1"), Notice("take", f"Saved {tmp_path / 'oracle-or-markov' / 'take.mid'}", "info"))
    screen.close()
    assert capfd.readouterr().out == ""


def test_a_channel_never_blocks_on_a_reader_that_is_not_reading():
    ours, theirs = map(Channel, socket.socketpair())
    for index in range(50):
        ours.send((index, bytes(100_000)))
    assert ours.backlog_bytes > 0
    received = []
    while len(received) < 50:
        ours.flush()
        select.select([theirs], [], [], 5)
        received += theirs.receive()
    assert [index for index, _ in received] == list(range(50))
    ours.close()
    with pytest.raises(EOFError):
        theirs.receive()
