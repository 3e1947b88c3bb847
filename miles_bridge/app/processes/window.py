"""The window's process, and the session's handle on it."""

from __future__ import annotations

import os
import subprocess
import sys
from dataclasses import dataclass

from miles_bridge.app.processes.channel import Channel
from miles_bridge.app.processes.child import Child
from miles_bridge.errors import remedy
from miles_bridge.protocol.events import Notice
from miles_bridge.protocol.window import Command, Update

WINDOW_FIX = remedy(
    "Check the display. On Debian or Ubuntu, install "
    "libxcb-cursor0, libxcb-icccm4, libxcb-keysyms1, libxcb-shape0, libxkbcommon-x11-0 and libegl1."
)
_MAX_REOPENINGS = 3


@dataclass(frozen=True, slots=True)
class _Shown:
    """The window is up, and listening."""


class _Connection:
    def __init__(self, channel: Channel) -> None:
        self._channel, self._greeted = channel, False
        self.fileno = channel.fileno

    @property
    def backlog_bytes(self) -> int:
        return self._channel.backlog_bytes

    def send(self, message: Command) -> None:
        self._channel.send(message)

    def receive(self) -> list[Update]:
        if not self._greeted:
            self._greeted = True
            self._channel.send(_Shown())
        return self._channel.receive()


def main(channel: Channel) -> None:
    try:
        from miles_bridge.ui.main import run_window
    except ImportError as error:
        print(f"miles: Qt did not load: {error}", file=sys.stderr)
        raise SystemExit(1) from None
    run_window(_Connection(channel))
    channel.drain()


def missing_display() -> Notice | None:
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        text = "There is no display, so MILES runs without its window. For that, use an X11 or Wayland desktop."
        return Notice("window", text)
    return None


def window_can_open() -> bool:
    """Tried in another process, since Qt ends one in which it fails."""
    return subprocess.run([sys.executable, "-P", "-m", "miles_bridge.ui.display"], capture_output=True).returncode == 0


class WindowProcess:
    """A window that dies is opened again; the music never depends on it."""

    def __init__(self) -> None:
        self._child: Child | None = Child("window", niceness=5)
        self.shown = False
        self._reopenings = 0
        self.closed_by_user = False

    @property
    def channel(self) -> Channel | None:
        return self._child.channel if self._child else None

    def show(self, *updates: Update) -> None:
        if self._child is not None:
            self._child.channel.send(*updates)

    def commands(self) -> list[Command]:
        """Raises EOFError if the window has gone; then call `lost`."""
        messages = self._child.channel.receive() if self._child else []
        self.shown |= any(isinstance(message, _Shown) for message in messages)
        return [message for message in messages if not isinstance(message, _Shown)]

    def lost(self) -> Notice | None:
        """Reopen the window unless the user closed it or it never came up, and say so."""
        assert self._child is not None
        self.closed_by_user, self._child = self._child.end(0.2) == 0, None
        if self.closed_by_user:
            return None
        if not self.shown:
            return Notice("window", f"The window could not open, so MILES runs without it. {WINDOW_FIX}")
        if self._reopenings == _MAX_REOPENINGS:
            return Notice("window", "The window keeps stopping, so MILES runs on without it.")
        self._child, self.shown, self._reopenings = Child("window", niceness=5), False, self._reopenings + 1
        return Notice("window", "The window stopped and was opened again. The music was not affected.", "info")

    def end(self) -> None:
        if self._child is not None:
            self._child.end(0.2 if self.shown else 0.0)
