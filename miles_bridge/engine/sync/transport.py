"""Where the song is, by whichever source is there: Link, MIDI clock or MILES's own clock."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Literal

from miles_bridge.engine.sync.launch import SHIFT_FIX, shift_of
from miles_bridge.engine.sync.link import Link, LinkState
from miles_bridge.engine.sync.midi_clock import CLOCKS_PER_BEAT, ClockFollower
from miles_bridge.engine.sync.quantum import Quantum
from miles_bridge.engine.sync.stall import SILENCE_S
from miles_bridge.engine.sync.timeline import Timeline
from miles_bridge.engine.sync.two_clocks import TWO_CLOCKS
from miles_bridge.music.chart import Chart
from miles_bridge.protocol.events import Notice, Source
from miles_bridge.protocol.settings import Settings

Move = Literal["start", "jump", "pause", "stop"]

OWN_COUNT_IN_BARS = 2
RESUME_S = 1.0
"""DAWs send Stop on every locate and loop wrap, so a take ends only if nothing follows within this time."""
_FIRST_CLICK_S = 0.05
_SAME_PLACE_BEATS = 0.2
_OLD_START_S = 2.0
_OVERDUE_S = 0.02
_SMALL_LATENCY_MS = 5


class Transport:
    """The song's beat is the source's, less an offset. What happens is appended to `moves` for the caller to take."""

    def __init__(
        self, chart: Chart, settings: Settings, open_link: Callable[[float], Link], notify: Callable[[Notice], None]
    ) -> None:
        self.moves: list[Move] = []
        self.rolling = False
        self.source: Source = "internal"
        self.peers = 0
        self.link_advice = ""
        self.count_in_bars = 0
        self.led_by_peer = False
        self._chart, self._settings = chart, settings
        self._open_link, self._notify = open_link, notify
        self._line = Timeline(settings.tempo_for(chart), 0.0, 0.0)
        self._offset_beats = 0.0
        self._link: Link | None = None
        self._link_playing = False
        self._stepped_s = math.inf
        self._clock = ClockFollower()
        self.located = False
        """Whether the offset comes from the DAW's song position."""
        self._form_beats = self._nudged_beats = 0.0
        self._paused_s: float | None = None
        self._dismissed_until_s = -math.inf
        """After the user's Stop, the DAW's locates and loop wraps start nothing until it too has really stopped."""
        self._sharing = False
        self._retimed = False
        """Whether the tempo is no longer the one that the chart and the settings ask for."""
        self._wrap_beats = math.nan
        self._quantum = Quantum(chart, settings, notify)
        self._open_link_if_wanted(0.0)

    @property
    def song(self) -> Timeline:
        return self._line.shifted(-self._offset_beats)

    @property
    def tempo_bpm(self) -> float:
        return self._line.tempo_bpm

    @property
    def led_by_daw(self) -> bool:
        return self.led_by_peer or self.located

    @property
    def leads(self) -> bool:
        """Whether the tempo is MILES's own."""
        return not self.peers and self.source != "midi-clock"

    @property
    def clock_advice(self) -> str:
        return TWO_CLOCKS * self._clock.doubled

    @property
    def paused(self) -> bool:
        return self._paused_s is not None

    @property
    def at_rest(self) -> bool:
        """Whether the song stands still, and no Link peer has started or stopped since the last `step`."""
        return not self.rolling and (self._link is None or self._link.is_playing() == self._link_playing)

    def may_wrap_at(self, song_beat: float, now_s: float) -> bool:
        """Whether to wait for the DAW's clock to reach this beat, because a loop could wrap there instead.

        Waiting costs only the clock's jitter where the clock sets the time. Where Link does, or notes must leave
        early, it is worth it only at the place where the DAW last jumped back.
        """
        line = self._clock.timeline
        if not self.located or now_s > line.time_at(line.beat + 1 / CLOCKS_PER_BEAT) + _OVERDUE_S:
            return False
        cheap = self.source == "midi-clock" and self._settings.output_latency_ms < _SMALL_LATENCY_MS
        likely = abs(song_beat - self._wrap_beats) < _SAME_PLACE_BEATS
        return (cheap or likely) and line.beat - self._clock_offset_beats() < song_beat - 0.01

    def configure(self, now_s: float, chart: Chart, settings: Settings, revised: bool = False) -> None:
        """A tempo reaches Link peers only when the user sets it by itself, not when a tune or a study brings it.

        A running take brings in a new chart's tempo.
        """
        old, new_chart = self._settings, chart != self._chart and not revised
        self._chart, self._settings = chart, settings
        self._open_link_if_wanted(now_s)
        by_itself = not new_chart and replace(settings, tempo_bpm=old.tempo_bpm, tunes=old.tunes) == old
        chosen = by_itself and settings.tempo_bpm not in (None, old.tempo_bpm)
        if new_chart and self.rolling:
            self._retimed = True
        elif chosen or (not self.peers and (new_chart or settings.tempo_bpm != old.tempo_bpm)):
            self._set_tempo(now_s, settings.tempo_for(chart), for_peers=chosen)
        if (new_chart and not self.rolling) or settings.form_start_bar != old.form_start_bar:
            self._nudged_beats = 0.0

    def lead(self, song_beat: float, tempo_bpm: float) -> bool:
        """Change the tempo from that beat until the song stops, unless someone else sets it."""
        if self.leads:
            self._retimed = True
            self._set_tempo(self.song.time_at(song_beat), tempo_bpm)
        return self.leads

    def _set_tempo(self, time_s: float, tempo_bpm: float, for_peers: bool = False) -> None:
        if self._link is not None:
            (self._link.set_tempo if for_peers else self._link.set_own_tempo)(tempo_bpm)
            if self.source != "midi-clock":
                self._line = self._link.read().timeline
        elif self.source == "internal":
            self._line = Timeline(tempo_bpm, self._line.beat_at(time_s), time_s)

    def feed(self, time_s: float, message: tuple[int, ...]) -> None:
        """Take in a MIDI system message."""
        if self._settings.sync not in ("auto", "midi-clock"):
            return
        happened = self._clock.feed(time_s, message)
        if happened is not None and time_s < self._dismissed_until_s:
            self._dismissed_until_s = math.inf if happened == "located" else time_s + RESUME_S
        elif happened == "located":
            self._locate(time_s)
        elif happened == "stopped" and self.rolling and self.source in ("midi-clock", "link+position"):
            self._pause(time_s)

    def step(self, now_s: float) -> None:
        if self._link is not None:
            self._link.attend(now_s, self._settings, idle=not self.rolling)
        self._watch_clock(now_s)
        if not self.rolling and self._quantum.update(self._chart, self._settings) and self._link is not None:
            self._link.set_quantum(self._quantum.launch_beats)
        state = self._link and self._link.read()
        had_peers, self.peers = self.peers, state.peers if state else 0
        self.link_advice = state.advice if state else ""
        if not self.rolling:
            self.source = self._available()
        if self._link and state:
            self._follow_link(now_s, self._link, state, had_peers)
        if self.source == "midi-clock":
            self._line = self._clock.timeline
        if self._paused_s is not None and now_s - self._paused_s > RESUME_S and not self._clock.catching_up:
            self._halt()

    def _watch_clock(self, now_s: float) -> None:
        clock, leads = self._clock, self.rolling and self.source == "midi-clock"
        if now_s - self._stepped_s > SILENCE_S - _OVERDUE_S:
            clock.stalled(now_s)
            if leads and clock.catching_up:
                self._pause(self._stepped_s)
        self._stepped_s, was_running = now_s, clock.running
        clock.expire(now_s)
        if clock.present(now_s):
            return
        self._dismissed_until_s = min(self._dismissed_until_s, now_s + RESUME_S)
        if leads and clock.doubled:
            self._halt()
        elif leads and (was_running or not self.paused):
            self._notify(Notice("sync", "MIDI clock stopped arriving with no Stop message, so the take ended."))
            self._pause(now_s)

    def start(self, now_s: float, count_in_bars: int | None = None, alone: bool = False) -> None:
        """The user's Start: after a count-in, or in step with a DAW's position. `alone` leaves the DAW be."""
        if self.rolling:
            return
        self.step(now_s)
        if self._clock.catching_up and not alone:
            self._dismissed_until_s = -math.inf
        elif self._clock.running and not alone:
            self._locate(now_s)
        elif not self.rolling and self._has_pulse(now_s):
            count_in = self._settings.count_in_bars if count_in_bars is None else count_in_bars
            self.count_in_bars = OWN_COUNT_IN_BARS if count_in is None else count_in
            lead = self.count_in_bars * self._chart.bars[0].beats
            if self.source == "link" and self.peers:
                lead = math.ceil(lead / self._quantum.bar_beats) * self._quantum.bar_beats
            self._begin_at(now_s + _FIRST_CLICK_S, lead, math.ceil)
            self._sharing = not alone
            if self._link is not None and self.peers and self._sharing and self._settings.share_transport:
                self._link.set_playing(True)
                self._link_playing = True

    def stop(self) -> None:
        """The user's Stop, or the end of the tune. The DAW plays on unless the user asked otherwise."""
        if self.rolling and self._link is not None and self._sharing and self._settings.share_transport:
            self._link.set_playing(False)
        if self.rolling and self._clock.running:
            self._dismissed_until_s = math.inf
        self._halt()

    def disarm(self) -> None:
        """Keep count only while a DAW does, so that arming again joins it and starts nothing else."""
        if not self.led_by_daw:
            self._halt()

    def bar_one(self, now_s: float) -> None:
        """The form starts now or, where the source has a grid, on its nearest downbeat."""
        self.step(now_s)
        if self._clock.running:
            if not self.rolling:
                self._locate(now_s)
            beat, bar = self.song.beat_at(now_s), self._quantum.bar_beats
            self._shift(round(beat / bar) * bar)
        elif self._has_pulse(now_s):
            self.count_in_bars = 0
            self._begin_at(now_s, 0.0, round)

    def nudge(self, now_s: float, bars: int) -> None:
        if self.rolling:
            bar = self._chart.bar_at(self.song.beat_at(now_s))
            self._shift(self._chart.beat_of(bar) - self._chart.beat_of(bar + bars))

    def _shift(self, beats: float) -> None:
        self._offset_beats += beats
        self._nudged_beats += beats * self.located
        self.moves.append("jump")

    def _available(self) -> Source:
        sync = self._settings.sync
        # Many keyboards send clock all the time, but only a DAW sends Start.
        if sync == "midi-clock" or (sync == "auto" and not self.peers and self._clock.running):
            return "midi-clock"
        return "link" if self.peers or sync == "link" else "internal"

    def _has_pulse(self, now_s: float) -> bool:
        if self.source == "midi-clock" and not self._clock.present(now_s):
            absent = "No MIDI clock is arriving. Have the DAW send MIDI clock to MILES In."
            self._notify(Notice("sync", self.clock_advice or absent))
            return False
        return True

    def _begin_at(self, time_s: float, lead_beats: float, snap: Callable[[float], int]) -> None:
        """Put song beat `-lead_beats` at `time_s`, or on the source's grid near it."""
        beat = self._line.beat_at(time_s)
        if self.source == "midi-clock":
            beat = snap(beat * CLOCKS_PER_BEAT) / CLOCKS_PER_BEAT if snap is round else self._clock_beat_after(beat)
        elif self.peers:
            # A DAW that is started from here waits for its own grid.
            drives = snap is not round and self._settings.share_transport and not self._link_playing
            grid = self._quantum.launch_beats if drives else self._quantum.bar_beats
            beat = snap(beat / grid) * grid
        elif self._link is not None:
            # Bar 1 goes on Link's downbeat, so that a peer who joins later falls in with MILES's bars.
            since = self._link.read().timeline.beat - beat
            self._link.request_beat(since - lead_beats)
            self._line, beat = self._link.read().timeline, -lead_beats
        self._offset_beats = beat + lead_beats
        self._roll("jump" if self.rolling else "start", located=False)

    def _clock_beat_after(self, beat: float) -> float:
        origin = self._clock.song_offset_beats
        return origin + math.ceil(beat - origin)

    def _roll(self, move: Move, located: bool, by_peer: bool = False) -> None:
        self.rolling, self._paused_s, self.located = True, None, located
        self._dismissed_until_s, self._sharing = -math.inf, True
        self.led_by_peer = by_peer or (move == "jump" and self.led_by_peer)
        self.moves.append(move)

    def _pause(self, now_s: float) -> None:
        if not self.paused:
            self._paused_s = now_s
            self.moves.append("pause")

    def _halt(self) -> None:
        if self.rolling:
            self.rolling, self._paused_s, self.located, self.led_by_peer = False, None, False, False
            self.moves.append("stop")
            if self._retimed and self.leads:
                self._set_tempo(self._stepped_s, self._settings.tempo_for(self._chart))
            self._retimed = False

    def _place_form(self) -> float:
        """Fix and return where the form starts in the DAW's project."""
        self.count_in_bars = self._settings.count_in_bars or 0
        self._form_beats = (self._settings.form_start_bar - 1 + self.count_in_bars) * self._quantum.bar_beats
        return self._form_beats

    def _clock_offset_beats(self) -> float:
        return self._clock.song_offset_beats + self._form_beats + self._nudged_beats

    def _locate(self, time_s: float) -> None:
        """The DAW has said where it is. Link still gives tempo and phase if it agrees with the clock."""
        was = self.song.beat_at(self._paused_s or time_s) if self.rolling else None
        line, offset = self._clock.timeline, self._clock.song_offset_beats
        self.source = "midi-clock"
        if self._link is not None and self.peers:
            linked = self._link.read().timeline
            apart = linked.beat_at(time_s) - (line.beat_at(time_s) - offset)
            if abs(apart - round(apart)) < _SAME_PLACE_BEATS:
                self.source, line, offset = "link+position", linked, round(apart)
                if was is None and offset % self._quantum.bar_beats:
                    self._quantum.report("Link's downbeats and the DAW's song position disagree")
                elif self.led_by_peer and not self.located:
                    shift = shift_of(linked.beat_at(time_s))
                    self._notify(Notice("launch", shift and f"{shift} {SHIFT_FIX}"))
        self._line, self._offset_beats = line, offset + self._place_form() + self._nudged_beats
        moved = None if was is None else self.song.beat_at(time_s) - was
        if was is not None and moved is not None and moved < -1 and self.located:
            self._wrap_beats = was
            self._quantum.check_loop(-moved)
        if moved is None or self.paused or abs(moved) > _SAME_PLACE_BEATS:
            self._roll("start" if moved is None else "jump", located=True)
        self.located = True

    def _open_link_if_wanted(self, now_s: float) -> None:
        if self._settings.joins_link and self._link is None:
            self._link = self._open_link(self.tempo_bpm)
            self._link.set_quantum(self._quantum.launch_beats)
            if self.rolling and self.source == "internal":
                self._link.request_beat(self.song.beat_at(now_s))
                self._line, self._offset_beats = self._link.read().timeline, 0.0

    def _follow_link(self, now_s: float, link: Link, state: LinkState, had_peers: int) -> None:
        started, stopped = state.playing > self._link_playing, state.playing < self._link_playing
        self._link_playing = state.playing
        if had_peers and not self.peers:
            link.set_playing(False)
            self._link_playing = stopped = False
            if self.rolling and self.source in ("link", "link+position"):
                self._notify(Notice("sync", "The Link peer has gone. MILES carries on at the same tempo."))
        if self.source != "midi-clock":
            self._line = state.timeline
            if self.rolling and not self.located:
                self.source = "link" if self.peers or self._settings.sync == "link" else "internal"
        if started and not self._clock.running and not self.paused:
            self._start_with_peer(now_s, link)
        elif stopped and self.source == "link+position":
            self._pause(now_s)
        elif stopped and self.source != "midi-clock":
            self._halt()
        elif self.source == "link+position" and self._clock.running and not self.paused:
            self._check_agreement(now_s)

    def _start_with_peer(self, now_s: float, link: Link) -> None:
        self._halt()
        link.align_to_start()
        self._line, self.source = link.read().timeline, "link"
        if now_s - self._line.time_at(0.0) < _OLD_START_S:
            self._offset_beats = self._place_form()
            self._roll("start", located=False, by_peer=True)
            self._quantum.check_start(self._settings, self._clock.present(now_s))

    def _check_agreement(self, now_s: float) -> None:
        """If Link drifts from the clock, its peer is not the DAW; the DAW wins."""
        clock = self._clock
        offset = self._clock_offset_beats()
        fresh = now_s - clock.timeline.at_s < 0.005
        if fresh and abs(clock.timeline.beat_at(now_s) - offset - self.song.beat_at(now_s)) > 0.5:
            self.source, self._line, self._offset_beats = "midi-clock", clock.timeline, offset
            self._notify(Notice("sync", "Link and MIDI clock disagree, so MILES follows the MIDI clock."))
