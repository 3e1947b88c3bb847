"""A real disk that fills up, with the takes and the spare folders on it."""

import contextlib
import ctypes
import signal
import subprocess
from time import perf_counter

import pytest

from miles_bridge.takes.file import read_take
from miles_bridge.takes.journal import lines_of
from miles_bridge.takes.library import TakeLibrary
from tests.rig.running import until
from tests.support import needs, run_of
from tests.takes.test_takes import played, recorded
from tests.ui.desktop import x_server

pytest.importorskip("rtmidi", reason="the ALSA library is not installed")
from tests.rig.studio import Keyboard


class Disk:
    def __init__(self, folder):
        folder.mkdir(exist_ok=True)
        subprocess.run(["mount", "-t", "tmpfs", "-o", "size=1m", "disk", folder], check=True)
        self.takes, self.filler = folder / "takes", folder / "filler"

    def fill(self):
        with self.filler.open("ab", buffering=0) as file, contextlib.suppress(OSError):
            while True:
                file.write(bytes(4096))

    def journal(self):
        return b"".join(path.read_bytes() for path in self.takes.glob(".*.journal*"))

    def pitches(self):
        (path,) = self.takes.glob("*.mid")
        return [note.pitch for note in read_take(path).player_notes]


PITCHES = [40 + index % 40 for index in range(78)]


def long_feed():
    return played(notes=run_of(PITCHES, step=0.05))[1]


def without_a_reserve(disk, feed):
    """An archive whose disk filled up a third of the way through a take that it had no room to reserve for."""
    disk.fill()
    archive = TakeLibrary(lambda notice: None)
    archive.begin(disk.takes)
    disk.filler.unlink()
    archive.note(feed[: len(feed) // 3])
    disk.fill()
    archive.note(feed[len(feed) // 3 :])
    return archive


def test_the_journal_stays_whole_while_something_takes_all_the_room_that_appears(studio, home):
    disk, feed, archive = Disk(home), long_feed(), TakeLibrary(lambda notice: None)
    archive.reserve(disk.takes)
    disk.fill()
    archive.begin(disk.takes)
    for event in feed:
        disk.fill()
        archive.note([event])
    assert disk.journal() == lines_of(feed)
    disk.fill()
    archive.save(recorded(feed), disk.takes)
    assert (disk.pitches(), disk.journal()) == (PITCHES, b"")


def test_a_journal_that_cannot_move_stays_and_catches_up(studio, home):
    disk, feed = Disk(home), long_feed()
    archive = without_a_reserve(disk, feed)
    assert len(lines_of(feed[: len(feed) // 3])) <= len(disk.journal()) < len(lines_of(feed))
    disk.filler.unlink()
    archive.note([])
    assert disk.journal() == lines_of(feed)
    disk.fill()
    assert archive.save(recorded(feed), disk.takes) is None
    assert disk.journal() == lines_of(feed)
    assert "comes back" in archive.unsaved()


def test_a_journal_moves_whole_to_a_spare_folder_on_another_disk(studio, home):
    disk, feed = Disk(studio.folder / "disk"), long_feed()
    without_a_reserve(disk, feed)
    assert next(home.glob("takes/.*.journal*")).read_bytes() == lines_of(feed)
    assert not disk.journal()


def in_a_take(studio, disk, *words, **options):
    bridge = studio.miles("--takes", disk.takes, "--start-on-note", "--trade", 16, *words, **options)
    return bridge, Keyboard()


def play(keyboard, pitches):
    keyboard.play(run_of(pitches), perf_counter() + 0.2, 1500).join()


def test_the_disk_filling_in_a_take(studio, home):
    disk = Disk(home)
    bridge, keyboard = in_a_take(studio, disk)
    play(keyboard, PITCHES[:10])
    until(disk.journal)
    disk.fill()
    play(keyboard, PITCHES[10:])
    until(lambda: disk.journal().count(b"Played") == 2 * len(PITCHES), "every note in the journal", 20)
    assert bridge.end(signal.SIGTERM) == 0
    assert disk.pitches() == PITCHES


def unsaved(studio, home, *words, **options):
    (disk := Disk(home)).fill()
    bridge, studio.keyboard = in_a_take(studio, disk, *words, **options)
    bridge.says("no room for a take")
    play(studio.keyboard, PITCHES[:20])
    bridge.says("It plays on")
    return disk, bridge


def test_a_take_is_saved_as_soon_as_there_is_space(studio, home):
    disk, bridge = unsaved(studio, home, "--cc", "stop=21")
    studio.keyboard.send((0xB0, 21, 127))
    bridge.says("MILES saves the take")
    disk.filler.unlink()
    assert bridge.says("Saved").end(signal.SIGTERM) == 0
    assert disk.pitches() == PITCHES[:20]


def test_quitting_with_an_unsaved_take_and_no_window(studio, home):
    _, bridge = unsaved(studio, home)
    assert bridge.end(signal.SIGINT) == 1
    bridge.says("could not be saved (No space left on device), is lost")


def on_window(env, *words):
    search = ["search", "--sync", "--onlyvisible", "--name", "^MILES$"]
    return subprocess.check_output(["xdotool", *search, *words], env=env, timeout=60)


def close_window(env):
    """Send what a window manager sends when the close button is pressed."""
    x11, long = ctypes.CDLL("libX11.so.6"), ctypes.c_long
    x11.XOpenDisplay.restype = ctypes.c_void_p
    window, display = int(on_window(env).split()[0]), ctypes.c_void_p(x11.XOpenDisplay(env["DISPLAY"].encode()))
    protocols, delete = (x11.XInternAtom(display, name, 0) for name in (b"WM_PROTOCOLS", b"WM_DELETE_WINDOW"))
    client_message = (long * 24)(33, 0, 0, 0, window, protocols, 32, delete)
    x11.XSendEvent(display, long(window), 0, long(0), client_message)
    x11.XCloseDisplay(display)


@pytest.mark.parametrize("frees_space", [True, False])
def test_closing_the_window_on_an_unsaved_take_asks_first(studio, home, frees_space):
    needs("Xvfb", "xdotool")
    with x_server() as env:
        disk, bridge = unsaved(studio, home, window=True, DISPLAY=env["DISPLAY"], QT_QPA_PLATFORM="xcb")
        close_window(env)
        bridge.says("MILES waits")
        if frees_space:
            disk.filler.unlink()
            assert bridge.end() == 0
            assert disk.pitches() == PITCHES[:20]
        else:
            on_window(env, "windowfocus", "--sync", "key", "Tab", "Tab", "space")
            assert bridge.end() == 1
