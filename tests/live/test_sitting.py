"""A study's sitting beside a Link peer that is at another tempo."""

import contextlib
import os
import signal
from pathlib import Path

import pytest

from miles_bridge.takes.file import read_take
from tests.rig.running import until
from tests.study.studies import CONFIG, new_study

pytest.importorskip("rtmidi", reason="the ALSA library is not installed")
from tests.rig.studio import Keyboard, Synth, aged, link_peer, start_transport


def sitting(studio, *options):
    config = CONFIG.replace('warm_up_tune = "blues"', "").replace("choruses = 1", "choruses = 1, tempo_bpm = 240")
    study = new_study(studio.folder / "study", config.replace('"oracle-v1", "markov-v1"', '"token-random"'))
    study.record_consent("P1")
    words = ("study", "run", study.root, "P1", "--midi-api", "jack", "--start-on-note", *options)
    miles = studio.command(*words, QT_QPA_PLATFORM="offscreen")
    folder = study.slot_folder(study.sittings("P1")[0].slots[0])
    return miles, folder


def holds_room(miles, folder):
    """Whether it has its nameless reserve for a take there."""
    with contextlib.suppress(FileNotFoundError):
        files = [str(link.readlink()) for link in Path(f"/proc/{miles.process.pid}/fd").iterdir()]
        return any(file.startswith(str(folder)) and file.endswith("(deleted)") for file in files)


def test_no_take_starts_before_the_sitting_has_begun(studio):
    miles, _ = sitting(studio)
    miles.child("window").suspend()
    miles.says("ready")
    keyboard, band = Keyboard(), Synth("MILES Band")
    keyboard.send((0x90, 60, 80))
    miles.says("A DAW is here").child("window").resume()
    until(lambda: holds_room(miles, studio.folder / "study"), "the sitting to begin")
    miles.end(signal.SIGTERM)
    assert not band.presses() and not list(Path(os.environ["MILES_HOME"]).rglob("*.mid"))


def test_the_study_and_the_daw_each_keep_their_own_tempo(studio):
    peer = link_peer(97)
    miles, folder = sitting(studio)
    until(lambda: holds_room(miles, studio.folder / "study"), "the sitting to begin")
    keyboard = Keyboard()
    aged(peer, 3)
    start_transport(peer)
    keyboard.send((0x90, 60, 80))
    path = until(lambda: next(folder.glob("[!.]*.mid"), None), "the take")
    miles.end(signal.SIGTERM)
    take = read_take(path)
    assert [tempo.bpm for tempo in take.tempos] == [240] and len(take.changes.bars) == 8
    assert peer.tempo == pytest.approx(97)


def test_a_sitting_that_follows_link_starts_no_take_at_the_wrong_tempo(studio):
    peer = link_peer(97)
    miles, folder = sitting(studio, "--sync", "link")
    miles.says("ready")
    until(lambda: peer.num_peers, "MILES to join")
    keyboard = Keyboard()
    aged(peer, 3)
    start_transport(peer)
    keyboard.send((0x90, 60, 80))
    aged(peer, 3)
    miles.end(signal.SIGTERM)
    assert not list(folder.glob("*.mid")) and peer.tempo == pytest.approx(97)
