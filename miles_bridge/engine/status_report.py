"""Telling the rest of the program where the song is, but only when that is news."""

from __future__ import annotations

from dataclasses import replace

from miles_bridge.engine.sync.timeline import Timeline
from miles_bridge.protocol.events import Position, Status

_DRIFT_BEATS, _TEMPO_NOISE_BPM = 0.01, 0.25


class StatusReport:
    def __init__(self) -> None:
        self._status: Status | None = None
        self._line: Timeline | None = None

    def take_begins(self) -> None:
        self._line = None

    def news(self, now_s: float, line: Timeline | None, status: Status) -> list[Position | Status]:
        """`line` is the running take's or replay's."""
        news: list[Position | Status] = []
        if line and (not self._line or abs(line.beat_at(now_s) - self._line.beat_at(now_s)) > _DRIFT_BEATS):
            self._line = line
            news.append(Position(line.beat_at(now_s), now_s, line.tempo_bpm))
        old = self._status
        if (
            old is None
            or replace(status, tempo_bpm=old.tempo_bpm) != old
            or abs(status.tempo_bpm - old.tempo_bpm) > _TEMPO_NOISE_BPM
        ):
            self._status = status
            news.append(status)
        return news
