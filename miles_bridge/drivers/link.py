"""Ableton Link, through aalink."""

from __future__ import annotations

import asyncio
import contextlib
import ctypes
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from time import perf_counter
from typing import Any

import aalink

from miles_bridge.drivers.link_listener import PORT, LinkListener
from miles_bridge.engine.sync.link import LinkState, Membership
from miles_bridge.engine.sync.timeline import Timeline
from miles_bridge.protocol.settings import Settings

_CLEAN_READ_S = 30e-6
_ROUNDING_BEATS = 1e-4
_POLL_S, _SCAN_S = 0.05, 5.0
_PR_SET_TIMERSLACK, _SLACK_NS = 29, 50_000_000


def _let_sleeps_run_long() -> None:
    """In this thread and those that it starts. aalink's wakes every millisecond for `sync`, which MILES never calls."""
    if sys.platform == "linux":
        with contextlib.suppress(OSError):
            os.sched_setscheduler(0, os.SCHED_OTHER, os.sched_param(0))
        ctypes.CDLL(None).prctl(_PR_SET_TIMERSLACK, ctypes.c_ulong(_SLACK_NS))


class _Alone:
    """Keeps time in aalink's place until there is a session to join, since aalink's threads never rest."""

    num_peers, enabled, playing, quantum = 0, False, False, 1.0

    def __init__(self, tempo_bpm: float) -> None:
        self._line = Timeline(tempo_bpm, 0.0, perf_counter())

    @property
    def beat(self) -> float:
        return self._line.beat_at(perf_counter())

    @property
    def tempo(self) -> float:
        return self._line.tempo_bpm

    @tempo.setter
    def tempo(self, bpm: float) -> None:
        now_s = perf_counter()
        self._line = Timeline(bpm, self._line.beat_at(now_s), now_s)

    def request_beat(self, beat: float) -> None:
        self._line = Timeline(self.tempo, beat, perf_counter())


class LinkSession:
    """Only listens at first; once it joins a session it multicasts on every network interface. Use from one thread."""

    def __init__(self, tempo_bpm: float) -> None:
        self._link: Any = _Alone(tempo_bpm)
        self._listener: LinkListener | None = None
        self._membership = Membership(0.0)
        self._trouble = ""
        self._poll_s = self._scan_s = 0.0
        self._own_bpm: float | None = None

    @property
    def joining(self) -> bool:
        """Whether a peer has been heard, and is not yet counted."""
        return self._membership.joining or (self._membership.joined and not self._link.num_peers)

    def read(self) -> LinkState:
        """aalink cannot tell the time of a beat, so the beat is read between two looks at the clock."""
        link = self._link
        for _ in range(4):
            before, beat, after = perf_counter(), link.beat, perf_counter()
            if after - before < _CLEAN_READ_S:
                break
        timeline = Timeline(link.tempo, beat, (before + after) / 2)
        return LinkState(timeline, link.num_peers, link.playing, self._trouble or self._membership.advice)

    def is_playing(self) -> bool:
        return bool(self._link.playing)

    def attend(self, now_s: float, settings: Settings, idle: bool) -> None:
        if not settings.joins_link:
            self.leave()
        elif now_s >= self._poll_s:
            self._poll_s = now_s + _POLL_S
            if now_s >= self._scan_s and (idle or self._listener is None):
                self._scan(now_s)
            self._membership.update(now_s, self._listener.poll() if self._listener else (), settings)
            if isinstance(self._link, _Alone) and (self._membership.joining or self._membership.joined):
                self._take_over(self._link)
            if self._membership.joined != self._link.enabled:
                self._link.enabled = self._membership.joined
        if self._own_bpm is not None:
            self.set_own_tempo(self._own_bpm)

    def _take_over(self, alone: _Alone) -> None:
        async def construct() -> Any:
            _let_sleeps_run_long()
            return aalink.Link(alone.tempo)

        # aalink wants a running loop to be built in, but needs it later only for `sync` and callbacks.
        self._loop = asyncio.new_event_loop()
        with ThreadPoolExecutor(1) as builder:
            self._link = builder.submit(self._loop.run_until_complete, construct()).result()
        self._link.start_stop_sync_enabled, self._link.quantum = True, alone.quantum
        self._link.request_beat(alone.beat)

    def leave(self) -> None:
        """Leave the session, and stop listening for one."""
        if self._listener is not None:
            self._listener.close()
        if self._scan_s:
            self._listener, self._membership, self._trouble, self._scan_s = None, Membership(0.0), "", 0.0
            self._link.enabled = False

    def _scan(self, now_s: float) -> None:
        self._scan_s = now_s + _SCAN_S
        try:
            if self._listener is None:
                self._listener, self._membership, self._trouble = LinkListener(), Membership(now_s), ""
            else:
                self._listener.scan()
        except OSError as error:
            self._trouble = f"MILES cannot listen for Link peers on UDP port {PORT}: {error.strerror}."

    def set_quantum(self, beats: float) -> None:
        self._link.quantum = beats

    def set_tempo(self, bpm: float) -> None:
        self._link.tempo, self._own_bpm = bpm, None

    def set_own_tempo(self, bpm: float) -> None:
        if self._link.num_peers:
            self._own_bpm = None
        elif self._membership.merging(perf_counter()):
            self._own_bpm = bpm
        else:
            self.set_tempo(bpm)

    def set_playing(self, playing: bool) -> None:
        self._link.playing = playing

    def request_beat(self, beat: float) -> None:
        self._link.request_beat(beat)

    def align_to_start(self) -> None:
        # A start that is on the downbeat, but rounded a microsecond past it, must not wait a whole bar.
        self._link.request_beat_at_start_playing_time(_ROUNDING_BEATS)
