import pytest

from miles_bridge.drivers import ports
from miles_bridge.drivers.midi_system import find_port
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


def test_input_is_stamped_by_the_driver_and_not_by_the_poll(monkeypatch):
    class Client:
        queue = ()

        def get_message(self):
            return self.queue.pop(0) if self.queue else None

    now, client, stamps, last = 0.0, Client(), [], 1.0
    monkeypatch.setattr(ports, "perf_counter", lambda: now)
    reader, arrivals = ports.Reader(client), [1 + index * 0.0213 for index in range(100)]
    for poll in range(800):
        now, client.queue = 1 + poll * 0.005, []
        for arrival in (a for a in arrivals[len(stamps) :] if a <= now):
            client.queue.append(([0xF8], arrival - last))
            last = arrival
        stamps += [time_s for time_s, _ in reader.poll()]
    assert stamps == pytest.approx(arrivals, abs=0.0003)


def test_on_windows_a_name_that_ends_in_a_number_is_not_taken_for_an_index(monkeypatch):
    monkeypatch.setattr("sys.platform", "win32")
    names = ["loopMIDI Port 0", "loopMIDI Port 1 1"]
    assert [find_port(wanted, names) for wanted in ("loopMIDI Port", "loopMIDI Port 1")] == names
