"""Finding keyboards, on a scripted MIDI system that has no virtual ports, like Windows."""

import pytest

from miles_bridge.drivers.keyboards import keyboards_among
from miles_bridge.drivers.midi_system import plain_name
from miles_bridge.drivers.ports import MidiPorts
from miles_bridge.protocol.settings import Settings

C_DOWN, C_UP, E_DOWN, E_UP, CLOCK = (0x90, 60, 80), (0x80, 60, 0), (0x90, 64, 80), (0x80, 64, 0), (0xF8,)


class Client:
    def __init__(self, system):
        self.system, self.port, self.queue = system, None, []

    def get_ports(self, encoding):
        return self.system.names

    def open_port(self, index, label):
        self.port = self.system.names[index]

    def close_port(self):
        self.port = None

    delete = close_port

    def get_message(self):
        return (self.queue.pop(0), 0.0) if self.queue else None


class System:
    has_virtual_ports, wiring, error = False, None, OSError

    def __init__(self, *names, **settings):
        self.names, self.inputs, self.notices = list(names), [], []
        self.miles = MidiPorts(self, True, self.notices.append, finds=True)
        self.miles.plug(Settings(**settings))
        self.listed = self.miles.scan()

    def ports(self, direction):
        return self.names

    def client(self, direction, name):
        client = Client(self)
        self.inputs += [client] * (direction == "in")
        return client

    def opened(self):
        return sorted(client.port for client in self.inputs if client.port)

    def hears(self, port, *messages):
        for client in self.inputs:
            client.queue += messages * (client.port == port)
        return [message for _, message in self.miles.poll()]


def test_through_ports_and_our_own_are_no_keyboards():
    others = ["Midi Through:Midi Through Port-0 14:0", "IAC Driver Bus 1", "loopMIDI Port", "MILES 2 Out:MILES 2 Out"]
    others += ["a2j:MILES Band [129] (capture): MILES Band", "Launchkey MK3 49 DAW Port", "Network Session 1"]
    pianos = ["Digital Piano:Digital Piano MIDI 1 24:0", "Miles's Rhodes", "system:midi_capture_1"]
    found = keyboards_among(others + pianos)
    assert list(map(plain_name, found)) == ["Digital Piano", "Miles's Rhodes", "midi_capture_1"]


def test_a_pianist_needs_no_loopbacks_and_an_unplugged_keyboard_lifts_its_keys():
    system = System("Piano")
    assert system.listed.keyboards == ("Piano",) and not system.notices
    assert system.hears("Piano", CLOCK, (0xFA,), C_DOWN, (0xB0, 64, 127)) == [C_DOWN, (0xB0, 64, 127)]
    system.names.clear()
    assert not system.miles.scan().keyboards and not system.miles.daw
    assert system.hears("Piano") == [C_UP, (0xB0, 64, 0)]


def test_a_keyboard_that_is_listed_twice_plays_each_note_once():
    system = System("Piano", "Piano by radio")
    system.inputs[-1].queue += [C_DOWN, C_UP]
    assert system.hears("Piano", C_DOWN, C_UP) == [C_DOWN, C_UP]


def test_a_keyboard_is_let_go_for_a_daw_once_its_keys_are_up():
    system = System("Piano")
    system.hears("Piano", C_DOWN)
    system.miles.daw = True
    assert not system.miles.scan().keyboards and system.opened() == ["Piano"]
    assert system.hears("Piano", E_DOWN, E_UP, C_UP) == [C_UP]
    system.miles.scan()
    assert not system.opened() and "loopback" in system.notices[-1].text


def test_beside_loopbacks_a_keyboard_is_offered_and_not_opened():
    system = System("MILES In", "MILES Out", "Piano")
    assert system.listed.offered == ("Piano",) and system.opened() == ["MILES In"]


def test_a_named_keyboard_gives_the_notes_and_the_loopback_still_gives_the_clock():
    system = System("MILES In", "MILES Out", "Piano", in_port="piano")
    assert system.hears("Piano", C_DOWN) == [C_DOWN]
    assert system.hears("MILES In", C_DOWN, CLOCK) == [CLOCK]


@pytest.mark.parametrize("typed", ["MILES In", "miles in"])
def test_a_loopback_that_is_also_named_is_opened_once(typed):
    system = System("MILES In", "MILES Out", in_port=typed)
    assert system.hears("MILES In", C_DOWN) == [C_DOWN] and system.opened() == ["MILES In"] and system.miles.daw
