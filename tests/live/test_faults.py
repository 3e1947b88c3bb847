"""Faults against the running command. Each must leave no stuck note, keep the take and say what happened."""

import os
import signal
import subprocess
from time import perf_counter

import pytest

from miles_bridge.music.line import LANDING_BEATS, PICKUP_BEATS
from miles_bridge.takes.file import read_take
from tests.rig.running import until
from tests.support import plug_in

pytest.importorskip("rtmidi", reason="the ALSA library is not installed")
from tests.rig.studio import Keyboard, Synth, link_peer, sleep_until, start_transport

PLAYED = [60, 64]


def call(keyboard):
    keyboard.perform([(perf_counter() + i / 20, m) for i, m in enumerate([(144, 60, 80), (128, 60, 0), (144, 64, 80)])])


def in_mid_note(studio, *words, partner="Drone", bpm=200, **options):
    """MILES holding a note in its first one-bar turn, after a call whose last key is still down."""
    words = ("--partner", plug_in(partner), "--trade", 1, "--tempo", bpm, "--start-on-note", *words)
    bridge = studio.miles(*words, **options)
    studio.keyboard, synth = Keyboard(), Synth()
    call(studio.keyboard)
    synth.hears()
    return bridge, synth


def kept(bridge, synth):
    synth.falls_silent()
    take = bridge.takes()[0]
    assert [note.pitch for note in take.player_notes][:2] == PLAYED
    assert take.miles_notes
    return take


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_signal_to_the_whole_group_in_a_clock_stream(studio, name):
    bridge, synth = in_mid_note(studio)
    studio.keyboard.perform(studio.keyboard.roll(perf_counter(), 60, 300))
    os.killpg(bridge.process.pid, getattr(signal, name))
    assert bridge.says("Saved").end() == 0
    kept(bridge, synth)


@pytest.mark.parametrize("kill", [os.kill, os.killpg])
def test_the_main_process_killed(studio, kill):
    bridge, synth = in_mid_note(studio)
    children = bridge.children()
    bridge.has_journalled()
    kill(bridge.process.pid, signal.SIGKILL)
    bridge.end()
    until(lambda: not any(child.is_running() for child in children), "no orphan", 10)
    assert not bridge.takes()
    studio.miles().says("Recovered")
    kept(bridge, synth)
    until(lambda: len(list(bridge.folder.iterdir())) == 1)


@pytest.mark.parametrize(("name", "word"), [("SIGKILL", "stopped"), ("SIGSTOP", "hung")])
def test_the_partners_process_killed_or_hung(studio, name, word):
    bridge, synth = in_mid_note(studio, partner="Quarters")
    bridge.child("partner").send_signal(getattr(signal, name))
    bridge.says(f"process {word} and was restarted")
    since = len(synth.log)
    until(lambda: {(0x90, 70, 50), (0x90, 70, 51)} <= {message for _, message in synth.log[since:]}, "the partner")
    bridge.end(signal.SIGTERM)
    take = kept(bridge, synth)
    assert all(take.phrase(turn).notes for turn in take.turns[:-1] if turn.side == "miles")


def test_the_window_frozen_and_then_killed(studio):
    bridge, synth = in_mid_note(studio, partner="Quarters", window=True)
    window = bridge.child("window")
    window.suspend()
    synth.hears(8)
    window.kill()
    bridge.says("The window")
    synth.hears(12)
    bridge.end(signal.SIGTERM)
    assert [note.onset_beats for note in kept(bridge, synth).miles_notes][:12] == [b for b in range(24) if b % 8 >= 4]


@pytest.mark.parametrize("named", [False, True], ids=["virtual ports", "named ports"])
def test_the_timing_process_killed(studio, named):
    if not named:
        # With the named ports' clients dying as well, such a server can hang for good.
        studio.restart_jack_in_real_time()
    synth, band = (Synth(None, "Tenor"), Synth(None, "Combo")) if named else (None, None)
    ports = ["--out", "Tenor", "--band-out", "Combo"] * named
    bridge = studio.miles("--partner", plug_in("Drone"), "--trade", 1, "--tempo", 100, "--start-on-note", *ports)
    keyboard, synth, band = Keyboard(), synth or Synth(), band or Synth("MILES Band")
    call(keyboard)
    synth.hears()
    bridge.has_journalled()
    until(lambda: {1, 2} <= {channel for channel, _ in band.sounding()}, "bass and comping")
    bridge.child("timing").kill()
    bridge.says("timing process stopped").says("Saved")
    kept(bridge, synth)
    band.falls_silent()
    call(keyboard)
    synth.hears(2)


def test_quitting_while_the_midi_server_stalls(studio):
    bridge, synth = in_mid_note(studio, bpm=100)
    studio.jack.send_signal(signal.SIGSTOP)
    bridge.process.terminate()
    sleep_until(perf_counter() + 1.5)
    studio.jack.send_signal(signal.SIGCONT)
    assert bridge.end() == 0
    kept(bridge, synth)


def test_the_timing_process_killed_while_it_starts(studio):
    bridge = studio.command("--no-window")
    bridge.child("timing").kill()
    assert bridge.says("timing process stopped while starting").end() == 1


def test_quitting_before_it_has_joined_link(studio):
    bridge = studio.command("--no-window")
    until(lambda: "MILES Band" in studio.connections())
    assert bridge.end(signal.SIGTERM) == 0
    assert "MILES" not in studio.connections()


