"""Playing live: each message that the timing process sends goes onto its sample of the device's stream."""

from __future__ import annotations

import heapq
import math
from collections import defaultdict, deque
from collections.abc import Iterable
from itertools import count

import numpy as np

from miles_bridge.music.expression import BEND, EXPRESSION
from miles_bridge.music.midi_events import (
    ALL_NOTES_OFF,
    ALL_SOUND_OFF,
    CONTROL,
    NOTE_OFF,
    SUSTAIN,
    is_channel_message,
    is_press,
    is_release,
)
from miles_bridge.protocol.sound import Mix, Play, Release, SoundOrder, Source, Withdraw
from miles_bridge.sound.effects import Limiter
from miles_bridge.sound.ensemble import Ensemble
from miles_bridge.sound.instruments import SEATS

_AT_REST = ((CONTROL, SUSTAIN, 0), (CONTROL, EXPRESSION, 127), (BEND, 0, 64))
_CLOCK_WINDOW_S = 0.2
_STALE_S = 0.25
"""A scheduled press this late is dropped, so that a stall does not end in a burst of notes."""


class StreamClock:
    """The time of each frame. A device asks for its frames late by varying amounts, so the earliest calls count."""

    def __init__(self, rate_hz: int) -> None:
        self._rate_hz = rate_hz
        self._next_s = self._least_late_s = math.inf
        self._window_end_s = -math.inf

    def start_of(self, frames: int, now_s: float) -> float:
        """The time of the first of these frames, which the device asks for now."""
        self._next_s = min(self._next_s, now_s)
        self._least_late_s = min(self._least_late_s, now_s - self._next_s)
        if now_s >= self._window_end_s:
            # If every call was late, the device's clock is slow or it has dropped frames.
            self._next_s += self._least_late_s
            self._least_late_s, self._window_end_s = math.inf, now_s + _CLOCK_WINDOW_S
        start_s, self._next_s = self._next_s, self._next_s + frames / self._rate_hz
        return start_s


class Player:
    """Any thread may add to `orders`. The device's thread does the rest."""

    def __init__(self, ensemble: Ensemble) -> None:
        self.orders: deque[SoundOrder | Mix] = deque()
        self._ensemble, self._clock = ensemble, StreamClock(ensemble.rate_hz)
        self._limiter = Limiter(ensemble.rate_hz, ensemble.block_frames)
        self._waiting: list[tuple[float, int, Play]] = []
        self._order = count()
        self._held: dict[Source, set[int]] = defaultdict(set)
        self._left_over = b""

    @property
    def busy(self) -> bool:
        """If not, the device need not ask for frames until there are orders."""
        return bool(self.orders or self._waiting or self._ensemble.sounding)

    def frames(self, count: int, now_s: float) -> bytes:
        """The next frames, as interleaved 32-bit floats."""
        ensemble, data = self._ensemble, self._left_over
        start_s = self._clock.start_of(count, now_s)
        while self.orders:
            self._obey(self.orders.popleft())
        while len(data) < 8 * count:
            self._send_due(start_s + len(data) / 8 / ensemble.rate_hz)
            self._limiter.limit(block := ensemble.render())
            data += np.ascontiguousarray(block.T).tobytes()
        self._left_over = data[8 * count :]
        if not self.busy:
            self._clock, self._left_over = StreamClock(ensemble.rate_hz), b""
        return data[: 8 * count]

    def _obey(self, order: SoundOrder | Mix) -> None:
        match order:
            case Play() if is_channel_message(order.message):
                heapq.heappush(self._waiting, (order.at_s, next(self._order), order))
            case Withdraw(sources):
                self._keep(e for e in self._waiting if e[2].source not in sources or not is_press(e[2].message))
            case Release(sources):
                self._keep(e for e in self._waiting if sources is not None and e[2].source not in sources)
                for source in [source for source in self._held if sources is None or source in sources]:
                    self._lift(0, source)
            case Mix():
                self._ensemble.set_gains(order.gains)
                for performer in SEATS:
                    self._ensemble.choose(0, performer, order.voice if performer == "miles" else order.style)

    def _keep(self, entries: Iterable[tuple[float, int, Play]]) -> None:
        self._waiting = sorted(entries)

    def _send_due(self, block_s: float) -> None:
        while self._waiting:
            at_s, _, play = self._waiting[0]
            frame = round((at_s - block_s) * self._ensemble.rate_hz)
            if frame >= self._ensemble.block_frames:
                return
            heapq.heappop(self._waiting)
            if not (at_s and block_s - at_s > _STALE_S and is_press(play.message)):
                self._send(max(frame, 0), play.source, play.message)

    def _send(self, frame: int, source: Source, message: tuple[int, ...]) -> None:
        held = self._held[source]
        if is_press(message):
            held.add(message[1])
        elif is_release(message):
            held.discard(message[1])
        elif message[0] & 0xF0 == CONTROL and (message[1] == ALL_SOUND_OFF or message[1] >= ALL_NOTES_OFF):
            self._lift(frame, source)
        self._ensemble.send(frame, "player" if source == "keys" else source, message)

    def _lift(self, frame: int, source: Source) -> None:
        for message in (*((NOTE_OFF, pitch, 0) for pitch in self._held[source]), *_AT_REST):
            self._send(frame, source, message)
