"""The processes that a session needs before it is ready. They start first, and load while the main process does."""

from __future__ import annotations

import socket

from miles_bridge.app.processes.child import Child
from miles_bridge.app.processes.sound_line import open_line


def start_timing(sound_line: socket.socket) -> Child:
    return Child("timing", sockets=(sound_line,))


def start_partner() -> Child:
    return Child("partner", niceness=2)


class FirstProcesses:
    def __init__(self) -> None:
        self.sound_line = open_line()
        self.timing, self.partner = start_timing(self.sound_line[0]), start_partner()

    def close(self) -> None:
        """End any that no session has ended."""
        self.timing.end()
        self.partner.end()
