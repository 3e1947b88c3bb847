"""What is connected to a port, which JACK and ALSA know and RtMidi does not pass on."""

from __future__ import annotations

import ctypes
from ctypes import POINTER, byref, c_char_p, c_int, c_ubyte, c_uint32, c_void_p
from itertools import count, takewhile
from time import perf_counter, sleep
from typing import Any, Protocol

_LONGEST_STALL_S = 5.0
_JACK_NO_START_SERVER = 1
_ALSA_DUPLEX, _ALSA_READERS, _ALSA_WRITERS = 3, 0, 1
_AlsaAddress = c_ubyte * 2


class Wiring(Protocol):
    """Ports go by the names that RtMidi lists."""

    def peers(self, port: str) -> list[str]: ...

    def connect(self, source: str, destination: str) -> None:
        """Does nothing if either is gone."""

    def settle(self) -> None:
        """Wait until the messages sent so far are delivered, and the connections made so far carry."""

    def close(self) -> None: ...


class _Library:
    """The C functions with one prefix, in the very library that RtMidi uses."""

    def __init__(self, rtmidi_file: str, prefix: str) -> None:
        self._library, self._prefix = ctypes.CDLL(rtmidi_file), prefix

    def __call__(self, name: str, *arguments: object, returns: Any = c_int) -> Any:
        function = getattr(self._library, self._prefix + name)
        function.restype = returns
        return function(*arguments)


class JackWiring:
    """Its client is never activated, so it costs the server's periods nothing."""

    def __init__(self, rtmidi_file: str) -> None:
        self._jack = _Library(rtmidi_file, "jack_")
        self._client = c_void_p(self._jack("client_open", b"MILES", _JACK_NO_START_SERVER, None, returns=c_void_p))
        if not self._client:
            raise OSError("JACK refused a client")

    def peers(self, port: str) -> list[str]:
        handle = c_void_p(self._jack("port_by_name", self._client, port.encode(), returns=c_void_p))
        names = handle and self._jack("port_get_all_connections", self._client, handle, returns=POINTER(c_char_p))
        if not names:
            return []
        found = [name.decode(errors="replace") for name in takewhile(bool, (names[index] for index in count()))]
        self._jack("free", names)
        return found

    def connect(self, source: str, destination: str) -> None:
        self._jack("connect", self._client, source.encode(), destination.encode())

    def settle(self) -> None:
        """Counts the server's periods, since on a busy machine any stretch of time can pass without one."""
        periods: set[int] = set()
        deadline_s = perf_counter() + _LONGEST_STALL_S
        while len(periods) < 4 and perf_counter() < deadline_s:
            periods.add(self._jack("last_frame_time", self._client, returns=c_uint32))
            sleep(0.001)

    def close(self) -> None:
        self._jack("client_close", self._client)


class AlsaWiring:
    """A port's name ends in its address, "client:port", and a peer is given by that alone."""

    def __init__(self, rtmidi_file: str) -> None:
        self._seq, self._client = _Library(rtmidi_file, "snd_seq_"), c_void_p()
        if self._seq("open", byref(self._client), b"default", _ALSA_DUPLEX, 0) < 0:
            raise OSError("ALSA refused a client")
        self._seq("set_client_name", self._client, b"MILES")

    def peers(self, port: str) -> list[str]:
        query, found = self._blank("query_subscribe"), []
        self._seq("query_subscribe_set_root", query, _address(port))
        for side in (_ALSA_READERS, _ALSA_WRITERS):
            self._seq("query_subscribe_set_type", query, side)
            for index in count():
                self._seq("query_subscribe_set_index", query, index)
                if self._seq("query_port_subscribers", self._client, query) < 0:
                    break
                peer = self._seq("query_subscribe_get_addr", query, returns=POINTER(c_ubyte))
                found.append(f"{peer[0]}:{peer[1]}")
        return found

    def connect(self, source: str, destination: str) -> None:
        subscription = self._blank("port_subscribe")
        self._seq("port_subscribe_set_sender", subscription, _address(source))
        self._seq("port_subscribe_set_dest", subscription, _address(destination))
        self._seq("subscribe_port", self._client, subscription)

    def settle(self) -> None:
        """ALSA delivers and connects at once."""

    def close(self) -> None:
        self._seq("close", self._client)

    def _blank(self, structure: str) -> Any:
        return ctypes.create_string_buffer(self._seq(f"{structure}_sizeof"))


def _address(port: str) -> Any:
    return _AlsaAddress(*map(int, port.rpartition(" ")[2].split(":")))


WIRINGS: dict[str, type[JackWiring | AlsaWiring]] = {"jack": JackWiring, "alsa": AlsaWiring}
