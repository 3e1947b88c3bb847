"""Reading a MIDI input, with each message's true time."""

from __future__ import annotations

from time import perf_counter
from typing import Any

from miles_bridge.engine.input.echo import Stamped

_DRIFT = 1e-4
_LOST_TRACK_S = 0.05
_BATCH_MESSAGES = 256


class Reader:
    """Polls an input, so that no Python runs on the driver's thread.

    RtMidi gives each message's time since the one before. No message can be later than the poll that finds it, so
    the stamps settle on the message that waited least. That also bounds the error where RtMidi is wrong: under
    CoreMIDI it repeats one delay for every message of a packet.
    """

    def __init__(self, client: Any) -> None:
        self.client = client
        self._last_s, self._emptied_s = float("-inf"), perf_counter()
        self._first: tuple[list[int], float] | None = None

    def has_news(self) -> bool:
        self._first = self._first or self.client.get_message()
        if not self._first:
            self._emptied_s = perf_counter()
        return bool(self._first)

    def poll(self) -> list[Stamped]:
        if not self.has_news() or self._first is None:
            return []
        entries, self._first = [self._first], None
        while len(entries) < _BATCH_MESSAGES and (entry := self.client.get_message()):
            entries.append(entry)
        now_s, earliest_s = perf_counter(), self._emptied_s - _LOST_TRACK_S
        if len(entries) < _BATCH_MESSAGES:
            self._emptied_s = now_s
        if self._last_s + entries[0][1] < earliest_s:
            self._last_s = now_s - sum(delay_s for _, delay_s in entries)
        batch: list[Stamped] = []
        for message, delay_s in entries:
            self._last_s = min(max(self._last_s + delay_s * (1 + _DRIFT), earliest_s), now_s)
            batch.append((self._last_s, tuple(message)))
        return batch
