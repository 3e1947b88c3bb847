"""A connection to someone else's port."""

from __future__ import annotations

import re
from collections.abc import Sequence

from miles_bridge.drivers.midi_system import Direction, MidiSystem, find_port, port_names
from miles_bridge.errors import MilesError
from miles_bridge.music.midi_events import NOTE_OFF, is_press


class Plug:
    """It is made again whenever that port comes back."""

    def __init__(
        self, system: MidiSystem, direction: Direction, wanted: str, label: str, opening: Sequence[tuple[int, ...]] = ()
    ) -> None:
        """`label` names our end, and no other port of any MILES. `opening` goes before each connection's first note."""
        self.wanted, self.direction, self._label = wanted, direction, label
        self.name: str | None = None
        self.client = system.client(direction, "MILES")
        self._system, self._opening = system, opening
        self._own_end: str | None = None
        self._struck: set[tuple[int, ...]] = set()
        """Status and key of every note that was sent."""
        self._maybe_held: set[tuple[int, ...]] = set()
        """Those whose release may have been lost with the cable."""
        self._unopened = list(opening)

    def send_message(self, message: tuple[int, ...]) -> None:
        if self.name is None:
            return
        if is_press(message):
            while self._unopened:
                self.client.send_message(self._unopened.pop(0))
            self._struck.add(message[:2])
            self._maybe_held.discard(message[:2])
        self.client.send_message(message)

    @property
    def cut(self) -> bool:
        """Whether the connection is gone. A port that left and came straight back is listed as if it never had."""
        wiring = self._system.wiring
        return wiring is not None and self._own_end is not None and not wiring.peers(self._own_end)

    def lost(self, names: list[str]) -> bool:
        """Disconnect if the port has gone from among `names`, and say whether it has."""
        if self.name is None or (self.name in names and not self.cut):
            return False
        self.name, self._own_end, self._maybe_held = None, None, set(self._struck)
        self._unopened = list(self._opening)
        self.client.close_port()
        return True

    def connect(self, names: list[str]) -> None:
        """Lost releases are sent on the call after reconnecting, as a new JACK connection carries nothing at first."""
        while self.name is not None and self._maybe_held:
            status, key = self._maybe_held.pop()
            self.send_message((NOTE_OFF | status & 0x0F, key, 0))
        if self.name is None and (name := find_port(self.wanted, names)):
            try:
                self.client.open_port(port_names(self.client).index(name), self._label)
            except (self._system.error, ValueError) as error:
                raise MilesError(f"the MIDI port {name!r} would not open; is it in use? ({error})") from None
            self.name, self._own_end = name, listed_as(self._system, self.direction, "MILES", self._label)


def is_named(port: str, client: str) -> bool:
    """Whether a listed port is that client's. JACK numbers clients that share a name, and CoreMIDI lists none."""
    return re.fullmatch(rf"{re.escape(client)}(-\d+)?", port.partition(":")[0]) is not None


def listed_as(system: MidiSystem, direction: Direction, client: str, label: str) -> str | None:
    """The full name of a port of our own. Others see an input of ours as somewhere to send."""
    ours = (name for name in system.ports("out" if direction == "in" else "in") if is_named(name, client))
    return next((name for name in ours if re.fullmatch(rf"{label}( \d+:\d+)?", name.partition(":")[2])), None)
