"""Whether a DAW is there, which decides who makes the sound and who opens the keyboard."""

from __future__ import annotations

from miles_bridge.engine.input.echo import Stamped
from miles_bridge.engine.sync.midi_clock import CONTINUE, START
from miles_bridge.music.midi_events import is_channel_message, is_press

_GONE_S = 3.0


def shows_daw(incoming: list[Stamped], notes: bool = True) -> bool:
    """Whether a start is among the messages or, if `notes` count, a note. Clock alone may be a piano's."""
    return any(m[0] in (START, CONTINUE) or (notes and is_channel_message(m) and is_press(m)) for _, m in incoming)


class DawPresence:
    def __init__(self, there: bool = False) -> None:
        self.there = there
        self._seen_s: float | None = None

    def update(self, now_s: float, seen: bool, may_stay: bool) -> None:
        """A DAW that was seen stays for as long as it may: during a take, or while anything may be connected."""
        self.there |= seen
        if seen or may_stay or self._seen_s is None:
            self._seen_s = now_s
        self.there &= now_s - self._seen_s < _GONE_S
