"""The machine's MIDI system: choosing one, listing its ports, and noticing when it goes."""

from __future__ import annotations

import contextlib
import os
import re
import sys
from collections.abc import Iterator, Sequence
from typing import Any, Literal

from miles_bridge.drivers.wiring import WIRINGS, Wiring
from miles_bridge.errors import MilesError, remedy

Direction = Literal["in", "out"]
"""From MILES's side: an "in" port is one that it can listen to."""

_QUEUE_MESSAGES = 16_384
_BRIDGES = ("system", "a2j", "alsa_midi", "Midi-Bridge", "RtMidiOut Client")
"""Clients whose name says nothing about the device behind a port."""
_ALIASES = {"coremidi": "core", "windows": "winmm"}
_REMEDIES = {
    "alsa": "ALSA's sequencer is missing (install alsa-utils, then 'sudo modprobe snd-seq')",
    "jack": "no JACK server is running (" + ("install jackd2 and " * (sys.platform == "linux")) + "start it)",
    "core": "CoreMIDI did not answer (open Audio MIDI Setup and look at the MIDI Studio)",
    "winmm": "Windows's MIDI service did not answer",
}
WINDOWS_LOOPBACKS = (
    "Windows has no virtual MIDI ports. For a DAW, make two loopback ports, 'MILES In' and 'MILES Out', with "
    "loopMIDI or as Basic MIDI 1.0 loopbacks in Windows MIDI Services, and MILES will open them; or name yours with "
    "--in and --out. One port for both directions, or one A/B pair, would feed MILES its own notes."
)


class MidiSystem:
    """One of RtMidi's APIs. `api` None takes the first that works: on Linux ALSA, then JACK."""

    def __init__(self, api: str | None) -> None:
        try:
            import rtmidi
        except ImportError as error:
            advice = remedy("Install ALSA's library (libasound2 or alsa-lib).").removesuffix(".")
            raise MilesError(f"the MIDI library did not load ({error}). {advice}") from None
        self._rtmidi = rtmidi
        apis = {rtmidi.get_api_name(number): number for number in rtmidi.get_compiled_api()}
        api = _ALIASES.get(api or "", api)
        if api is not None and api not in apis:
            raise MilesError(
                f"there is no MIDI API {api!r} on this machine; --midi-api (midi_api) takes {', '.join(apis)}"
            )
        tried = [api] if api else list(apis)
        self._clients: list[Any] = []
        self._listed: dict[Direction, list[str]] = {"in": [], "out": []}
        self.wiring: Wiring | None = None
        """None where the system does not tell what is connected."""
        for self.name in tried:
            self._api = apis[self.name]
            with contextlib.suppress(rtmidi.RtMidiError):
                self._listers = {way: self.client(way, "MILES") for way in ("in", "out")}
                if sys.platform == "linux" and self.name in WIRINGS:
                    with contextlib.suppress(OSError):
                        self.wiring = WIRINGS[self.name](rtmidi._rtmidi.__file__)
                return
        raise MilesError(f"there is no MIDI system: {', and '.join(_REMEDIES.get(name, name) for name in tried)}")

    @property
    def has_virtual_ports(self) -> bool:
        return self.name != "winmm"

    def client(self, direction: Direction | str, name: str) -> Any:
        if direction == "out":
            client = self._rtmidi.MidiOut(self._api, name)
        else:
            client = self._rtmidi.MidiIn(self._api, name, _QUEUE_MESSAGES)
            # RtMidi swallows whatever arrives in the middle of a sysex that it is collecting. But under JACK it times
            # each message from the one before, even one that it filtered out, so there it must filter nothing.
            client.ignore_types(sysex=self.name != "jack", timing=False, active_sense=False)
        self._clients.append(client)
        return client

    def virtual_port(self, direction: Direction, name: str) -> Any:
        """A client with a port of its own, which a DAW finds again after a restart."""
        client = self.client(direction, name)
        client.open_virtual_port(name)
        if self.name == "core":
            from miles_bridge.drivers.core_midi import keep_identity

            keep_identity(name, listens=direction == "in")
        return client

    def close(self) -> None:
        """Always call this: a JACK server stalls for seconds on a client that exits without closing."""
        if self.wiring is not None:
            self.wiring.settle()
            self.wiring.close()
            self.wiring = None
        while self._clients:
            if not (client := self._clients.pop()).is_deleted:
                with contextlib.suppress(self.error):
                    client.delete()

    @property
    def error(self) -> type[Exception]:
        """What a client's calls raise."""
        return self._rtmidi.RtMidiError  # type: ignore[no-any-return]

    def ports(self, direction: Direction) -> list[str]:
        """If a port vanishes while they are being listed, the last whole list stands."""
        with contextlib.suppress(self.error):
            self._listed[direction] = [name for name in port_names(self._listers[direction]) if name]
        return self._listed[direction]

    def list_through(self, direction: Direction, client: Any) -> None:
        """Use a client that is there anyway, since JACK wakes each one in every period."""
        self._listers[direction].delete()
        self._listers[direction] = client


def port_names(client: Any) -> list[str | None]:
    """RtMidi gives UTF-8 everywhere, which python-rtmidi would take for MacRoman or Latin-1.

    On Windows it appends an index, which changes as other devices come and go, and so is no part of the name.
    """
    names: list[str | None] = client.get_ports(encoding="utf-8")
    return [name and _unnumbered(name) for name in names] if sys.platform == "win32" else names


def find_port(wanted: str, names: Sequence[str]) -> str | None:
    """The port with that name, or the only one whose name contains it. Its number, which changes, is ignored."""
    if wanted in names:
        return wanted
    typed, needle = wanted.strip().casefold(), _unnumbered(wanted).casefold()

    def called(text: str) -> list[str]:
        return [name for name in names if text in (bare := _unaddressed(name).casefold(), bare.partition(":")[2])]

    found = called(typed) or called(needle) or [name for name in names if typed in name.casefold()]
    if len(found) > 1:
        raise MilesError(f"{wanted!r} could mean several MIDI ports: {', '.join(map(repr, found))}")
    return found[0] if found else None


def plain_name(name: str) -> str:
    """What people call the device: ALSA and JACK put its name before the port's. It is the same in every socket."""
    client, _, port = _unaddressed(name).partition(":")
    return port.strip() if port and client in _BRIDGES else client


def _unnumbered(name: str) -> str:
    return re.sub(r" \d+$", "", name.strip()) if sys.platform == "win32" else _unaddressed(name)


def _unaddressed(name: str) -> str:
    """ALSA appends "client:port"."""
    return re.sub(r" \d+:\d+$", "", name.strip())


class NativeLog:
    """Keeps ALSA's and JACK's chatter off the terminal. It is also the only sign of a JACK server's death."""

    def __init__(self) -> None:
        self._pipe: int | None = None

    @contextlib.contextmanager
    def capturing(self) -> Iterator[NativeLog]:
        if sys.platform != "linux":
            yield self
            return
        python_stderr, terminal = sys.stderr, os.dup(2)
        self._pipe, sink = os.pipe2(os.O_NONBLOCK)
        os.dup2(sink, 2)
        os.close(sink)
        with os.fdopen(terminal, "w", buffering=1, errors="replace") as sys.stderr:
            try:
                yield self
            finally:
                os.dup2(terminal, 2)
                sys.stderr = python_stderr

    def server_gone(self) -> bool:
        try:
            return self._pipe is not None and b"ClientChannel read fail" in os.read(self._pipe, 65_536)
        except BlockingIOError:
            return False
