"""MILES's own ports, the existing ones that the user named, and the keyboards that it finds."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from itertools import count
from time import perf_counter
from typing import Any, Literal

from miles_bridge.drivers.keyboards import Keyboards, is_through, keyboards_among
from miles_bridge.drivers.midi_system import WINDOWS_LOOPBACKS, Direction, MidiSystem, plain_name
from miles_bridge.drivers.plug import Plug, is_named, listed_as
from miles_bridge.drivers.reader import Reader
from miles_bridge.engine.daw_presence import shows_daw
from miles_bridge.engine.input.echo import Stamped
from miles_bridge.engine.input.named_keys import NamedKeys
from miles_bridge.engine.scheduler import ALL_ROUTES, Outlet
from miles_bridge.errors import MilesError
from miles_bridge.music.backing import CHANNELS, PROGRAMS
from miles_bridge.music.midi_events import ALL_NOTES_OFF, CONTROL, NOTE_OFF, PROGRAM, SUSTAIN
from miles_bridge.protocol.events import Notice
from miles_bridge.protocol.settings import Settings
from miles_bridge.protocol.window import Ports

Role = Literal["in", "chords"] | Outlet
ROLES: tuple[Role, ...] = ("in", "out", "band")
"""Those for which the user can name a port."""
_OWN_ROLES: tuple[Role, ...] = (*ROLES, "chords")
_ALL_UP = [(CONTROL | channel, number, 0) for channel in range(16) for number in (SUSTAIN, ALL_NOTES_OFF)]
_BAND_SOUNDS = [(PROGRAM | CHANNELS[part], program) for part, program in PROGRAMS.items()]
"""Only for a synth that the user named. In a DAW they would replace the sounds that the producer chose."""
_RECONNECTING_S = 0.5
"""Time for a program that connects to new ports by itself to do so."""
_RELEASES_PER_POLL = 12
"""About what a MIDI cable carries. A burst would also overflow an ALSA receiver."""


class MidiPorts:
    """Virtual ports stay open for the process's life, since some DAWs never reconnect. Use from one thread.

    Where there are none, as on Windows, the user's loopback ports of the same names stand in for them.
    """

    def __init__(
        self, system: MidiSystem, virtual: bool, notify: Callable[[Notice], None], finds: bool = False
    ) -> None:
        """`finds`: whether to open keyboards that nobody named."""
        self._system, self._notify, self._finds = system, notify, finds
        prefix = self._free_prefix() if system.has_virtual_ports else "MILES"
        self._names: dict[Role, str] = {role: f"{prefix} {role.title()}" for role in _OWN_ROLES}
        self._instance = prefix.removeprefix("MILES")
        self._virtual: dict[Role, Any] = {}
        self._loopbacks: dict[Role, Plug] = {}
        self._plugs: dict[Role, Plug] = {}
        self._trouble: dict[str, str] = {}
        self._named: Reader | None = None
        self._named_keys, self._found = NamedKeys(), Keyboards(system, self._instance)
        self._injected: list[Stamped] = []
        self._owed: deque[tuple[Outlet, tuple[int, ...]]] = deque()
        self._owed_s = 0.0
        self.daw = False
        """Whether a DAW is there. `poll` sets it when it hears one; the caller may know more."""
        self.keyboard_of: dict[Stamped, str] = {}
        """The port of each message of the last poll that came straight from a keyboard."""
        for role, name in self._names.items() if virtual else ():
            if system.has_virtual_ports:
                self._virtual[role] = system.virtual_port(_direction(role), name)
            else:
                self._loopbacks[role] = Plug(system, _direction(role), name, name)
        if self._virtual:
            system.list_through("in", self._virtual["in"])
            system.list_through("out", self._virtual["out"])
        self._own: dict[Role, Any] = self._virtual | self._loopbacks
        clients = self._virtual | {role: plug.client for role, plug in self._loopbacks.items()}
        self._readers = {role: Reader(client) for role, client in clients.items() if _direction(role) == "in"}
        self._own_ends = {
            role: end
            for role, name in self._names.items()
            if role in self._virtual and (end := listed_as(system, _direction(role), name, name))
        }

    def _free_prefix(self) -> str:
        taken = self._system.ports("out") + self._system.ports("in")
        prefixes = ("MILES" if number == 1 else f"MILES {number}" for number in count(1))
        return next(prefix for prefix in prefixes if not any(is_named(name, f"{prefix} In") for name in taken))

    @property
    def tells_wires(self) -> bool:
        """Whether `scan` can see what is connected to MILES's own ports."""
        return self._system.wiring is not None

    def connected(self, role: Role) -> bool:
        """Whether a port was named for this role, and is there."""
        return role in self._plugs and self._plugs[role].name is not None

    def plug(self, settings: Settings) -> None:
        """Use the existing ports that the settings name. `scan` connects them."""
        self._named_keys.wants_any_clock = settings.sync == "midi-clock"
        for role, wanted in zip(ROLES, (settings.in_port, settings.out_port, settings.band_port), strict=True):
            old = self._plugs.get(role)
            if (wanted or None) == (old and old.wanted):
                continue
            if old is not None:
                del self._plugs[role]
                self._unplugged(role)
                self._report(role, "")
                old.client.delete()
            if wanted:
                opening = _BAND_SOUNDS if role == "band" else ()
                self._plugs[role] = Plug(self._system, _direction(role), wanted, role + self._instance, opening)
            if role == "in":
                self._named = Reader(self._plugs[role].client) if wanted else None

    def scan(self) -> Ports:
        """Look for ports that have come or gone. This can take milliseconds."""
        own = ["MILES", *(self._names.values() if self._virtual else ())]
        listed = {
            way: [name for name in self._system.ports(way) if not any(is_named(name, ours) for ours in own)]
            for way in ("in", "out")
        }
        self._scan_loopbacks(listed)
        for role, plug in self._plugs.items():
            names = listed[plug.direction]
            trouble = self._connect(role, plug, names)
            self._report(role, "" if plug.name else trouble or _missing(plug, names))
        shared = any(_called(plug.wanted, listed[plug.direction]) for plug in self._loopbacks.values())
        looking = self._finds and "in" not in self._plugs
        self._found.leaving = not looking or shared or self.daw
        wiring = self._system.wiring
        wires = tuple((role, peer) for role, end in self._own_ends.items() if wiring for peer in wiring.peers(end))
        # What is connected to MILES's own ports is heard there. ALSA gives a peer by the last word of its name.
        peers = {peer for role, peer in wires if _direction(role) == "in"}
        self._found.scan([name for name in listed["in"] if peers.isdisjoint((name, name.rpartition(" ")[2]))])
        self._report("keyboard", self._found.trouble)
        named = self._plugs["in"].name if "in" in self._plugs else None
        return Ports(
            tuple(listed["in"]),
            tuple(listed["out"]),
            self._names["in"],
            self._names["out"],
            wires,
            tuple(dict.fromkeys(map(plain_name, [named] if named else self._found.in_use))),
            tuple(keyboards_among(listed["in"]) if looking and shared and not self.daw else ()),
            self.daw,
        )

    def _scan_loopbacks(self, listed: dict[str, list[str]]) -> None:
        """A loopback that the user has also named is opened only once. With no DAW, none is missed."""
        troubles = []
        for role, plug in self._loopbacks.items():
            names = listed[plug.direction]
            named = [other for other in self._plugs.values() if other.direction == plug.direction]
            taken = any(plug.wanted.casefold() in (other.name or other.wanted).casefold() for other in named)
            trouble = self._connect(role, plug, [] if taken else _called(plug.wanted, names))
            needed = self.daw and role in ("in", "out") and role not in self._plugs
            troubles += [trouble] if trouble else [WINDOWS_LOOPBACKS] * (needed and not plug.name)
        self._report("loopback", troubles[0] if troubles else "")

    def _connect(self, role: Role, plug: Plug, names: list[str]) -> str:
        """Returns what went wrong."""
        try:
            if plug.lost(names):
                self._unplugged(role)
            plug.connect(names)
        except (MilesError, self._system.error) as error:
            return str(error)
        return ""

    def restore(self, wires: tuple[tuple[str, str], ...]) -> None:
        """Connect again what `scan` found in a process that has died, and release every key that it could have held."""
        if (wiring := self._system.wiring) is not None:
            for role, end in self._own_ends.items():
                for peer in (peer for its_role, peer in wires if its_role == role):
                    wiring.connect(*((peer, end) if _direction(role) == "in" else (end, peer)))
            wiring.settle()
        self._owed_s = perf_counter() + _RECONNECTING_S
        lifts = [(o, (CONTROL | c, number, 0)) for o, c in ALL_ROUTES for number in (SUSTAIN, ALL_NOTES_OFF)]
        lifts += [(outlet, (NOTE_OFF | channel, key, 0)) for outlet, channel in ALL_ROUTES for key in range(128)]
        # Twice, since a server that is getting over the death of its clients drops a period now and then.
        self._owed += 2 * lifts

    def trouble(self, role: str) -> str:
        """Why the port named for this role is not connected; also for "loopback" and a found "keyboard"."""
        return self._trouble.get(role, "")

    def _report(self, role: str, trouble: str) -> None:
        if trouble != self.trouble(role):
            self._trouble[role] = trouble
            text = trouble and f"{trouble[0].upper()}{trouble[1:].rstrip('.')}. MILES connects as soon as it can."
            self._notify(Notice(f"port-{role}", text))

    def _unplugged(self, role: Role) -> None:
        if role == "in":
            self._named_keys.started = False
            self._injected += [(perf_counter(), message) for message in _ALL_UP]

    def send(self, outlet: Outlet, message: tuple[int, ...]) -> None:
        for client in (self._own.get(outlet), self._plugs.get(outlet)):
            if client is not None:
                try:  # noqa: SIM105 - quicker than contextlib.suppress
                    client.send_message(message)
                except self._system.error:
                    pass

    def poll(self, copies: bool = False) -> list[Stamped]:
        """A note that comes both from a keyboard and through the DAW counts once, unless `copies` are asked for."""
        if self._owed and perf_counter() > self._owed_s:
            for _ in range(min(len(self._owed), _RELEASES_PER_POLL)):
                self.send(*self._owed.popleft())
        incoming = self._readers["in"].poll() if self._readers else []
        if incoming and shows_daw(incoming):
            self.daw = self._found.leaving = True
        direct = self._found.poll()
        if incoming and not copies:
            incoming = [entry for entry in incoming if not self._found.keys.is_copy(entry)]
        if self._named is not None and (name := self._plugs["in"].name) is not None:
            keys = self._named_keys
            named = keys.direct(self._named.poll(), incoming)
            self.daw |= bool(named) and shows_daw(named, notes=is_through(name) or is_named(name, "MILES In"))
            direct += ((name, entry) for entry in named)
            if not (copies or (any(message[0] < 0xF0 for _, message in incoming) and self._plugs["in"].cut)):
                incoming = [entry for entry in incoming if not keys.is_copy(entry)]
        self.keyboard_of = {entry: name for name, entry in direct}
        if direct:
            incoming = sorted([entry for _, entry in direct] + incoming, key=lambda entry: entry[0])
        if self._injected:
            incoming, self._injected = self._injected + incoming, []
        return incoming

    def readers(self) -> list[Reader] | None:
        """All whose news calls for a poll, or None if one is needed whatever they have."""
        if self._owed or self._injected:
            return None
        named = [self._named] if self._named and self.connected("in") else []
        return [*self._readers.values(), *self._found.readers, *named]

    def poll_chords(self) -> list[Stamped]:
        return self._readers["chords"].poll() if self._readers else []


def _called(wanted: str, names: list[str]) -> list[str]:
    return [name for name in names if wanted.casefold() in name.casefold()]


def _missing(plug: Plug, names: list[str]) -> str:
    kind = "input" if plug.direction == "in" else "output"
    return f"there is no MIDI {kind} {plug.wanted!r} (found: {', '.join(map(repr, names)) or 'none'})"


def _direction(role: Role) -> Direction:
    return "in" if role in ("in", "chords") else "out"
