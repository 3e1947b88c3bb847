"""Sending notes at their beats, and knowing what is sounding."""

from __future__ import annotations

import heapq
import math
from collections.abc import Callable, Iterable
from itertools import count
from typing import Literal, NamedTuple

from miles_bridge.music.backing import CHANNELS
from miles_bridge.music.expression import BEND, EXPRESSION
from miles_bridge.music.midi_events import CONTROL, NOTE_OFF, NOTE_ON, MidiEvent
from miles_bridge.music.notes import TICKS_PER_BEAT, Note, on_tick
from miles_bridge.protocol.events import PERFORMER_CHANNELS, Performer

Outlet = Literal["out", "band"]
Send = Callable[[Performer, tuple[int, ...]], None]

ROUTES: dict[Performer, tuple[Outlet, int]] = {
    performer: ("band" if performer in CHANNELS else "out", channel)
    for performer, channel in PERFORMER_CHANNELS.items()
}
"""Port and channel, from 0."""
ALL_ROUTES = tuple(dict.fromkeys(ROUTES.values()))

_RELEASE, _CONTROL, _PRESS = range(3)
_Key = tuple[tuple[Outlet, int], int]
"""Route and pitch."""
_Entry = tuple[float, int, int, Performer, Note | tuple[int, ...]]


class Due(NamedTuple):
    beat: float
    performer: Performer
    message: tuple[int, ...]


def at_rest(message: tuple[int, ...]) -> tuple[int, ...]:
    """The message that leaves this one's key, pedal, expression or bend as it was before anything was played."""
    kind = message[0] & 0xF0
    if kind == BEND:
        return (message[0], 0, 64)
    if kind == CONTROL:
        return (message[0], message[1], 127 if message[1] == EXPRESSION else 0)
    return (NOTE_OFF | message[0] & 0x0F, message[1], 0)


class Scheduler:
    """Every press that it sends gets exactly one release, and every controller is left at rest."""

    def __init__(self, send: Send, pressed: Callable[[Performer, Note], None]) -> None:
        self._send, self._pressed = send, pressed
        self._queue: list[_Entry] = []
        self._order = count()
        self._sounding: dict[_Key, tuple[Performer, Note]] = {}
        self._reached_beats: dict[Performer, float] = {}
        self._moved: dict[tuple[int, ...], Performer] = {}
        """For each controller that is not at rest, the message that puts it back."""

    @property
    def next_beats(self) -> float:
        return self._queue[0][0] if self._queue else math.inf

    def presses_by(self, beat: float) -> bool:
        return any(entry[0] <= beat and entry[1] == _PRESS for entry in self._queue)

    def add(self, performer: Performer, notes: Iterable[Note]) -> None:
        for note in notes:
            heapq.heappush(self._queue, (note.onset_beats, _PRESS, next(self._order), performer, note))

    def add_messages(self, performer: Performer, events: Iterable[MidiEvent]) -> None:
        """Pedal, expression and pitch bend. They go out on the performer's channel."""
        for beat, (status, *data) in events:
            message = (status & 0xF0 | ROUTES[performer][1], *data)
            heapq.heappush(self._queue, (beat, _CONTROL, next(self._order), performer, message))

    def replan(self, performer: Performer, old: Iterable[Note], new: Iterable[Note]) -> None:
        """Replace those of `old` that are waiting with those of `new` that come after the last note sent."""
        withdrawn = {id(note) for note in old}
        self._drop(lambda entry: entry[1] == _PRESS and id(entry[4]) in withdrawn)
        reached = self._reached_beats.get(performer, -math.inf)
        self.add(performer, (note for note in new if note.onset_beats > reached))

    def waiting(self, performer: Performer) -> tuple[Note, ...]:
        presses = sorted(entry for entry in self._queue if entry[1] == _PRESS and entry[3] == performer)
        return tuple(entry[4] for entry in presses if isinstance(entry[4], Note))

    def coming(self, until_beats: float) -> list[Due]:
        """What will be sent up to that beat, if nothing changes. A copy of the scheduler plays it."""
        coming: list[Due] = []
        if self.next_beats <= until_beats:
            copy = Scheduler(lambda performer, message: coming.append(Due(beat, performer, message)), lambda *_: None)
            copy._queue = sorted([entry for entry in self._queue if entry[0] <= until_beats])
            copy._order, copy._sounding = self._order, dict(self._sounding)
            while (beat := copy.next_beats) <= until_beats:
                copy.play(beat)
        return coming

    def play(self, now_beats: float, stale_beats: float = math.inf) -> list[Performer]:
        """Send what is due. Presses over `stale_beats` late are dropped; returns whose they were."""
        sent, dropped = [], []
        while self._queue and self._queue[0][0] <= now_beats:
            beat, kind, _, performer, note = heapq.heappop(self._queue)
            if not isinstance(note, Note):
                self._control(performer, note)
                continue
            route = ROUTES[performer]
            key = (route, note.pitch)
            if kind == _RELEASE:
                if key in self._sounding and self._sounding[key][1] is note:
                    self._release(key)
                continue
            self._reached_beats[performer] = beat
            if now_beats - beat > stale_beats:
                dropped.append(performer)
                continue
            if key in self._sounding:
                self._release(key)
            self._sounding[key] = (performer, note)
            self._send(performer, (NOTE_ON | route[1], note.pitch, note.velocity))
            end = max(on_tick(note.end_beats), beat + 1 / TICKS_PER_BEAT)
            heapq.heappush(self._queue, (end, _RELEASE, next(self._order), performer, note))
            sent.append((performer, note))
        for performer, note in sent:
            self._pressed(performer, note)
        return dropped

    def release(self, performers: tuple[Performer, ...]) -> bool:
        """Release what they are holding, with a note-off each, since some synths ignore All Notes Off.

        Says whether there was anything.
        """
        held = [key for key, (performer, _) in self._sounding.items() if performer in performers]
        for key in held:
            self._release(key)
        self._drop(lambda entry: entry[1] == _CONTROL and entry[3] in performers)
        for rest, performer in list(self._moved.items()):
            if performer in performers:
                self._control(performer, rest)
        return bool(held)

    def release_all(self) -> None:
        self.release(tuple(ROUTES))

    def clear(self) -> None:
        self._queue.clear()
        self.release_all()

    def _drop(self, unwanted: Callable[[_Entry], bool]) -> None:
        self._queue = [entry for entry in self._queue if not unwanted(entry)]
        heapq.heapify(self._queue)

    def _release(self, key: _Key) -> None:
        (_, channel), pitch = key
        self._send(self._sounding.pop(key)[0], (NOTE_OFF | channel, pitch, 0))

    def _control(self, performer: Performer, message: tuple[int, ...]) -> None:
        if (rest := at_rest(message)) == message:
            self._moved.pop(rest, None)
        else:
            self._moved[rest] = performer
        self._send(performer, message)
