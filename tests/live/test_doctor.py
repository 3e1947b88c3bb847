import re
import signal
import tomllib
from time import perf_counter

import pytest

from tests.support import run_of

pytest.importorskip("rtmidi", reason="the ALSA library is not installed")
from tests.rig.studio import Keyboard, link_peer, sleep_until


def test_it_reports_notes_link_clock_and_feedback(studio):
    peer = link_peer(97)
    doctor = studio.command("doctor", "--seconds", 4).says("Listening")
    keyboard = Keyboard()
    studio.connect("MILES Out:MILES Out", "MILES In:MILES In")
    keyboard.play(run_of([60, 62, 64]), perf_counter(), 240)
    keyboard.perform(keyboard.roll(perf_counter(), 20, 150, (0xFA,)))
    assert doctor.end() == 1
    report = " ".join(doctor.output.split())
    for expected in ("ok MIDI system jack", "Notes 3 arrived", "1 peer at 97.0 bpm", "Start Stop Sync", "fix Feedback"):
        assert expected in report
    assert float(re.search(r"ok MIDI clock ([\d.]+) bpm", report)[1]) == pytest.approx(150, abs=5)
    assert peer.tempo == pytest.approx(97)


def test_a_peer_that_comes_while_it_listens_keeps_its_tempo(studio):
    doctor = studio.command("doctor", "--seconds", 4).says("Listening")
    sleep_until(perf_counter() + 2)
    peer = link_peer(97, age_s=0)
    doctor.says("1 peer at 97.0 bpm")
    assert peer.tempo == pytest.approx(97)


def test_it_measures_a_loop_and_stores_the_offsets(studio, home):
    doctor = studio.command("doctor", "--seconds", 3, "--save").says("Listening")
    studio.connect("MILES Out:MILES Out", "MILES In:MILES In")
    assert doctor.end() == 0
    stored = tomllib.loads((home / "settings.toml").read_text())
    assert 0 < stored["input_latency_ms"] == stored["output_latency_ms"]
    assert "ms round the loop" in doctor.output


def test_a_window_that_cannot_open_is_explained_once_and_miles_runs_on(studio):
    assert "ok   Window" in studio.command("doctor", "--seconds", 0).says("Feedback").output
    doctor = studio.command("doctor", "--seconds", 0, QT_QPA_PLATFORM="absent")
    assert doctor.says("fix  Window").says("libxcb-cursor0").end() == 1
    bridge = studio.miles(window=True, QT_QPA_PLATFORM="absent").says("runs without it").says("waiting")
    assert bridge.end(signal.SIGTERM) == 0
    assert "Reinstalling" not in bridge.output


def test_without_a_midi_system_each_command_says_what_to_install(studio):
    studio.jack.terminate()
    studio.jack.wait()
    for words in (["doctor"], ["ports"], ["--no-window"], []):
        command = studio.command(*words, "--midi-api", "jack", DISPLAY="", WAYLAND_DISPLAY="", QT_QPA_PLATFORM="")
        assert command.end() == 1
        assert "install jackd2" in " ".join(command.output.split())
        assert "Cannot connect" not in command.output


@pytest.mark.parametrize("words", [["ports"], ["doctor", "--seconds", 0], ["--out", "Alto"], ["demo", "--choruses", 1]])
def test_every_way_out_closes_its_jack_clients(studio, words):
    """A client that only exits stalls the server, and the DAW with it."""
    options = ["--no-window", "--tempo", 999] if words[0] not in ("ports", "doctor") else []
    studio.command(*words, *options).end()
    studio.connections()
    assert "ClientKill" not in studio.jack_log.read_text()
