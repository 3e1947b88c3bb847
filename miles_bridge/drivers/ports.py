"""MILES's own virtual ports, and the existing ones that the user named."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Callable
from itertools import count
from time import perf_counter
from typing import Any, Literal

from miles_bridge.drivers.midi_system import WINDOWS_LOOPBACKS, Direction, MidiSystem, find_port, port_names
from miles_bridge.engine.input.echo import RETURN_S, Stamped
from miles_bridge.engine.scheduler import ROUTES, Outlet
from miles_bridge.engine.sync.midi_clock import CLOCK, CONTINUE, START, STOP
from miles_bridge.errors import MilesError
from miles_bridge.music.midi_events import ALL_NOTES_OFF, CONTROL, NOTE_OFF, SUSTAIN, is_press
from miles_bridge.protocol.events import Notice
from miles_bridge.protocol.settings import Settings
from miles_bridge.protocol.window import Ports

Role = Literal["in"] | Outlet
ROLES: tuple[Role, ...] = ("in", "out", "band")
_DRIFT = 1e-4
_LOST_TRACK_S = 0.05
_BATCH_MESSAGES = 256
_ALL_UP = [(CONTROL | channel, number, 0) for channel in range(16) for number in (SUSTAIN, ALL_NOTES_OFF)]
_RECONNECTING_S = 0.5
"""Time for a program that connects to new ports by itself to do so."""
_RELEASES_PER_POLL = 12
"""About what a MIDI cable carries. A burst would also overflow an ALSA receiver."""


class Reader:
    """Polls an input, so that no Python runs on the driver's thread.

    RtMidi gives each message's time since the one before. No message can be later than the poll that finds it, so
    the stamps settle on the message that waited least. That also bounds the error where RtMidi is wrong: under
    CoreMIDI it repeats one delay for every message of a packet.
    """

    def __init__(self, client: Any) -> None:
        self.client = client
        self._last_s, self._emptied_s = float("-inf"), perf_counter()

    def poll(self) -> list[Stamped]:
        entries: list[tuple[list[int], float]] = []
        while len(entries) < _BATCH_MESSAGES and (entry := self.client.get_message()):
            entries.append(entry)
        now_s, earliest_s = perf_counter(), self._emptied_s - _LOST_TRACK_S
        if len(entries) < _BATCH_MESSAGES:
            self._emptied_s = now_s
        if entries and self._last_s + entries[0][1] < earliest_s:
            self._last_s = now_s - sum(delay_s for _, delay_s in entries)
        batch: list[Stamped] = []
        for message, delay_s in entries:
            self._last_s = min(max(self._last_s + delay_s * (1 + _DRIFT), earliest_s), now_s)
            batch.append((self._last_s, tuple(message)))
        return batch


class _Plug:
    """A connection to someone else's port, made again whenever that port comes back."""

    def __init__(self, system: MidiSystem, direction: Direction, wanted: str, label: str) -> None:
        """`label` names our end, and no other port of any MILES."""
        self.wanted, self.direction, self._label = wanted, direction, label
        self.name: str | None = None
        self.client = system.client(direction, "MILES")
        self._system = system
        self._own_end: str | None = None
        self._struck: set[tuple[int, ...]] = set()
        """Status and key of every note that was sent."""
        self._maybe_held: set[tuple[int, ...]] = set()
        """Those whose release may have been lost with the cable."""

    def send_message(self, message: tuple[int, ...]) -> None:
        if self.name is not None:
            self.client.send_message(message)
            if is_press(message):
                self._struck.add(message[:2])
                self._maybe_held.discard(message[:2])

    @property
    def cut(self) -> bool:
        """Whether the connection is gone. A port that left and came straight back is listed as if it never had."""
        wiring = self._system.wiring
        return wiring is not None and self._own_end is not None and not wiring.peers(self._own_end)

    def disconnect(self) -> None:
        self.name, self._own_end, self._maybe_held = None, None, set(self._struck)
        self.client.close_port()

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
            self.name, self._own_end = name, _listed_as(self._system, self.direction, "MILES", self._label)


