"""Ableton Link, through aalink."""

from __future__ import annotations

import asyncio
from time import perf_counter
from typing import Any

import aalink

from miles_bridge.engine.timeline import Timeline
from miles_bridge.engine.transport import LinkState

_CLEAN_READ_S = 30e-6
_ROUNDING_BEATS = 1e-4


class LinkSession:
    """Starts disabled; once enabled it multicasts on every network interface. Use from one thread."""

    def __init__(self, tempo_bpm: float) -> None:
        async def construct() -> Any:
            return aalink.Link(tempo_bpm)

        # aalink wants a running loop to be built in, but needs it later only for `sync` and callbacks.
        self._loop = asyncio.new_event_loop()
        self._link = self._loop.run_until_complete(construct())
        self._link.start_stop_sync_enabled = True

    def read(self) -> LinkState:
        """aalink cannot tell the time of a beat, so the beat is read between two looks at the clock."""
        link = self._link
        for _ in range(4):
            before, beat, after = perf_counter(), link.beat, perf_counter()
            if after - before < _CLEAN_READ_S:
                break
        return LinkState(Timeline(link.tempo, beat, (before + after) / 2), link.num_peers, link.playing)

    def is_playing(self) -> bool:
        return bool(self._link.playing)

    def enable(self, enabled: bool) -> None:
        self._link.enabled = enabled

    def set_quantum(self, beats: float) -> None:
        self._link.quantum = beats

    def set_tempo(self, bpm: float) -> None:
        self._link.tempo = bpm

    def set_playing(self, playing: bool) -> None:
        self._link.playing = playing

    def request_beat(self, beat: float) -> None:
        self._link.request_beat(beat)

    def align_to_start(self) -> None:
        # A start that is on the downbeat, but rounded a microsecond past it, must not wait a whole bar.
        self._link.request_beat_at_start_playing_time(_ROUNDING_BEATS)
