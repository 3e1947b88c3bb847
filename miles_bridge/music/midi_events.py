"""From raw MIDI messages to the keys that were held."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import NamedTuple

from miles_bridge.music.notes import TICKS_PER_BEAT, Note

NOTE_OFF, NOTE_ON, CONTROL, PROGRAM = 0x80, 0x90, 0xB0, 0xC0
SUSTAIN, ALL_SOUND_OFF, ALL_NOTES_OFF = 64, 120, 123
DRUM_CHANNEL = 9
"""General MIDI's, counted from 0."""
_CROSSED_BEATS = 0.1
"""A sequencer may release a repeated note just after striking it again; that release is the earlier note's."""


class MidiEvent(NamedTuple):
    """A channel message: its status byte and one or two data bytes."""

    beat: float
    message: tuple[int, ...]


def is_channel_message(message: tuple[int, ...]) -> bool:
    """Whether the bytes are one whole, valid channel message."""
    if not message or not NOTE_OFF <= message[0] < 0xF0:
        return False
    length = 2 if PROGRAM <= message[0] < 0xE0 else 3
    return len(message) == length and 0 <= message[1] < 128 and 0 <= message[-1] < 128


def is_press(message: tuple[int, ...]) -> bool:
    return message[0] & 0xF0 == NOTE_ON and message[2] > 0


def is_release(message: tuple[int, ...]) -> bool:
    return message[0] & 0xF0 in (NOTE_ON, NOTE_OFF) and not is_press(message)


class Keyboard:
    """Follows the fingers on every channel. The sustain pedal lengthens nothing: it would blur the line."""

    def __init__(self) -> None:
        self._held: dict[tuple[int, int], Note] = {}
        self._restruck_beats: dict[tuple[int, int], float] = {}
        self._pedals: dict[int, int] = {}

    def feed(self, event: MidiEvent) -> list[Note]:
        """Take in one message, and return the notes that it ends."""
        beat, message = event
        kind, channel = message[0] & 0xF0, message[0] & 0x0F
        if kind in (NOTE_ON, NOTE_OFF):
            keys = [(channel, message[1])]
        elif kind == CONTROL and (message[1] == ALL_SOUND_OFF or message[1] >= ALL_NOTES_OFF):
            keys = [key for key in self._held if key[0] == channel]
        else:
            if kind == CONTROL and message[1] == SUSTAIN:
                self._pedals[channel] = message[2]
            return []
        if is_release(message) and beat - self._restruck_beats.pop(keys[0], -math.inf) < _CROSSED_BEATS:
            return []
        ended = [until(self._held.pop(key), beat) for key in keys if key in self._held]
        if is_press(message):
            if ended and beat - ended[0].onset_beats >= _CROSSED_BEATS:
                self._restruck_beats[keys[0]] = beat
            self._held[keys[0]] = Note(beat, 0.0, message[1], message[2])
        return ended

    def held(self, beat: float) -> list[Note]:
        """The notes still down, as if they ended at `beat`."""
        return [until(note, beat) for note in self._held.values()]

    def releases(self, beat: float) -> list[MidiEvent]:
        """A message that lifts each key and pedal still down."""
        keys = [(NOTE_OFF | channel, pitch, 0) for channel, pitch in self._held]
        pedals = [(CONTROL | channel, SUSTAIN, 0) for channel, value in self._pedals.items() if value]
        return [MidiEvent(beat, message) for message in keys + pedals]


def until(note: Note, beat: float) -> Note:
    """The note released at `beat`, but at least a tick long."""
    return note.spanning(note.onset_beats, max(beat, note.onset_beats + 1 / TICKS_PER_BEAT))


def played_notes(events: Iterable[MidiEvent]) -> tuple[Note, ...]:
    """All notes of a performance, sorted. One that is never released ends with the last event."""
    keyboard, notes, beat = Keyboard(), [], 0.0
    for event in events:
        notes += keyboard.feed(event)
        beat = event.beat
    return tuple(sorted(notes + keyboard.held(beat)))


def key_events(notes: Iterable[Note], channel: int = 0) -> tuple[MidiEvent, ...]:
    """The messages that play `notes`, on whole ticks; at one tick, releases come first."""
    events = []
    for note in notes:
        onset = round(note.onset_beats * TICKS_PER_BEAT)
        end = max(round(note.end_beats * TICKS_PER_BEAT), onset + 1)
        events.append(MidiEvent(onset / TICKS_PER_BEAT, (NOTE_ON | channel, note.pitch, note.velocity)))
        events.append(MidiEvent(end / TICKS_PER_BEAT, (NOTE_OFF | channel, note.pitch, 0)))
    return tuple(sorted(events))
