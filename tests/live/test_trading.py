"""The installed command over real JACK ports."""

import signal
from time import perf_counter

import pytest

from miles_bridge.drivers.midi_system import MidiSystem
from miles_bridge.drivers.ports import MidiPorts
from miles_bridge.music.line import LANDING_BEATS, PICKUP_BEATS
from miles_bridge.music.notes import Note
from miles_bridge.protocol.settings import Settings
from miles_bridge.takes.file import read_take
from tests.rig.running import until
from tests.support import miles, plug_in, run_of

pytest.importorskip("rtmidi", reason="the ALSA library is not installed")
from tests.rig.studio import Keyboard, Synth, link_peer, start_transport

CALL = run_of([65, 68, 70, 71, 72, 75, 72, 70] * 3)


def test_trading_with_a_link_peer_through_a_tempo_change_and_a_stop_in_mid_note(studio, tmp_path):
    peer = link_peer(240)
    bridge = studio.miles("--seed", 5)
    keyboard, synth = Keyboard(), Synth(stamp=lambda: peer.beat)
    bridge.says("1 peer")
    assert peer.tempo == 240
    bar_one = start_transport(peer)
    keyboard.play([*CALL, Note(-0.5, 0.4, 64), Note(20, 1, 50), Note(20, 1, 56)], bar_one, 240)
    until(lambda: peer.beat > 22)
    peer.tempo = 200
    until(lambda: peer.beat > 32)
    keyboard.play(CALL, perf_counter(), 200)
    until(lambda: peer.beat > 52 and synth.sounding())
    peer.playing = False
    bridge.says("Saved")
    synth.falls_silent()

    (take,) = bridge.takes()
    assert [turn.side for turn in take.turns] == ["player", "miles"] * 2
    assert [round(tempo.bpm) for tempo in take.tempos] == [240, 200]
    assert [pitch for _, pitch in synth.presses()] == [note.pitch for note in take.miles_notes]
    lateness = sorted(
        beat - note.onset_beats for (beat, _), note in zip(synth.presses(), take.miles_notes, strict=True)
    )
    assert lateness[0] > -0.05 and lateness[len(lateness) // 2] < 0.1
    assert all(
        (note.onset_beats - LANDING_BEATS) % 32 >= 16 - PICKUP_BEATS - LANDING_BEATS for note in take.miles_notes
    )
    assert [note.pitch for note in take.player_notes if note.onset_beats >= -0.1][:24] == [n.pitch for n in CALL]

    miles("answer", "blues", *bridge.folder.glob("*.mid"), "-o", tmp_path / "again.mid", "--seed", 5)
    again = read_take(tmp_path / "again.mid").miles_notes
    # On a busy machine a draft may be in time for its turn and yet too late for its pickup.
    lost_pickups = [n.onset_beats for n in again if n.onset_beats % 32 < 16 and n not in take.miles_notes]
    missed = [turn.start_beats - PICKUP_BEATS for turn in take.turns if turn.misses]
    last_whole = min([*missed, *lost_pickups, take.miles_notes[-1].onset_beats - 1])
    assert [n for n in again if n.onset_beats < last_whole] == [
        n for n in take.miles_notes if n.onset_beats < last_whole
    ]

    start_transport(peer)
    bridge.says("YOU from bar 1", 2)
    assert bridge.end(signal.SIGINT) == 0
    assert peer.playing
    assert len(bridge.takes()) == 1


def test_on_its_own_clock_it_counts_in_at_once_and_exits_after_the_last_chorus(studio):
    bridge = studio.miles("--sync", "internal", "--tempo", 480, "--choruses", 1, "--count-in", 4)
    keyboard, synth, band = Keyboard(), Synth(), Synth("MILES Band")
    bridge.says("YOU from bar 1")
    keyboard.play(CALL, perf_counter(), 480)
    assert bridge.end() == 0
    (take,) = bridge.takes()
    assert len(take.turns) == 3
    assert {message[0] for _, message in band.log} >= {0x91, 0x92, 0x99}
    bass = [message[1] for _, message in band.log if message[0] == 0x91 and message[2]]
    assert [note.pitch for note in take.band_notes["bass"]] == bass
    assert take.band_notes["drums"] and take.band_notes["comping"]
    assert synth.presses()
    assert (synth.sounding(), band.sounding()) == (set(), set())


def test_midi_clock_with_a_loop_gives_one_take(studio):
    bridge = studio.miles("--partner", plug_in("Quarters"), "--trade", 1)
    keyboard, synth, band = Keyboard(), Synth(), Synth("MILES Band")
    start = perf_counter() + 0.2
    first = keyboard.roll(start, 16, 240, (0xFA,))
    second = keyboard.roll(start + 4, 8, 240, (0xFC,), (0xF2, 32, 0), (0xFB,))
    notes = [(start + 0.5, (0x94, 60, 80)), (start + 0.7, (0x94, 60, 0)), (start + 6, (0xFC,))]
    keyboard.perform(first + second + notes)
    bridge.says("Saved").says("MIDI clock")
    (take,) = bridge.takes()
    assert [(turn.song_bar, turn.jump) for turn in take.turns[:6]] == [
        (b, i == 4) for i, b in enumerate([0, 1, 2, 3, 2, 3])
    ]
    assert [note.onset_beats for note in take.miles_notes] == [beat for beat in range(24) if beat % 8 >= 4]
    assert take.player_notes[0].onset_beats == pytest.approx(2, abs=0.3)
    bass = [stamp - start for stamp, message in band.log if message[0] == 0x91 and message[2]]
    assert sum(abs(time_s - 4) < 0.06 for time_s in bass) == 1
    synth.falls_silent()


def test_with_its_output_wired_back_the_player_track_holds_only_the_player(studio):
    bridge = studio.miles("--start-on-note", "--sync", "internal", "--tempo", 360, "--choruses", 1)
    keyboard = Keyboard()
    studio.connect("MILES Out:MILES Out", "MILES In:MILES In")
    studio.connect("MILES Band:MILES Band", "MILES In:MILES In")
    keyboard.play(run_of([note.pitch + 24 for note in CALL], velocity=127), perf_counter(), 360)
    assert bridge.end() == 0
    (take,) = bridge.takes()
    assert [note.pitch - 24 for note in take.player_notes] == [note.pitch for note in CALL]
    assert take.miles_notes
    assert "All Ins" in bridge.output


def test_a_second_instance_has_ports_of_its_own(studio):
    studio.miles()
    assert "MILES 2 In and MILES 2 Out" in studio.miles().output
    listed = miles("ports", "--midi-api", "jack").stdout
    assert all(f"{prefix} {port}" in listed for prefix in ("MILES", "MILES 2") for port in ("In", "Out", "Band"))


def test_a_port_that_is_not_there_is_named_with_those_that_are(studio):
    synth = Synth(None, "Tenor")
    bridge = studio.command("--out", "Alto", "--no-window")
    assert bridge.end() == 1
    assert bridge.output == "miles: there is no MIDI output 'Alto' (found: 'Tenor:port')\n"
    assert not synth.log


def test_a_pedal_starts_and_stops_it_and_a_knob_is_remembered(studio, home):
    bridge = studio.miles("--cc", "start=20", "--cc", "stop=21", "--cc", "density=22", "--count-in", 0)
    keyboard, now = Keyboard(), perf_counter()
    script = [(0xB0, 20, 127), (0x90, 60, 80), (0xB0, 22, 127), (0xB0, 21, 127)]
    keyboard.perform([(now + index * 0.3, message) for index, message in enumerate(script)])
    bridge.says("Saved").end(signal.SIGTERM)
    assert [event.message[0] for event in bridge.takes()[0].player_events] == [0x90, 0x80]
    assert (home / "settings.toml").read_text() == "format_version = 1\ndensity = 1.0\n"


def test_the_demo_and_its_replay_reach_a_synth_and_never_join_link(studio):
    peer, synth = link_peer(), Synth(None, "Tenor")
    demo = studio.command("demo", "--no-window", "--out", "Tenor", "--tempo", 600, "--choruses", 1)
    demo.says("MILES from bar 5")
    assert peer.num_peers == 0
    assert demo.end() == 0
    played, path = sorted(synth.presses()), demo.output.split("Saved ")[1].splitlines()[0]
    synth.log.clear()
    assert studio.command("replay", path, "--no-window", "--out", "Tenor").end() == 0
    assert sorted(pitch for _, pitch in synth.presses()) == sorted(pitch for _, pitch in played)
    assert (synth.sounding(), peer.num_peers) == (set(), 0)


def test_where_ports_cannot_be_virtual_it_explains_the_loopbacks_and_opens_them_by_name(studio, monkeypatch):
    monkeypatch.setattr(MidiSystem, "has_virtual_ports", False)
    system = MidiSystem("jack")
    ports = MidiPorts(system, virtual=True, notify=lambda notice: None)
    ports.plug(Settings())
    ports.daw = True
    ports.scan()
    assert "two loopback ports" in ports.trouble("loopback")
    keyboard, synth = Keyboard(None, "MILES In"), Synth(None, "MILES Out")
    ports.scan()
    system.wiring.settle()
    keyboard.send((0x90, 60, 80))
    ports.send("out", (0x90, 62, 80))
    system.wiring.settle()
    assert [message for _, message in ports.poll()] == [(0x90, 60, 80)]
    assert [pitch for _, pitch in synth.presses()] == [62]
    assert not ports.trouble("loopback")


def test_the_daws_copies_of_a_keyboard_count_only_while_that_keyboard_is_missing(studio):
    track, system = Keyboard(None, "ardour MILES Instrument"), MidiSystem("jack")
    ports = MidiPorts(system, virtual=True, notify=lambda notice: None)
    ports.plug(Settings(in_port="Grand"))
    assert ports.scan().own_in == "MILES In"
    track.client.delete()
    daw, played = Keyboard(), [(0x90, 60, 80), (0xB0, 67, 127)]

    def through(*senders):
        system.wiring.settle()
        for message in played:
            for sender in senders:
                sender.send(message)
        system.wiring.settle()
        return [message for _, message in ports.poll()]

    assert through(daw) == played
    keyboard = Keyboard(None, "Grand")
    ports.scan()
    assert through(keyboard, daw) == played
