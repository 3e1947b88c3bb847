"""The main process's handle on the timing process. It is apart from `timing`, so that only that loads the drivers."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Callable, Sequence
from dataclasses import replace

from miles_bridge.app.processes.channel import Channel
from miles_bridge.app.processes.first import FirstProcesses, start_timing
from miles_bridge.errors import MilesError
from miles_bridge.protocol.events import TakeEvent
from miles_bridge.protocol.timing import Order, Quit, Refused, Restore, Setup, Up
from miles_bridge.protocol.window import Ports

_TAKE_END_S = 0.8
"""How long the end of the take is awaited after `Quit`."""
_RESTART_PAUSE_S = 1.0
_LAST_NOTES_S = 6.0
"""How long the final note-offs may wait for a stalled MIDI server."""


class TimingProcess:
    """Passes on its reports in order, with the first `Up` only.

    One that stops is replaced, and its ports are connected again. `lost` is told first, with whether it crashed, and
    returns the set-up for the next.
    """

    def __init__(
        self, take_in: Callable[[Sequence[object]], None], lost: Callable[[bool], Setup], first: FirstProcesses
    ) -> None:
        self._take_in, self._lost, self._sound_line = take_in, lost, first.sound_line[0]
        self._daw = False
        self._child, self._started_s = first.timing, time.monotonic()
        self._wires: tuple[tuple[str, str], ...] = ()
        self._restore = Restore(())
        self.up = False

    @property
    def channel(self) -> Channel:
        return self._child.channel

    def send(self, order: Setup | Order) -> None:
        self.channel.send(order)

    def poll(self) -> None:
        """Raises MilesError if the process cannot start."""
        try:
            received = self.channel.receive()
        except EOFError:
            self._restart()
            return
        reports = []
        for report in received:
            match report:
                case Refused(cause):
                    raise MilesError(cause)
                case Up() if self.up:
                    self.send(self._restore)
                    continue
                case Up():
                    self.up = True
                case Ports():
                    self._wires, self._daw = report.wires, report.daw
            reports.append(report)
        self._take_in(reports)

    def quit(self) -> None:
        """Have every note released, and pass on the rest of the take."""
        deadline_s = time.monotonic() + _TAKE_END_S
        self.channel.send(Quit())
        with contextlib.suppress(EOFError):
            while (left_s := deadline_s - time.monotonic()) > 0:
                self._take_in([report for report in self.channel.receive(left_s) if isinstance(report, TakeEvent)])

    def end(self) -> None:
        self._child.end(_LAST_NOTES_S if self.up else 0.0)

    def _restart(self) -> None:
        status = self._child.end(0.2)
        if not self.up:
            raise MilesError(f"the timing process stopped while starting (status {status})")
        if self._wires:
            self._restore = Restore(self._wires)
        setup = self._lost(bool(status))
        time.sleep(max(self._started_s + _RESTART_PAUSE_S - time.monotonic(), 0.0))
        self._child, self._started_s = start_timing(self._sound_line), time.monotonic()
        self.send(replace(setup, daw=self._daw))
