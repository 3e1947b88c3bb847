"""Starting a child process that cannot outlive its parent."""

from __future__ import annotations

import contextlib
import multiprocessing
import os
import signal
import socket
import sys
import threading
import time
from importlib import import_module

from miles_bridge.app.processes.channel import Channel
from miles_bridge.app.processes.systems import terminate_with_console

_ORPHAN_GRACE_S = 1.0


class Child:
    """Runs `miles_bridge.app.processes.<module>.main(channel, *sockets)`, which only the child imports.

    Use from the main thread.
    """

    def __init__(self, module: str, niceness: int = 0, sockets: tuple[socket.socket, ...] = ()) -> None:
        ours, theirs = socket.socketpair()
        context = multiprocessing.get_context("spawn")
        self._process = context.Process(target=_run, args=(module, theirs, niceness, sockets), name=f"miles-{module}")
        # An ignored signal stays ignored in the child, which could not yet handle it while it starts.
        handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
        try:
            self._process.start()
        finally:
            signal.signal(signal.SIGINT, handler)
        theirs.close()
        self.channel = Channel(ours)

    @property
    def alive(self) -> bool:
        return self._process.is_alive()

    def end(self, patience_s: float = 0.0) -> int | None:
        """Hang up, kill it if it is still there after `patience_s`, and return its exit status."""
        self.channel.close()
        self._process.join(patience_s)
        if self._process.is_alive():
            self._process.kill()
            self._process.join()
        return self._process.exitcode


def stay_awake() -> None:
    """Opt out of macOS's App Nap, which slows a hidden program's timers by seconds."""
    if sys.platform == "darwin":
        import appnope

        appnope.nope()


def attach_to_parent() -> None:
    """Leave a terminal's signals, which reach the whole group, to the parent; and exit soon after it does."""
    for name in ("SIGINT", "SIGHUP", "SIGQUIT", "SIGBREAK", "SIGTSTP"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), signal.SIG_IGN)
    terminate_with_console()
    threading.Thread(target=_follow_parent, daemon=True).start()


def _run(module: str, end: socket.socket, niceness: int, sockets: tuple[socket.socket, ...]) -> None:
    attach_to_parent()
    if sys.platform != "win32" and niceness:
        os.nice(niceness)
    if sys.platform == "linux":
        with contextlib.suppress(OSError), open("/proc/self/comm", "w", encoding="ascii") as name_file:  # noqa: PTH123
            name_file.write(f"miles-{module}"[:15])
    stay_awake()
    import_module(f"miles_bridge.app.processes.{module}").main(Channel(end), *sockets)
    sys.stdout.flush()
    # Native MIDI and Qt libraries can hang or crash while Python tears down.
    os._exit(0)


def _follow_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        time.sleep(_ORPHAN_GRACE_S)
        os._exit(1)
