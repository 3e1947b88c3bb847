"""Following MIDI clock, Start, Stop, Continue and song position."""

from __future__ import annotations

import math
from collections import deque
from typing import Literal

from miles_bridge.engine.steady_pulse import Pulse, steady_pulse
from miles_bridge.engine.sync.smoothing import PulseSmoother
from miles_bridge.engine.sync.stall import SILENCE_S, Stall
from miles_bridge.engine.sync.timeline import Timeline
from miles_bridge.engine.sync.two_clocks import WINDOW, interleaved, joined
from miles_bridge.music.notes import FASTEST_BPM, SLOWEST_BPM
from miles_bridge.protocol.settings import DEFAULT_BPM

SONG_POSITION, CLOCK, START, CONTINUE, STOP = 0xF2, 0xF8, 0xFA, 0xFB, 0xFC
CLOCKS_PER_BEAT = 24
_CLOCKS_PER_SIXTEENTH = 6
_REMEMBERED_CLOCKS = 16 * CLOCKS_PER_BEAT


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
        self._times: deque[float] = deque(maxlen=_REMEMBERED_CLOCKS)
        self._stall: Stall | None = None
        self._idle_clocks: int | None = 0
        """How many have come with no Start, or None between Start and Stop."""
        self._idle_pulse: Pulse | None = None
        """The clock that came before the Start, until it is known whose that is."""
        self._joined = self._interleaved = False

    @property
    def doubled(self) -> bool:
        """Whether two devices are sending clock, so that neither can be followed."""
        return self._joined or self._interleaved

    @property
    def catching_up(self) -> bool:
        return self._stall is not None

    def present(self, now_s: float) -> bool:
        """Whether there is a clock to follow."""
        return not self.doubled and (self.catching_up or now_s - self._last_s < SILENCE_S)

    def stalled(self, now_s: float) -> None:
        """MILES has been held up until now, so the clock's silence says nothing about the DAW."""
        if self._stall is not None:
            self._stall.resumed_s = now_s
        elif self.running:
            self._stall = Stall(now_s, self._times, self._smoother.period_s)

    def expire(self, now_s: float) -> None:
        """Forget a clock that has fallen silent."""
        if self._stall is not None and self._stall.given_up(now_s):
            self._stall = None
        if self._stall is None and now_s - self._last_s >= SILENCE_S:
            self.running = self._joined = self._interleaved = False
            self._idle_clocks, self._idle_pulse = 0, None
            self._times.clear()

    def feed(self, time_s: float, message: tuple[int, ...]) -> Literal["located", "stopped"] | None:
        """Take in a system message. Playing begins on the first clock after Start, Continue or a new position."""
        status = message[0]
        if status == CLOCK:
            return self._clock(time_s) if self._stall is None else self._catch_up(self._stall, time_s)
        if status == STOP:
            self.running = self._starting = False
            self._idle_clocks, self._idle_pulse = self._idle_clocks or 0, None
            return "stopped"
        if status in (START, CONTINUE):
            self._starting = True
            self._position_clocks *= status == CONTINUE
        elif status == SONG_POSITION and len(message) == 3:
            position = (message[1] | message[2] << 7) * _CLOCKS_PER_SIXTEENTH
            self._starting |= self.running and position != self._position_clocks
            self._position_clocks = position
        return None

    def _catch_up(self, stall: Stall, time_s: float) -> Literal["located"] | None:
        located, self._starting = self._starting, False
        self.running |= located
        if (lost := stall.clock(time_s, located)) is None:
            self._position_clocks += self.running
            return None
        self._position_clocks += lost * self.running
        self._stall, self._starting, self._last_s = None, self.running, -math.inf
        return self._clock(time_s)

    def _count_senders(self, time_s: float) -> None:
        idle, times = self._idle_clocks, self._times
        if self._starting:
            self._idle_clocks = None
            if idle is not None and idle >= CLOCKS_PER_BEAT and len(times) >= CLOCKS_PER_BEAT:
                self._idle_pulse = steady_pulse(times)
                times.clear()
        elif idle is not None:
            self._idle_clocks = idle + 1
            self._joined &= idle < CLOCKS_PER_BEAT
        times.append(time_s)
        if self._idle_pulse is not None and (verdict := joined(times, self._idle_pulse)) is not None:
            self._joined, self._idle_pulse = verdict, None
        if len(times) >= WINDOW and self._clocks % CLOCKS_PER_BEAT == CLOCKS_PER_BEAT // 4:
            self._interleaved = interleaved(list(times)[-WINDOW:])

    def _clock(self, time_s: float) -> Literal["located"] | None:
        smoother = self._smoother
        off_pulse = abs(time_s - smoother.time_s - smoother.period_s) > 0.004
        resumed = time_s - self._last_s >= SILENCE_S
        if resumed:
            self._times.clear()
        self._count_senders(time_s)
        if resumed or (self._starting and off_pulse):
            smoother.restart()
        smoother.add(time_s)
        self._last_s = time_s
        self._clocks += 1
        period_s = smoother.period_s if self._idle_pulse is None else self._idle_pulse.period_s
        tempo_bpm = 60 / max(period_s * CLOCKS_PER_BEAT, 1e-6)
        tempo_bpm = min(max(tempo_bpm, SLOWEST_BPM), FASTEST_BPM)
        if self.doubled:
            tempo_bpm, self.running, self._starting = DEFAULT_BPM, False, False
        self.timeline = Timeline(tempo_bpm, self._clocks / CLOCKS_PER_BEAT, smoother.time_s)
        located, self._starting = self._starting, False
        if located:
            self.running = True
            self.song_offset_beats = (self._clocks - self._position_clocks) / CLOCKS_PER_BEAT
        self._position_clocks += self.running
        return "located" if located else None
