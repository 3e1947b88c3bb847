"""Keyboards and synths that come and go, and a DAW that sends MILES's notes back. Every message is sent once."""

import signal
from time import perf_counter

import pytest

from miles_bridge.drivers.midi_system import MidiSystem
from miles_bridge.drivers.ports import MidiPorts
from miles_bridge.music.midi_events import is_press
from miles_bridge.music.notes import Note
from miles_bridge.protocol.settings import Settings
from tests.rig.running import until
from tests.support import run_of

pytest.importorskip("rtmidi", reason="the ALSA library is not installed")
from tests.rig.studio import Keyboard, Synth


def plugged(**settings):
    system = MidiSystem("jack")
    ports = MidiPorts(system, virtual=True, notify=lambda notice: None)
    ports.plug(Settings(**settings))
    ports.scan()
    return ports, system.wiring.settle


def presses(ports):
    return [message[1] for _, message in ports.poll() if is_press(message)]


def test_existing_ports_and_a_keyboard_that_is_plugged_in_again(studio):
    keyboard, synth = Keyboard(None, "Grand 88"), Synth(None, "Tenor")
    bridge = studio.miles("--in", "grand", "--out", "Tenor", "--start-on-note", "--tempo", 300)
    keyboard.send((0x90, 60, 80))
    synth.hears()
    keyboard.client.delete()
    bridge.says("no MIDI input 'grand'")
    keyboard = Keyboard(None, "Grand 88")
    until(lambda: "Grand 88:port\n   MILES" in studio.connections())
    keyboard.play([Note(0, 1, 62)], perf_counter(), 300).join()
    until(lambda: b"[128,62,0]" in next(bridge.folder.glob(".*.journal*")).read_bytes(), "the note in the journal", 20)
    assert bridge.end(signal.SIGTERM) == 0
    assert [note.pitch for note in bridge.takes()[0].player_notes] == [60, 62]
    assert not synth.sounding()


def test_plugging_in_other_keyboards_during_a_take_loses_no_note(studio):
    bridge = studio.miles("--sync", "internal", "--tempo", 400)
    band = Synth("MILES Band")
    band.hears()
    for _ in range(8):
        Keyboard(None, "Grand 88").client.delete()
    assert bridge.end(signal.SIGTERM) == 0
    assert not band.sounding()


def test_a_keyboard_that_is_unplugged_and_back_between_two_scans(studio):
    keyboard = Keyboard(None, "Grand")
    ports, settle = plugged(in_port="Grand")
    daw = Keyboard()
    for _ in range(3):
        keyboard.client.delete()
        keyboard = Keyboard(None, "Grand")
        daw.send((0x90, 60, 80))
        settle()
        assert presses(ports) == [60]
        ports.scan()
        settle()
        keyboard.send((0x90, 62, 80))
        daw.send((0x90, 62, 80))
        settle()
        assert presses(ports) == [62]
        keyboard.send((0x90, 64, 80))
        settle()
        assert presses(ports) == [64]


@pytest.mark.parametrize("missed", [True, False], ids=["for a while", "between two scans"])
def test_a_synth_that_is_unplugged_in_mid_note_gets_the_release_when_it_returns(studio, missed):
    synth = Synth(None, "Ténor")
    ports, settle = plugged(out_port="ténor")
    settle()
    ports.send("out", (0x90, 62, 80))
    synth.hears()
    synth.unplug()
    settle()
    if missed:
        ports.scan()
        assert ports.trouble("out")
    ports.send("out", (0x80, 62, 0))
    returned = Synth(None, "Ténor")
    ports.scan()
    settle()
    ports.send("out", (0x90, 64, 80))
    ports.scan()
    until(lambda: (0x80, 62, 0) in [message for _, message in returned.log], "the release", 10)
    assert returned.sounding() == {(0, 64)}


@pytest.mark.parametrize(("sync", "idle"), [("auto", []), ("midi-clock", [(0xF8,)])])
def test_a_keyboards_own_clock_counts_only_between_its_start_and_its_stop(studio, sync, idle):
    keyboard = Keyboard(None, "Grand")
    ports, settle = plugged(in_port="Grand", sync=sync)
    settle()
    for status in (0xF8, 0xFA, 0xF8, 0xFC, 0xF8):
        keyboard.send((status,))
    settle()
    assert [message for _, message in ports.poll()] == [*idle, (0xFA,), (0xF8,), (0xFC,), *idle]


def test_an_echo_that_is_softer_transposed_and_late(studio):
    bridge = studio.miles("--trade", 2, "--tempo", 200, "--choruses", 1, "--start-on-note", "--seed", 1)
    keyboard, daw, outputs = Keyboard(), Keyboard(name="DAW"), [Synth(), Synth("MILES Band")]
    call = [note for start in (0, 16) for note in run_of([60, 62, 64, 65, 67, 69, 70, 72], start)]
    keyboard.play(call, perf_counter(), 200)

    def send_back():
        for log in (synth.log for synth in outputs):
            while log and log[0][0] < perf_counter() - 0.35:
                if (message := log.pop(0)[1])[0] < 0xA0:
                    daw.send((message[0], message[1] + 2, round(0.9 * message[2])))
        return "Saved" in bridge.output

    until(send_back)
    assert [note.pitch for note in bridge.says("feedback").takes()[0].player_notes] == [note.pitch for note in call]