def test_the_link_peer_vanishing_in_mid_answer(studio):
    peer = link_peer(240)
    bridge = studio.miles("--partner", plug_in("Drone"), "--trade", 1).says("1 peer")
    keyboard, synth = Keyboard(), Synth()
    start_transport(peer)
    bridge.says("YOU")
    call(keyboard)
    synth.hears()
    peer.enabled = False
    bridge.says("Link peer has gone")
    synth.hears(2)
    bridge.end(signal.SIGTERM)
    kept(bridge, synth)


def test_the_clock_vanishing_in_mid_answer(studio):
    bridge = studio.miles("--partner", plug_in("Drone"), "--trade", 1)
    keyboard, synth = Keyboard(), Synth()
    keyboard.perform(keyboard.roll(perf_counter(), 5, 200, (0xFA,)))
    call(keyboard)
    bridge.says("MIDI clock stopped").says("Saved")
    kept(bridge, synth)


def test_the_midi_server_going_away_and_coming_back(studio):
    bridge, _ = in_mid_note(studio)
    studio.jack.kill()
    bridge.says("MIDI server went away").says("Saved")
    (take,) = bridge.takes()
    assert ([note.pitch for note in take.player_notes], len(take.miles_notes)) == (PLAYED, 1)
    studio.start_jack()
    until(lambda: "MILES Out" in studio.connections())
    assert bridge.end(signal.SIGTERM) == 0


def test_the_tempo_jumping_between_20_and_999(studio):
    peer = link_peer(999)
    bridge = studio.miles("--trade", 2).says("1 peer")
    keyboard, synth, band = Keyboard(), Synth(), Synth("MILES Band")
    start_transport(peer)
    bridge.says("MILES from")
    call(keyboard)
    for bpm in (20, 999) * 8:
        peer.tempo, target = bpm, peer.beat + (0.06 if bpm == 20 else 5)
        until(lambda target=target: peer.beat > target)
    peer.playing = False
    bridge.says("Saved")
    band.falls_silent()
    take = kept(bridge, synth)
    assert {round(tempo.bpm) for tempo in take.tempos} == {20, 999}
    assert all((note.onset_beats - LANDING_BEATS) % 16 >= 8 - PICKUP_BEATS - LANDING_BEATS for note in take.miles_notes)


def test_five_thousand_messages_a_second(studio):
    bridge, synth = in_mid_note(studio, partner="Quarters")
    now = perf_counter()
    burst = [(0x91, 30, 90), (0xB1, 1, 5), (0xD1, 9), (0xF0, 0x7D, 1, 2, 3, 0xF7), (0x81, 30, 0)]
    studio.keyboard.perform([(now + index / 1000, message) for index in range(4000) for message in burst]).join()
    bridge.says("a second are arriving").end(signal.SIGTERM)
    assert [note.onset_beats for note in kept(bridge, synth).miles_notes][:8] == [4, 5, 6, 7, 12, 13, 14, 15]


def test_two_hundred_quick_starts_and_stops(studio):
    bridge = studio.miles("--cc", "start=20", "--cc", "stop=21", "--count-in", 0, "--tempo", 999)
    keyboard, synth, band, now = Keyboard(), Synth(), Synth("MILES Band"), perf_counter()
    script = [(0, (0xB0, 20, 127)), (0.055, (0x90, 60, 80)), (0.06, (0x80, 60, 0)), (0.062, (0xB0, 21, 127))]
    keyboard.perform([(now + take * 0.065 + at, message) for take in range(200) for at, message in script]).join()
    bridge.says("Saved", 200).end(signal.SIGTERM)
    assert [len(take.player_notes) for take in bridge.takes()] == [1] * 200
    assert band.presses()
    assert (synth.sounding(), band.sounding()) == (set(), set())


@pytest.mark.parametrize(("options", "cause"), [("ro", "Read-only"), ("size=4k", "No space")])
def test_a_read_only_or_full_takes_folder(studio, home, options, cause):
    (studio.folder / "takes").mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", options, "takes", studio.folder / "takes"], check=True)
    if options != "ro":
        (studio.folder / "takes" / "filler").write_bytes(bytes(4096))
    bridge, synth = in_mid_note(studio)
    bridge.says(cause)
    synth.hears(2)
    bridge.end(signal.SIGTERM)
    bridge.folder = home / "takes"
    kept(bridge, synth)


def test_a_damaged_settings_file_take_and_journal(studio, home):
    (home / "settings.toml").write_bytes(b"partner = \xff[[")
    (studio.folder / "takes").mkdir()
    (studio.folder / "takes" / "old.mid").write_bytes(b"MThd\0\0\0\6\0\1\0\2\3\xc0MTrk\0\0")
    (studio.folder / "takes" / ".cut.journal1").write_bytes(b'["Began", {"chart": 5}]\n["Pla')
    bridge, synth = in_mid_note(studio, window=True)
    bridge.says("settings.toml are damaged").says("old.mid is a damaged MIDI file").end(signal.SIGTERM)
    synth.falls_silent()
    assert read_take(min(bridge.folder.glob("*.mid"))).miles_notes
    assert (home / "settings.toml").read_bytes() == b"partner = \xff[["