class MidiPorts:
    """Virtual ports stay open for the process's life, since some DAWs never reconnect. Use from one thread."""

    def __init__(self, system: MidiSystem, virtual: bool, notify: Callable[[Notice], None]) -> None:
        self._system, self._notify = system, notify
        self._loopbacks = virtual and not system.has_virtual_ports
        prefix = self._free_prefix()
        self._names: dict[Role, str] = {role: f"{prefix} {role.title()}" for role in ROLES}
        self._instance = prefix.removeprefix("MILES")
        self._virtual: dict[Role, Any] = {}
        self._plugs: dict[Role, _Plug] = {}
        self._trouble: dict[Role, str] = {}
        self._keyboard: Reader | None = None
        self._injected: list[Stamped] = []
        self._owed: deque[tuple[Outlet, tuple[int, ...]]] = deque()
        self._owed_s = 0.0
        self._daw_clock_s = float("-inf")
        self._keyboard_started = self._wants_any_clock = False
        self._controls_s: dict[int, float] = {}
        if virtual and system.has_virtual_ports:
            for role, name in self._names.items():
                self._virtual[role] = system.client(_direction(role), name)
                self._virtual[role].open_virtual_port(name)
            system.list_through("in", self._virtual["in"])
            system.list_through("out", self._virtual["out"])
        self._reader = Reader(self._virtual["in"]) if self._virtual else None
        self._own_ends = {
            role: end
            for role, name in self._names.items()
            if role in self._virtual and (end := _listed_as(system, _direction(role), name, name))
        }

    def _free_prefix(self) -> str:
        taken = [] if self._loopbacks else self._system.ports("out") + self._system.ports("in")
        prefixes = ("MILES" if number == 1 else f"MILES {number}" for number in count(1))
        return next(prefix for prefix in prefixes if not any(_is_named(name, f"{prefix} In") for name in taken))

    def plug(self, settings: Settings) -> None:
        """Use the existing ports that the settings name. `scan` connects them."""
        self._wants_any_clock = settings.sync == "midi-clock"
        for role, named in zip(ROLES, (settings.in_port, settings.out_port, settings.band_port), strict=True):
            wanted = named or (self._names[role] if self._loopbacks else None)
            old = self._plugs.get(role)
            if wanted == (old and old.wanted):
                continue
            if old is not None:
                del self._plugs[role]
                self._unplugged(role)
                self._report(role, "")
                old.client.delete()
            if wanted:
                self._plugs[role] = _Plug(self._system, _direction(role), wanted, role + self._instance)
            if role == "in":
                self._keyboard = Reader(self._plugs[role].client) if wanted else None

    def scan(self) -> Ports:
        """Look for ports that have come or gone. This can take milliseconds."""
        own = ["MILES", *(self._names.values() if self._virtual else ())]
        listed = {
            way: [name for name in self._system.ports(way) if not any(_is_named(name, ours) for ours in own)]
            for way in ("in", "out")
        }
        for role, plug in self._plugs.items():
            names = listed[plug.direction]
            try:
                if plug.name is not None and (plug.name not in names or plug.cut):
                    plug.disconnect()
                    self._unplugged(role)
                plug.connect(names)
            except (MilesError, self._system.error) as error:
                self._report(role, str(error))
                continue
            self._report(role, "" if plug.name else self._missing(role, plug, names))
        wiring = self._system.wiring
        wires = [(role, peer) for role, end in self._own_ends.items() if wiring for peer in wiring.peers(end)]
        return Ports(
            tuple(listed["in"]), tuple(listed["out"]), self._names["in"], self._names["out"], wires=tuple(wires)
        )

    def restore(self, wires: tuple[tuple[str, str], ...]) -> None:
        """Connect again what `scan` found in a process that has died, and release every key that it could have held."""
        if (wiring := self._system.wiring) is not None:
            for role, end in self._own_ends.items():
                for peer in (peer for its_role, peer in wires if its_role == role):
                    wiring.connect(*((peer, end) if role == "in" else (end, peer)))
            wiring.settle()
        routes, self._owed_s = ROUTES.values(), perf_counter() + _RECONNECTING_S
        self._owed += ((o, (CONTROL | c, number, 0)) for o, c in routes for number in (SUSTAIN, ALL_NOTES_OFF))
        self._owed += ((outlet, (NOTE_OFF | channel, key, 0)) for outlet, channel in routes for key in range(128))

    def trouble(self, role: Role) -> str:
        """Why the port named for this role is not connected."""
        return self._trouble.get(role, "")

    def _missing(self, role: Role, plug: _Plug, names: list[str]) -> str:
        if self._loopbacks and plug.wanted == self._names[role]:
            return "" if role == "band" else WINDOWS_LOOPBACKS
        kind = "input" if role == "in" else "output"
        return f"there is no MIDI {kind} {plug.wanted!r} (found: {', '.join(map(repr, names)) or 'none'})"

    def _report(self, role: Role, trouble: str) -> None:
        if trouble != self.trouble(role):
            self._trouble[role] = trouble
            text = trouble and f"{trouble[0].upper()}{trouble[1:].rstrip('.')}. MILES connects as soon as it can."
            self._notify(Notice(f"port-{role}", text))

    def _unplugged(self, role: Role) -> None:
        if role == "in":
            self._keyboard_started = False
            self._injected += [(perf_counter(), message) for message in _ALL_UP]

    def send(self, outlet: Outlet, message: tuple[int, ...]) -> None:
        for client in (self._virtual.get(outlet), self._plugs.get(outlet)):
            if client is not None:
                try:  # noqa: SIM105 - quicker than contextlib.suppress
                    client.send_message(message)
                except self._system.error:
                    pass

    def poll(self, copies: bool = False) -> list[Stamped]:
        """While a keyboard is connected directly, the DAW's copies of its playing are left out, unless asked for."""
        if self._owed and perf_counter() > self._owed_s:
            for _ in range(min(len(self._owed), _RELEASES_PER_POLL)):
                self.send(*self._owed.popleft())
        incoming = self._reader.poll() if self._reader else []
        if self._keyboard is not None and self._plugs["in"].name is not None:
            copies = copies or (any(message[0] < 0xF0 for _, message in incoming) and self._plugs["in"].cut)
            self._daw_clock_s = next((t for t, message in incoming if message[0] == CLOCK), self._daw_clock_s)
            direct = [(t, m) for t, m in self._keyboard.poll() if m[0] < 0xF0 or self._keyboard_leads(t, m[0])]
            self._controls_s.update((m[1], t) for t, m in direct if m[0] & 0xF0 == CONTROL and len(m) == 3)
            incoming = sorted(direct + [e for e in incoming if copies or not self._is_copy(*e)], key=lambda e: e[0])
        if self._injected:
            incoming, self._injected = self._injected + incoming, []
        return incoming

    def _keyboard_leads(self, time_s: float, status: int) -> bool:
        """Whether its system message counts. Digital pianos send clock all the time, and a DAW's comes first."""
        if status in (START, CONTINUE, STOP):
            self._keyboard_started = status != STOP
        idle = status == CLOCK and not (self._keyboard_started or self._wants_any_clock)
        return not idle and time_s > self._daw_clock_s + 1

    def _is_copy(self, time_s: float, message: tuple[int, ...]) -> bool:
        """The DAW's clock and automation are its own; so is a controller that the keyboard has not just sent."""
        if message[0] & 0xF0 == CONTROL and len(message) == 3:
            return time_s - self._controls_s.get(message[1], float("-inf")) < RETURN_S
        return message[0] < 0xF0


def _is_named(port: str, client: str) -> bool:
    """Whether a listed port is that client's. JACK numbers clients that share a name, and CoreMIDI lists none."""
    return re.fullmatch(rf"{re.escape(client)}(-\d+)?", port.partition(":")[0]) is not None


def _listed_as(system: MidiSystem, direction: Direction, client: str, label: str) -> str | None:
    """The full name of a port of our own. Others see an input of ours as somewhere to send."""
    ours = (name for name in system.ports("out" if direction == "in" else "in") if _is_named(name, client))
    return next((name for name in ours if re.fullmatch(rf"{label}( \d+:\d+)?", name.partition(":")[2])), None)


def _direction(role: Role) -> Direction:
    return "in" if role == "in" else "out"
