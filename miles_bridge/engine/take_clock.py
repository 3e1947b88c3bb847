"""A running take in seconds: when its notes and deadlines fall on the transport's timeline."""

from __future__ import annotations

import math

from miles_bridge.engine.performance import Performance
from miles_bridge.engine.scheduler import Due
from miles_bridge.engine.sync.timeline import Timeline
from miles_bridge.engine.sync.transport import Transport
from miles_bridge.protocol.settings import Settings

_JUST_BEFORE_BEATS = 1e-6


class TakeClock:
    """Notes leave early by the output latency, and are heard late by the input latency. Not for a paused transport."""

    def __init__(self, take: Performance, transport: Transport, settings: Settings) -> None:
        self._take, self._transport, self.settings = take, transport, settings
        self._tempo_beats = -math.inf

    @property
    def line(self) -> Timeline:
        return self._transport.song.shifted(self._take.position.daw_offset_beats)

    def step(self, now_s: float) -> None:
        heard = self.line.beat_at(now_s - self.settings.input_latency_ms / 1000)
        self._follow_tempo(heard)
        self._take.step(self._sending_beats(now_s), heard)

    def send_next(self, now_s: float) -> None:
        self._take.play(max(self._take.next_send_beats, self._sending_beats(now_s)))

    def next_send_s(self, now_s: float) -> float:
        beats = self._take.next_send_beats
        return math.inf if beats >= self._held_beats(now_s) else self.line.time_at(beats) - self._lead_s

    def next_step_s(self) -> float:
        return self.line.time_at(self._take.due_beats) - self._lead_s

    def presses_by(self, time_s: float) -> bool:
        return self._take.scheduler.presses_by(self.line.beat_at(time_s + self._lead_s))

    def coming(self, now_s: float, ahead_s: float) -> tuple[list[Due], Timeline]:
        """What will be sent within that time, and the timeline on which it leaves."""
        line = self.line
        line = line.shifted(self._lead_s * line.tempo_bpm / 60)
        until_beats = min(line.beat_at(now_s + ahead_s), self._held_beats(now_s) - _JUST_BEFORE_BEATS)
        return self._take.scheduler.coming(until_beats), line

    def awaited_clock_s(self, now_s: float) -> float:
        return self.line.time_at(self._held_beats(now_s))

    @property
    def _lead_s(self) -> float:
        return self.settings.output_latency_ms / 1000

    def _sending_beats(self, now_s: float) -> float:
        return min(self.line.beat_at(now_s + self._lead_s), self._held_beats(now_s) - _JUST_BEFORE_BEATS)

    def _held_beats(self, now_s: float) -> float:
        """The coming downbeat while it must wait for the DAW's clock, and otherwise infinity."""
        if not self._transport.located:
            return math.inf
        position = self._take.position
        barline = position.next_barline_beats
        return barline if self._transport.may_wrap_at(barline - position.daw_offset_beats, now_s) else math.inf

    def _follow_tempo(self, beat: float) -> None:
        """Keep the take's tempo map true but small. A clock's tempo is an estimate, which settles in the first beat."""
        take, bpm, clocked = self._take, self._transport.tempo_bpm, self._transport.source == "midi-clock"
        if abs(bpm / take.tempo_bpm - 1) < (0.002 if clocked else 1e-5):
            return
        if beat - self._tempo_beats >= (1.0 if clocked and beat > 1 else 0.125):
            self._tempo_beats = beat
            take.set_tempo(min(beat, 0.0) if clocked and beat <= 1 else beat, round(bpm, 1) if clocked else bpm)
