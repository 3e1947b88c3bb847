"""A keyboard, no DAW and no options: what comes out of JACK's playback ports."""

import signal
from time import perf_counter

import pytest

from tests.rig.recorder import RATE, Recorder, pitch_of
from tests.rig.running import until

pytest.importorskip("rtmidi", reason="the ALSA library is not installed")
from tests.rig.studio import Keyboard, Synth, link_peer

AUDIBLE, SILENT = 0.005, 0.0002


def plugged_in(studio):
    piano = Keyboard(None, "Digital Piano")
    until(lambda: "Digital Piano:port\n   MILES" in studio.connections(), "the keyboard to be opened")
    return piano


def sound_comes_on(studio):
    until(studio.sound_is_on, "the sound to reach the playback ports")


def falls_silent(recorder):
    def last_second():
        audio = recorder.audio(since_s)
        return len(audio) > RATE and abs(audio[-RATE // 2 :]).max() < SILENT

    since_s = perf_counter()
    until(last_second, "silence")


def heard(recorder, piano, pitch):
    """The pitch that a key brings out."""

    def note():
        audio = recorder.audio(struck_s)
        loud = (abs(audio) > AUDIBLE).nonzero()[0]
        return len(loud) and len(audio) > loud[0] + RATE // 4 and [audio[loud[0] + RATE // 20 : loud[0] + RATE // 4]]

    struck_s = perf_counter()
    piano.send((0x90, pitch, 100))
    (audio,) = until(note, "the key to sound")
    piano.send((0x80, pitch, 0))
    falls_silent(recorder)
    return pitch_of(audio)


def test_a_keyboard_that_is_plugged_in_sounds_its_own_pitches(studio):
    studio.miles()
    through, recorder = Keyboard(None, "Midi Through"), Recorder(studio)
    piano = plugged_in(studio)
    sound_comes_on(studio)
    assert [heard(recorder, piano, pitch) for pitch in (60, 67, 51)] == [60, 67, 51]
    assert "Midi Through:port\n   " not in studio.connections()

    piano.send((0xB0, 64, 127))
    piano.send((0x90, 48, 100))
    until(lambda: recorder.peak(perf_counter() - 0.1) > AUDIBLE)
    piano.client.delete()
    falls_silent(recorder)
    assert heard(recorder, plugged_in(studio), 72) == 72
    through.client.delete()


def test_once_a_daw_passes_the_keyboard_on_there_is_silence_and_each_note_counts_once(studio):
    bridge, recorder = studio.miles("--sync", "internal", "--count-in", 0, "--head", 9), Recorder(studio)
    piano, daw, band = plugged_in(studio), Keyboard(name="Sequencer"), Synth("MILES Band")
    until(lambda: recorder.peak() > AUDIBLE, "the band to be heard")
    band.hears(len(band.presses()) + 8)
    until(lambda: studio.connections().count("   Sequencer:port") == 1, "the DAW's port to be left to MILES In")
    for pitch in range(60, 66):
        for message in ((0x90, pitch, 80), (0x80, pitch, 0)):
            piano.send(message)
            daw.send(message)
            band.hears(len(band.presses()) + 1)
    bridge.says("A DAW is here")
    until(lambda: "Digital Piano:port\n   " not in studio.connections(), "the keyboard to be let go")
    falls_silent(recorder)
    since_s = perf_counter()
    daw.send((0x90, 70, 80))
    band.hears(len(band.presses()) + 8)
    assert recorder.peak(since_s) < SILENT
    bridge.end(signal.SIGINT)
    (take,) = bridge.takes()
    assert [note.pitch for note in take.player_notes] == [*range(60, 66), 70]
    assert not any(message[0] & 0xF0 == 0xC0 for _, message in band.log)


def test_a_link_peer_turns_the_sound_off_until_it_has_gone(studio):
    bridge, recorder, piano = studio.miles(), Recorder(studio), plugged_in(studio)
    sound_comes_on(studio)
    peer = link_peer()
    bridge.says("A DAW is here")
    until(lambda: not studio.sound_is_on() and "Piano:port\n   " not in studio.connections())
    peer.enabled = False
    sound_comes_on(studio)
    until(lambda: "Digital Piano:port\n   MILES" in studio.connections())
    assert heard(recorder, piano, 64) == 64


def test_a_killed_sound_process_costs_no_note_of_the_take_and_the_sound_returns(studio):
    studio.restart_jack_in_real_time()
    bridge, recorder = studio.miles("--sync", "internal", "--first", "miles", "--count-in", 0), Recorder(studio)
    band, piano = Synth("MILES Band"), plugged_in(studio)
    until(lambda: recorder.peak() > AUDIBLE, "the band")
    first = bridge.child("sound")
    first.kill()
    bridge.says("The sound process stopped")
    piano.send((0x90, 60, 80))
    piano.send((0x80, 60, 0))
    until(lambda: not first.is_running() and bridge.child("sound"))
    since_s = perf_counter()
    until(lambda: recorder.peak(since_s) > AUDIBLE, "the sound to return")
    band.hears(len(band.presses()) + 8)
    bridge.has_journalled()
    assert bridge.end(signal.SIGINT) == 0
    (take,) = bridge.takes()
    assert take.miles_notes and [note.pitch for note in take.player_notes] == [60]


def test_the_demo_and_its_replay_are_heard_and_a_named_synth_takes_over(studio):
    recorder, options = Recorder(studio), ("--midi-api", "jack", "--no-window")
    demo = studio.command("demo", *options, "--takes", studio.folder / "takes", "--tempo", 240)
    until(lambda: recorder.peak() > AUDIBLE, "the demo")
    demo.has_journalled()
    demo.end(signal.SIGINT)
    (path,) = demo.folder.glob("*.mid")
    falls_silent(recorder)

    since_s, replay = perf_counter(), studio.command("replay", path, *options)
    until(lambda: recorder.peak(since_s) > AUDIBLE, "the replay")
    replay.end(signal.SIGINT)
    falls_silent(recorder)

    since_s, synth = perf_counter(), Synth(None)
    studio.command("replay", path, *options, "--out", "Synth", "--band-out", "Synth")
    synth.hears(8)
    assert recorder.peak(since_s) < SILENT
    assert [message for _, message in synth.log if message[0] & 0xF0 == 0xC0] == [(0xC1, 32), (0xC2, 4)]
