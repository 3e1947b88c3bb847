"""Sending notes at their beats, and knowing what is sounding."""

from __future__ import annotations

import heapq
import math
from collections.abc import Callable, Iterable
from itertools import count
from typing import Literal

from miles_bridge.music.backing import CHANNELS
from miles_bridge.music.midi_events import CONTROL, NOTE_OFF, NOTE_ON, SUSTAIN
from miles_bridge.music.notes import TICKS_PER_BEAT, Note, on_tick
from miles_bridge.protocol.events import Performer

Outlet = Literal["out", "band"]
Send = Callable[[Outlet, tuple[int, ...]], None]

ROUTES: dict[Performer, tuple[Outlet, int]] = {"miles": ("out", 0), "left-hand": ("out", 0), "player": ("out", 3)}
"""Port and channel, from 0. Only MILES's hands share a channel, so one synth can take both ports."""
ROUTES.update({part: ("band", channel) for part, channel in CHANNELS.items()})

_RELEASE, _PEDAL, _PRESS = range(3)
_Key = tuple[Outlet, int, int]
"""Port, channel and pitch."""


class Scheduler:
    """Every press that it sends gets exactly one release."""

    def __init__(self, send: Send, pressed: Callable[[Performer, Note], None]) -> None:
        self._send, self._pressed = send, pressed
        self._queue: list[tuple[float, int, int, Performer, Note]] = []
        self._order = count()
        self._sounding: dict[_Key, tuple[Performer, Note]] = {}
        self._reached_beats: dict[Performer, float] = {}
        self._pedal_down = False

    @property
    def next_beats(self) -> float:
        return self._queue[0][0] if self._queue else math.inf

    def add(self, performer: Performer, notes: Iterable[Note]) -> None:
        for note in notes:
            heapq.heappush(self._queue, (note.onset_beats, _PRESS, next(self._order), performer, note))

    def add_pedal(self, beat: float, value: int) -> None:
        """The player's sustain pedal."""
        heapq.heappush(self._queue, (beat, _PEDAL, next(self._order), "player", Note(beat, 0.0, SUSTAIN, value)))

    def replan(self, performer: Performer, old: Iterable[Note], new: Iterable[Note]) -> None:
        """Replace those of `old` that are waiting with those of `new` that come after the last note sent."""
        withdrawn = {id(note) for note in old}
        self._queue = [entry for entry in self._queue if entry[1] != _PRESS or id(entry[4]) not in withdrawn]
        heapq.heapify(self._queue)
        reached = self._reached_beats.get(performer, -math.inf)
        self.add(performer, (note for note in new if note.onset_beats > reached))

    def waiting(self, performer: Performer) -> tuple[Note, ...]:
        return tuple(entry[4] for entry in sorted(e for e in self._queue if e[1] == _PRESS and e[3] == performer))

    def play(self, now_beats: float, stale_beats: float = math.inf) -> list[Performer]:
        """Send what is due. Presses over `stale_beats` late are dropped; returns whose they were."""
        sent, dropped = [], []
        while self._queue and self._queue[0][0] <= now_beats:
            beat, kind, _, performer, note = heapq.heappop(self._queue)
            outlet, channel = ROUTES[performer]
            key = (outlet, channel, note.pitch)
            if kind == _PRESS:
                self._reached_beats[performer] = beat
            if kind == _PEDAL:
                self._pedal(note.velocity)
            elif kind == _RELEASE:
                if key in self._sounding and self._sounding[key][1] is note:
                    self._release(key)
            elif now_beats - beat > stale_beats:
                dropped.append(performer)
            else:
                if key in self._sounding:
                    self._release(key)
                self._sounding[key] = (performer, note)
                self._send(outlet, (NOTE_ON | channel, note.pitch, note.velocity))
                end = max(on_tick(note.end_beats), beat + 1 / TICKS_PER_BEAT)
                heapq.heappush(self._queue, (end, _RELEASE, next(self._order), performer, note))
                sent.append((performer, note))
        for performer, note in sent:
            self._pressed(performer, note)
        return dropped

    def release(self, performers: tuple[Performer, ...]) -> bool:
        """Release what they are holding, and say whether there was anything."""
        held = [key for key, (performer, _) in self._sounding.items() if performer in performers]
        for key in held:
            self._release(key)
        return bool(held)

    def release_all(self) -> None:
        """A note-off for each sounding note, since some synths ignore All Notes Off."""
        for key in list(self._sounding):
            self._release(key)
        if self._pedal_down:
            self._pedal(0)

    def clear(self) -> None:
        self._queue.clear()
        self.release_all()

    def _release(self, key: _Key) -> None:
        del self._sounding[key]
        outlet, channel, pitch = key
        self._send(outlet, (NOTE_OFF | channel, pitch, 0))

    def _pedal(self, value: int) -> None:
        outlet, channel = ROUTES["player"]
        self._pedal_down = value > 0
        self._send(outlet, (CONTROL | channel, SUSTAIN, value))
