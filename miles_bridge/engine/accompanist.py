"""Asking the band for each bar in good time, and covering for it if it is late."""

from __future__ import annotations

import math
from collections.abc import Callable
from itertools import count
from typing import NamedTuple

from miles_bridge.engine.handover import thinking_beats
from miles_bridge.engine.position import Position
from miles_bridge.engine.scheduler import Scheduler
from miles_bridge.music.backing import BandBar, Occasion
from miles_bridge.music.notes import on_tick
from miles_bridge.music.riff import plain_backing
from miles_bridge.protocol.band import AskBand, BandReply

_OFF_GRID_BEATS = 0.4
"""So that this work does not fall on a note."""
_SAME_BEATS = 0.1
"""Notes this close make one stroke, which a late entry still plays and a loop's wrap does not play twice."""
_LEAST_WAIT_S = 0.06
"""How long a bar that is wanted at once, after a start or a locate, is waited for."""
_tickets = count()


class _Awaited(NamedTuple):
    ask: AskBand
    song_bar: int
    due_beats: float


class Accompanist:
    """A band that is not `playing` is never asked."""

    def __init__(
        self,
        position: Position,
        scheduler: Scheduler,
        playing: bool,
        count_in_bars: int,
        emit: Callable[[AskBand], None],
    ) -> None:
        self._position, self._scheduler, self._emit = position, scheduler, emit
        self._playing, self._count_in_bars = playing, count_in_bars
        self._awaited: list[_Awaited] = []
        self._entry_beats = self._downbeat_beats = 0.0
        self.open_bar = 0
        """The first song bar that has not been asked for."""
        self.struck_beats = -math.inf
        """The onset of the band's latest note."""

    def locate(self) -> None:
        """Come in where the take now is."""
        position = self._position
        song_beat = position.now_beats - position.offset_beats
        in_count = max(math.floor(song_beat / self._count_beats), -self._count_in_bars)
        self._go_to(in_count if song_beat < 0 else max(position.plan.bar_at(song_beat), position.current.song_bar))
        self._entry_beats = max(position.now_beats - _SAME_BEATS, self.struck_beats + _SAME_BEATS)
        self._awaited = []

    @property
    def _count_beats(self) -> float:
        return self._position.plan.routine_at(0).chart.bars[0].beats

    def _go_to(self, song_bar: int) -> None:
        position, self.open_bar = self._position, song_bar
        counted = position.offset_beats + song_bar * self._count_beats
        self._downbeat_beats = counted if song_bar < 0 else position.beat_of(song_bar)

    @property
    def due_beats(self) -> float:
        """When to stop waiting for the band."""
        return self._awaited[0].due_beats if self._awaited else math.inf

    def listen_beats(self, tempo_bpm: float) -> float:
        """When the band is next asked."""
        end_bar = self._position.plan.end_bar
        if not self._playing or (end_bar is not None and self.open_bar > end_bar):
            return math.inf
        lead = math.ceil(2 * thinking_beats(0.0, tempo_bpm, self._position.settings)) / 2
        return self._downbeat_beats - lead - _OFF_GRID_BEATS

    def ask(self, tempo_bpm: float) -> None:
        position, bar, downbeat = self._position, self.open_bar, self._downbeat_beats
        occasion: Occasion = "count-in" if bar < 0 else "ending" if bar == position.plan.end_bar else "bar"
        voice, solo = position.voice_at(bar), position.plan.span(bar).solo
        heard, follow = self.listen_beats(tempo_bpm), position.settings.band_follow
        ask = AskBand(next(_tickets), occasion, downbeat, heard, round(tempo_bpm), voice, follow, solo)
        due = max(downbeat - _SAME_BEATS / 2, position.now_beats + _LEAST_WAIT_S * tempo_bpm / 60)
        self._awaited.append(_Awaited(ask, bar, due))
        self._go_to(bar + 1)
        self._emit(ask)

    def receive(self, reply: BandReply) -> None:
        if self._awaited and self._awaited[0].ask.ticket == reply.ticket:
            self._schedule(self._awaited.pop(0).ask, reply.notes)

    def expire(self) -> None:
        ask, song_bar, _ = self._awaited.pop(0)
        (bar,) = self._position.bars(max(song_bar, 0), 1)
        self._schedule(ask, plain_backing(bar.bar, ask.occasion))

    def _schedule(self, ask: AskBand, notes: BandBar) -> None:
        muted = () if ask.occasion == "count-in" else self._position.settings.muted_parts
        for part, note in notes:
            onset = on_tick(ask.start_beats + note.onset_beats)
            if part not in muted and onset >= self._entry_beats:
                self._scheduler.add(part, [note.spanning(onset, on_tick(onset + note.length_beats))])
