"""Following MIDI clock, Start, Stop, Continue and song position."""

from __future__ import annotations

import math
from typing import Literal

from miles_bridge.engine.settings import DEFAULT_BPM
from miles_bridge.engine.smoothing import PulseSmoother
from miles_bridge.engine.timeline import Timeline
from miles_bridge.music.notes import FASTEST_BPM, SLOWEST_BPM

SONG_POSITION, CLOCK, START, CONTINUE, STOP = 0xF2, 0xF8, 0xFA, 0xFB, 0xFC
CLOCKS_PER_BEAT = 24
_CLOCKS_PER_SIXTEENTH = 6
_SILENCE_S = 0.6
"""Over four clocks at the slowest tempo."""


class ClockFollower:
    """`timeline` counts every clock that ever came; the song's beat is that less `song_offset_beats`."""

    def __init__(self) -> None:
        self.timeline = Timeline(DEFAULT_BPM, 0.0, 0.0)
        self.song_offset_beats = 0.0
        self.running = False
        """Whether the DAW is playing from a known position."""
        self._smoother = PulseSmoother(60 / DEFAULT_BPM / CLOCKS_PER_BEAT)
        self._clocks = 0
        self._position_clocks = 0
        """Where the next clock falls in the song."""
        self._starting = False
        self._last_s = -math.inf

    def present(self, now_s: float) -> bool:
        return now_s - self._last_s < _SILENCE_S

    def feed(self, time_s: float, message: tuple[int, ...]) -> Literal["located", "stopped"] | None:
        """Take in a system message. Playing begins on the first clock after Start, Continue or a new position."""
        status = message[0]
        if status == CLOCK:
            return self._clock(time_s)
        if status == STOP:
            self.running = self._starting = False
            return "stopped"
        if status in (START, CONTINUE):
            self._starting = True
            self._position_clocks *= status == CONTINUE
        elif status == SONG_POSITION and len(message) == 3:
            position = (message[1] | message[2] << 7) * _CLOCKS_PER_SIXTEENTH
            self._starting |= self.running and position != self._position_clocks
            self._position_clocks = position
        return None

    def _clock(self, time_s: float) -> Literal["located"] | None:
        smoother = self._smoother
        off_pulse = abs(time_s - smoother.time_s - smoother.period_s) > 0.004
        if not self.present(time_s) or (self._starting and off_pulse):
            smoother.restart()
        smoother.add(time_s)
        self._last_s = time_s
        self._clocks += 1
        tempo_bpm = 60 / max(smoother.period_s * CLOCKS_PER_BEAT, 1e-6)
        tempo_bpm = min(max(tempo_bpm, SLOWEST_BPM), FASTEST_BPM)
        self.timeline = Timeline(tempo_bpm, self._clocks / CLOCKS_PER_BEAT, smoother.time_s)
        located, self._starting = self._starting, False
        if located:
            self.running = True
            self.song_offset_beats = (self._clocks - self._position_clocks) / CLOCKS_PER_BEAT
        self._position_clocks += self.running
        return "located" if located else None
