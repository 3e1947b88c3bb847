"""The playing on keyboards that MILES found by itself, which may also arrive by a second way."""

from __future__ import annotations

from miles_bridge.engine.input.echo import RETURN_S, Stamped
from miles_bridge.music.midi_events import CONTROL, NOTE_OFF, SUSTAIN, is_channel_message, is_press, is_release

_TWO_CABLES_S = 0.03
"""One keyboard can be listed twice, as when it is joined by cable and by radio."""


class FoundKeys:
    """Counts each note once, and knows what each keyboard is holding down."""

    def __init__(self) -> None:
        self._down: dict[str, set[tuple[int, ...]]] = {}
        """For each port, the messages that would lift its keys and pedals."""
        self._struck: list[tuple[float, int, str]] = []
        """Recent presses whose copy has not come: time, key and port."""

    def holds(self, port: str) -> bool:
        return bool(self._down.get(port))

    def admits(self, port: str, entry: Stamped, leaving: bool) -> bool:
        """Whether a keyboard's message counts. One that is `leaving` may only lift what it holds."""
        time_s, message = entry
        if not is_channel_message(message):
            return False
        down, channel = self._down.setdefault(port, set()), message[0] & 0x0F
        pedal = message[0] & 0xF0 == CONTROL and message[1] == SUSTAIN
        lift = (message[0], SUSTAIN, 0) if pedal else (NOTE_OFF | channel, message[1], 0)
        if is_release(message) or message == lift:
            held = lift in down
            down.discard(lift)
            return held
        if leaving or (is_press(message) and self._takes_copy(port, entry, _TWO_CABLES_S)):
            return False
        if is_press(message):
            self._struck = [*(old for old in self._struck if old[0] > time_s - RETURN_S), (time_s, message[1], port)]
        if pedal or is_press(message):
            down.add(lift)
        return True

    def is_copy(self, entry: Stamped) -> bool:
        """Whether a message from the DAW is a press that has already come straight from a keyboard."""
        return is_channel_message(entry[1]) and is_press(entry[1]) and self._takes_copy("", entry, RETURN_S)

    def lifted(self, port: str) -> list[tuple[int, ...]]:
        """The releases that a keyboard which has gone still owes."""
        return sorted(self._down.pop(port, ()))

    def _takes_copy(self, port: str, entry: Stamped, within_s: float) -> bool:
        time_s, message = entry
        for struck in self._struck:
            if struck[1] == message[1] and struck[2] != port and abs(time_s - struck[0]) < within_s:
                if not port:
                    self._struck.remove(struck)
                return True
        return False
