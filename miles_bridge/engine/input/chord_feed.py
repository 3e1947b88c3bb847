"""Passing on what the DAW's chord track plays, with its place in the song."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable, Sequence

from miles_bridge.engine.input.echo import Stamped
from miles_bridge.engine.sync.transport import Transport
from miles_bridge.music.midi_events import (
    ALL_NOTES_OFF,
    ALL_SOUND_OFF,
    CONTROL,
    NOTE_OFF,
    NOTE_ON,
    SUSTAIN,
    MidiEvent,
    is_channel_message,
)
from miles_bridge.protocol.timing import ChordTrack

_EARLY_S = 0.1
"""A DAW sends the first chord with its Start, and the song moves only on the clock after that."""
_REPORT_BEATS = 0.5
_MOST_RECENT = 256


class ChordFeed:
    def __init__(self, transport: Transport, report: Callable[[ChordTrack], None]) -> None:
        self._transport, self._report = transport, report
        self._recent: deque[Stamped] = deque(maxlen=_MOST_RECENT)
        self._reported_beats = -math.inf
        self.jumped = True
        """Set it when the song starts or moves."""

    def step(self, now_s: float, incoming: Sequence[Stamped]) -> None:
        """Call it after the transport has had the same poll's messages."""
        transport, fresh = self._transport, [entry for entry in incoming if _makes_chords(entry[1])]
        self._recent += fresh
        if not transport.rolling or transport.paused:
            return
        song = transport.song
        beat = song.beat_at(now_s)
        if self.jumped:
            fresh = [entry for entry in self._recent if entry[0] > now_s - _EARLY_S or entry in fresh]
        if fresh or self.jumped or beat >= self._reported_beats + _REPORT_BEATS:
            events = tuple(MidiEvent(song.beat_at(time_s), message) for time_s, message in fresh)
            self._report(ChordTrack(events, beat, transport.located, self.jumped))
            self._reported_beats, self.jumped = beat, False


def _makes_chords(message: tuple[int, ...]) -> bool:
    if not is_channel_message(message):
        return False
    kind = message[0] & 0xF0
    return kind in (NOTE_ON, NOTE_OFF) or (kind == CONTROL and message[1] in (SUSTAIN, ALL_SOUND_OFF, ALL_NOTES_OFF))
