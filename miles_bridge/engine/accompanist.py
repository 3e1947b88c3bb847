"""Feeding the band's written parts to the scheduler, a bar at a time."""

from __future__ import annotations

import math

from miles_bridge.engine.scheduler import Scheduler
from miles_bridge.music.backing import Backing, BandBar
from miles_bridge.music.chart import Chart
from miles_bridge.music.grid import feel_over
from miles_bridge.music.notes import on_tick, shifted
from miles_bridge.music.swing import offbeat_at, swung
from miles_bridge.protocol.settings import Settings

_AHEAD_BEATS = 0.4
"""Off the usual grid, so that this work does not fall on a note."""
_SAME_BEATS = 0.1
"""Notes this close make one stroke, which a late entry still plays and a loop's wrap does not play twice."""


class Accompanist:
    def __init__(self, chart: Chart, scheduler: Scheduler, backing: Backing | None, count_in_bars: int) -> None:
        self.backing = backing
        self._chart, self._scheduler, self._count_in_bars = chart, scheduler, count_in_bars
        self._bar, self._offset_beats, self._entry_beats = 0, 0.0, 0.0
        self.struck_beats = -math.inf
        """The onset of the band's latest note."""

    def locate(self, song_beat: float, offset_beats: float) -> None:
        """Come in at `song_beat`; a take beat is a song beat plus `offset_beats`."""
        in_count = math.floor(song_beat / self._chart.bars[0].beats)
        self._bar = max(in_count, -self._count_in_bars) if song_beat < 0 else self._chart.bar_at(song_beat)
        self._offset_beats = offset_beats
        self._entry_beats = max(song_beat + offset_beats - _SAME_BEATS, self.struck_beats + _SAME_BEATS)

    @property
    def due_beats(self) -> float:
        return self._downbeat - _AHEAD_BEATS if self.backing else math.inf

    @property
    def _downbeat(self) -> float:
        chart, bar = self._chart, self._bar
        return self._offset_beats + (bar * chart.bars[0].beats if bar < 0 else chart.beat_of(bar))

    def add_bar(self, settings: Settings, tempo_bpm: float, end_bar: int | None) -> None:
        feel = feel_over(self._chart.changes(max(self._bar, 0), 1), settings.feel or self._chart.feel)
        offbeat = offbeat_at(tempo_bpm, feel)
        for part, written in self._written(end_bar):
            (note,) = shifted(swung([written], offbeat), self._downbeat)
            if (self._bar < 0 or part not in settings.muted_parts) and note.onset_beats >= self._entry_beats:
                self._scheduler.add(part, [note.spanning(on_tick(note.onset_beats), on_tick(note.end_beats))])
        self._bar += 1

    def _written(self, end_bar: int | None) -> BandBar:
        if self.backing is None or (end_bar is not None and self._bar > end_bar):
            return ()
        if self._bar == end_bar:
            return self.backing.ending
        return self.backing.count_in if self._bar < 0 else self.backing.bars[self._bar % len(self.backing.bars)]
