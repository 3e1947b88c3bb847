from dataclasses import replace

import pytest

from miles_bridge.errors import MilesError
from miles_bridge.protocol.settings import SOLO
from miles_bridge.takes import listing as listing_module
from miles_bridge.takes.file import take_bytes
from miles_bridge.takes.library import TakeLibrary
from miles_bridge.takes.listing import listing
from miles_bridge.takes.names import rename
from miles_bridge.takes.trash import move_to_trash
from tests.rig.bench import Bench
from tests.takes.builders import changing_take


@pytest.fixture
def folder(tmp_path):
    for minute in range(60):
        take = replace(changing_take(), started=f"2020-05-01T20:{minute:02}:00+02:00")
        (tmp_path / f"2020-05-01 20.{minute:02}.00 Test.mid").write_bytes(take_bytes(take))
    return tmp_path


def test_all_takes_are_listed_newest_first_in_batches_and_then_from_the_index(folder, monkeypatch):
    takes, _, whole = listing(folder, 50)
    assert (len(takes.entries), takes.entries[0].started[14:16], whole) == (50, "59", False)
    takes, _, whole = listing(folder, 50)
    assert (len(takes.entries), whole) == (60, True)
    monkeypatch.delattr(listing_module, "read_midi")
    assert listing(folder, 0)[0] == takes


def test_a_changed_file_and_a_damaged_index_are_read_again(folder, home):
    listing(folder)
    (folder / "2020-05-01 20.00.00 Test.mid").write_bytes(b"MThd")
    takes, damaged, _ = listing(folder)
    assert (len(takes.entries), "20.00.00" in damaged.text) == (59, True)
    next(home.rglob("*.json")).write_bytes(b"\xff{")
    assert listing(folder)[0] == takes


def test_renaming_never_replaces_a_file(tmp_path):
    for name in ("a", "b"):
        (tmp_path / f"{name}.mid").write_text(name)
    assert rename(tmp_path / "b.mid", " a ", False).name == "a (2).mid"
    assert rename(tmp_path / "a.mid", "a", False).read_text() == "a"
    with pytest.raises(MilesError, match="limited to"):
        rename(tmp_path / "a.mid", "x" * 300, False)


def test_a_take_that_the_trash_refuses_stays(tmp_path, monkeypatch):
    def refuse(path):
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr("send2trash.send2trash", refuse)
    (path := tmp_path / "a.mid").touch()
    with pytest.raises(MilesError, match="Permission denied"):
        move_to_trash(path)
    assert path.exists()


@pytest.mark.parametrize(("trade_bars", "kept"), [(SOLO, True), (4, False)])
def test_a_take_without_the_player_is_kept_only_if_it_is_a_solo(tmp_path, trade_bars, kept):
    bench = Bench(trade_bars=trade_bars, choruses=1)
    bench.run(bench.start() + 30)
    assert (TakeLibrary(lambda notice: None).save(bench.recording, tmp_path) is not None) == kept
