from unittest.mock import Mock

import pytest

from miles_bridge.drivers import reader as reading
from miles_bridge.drivers.midi_system import MidiSystem, find_port, port_names
from miles_bridge.errors import MilesError

ALSA = ["Midi Through:Midi Through Port-0 14:0", "Piano:Piano MIDI 1 24:0", "Piano:Piano MIDI 10 24:9"]


@pytest.mark.parametrize(
    ("wanted", "index"), [("through", 0), ("Piano MIDI 1", 1), ("Piano:Piano MIDI 10 28:9", 2), (ALSA[1], 1)]
)
def test_a_port_is_found_by_part_of_its_name_whatever_its_number(wanted, index):
    assert find_port(wanted, ALSA) == ALSA[index]


def test_a_name_that_fits_several_ports_is_refused():
    with pytest.raises(MilesError, match="several"):
        find_port("piano", ALSA)


class Client:
    queue = ()

    def get_message(self):
        return self.queue.pop(0) if self.queue else None


def test_input_is_stamped_by_the_driver_and_not_by_the_poll(monkeypatch):
    now, client, stamps, last = 0.0, Client(), [], 1.0
    monkeypatch.setattr(reading, "perf_counter", lambda: now)
    reader, arrivals = reading.Reader(client), [1 + index * 0.0213 for index in range(100)]
    for poll in range(800):
        now, client.queue = 1 + poll * 0.005, []
        for arrival in (a for a in arrivals[len(stamps) :] if a <= now):
            client.queue.append(([0xF8], arrival - last))
            last = arrival
        stamps += [time_s for time_s, _ in reader.poll()]
    assert stamps == pytest.approx(arrivals, abs=0.0003)


@pytest.mark.parametrize("later_delays_s", [(2.0, 2.0), (1.8e10, 0.0)], ids=["one packet", "a negative delay"])
def test_coremidis_wrong_delays_leave_a_chord_within_one_poll_of_its_time(monkeypatch, later_delays_s):
    now, client = 1.0, Client()
    monkeypatch.setattr(reading, "perf_counter", lambda: now)
    reader, client.queue = reading.Reader(client), [([0xB0, 64, 0], 0.0)]
    reader.poll()
    now = 2.999
    reader.poll()
    now, client.queue = 3.002, [([0x90, 60, 80], delay_s) for delay_s in (2.0, *later_delays_s)]
    assert [time_s for time_s, _ in reader.poll()] == pytest.approx([3.0] * 3, abs=0.003)


def test_a_port_that_vanishes_during_a_listing_does_not_take_the_others_with_it(monkeypatch):
    rtmidi = pytest.importorskip("rtmidi", reason="the ALSA library is not installed")
    client = Mock(**{"get_ports.side_effect": [ALSA, rtmidi.InvalidPortError("no such port"), ALSA[:2]]})
    monkeypatch.setattr(MidiSystem, "client", lambda *_: client)
    system = MidiSystem(None)
    assert [system.ports("out") for _ in range(3)] == [ALSA, ALSA, ALSA[:2]]


def test_on_windows_a_name_that_ends_in_a_number_is_not_taken_for_an_index(monkeypatch):
    monkeypatch.setattr("sys.platform", "win32")
    names = port_names(Mock(**{"get_ports.return_value": ["loopMIDI Port 0", "loopMIDI Port 1 1"]}))
    assert names == ["loopMIDI Port", "loopMIDI Port 1"]
    assert [find_port(wanted, names) for wanted in ("loopMIDI Port", "loopMIDI Port 1")] == names
    assert [find_port(stored, names) for stored in ("loopMIDI Port 0", "loopMIDI Port 1 7")] == names
