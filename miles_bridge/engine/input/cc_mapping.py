"""Hands-free control: MIDI CCs as actions and settings."""

from __future__ import annotations

from miles_bridge.music.midi_events import ALL_SOUND_OFF, CONTROL
from miles_bridge.protocol.settings import ACTIONS, KNOBS, Mappable, Settings
from miles_bridge.protocol.settings.kinds import PRESSED
from miles_bridge.protocol.window import Act, Configure


class CcMapping:
    def __init__(self) -> None:
        self.learning: Mappable | None = None
        self._values: dict[int, int] = {}

    def takes(self, message: tuple[int, ...], settings: Settings) -> bool:
        """Whether the message is for `command`, and so no part of the music."""
        if message[0] & 0xF0 != CONTROL:
            return False
        # DAWs send bursts of zeroes around transport changes, which must not be learned.
        learnable = self.learning is not None and message[1] < ALL_SOUND_OFF and message[2] > 0
        return learnable or message[1] in settings.cc.values()

    def command(self, message: tuple[int, ...], settings: Settings) -> Act | Configure | None:
        _, number, value = message
        before, self._values[number] = self._values.get(number), value
        if self.learning is not None and value:
            others = {control: cc for control, cc in settings.cc.items() if cc != number}
            learned, self.learning = self.learning, None
            return Configure({"cc": {**others, learned: number}})
        control = next(control for control, cc in settings.cc.items() if cc == number)
        if control in ACTIONS:
            # Some buttons send only 127, each time; a sweep through the upper half acts once.
            pressed = value >= PRESSED and (before is None or before < PRESSED or before == value == 127)
            return Act(control) if pressed else None
        knob = KNOBS[control]
        changes = settings.choosing(knob.name, knob.turn(value, settings) if knob.turn else knob.kind.turned(value))
        news = any(getattr(settings, name) != wanted for name, wanted in changes.items())
        return Configure(changes) if value != before and news else None
