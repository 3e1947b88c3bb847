import configparser
import shlex
import subprocess
import sys

import pytest
from PySide6.QtGui import QImage

from miles_bridge.ui.icon_file import save_icon
from tests.support import miles, needs

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="only Linux keeps its menu under HOME")


@pytest.fixture
def menu(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("SUDO_USER", raising=False)
    return tmp_path / ".local" / "share" / "applications"


@linux_only
def test_the_launcher_starts_miles_from_a_folder_with_spaces_and_is_removed(menu, tmp_path, home):
    needs("desktop-file-validate")
    folder = tmp_path / "Zoë's music"
    folder.symlink_to(sys.prefix)
    for _ in range(2):
        subprocess.run([folder / "bin" / "python", "-m", "miles_bridge", "launcher"], check=True)
    (path,) = menu.iterdir()
    subprocess.run(["desktop-file-validate", path], check=True)
    file = configparser.ConfigParser()
    file.read(path, encoding="utf-8")
    entry = file["Desktop Entry"]
    assert (entry["Name"], entry["Terminal"]) == ("MILES", "false")
    assert QImage(entry["Icon"]).width() >= 128
    words = shlex.split(entry["Exec"])
    assert words[0].startswith(str(folder))
    assert subprocess.check_output([*words, "--version"], cwd=entry["Path"]).startswith(b"miles ")

    assert miles("launcher", "--remove").stdout.startswith("Removed")
    assert not [*menu.iterdir(), *home.iterdir()]


@linux_only
def test_removing_a_launcher_that_is_not_there_says_so(menu):
    done = miles("launcher", "--remove")
    assert done.returncode == 0
    assert done.stdout.startswith("There is no launcher")


@pytest.mark.parametrize(("suffix", "start"), [("ico", b"\0\0\1\0"), ("icns", b"icns")])
def test_the_icon_is_written_for_windows_and_macos(qapp, tmp_path, suffix, start):
    save_icon(path := tmp_path / f"icon.{suffix}")
    assert path.read_bytes().startswith(start)
    assert QImage(str(path)).width() >= 128
