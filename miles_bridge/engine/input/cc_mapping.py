"""Hands-free control: MIDI CCs as actions and settings."""

from __future__ import annotations

from typing import cast, get_args

from miles_bridge.music.midi_events import ALL_SOUND_OFF, CONTROL
from miles_bridge.music.notes import HIGHEST_KEY, LOWEST_KEY
from miles_bridge.protocol.settings import WHOLE_CHORUS, Action, Mappable, Settings
from miles_bridge.protocol.window import Act, Configure

TRADES = (1, 2, 4, 8, 16, WHOLE_CHORUS)
"""The trade lengths that a knob runs through."""
_ON = 64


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
        if control in get_args(Action):
            # Some buttons send only 127, each time; a sweep through the upper half acts once.
            pressed = value >= _ON and (before is None or before < _ON or before == value == 127)
            return Act(cast(Action, control)) if pressed else None
        name, setting = _turned(control, value, settings)
        return Configure({name: setting}) if value != before and getattr(settings, name) != setting else None


def _turned(knob: Mappable, value: int, settings: Settings) -> tuple[str, object]:
    match knob:
        case "armed":
            return "armed", value >= _ON
        case "trade":
            return "trade_bars", TRADES[value * len(TRADES) // 128]
        case "lowest":
            return "lowest_pitch", min(max(value, LOWEST_KEY), settings.highest_pitch - 12)
        case "highest":
            return "highest_pitch", max(min(value, HIGHEST_KEY), settings.lowest_pitch + 12)
    return knob, round(value / 127, 2)
