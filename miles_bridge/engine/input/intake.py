"""Sorting incoming channel messages: the player's, MILES's own echo, and too many."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable

from miles_bridge.engine.input.echo import EchoGuard, Stamped
from miles_bridge.engine.scheduler import Outlet
from miles_bridge.music.midi_events import ALL_SOUND_OFF, CONTROL, PROGRAM, SUSTAIN, is_press, is_release
from miles_bridge.protocol.events import Notice

MAX_PRESSES_PER_S = 200
MAX_OTHERS_PER_S = 500
FEEDBACK_FIX = (
    """In the DAW, set the piano track's MIDI input to your keyboard alone, not "All Ins", """
    "and do not route MILES Out or MILES Band to MILES In."
)
_FEEDBACK = f"MILES is hearing its own notes (feedback), and ignores them. {FEEDBACK_FIX}"
_FLOOD = (
    f"Over {MAX_PRESSES_PER_S} notes or {MAX_OTHERS_PER_S} other messages a second are arriving, and the rest are "
    "dropped. Look for a MIDI loop or a stuck controller."
)


class _Allowance:
    """A token bucket that holds one second's worth."""

    def __init__(self, per_s: float) -> None:
        self._per_s = self._left = per_s
        self._at_s = 0.0

    def spend(self, now_s: float) -> bool:
        self._left = min(self._left + max(now_s - self._at_s, 0.0) * self._per_s, self._per_s)
        self._at_s = now_s
        allowed = self._left >= 1
        self._left -= allowed
        return allowed


class Intake:
    def __init__(self, notify: Callable[[Notice], None]) -> None:
        self._notify = notify
        self._guard = EchoGuard()
        self._presses, self._others = _Allowance(MAX_PRESSES_PER_S), _Allowance(MAX_OTHERS_PER_S)
        self._down: Counter[tuple[int, int]] = Counter()
        """The keys and pedals whose release must get through, however much else arrives."""
        self._looped = False
        self._flooded_s: float | None = None

    @property
    def looped(self) -> bool:
        """Whether MILES's own notes are known to come back."""
        return self._looped

    @property
    def holding(self) -> bool:
        """Whether any message is held back as a possible echo."""
        return self._guard.holding

    def sent(self, time_s: float, outlet: Outlet, message: tuple[int, ...]) -> None:
        self._guard.sent(time_s, outlet, message)

    def players(self, now_s: float, incoming: list[Stamped], final: bool = False) -> list[Stamped]:
        """Those of the messages, and of any held back earlier, that the player played. `final` ends a take."""
        admitted = self._guard.players(now_s, incoming, final)
        if (looped := self._guard.looped) != self._looped:
            self._looped = looped
            self._notify(Notice("feedback", _FEEDBACK if looped else ""))
        if self._flooded_s is not None and now_s - self._flooded_s > 5:
            self._flooded_s = None
            self._notify(Notice("flood"))
        return [entry for entry in admitted if self._within_limits(*entry)]

    def _within_limits(self, time_s: float, message: tuple[int, ...]) -> bool:
        kind, channel = message[0] & 0xF0, message[0] & 0x0F
        pedal = kind == CONTROL and message[1] == SUSTAIN
        key = (channel, -1 if pedal else message[1])
        if kind == PROGRAM:
            return False
        if is_release(message) or (pedal and message[2] == 0):
            was_down = key in self._down
            self._down -= Counter({key: self._down[key] if pedal else 1})
            return was_down
        if kind == CONTROL and message[1] >= ALL_SOUND_OFF:
            return any(down[0] == channel for down in self._down) and self._others.spend(time_s)
        if (self._presses if is_press(message) else self._others).spend(time_s):
            if pedal or is_press(message):
                self._down[key] += 1
            return True
        if self._flooded_s is None:
            self._notify(Notice("flood", _FLOOD))
        self._flooded_s = time_s
        return False
