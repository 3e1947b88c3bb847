import re
import sys
import tomllib
from pathlib import Path

import pytest

from miles_bridge.app.settings_file import read_settings, store_settings
from miles_bridge.errors import MilesError
from miles_bridge.protocol.settings import Settings

VERSION_1 = """format_version = 1
tune = "rhythm-changes"  # for Friday
trade_bars = 8
lowest_pitch = 96
highest_pitch = 108
muted_parts = ["drums"]
in_port = "Clavé 88"

[cc]
start = 20
"""
STORED = Settings(
    tune="rhythm-changes",
    trade_bars=8,
    lowest_pitch=96,
    highest_pitch=108,
    muted_parts=("drums",),
    in_port="Clavé 88",
    cc={"start": 20},
)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "settings.toml"


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n")])
def test_version_one_opens_however_an_editor_saved_it(path, encoding, newline):
    path.write_text(VERSION_1, encoding=encoding, newline=newline)
    assert read_settings(path) == (STORED, "")


def test_every_setting_that_release_0_1_1_wrote_opens_with_its_value():
    written = Path(__file__).with_name("settings_0.1.1.toml")
    stored = tomllib.loads(written.read_text(encoding="utf-8"))
    del stored["format_version"]
    settings, complaint = read_settings(written)
    assert (complaint, len(stored)) == ("", 36)
    for name, value in stored.items():
        assert getattr(settings, name) == (tuple(value) if isinstance(value, list) else value)
        assert getattr(settings, name) != getattr(Settings(), name)


def test_settings_that_do_not_go_together_cost_no_others(path):
    path.write_text("lowest_pitch = 90\ndensity = 1\nlater_trades = [4, 0]\n", encoding="utf-8")
    settings, complaint = read_settings(path)
    assert settings == Settings(density=1.0, later_trades=(4, 0))
    assert "at least an octave" in complaint


def test_storing_changes_only_its_own_lines(path):
    path.write_text("future = 1\n" + VERSION_1, encoding="utf-8")
    changes = {"trade_bars": 2, "in_port": None, "on_top": True, "cc": {"stop": 21}}
    store_settings(path, changes | {"armed": False, "seed": 4})
    assert read_settings(path)[0] == STORED.changed(changes)
    assert all(text in path.read_text(encoding="utf-8") for text in ("# for Friday", "future = 1"))


def test_one_bad_value_costs_only_itself(path):
    path.write_text("response = 7\n" + VERSION_1, encoding="utf-8")
    settings, complaint = read_settings(path)
    assert settings == STORED
    assert "response takes a number from 0 to 1" in complaint


@pytest.mark.parametrize(
    ("line", "cause"),
    [("trade_bars = = 8", "line 2"), ("trade_bars\u00a0= 8", "line 2.*no-break space"), ("key = “C”", "line 2.*curly")],
)
def test_a_damaged_file_is_reported_and_left_as_it_is(path, line, cause):
    path.write_text(text := f"# mine\n{line}\n", encoding="utf-8")
    assert re.search(cause, read_settings(path)[1])
    with pytest.raises(MilesError, match=cause):
        store_settings(path, {"trade_bars": 2})
    assert [file.read_text(encoding="utf-8") for file in path.parent.iterdir()] == [text]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has other permissions, and symlinks need a privilege")
def test_a_symlink_stays_one_and_its_file_keeps_its_permissions(path):
    (dotfile := path.with_name("dotfile.toml")).write_text(VERSION_1, encoding="utf-8")
    dotfile.chmod(0o600)
    path.symlink_to(dotfile.name)
    store_settings(path, {"trade_bars": 2})
    assert path.is_symlink()
    assert (read_settings(dotfile)[0].trade_bars, dotfile.stat().st_mode & 0o777) == (2, 0o600)
