"""The main process's loop, which sleeps until a child process, a thread or a signal has something for it."""

from __future__ import annotations

import contextlib
import select
import signal
import socket
from collections.abc import Callable
from functools import partial
from queue import SimpleQueue
from typing import Protocol

from miles_bridge.app.processes.channel import Channel

_LONGEST_SLEEP_S = 0.25
_QUIT_SIGNALS = ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGBREAK")


class HasChannel(Protocol):
    @property
    def channel(self) -> Channel | None:
        """It may differ from one call to the next, as a process is restarted."""
        ...


class Loop:
    """Use from the main thread, but for `call_soon`."""

    def __init__(self) -> None:
        self.stopping = False
        self.may_ask = True
        """False once a signal leaves no time for a question. Only a first Ctrl-C leaves any."""
        self._watched: list[tuple[HasChannel, Callable[[], None]]] = []
        self._calls: SimpleQueue[Callable[[], object]] = SimpleQueue()
        self._woken, self._waker = socket.socketpair()
        self._woken.setblocking(False)
        self._waker.setblocking(False)

    def watch(self, process: HasChannel, poll: Callable[[], None]) -> None:
        """Wake for this process's messages, and call `poll` on every pass."""
        self._watched.append((process, poll))

    def call_soon(self, call: Callable[[], object]) -> None:
        """Have the main thread make this call. Any thread or signal handler may ask."""
        self._calls.put(call)
        with contextlib.suppress(BlockingIOError):
            self._waker.send(b"!")

    def run_once(self) -> None:
        channels = [channel for process, _ in self._watched if (channel := process.channel) is not None]
        readers: list[socket.socket | Channel] = [self._woken, *channels]
        select.select(readers, [channel for channel in channels if channel.backlog_bytes], [], _LONGEST_SLEEP_S)
        for _, poll in self._watched:
            poll()
        self.run_calls()

    def run_calls(self) -> None:
        with contextlib.suppress(BlockingIOError):
            self._woken.recv(4096)
        while not self._calls.empty():
            self._calls.get()()

    def stop(self) -> None:
        self.stopping = True

    def stop_on_signals(self) -> None:
        for name in _QUIT_SIGNALS:
            if hasattr(signal, name):
                signal.signal(getattr(signal, name), lambda number, _: self.call_soon(partial(self._signalled, number)))

    def _signalled(self, number: int) -> None:
        self.may_ask &= number == signal.SIGINT and not self.stopping
        self.stop()
