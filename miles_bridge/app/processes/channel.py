"""Messages between MILES's own processes, over a socket pair on which sending never blocks."""

from __future__ import annotations

import pickle
import select
import socket
import struct
import sys
import time
from typing import Any

_LENGTH = struct.Struct("!I")
MAX_BACKLOG_BYTES = 64_000_000
_WINDOWS_TICK_S = 0.016
"""Windows rounds `select`'s timeout up to this, but sleeps precisely."""


class Channel:
    """What the other end is too slow to take waits here until `flush`. Use from one thread."""

    def __init__(self, end: socket.socket) -> None:
        end.setblocking(False)
        if end.family in (socket.AF_INET, socket.AF_INET6):
            # On Windows a socket pair is TCP, which would hold small messages back to gather them.
            end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._socket = end
        self._incoming, self._outgoing = bytearray(), bytearray()
        self._ended = False

    def fileno(self) -> int:
        return self._socket.fileno()

    @property
    def backlog_bytes(self) -> int:
        return len(self._outgoing)

    def send(self, *messages: object) -> None:
        """Never raises: a dead or hopelessly slow reader shows as EOFError in `receive`."""
        if messages and not self._ended:
            data = pickle.dumps(messages, pickle.HIGHEST_PROTOCOL)
            self._outgoing += _LENGTH.pack(len(data)) + data
            self._ended = len(self._outgoing) > MAX_BACKLOG_BYTES
        self.flush()

    def flush(self) -> None:
        try:
            while self._outgoing:
                del self._outgoing[: self._socket.send(self._outgoing[:262_144])]
        except BlockingIOError:
            pass
        except OSError:
            self._outgoing.clear()

    def receive(self, wait_s: float | None = 0.0) -> list[Any]:
        """The messages that have arrived whole, after waiting up to `wait_s` (None: for ever) for any data.

        Raises EOFError once the other end has gone and none is left.
        """
        self.flush()
        if sys.platform == "win32" and wait_s and wait_s < _WINDOWS_TICK_S:
            time.sleep(wait_s)
            wait_s = 0.0
        if not (self._ended or select.select([self._socket], [], [], wait_s)[0]):
            return []
        try:
            while data := self._socket.recv(65_536):
                self._incoming += data
            self._ended = True
        except BlockingIOError:
            pass
        except OSError:
            self._ended = True
        messages: list[Any] = []
        while len(self._incoming) >= _LENGTH.size:
            end = _LENGTH.size + _LENGTH.unpack_from(self._incoming)[0]
            if len(self._incoming) < end:
                break
            messages += pickle.loads(self._incoming[_LENGTH.size : end])
            del self._incoming[:end]
        if self._ended and not messages:
            raise EOFError
        return messages

    def drain(self, timeout_s: float = 1.0) -> None:
        """Wait for the backlog to go, before exiting."""
        self._socket.settimeout(timeout_s)
        self.flush()
        self._socket.setblocking(False)

    def close(self) -> None:
        self._socket.close()
        self._ended = True
