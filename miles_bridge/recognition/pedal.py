"""The notes that sound, with the sustain pedal taken into account."""

from __future__ import annotations

from collections.abc import Iterable

from miles_bridge.music.midi_events import CONTROL, NOTE_OFF, SUSTAIN, Keyboard, MidiEvent, is_press, is_release
from miles_bridge.music.notes import Note

_DOWN = 64


class PedalledKeyboard(Keyboard):
    """A key that is let go under the pedal sounds until the pedal lifts, or it is struck again."""

    def __init__(self) -> None:
        super().__init__()
        self._ringing: dict[int, set[int]] = {}
        """The pitches let go, on each channel whose pedal is down."""

    def feed(self, event: MidiEvent) -> list[Note]:
        beat, message = event
        channel, damped = message[0] & 0x0F, set[int]()
        if message[:2] == (CONTROL | channel, SUSTAIN):
            if message[2] >= _DOWN:
                self._ringing.setdefault(channel, set())
            else:
                damped = self._ringing.pop(channel, damped)
        elif (ringing := self._ringing.get(channel)) is not None:
            if is_release(message):
                ringing.add(message[1])
                return []
            if is_press(message):
                damped = ringing & {message[1]}
                ringing -= damped
        ended = []
        for one in (*(MidiEvent(beat, (NOTE_OFF | channel, pitch, 0)) for pitch in damped), event):
            ended += super().feed(one)
        return ended


def sounding_notes(events: Iterable[MidiEvent]) -> list[Note]:
    keyboard, notes, beat = PedalledKeyboard(), [], 0.0
    for event in events:
        notes += keyboard.feed(event)
        beat = event.beat
    return notes + keyboard.held(beat)
