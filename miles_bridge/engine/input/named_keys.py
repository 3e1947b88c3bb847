"""A keyboard that the user named, whose playing the DAW may pass on as well."""

from __future__ import annotations

import math

from miles_bridge.engine.input.echo import RETURN_S, Stamped
from miles_bridge.engine.sync.midi_clock import CLOCK, CONTINUE, START, STOP
from miles_bridge.music.midi_events import CONTROL


class NamedKeys:
    """The keyboard gives the notes, and the DAW the clock."""

    def __init__(self) -> None:
        self.started = self.wants_any_clock = False
        self._daw_clock_s = -math.inf
        self._controls_s: dict[int, float] = {}

    def direct(self, from_keyboard: list[Stamped], from_daw: list[Stamped]) -> list[Stamped]:
        """Those of the keyboard's messages that count."""
        self._daw_clock_s = next((t for t, message in from_daw if message[0] == CLOCK), self._daw_clock_s)
        direct = [(t, message) for t, message in from_keyboard if message[0] < 0xF0 or self._leads(t, message[0])]
        self._controls_s.update((m[1], t) for t, m in direct if m[0] & 0xF0 == CONTROL and len(m) == 3)
        return direct

    def is_copy(self, entry: Stamped) -> bool:
        """The DAW's clock and automation are its own; so is a controller that the keyboard has not just sent."""
        time_s, message = entry
        if message[0] & 0xF0 == CONTROL and len(message) == 3:
            return time_s - self._controls_s.get(message[1], -math.inf) < RETURN_S
        return message[0] < 0xF0

    def _leads(self, time_s: float, status: int) -> bool:
        """Whether its system message counts. Digital pianos send clock all the time, and a DAW's comes first."""
        if status in (START, CONTINUE, STOP):
            self.started = status != STOP
        idle = status == CLOCK and not (self.started or self.wants_any_clock)
        return not idle and time_s > self._daw_clock_s + 1
