"""The live engine: a step function of (now, incoming MIDI) that starts, steers and ends takes."""

from __future__ import annotations

import math
import random
from collections import deque
from collections.abc import Callable, Sequence
from datetime import datetime

from miles_bridge.engine.input.cc_mapping import CcMapping
from miles_bridge.engine.input.chord_feed import ChordFeed
from miles_bridge.engine.input.echo import Stamped
from miles_bridge.engine.input.intake import Intake
from miles_bridge.engine.performance import Lineup, Output, Performance
from miles_bridge.engine.position import JUMP_SLACK_BEATS
from miles_bridge.engine.preparation import Preparation
from miles_bridge.engine.replay import Replay
from miles_bridge.engine.scheduler import ALL_ROUTES, ROUTES, Outlet
from miles_bridge.engine.setup_warnings import SetupWarnings
from miles_bridge.engine.sound_feed import SoundFeed
from miles_bridge.engine.status_report import StatusReport
from miles_bridge.engine.sync.link import Link
from miles_bridge.engine.sync.timeline import Timeline
from miles_bridge.engine.sync.transport import Transport
from miles_bridge.engine.take_clock import TakeClock
from miles_bridge.music.line import PICKUP_BEATS
from miles_bridge.music.midi_events import (
    ALL_NOTES_OFF,
    CONTROL,
    NOTE_ON,
    SUSTAIN,
    is_channel_message,
    is_press,
    is_release,
)
from miles_bridge.music.take import Tempo
from miles_bridge.protocol.band import AskBand, BandReply
from miles_bridge.protocol.events import FeedEvent, Notice, Performer, Status, Touched
from miles_bridge.protocol.partner import Ask, PartnerOrder, Reply, Warm
from miles_bridge.protocol.settings import Action
from miles_bridge.protocol.sound import LEAD_S
from miles_bridge.protocol.timing import ChordTrack, Configuration, Order, Rerun
from miles_bridge.protocol.window import Act, Configure, KeyPress, Learn, PlayDemo
from miles_bridge.recognition.daw_chart import DAW_TUNE

_PRE_ROLL_S = 2.0
_ABANDONED_S = 15.0
"""A take whose Link peer has gone ends once the player has been silent this long."""
_REVIEW_S, _RESTING_REVIEW_S = 0.05, 0.1
"""How often the status is looked at and, while nothing happens, anything at all."""

Report = FeedEvent | PartnerOrder | AskBand | ChordTrack | Configure | Act
"""`Configure` and `Act` pass on what a CC asked for and only the session can do."""


class Bridge:
    """Times are seconds on the caller's clock. Results collect in `outbox`. Use from one thread."""

    def __init__(
        self,
        configuration: Configuration,
        send: Callable[[Outlet, tuple[int, ...]], None],
        open_link: Callable[[float], Link],
        chance: random.Random,
        band: bool = True,
    ) -> None:
        assert configuration.chart is not None
        self.outbox: list[Report] = []
        self._chart, self._settings, self._band = configuration.chart, configuration.settings, band
        self._port = send
        self._transport = Transport(configuration.chart, configuration.settings, open_link, self.outbox.append)
        self._intake, self._cc_mapping, self._warnings = Intake(self.outbox.append), CcMapping(), SetupWarnings()
        self._take: Performance | None = None
        self._clock: TakeClock | None = None
        self._replay: Replay | None = None
        self._preparation = Preparation(chance, self.outbox.append)
        self._pre_roll: deque[Stamped] = deque()
        self._arrival_lines: dict[float, Timeline] = {}
        """The take's timeline when each message came. The tempo may change while one is held back."""
        self._chord: list[tuple[Performer, tuple[int, ...]]] | None = None
        """What `send_next` has sent so far. All else about those notes waits until the last has left."""
        self._demo = False
        self._now_s = self._active_s = self._review_s = 0.0
        self._status = StatusReport()
        self._chords = ChordFeed(self._transport, self.outbox.append)
        self.sound = SoundFeed()
        self._preparation.preview(self._chart, self._settings)

    @property
    def active(self) -> bool:
        return self._take is not None or self._replay is not None

    @property
    def peers(self) -> int:
        return self._transport.peers

    @property
    def clocked(self) -> bool:
        """Whether a MIDI clock gives the time or the place."""
        return self._transport.source in ("midi-clock", "link+position")

    def rests(self, now_s: float) -> bool:
        """Whether a step with no input would do nothing."""
        return now_s < self._review_s and self._transport.at_rest and not self.active

    def step(self, now_s: float, incoming: list[Stamped], chords: Sequence[Stamped] = ()) -> None:
        """`chords` came in on the chord port."""
        self._now_s = now_s
        if not (incoming or chords) and self.rests(now_s):
            return
        self._transport.step(now_s)
        self._follow()
        played: list[Stamped] = []
        for time_s, message in incoming:
            if is_channel_message(message) and not self._cc_mapping.takes(message, self._settings):
                played.append((time_s, message))
                continue
            if played:
                self._listen(played)
                played = []
            if is_channel_message(message):
                self._control(time_s, message)
            elif message:
                self._transport.feed(time_s, message)
            self._follow()
        self._listen(played)
        if self._settings.tune == DAW_TUNE:
            self._chords.step(now_s, chords)
        if self._replay is not None:
            self._replay.step(now_s)
        if clock := self._running:
            clock.step(now_s)
        self._tidy()

    def next_send_s(self) -> float:
        """When the next note is due."""
        if self._replay is not None:
            return self._replay.timeline.time_at(self._replay.next_send_beats)
        return clock.next_send_s(self._now_s) if (clock := self._running) else math.inf

    def presses_by(self, time_s: float) -> bool:
        """Whether a key is to go down by then. In a replay that is taken for granted."""
        return self._replay is not None or self._clock is None or self._clock.presses_by(time_s)

    def next_step_s(self) -> float:
        """The earliest that a step with no input may have a deadline to meet."""
        if self._replay is not None:
            return self._now_s
        return clock.next_step_s() if (clock := self._running) else math.inf

    def foresee(self, now_s: float) -> None:
        """Tell the sound what is about to be sent."""
        if (replay := self._replay) is not None:
            self.sound.foresee(replay.scheduler.coming(replay.timeline.beat_at(now_s + LEAD_S)), replay.timeline)
        elif clock := self._running:
            self.sound.foresee(*clock.coming(now_s, LEAD_S))
        else:
            self.sound.foresee([], self._transport.song)

    def awaited_clock_s(self) -> float:
        """When the clock is due that an answer's first note is waiting for; look for it often from then on."""
        return clock.awaited_clock_s(self._now_s) if (clock := self._running) else math.inf

    def send_next(self, now_s: float) -> None:
        """Send that note, and do nothing else."""
        self._now_s, self._chord = now_s, []
        if self._replay is not None:
            self._replay.play(self._replay.next_send_beats)
        elif self._clock is not None:
            self._clock.send_next(now_s)
        chord, self._chord = self._chord, None
        for performer, message in chord:
            self._remember(performer, message)

    def obey(self, now_s: float, order: Order) -> None:
        self._now_s = now_s
        match order:
            case Reply() | BandReply():
                if self._take is not None:
                    self._take.receive(order)
            case Configuration():
                self._configure(order)
            case Act(action):
                self._act(now_s, action)
            case KeyPress(pitch, velocity) if is_channel_message(message := (NOTE_ON, pitch, velocity)):
                self._listen([(now_s + self._settings.input_latency_ms / 1000, message)])
            case Learn(control):
                self._cc_mapping.learning = control
            case PlayDemo():
                self.stop()
                self._demo = True
                self._transport.start(now_s, self._settings.count_in_bars or 0, alone=True)
            case Rerun(take, turn, listening):
                self.stop()
                self._replay = Replay(take, turn, now_s, self._send, self.outbox.append, listening)
        self._follow()
        self._review_s = now_s
        self._tidy()

    def stop(self) -> None:
        """End whatever is playing, and release every note."""
        self._transport.stop()
        self._follow()
        self._end_replay()
        self._demo = False

    def release_all(self) -> None:
        """Release what is sounding. A take goes on; a replay ends."""
        self._end_replay()
        if self._take is not None:
            self._take.release_all()

    @property
    def _running(self) -> TakeClock | None:
        """The take's clock, unless the DAW has paused."""
        return None if self._transport.paused else self._clock

    def _send(self, performer: Performer, message: tuple[int, ...]) -> None:
        self._port(ROUTES[performer][0], message)
        if self._chord is None:
            self._remember(performer, message)
        else:
            self._chord.append((performer, message))

    def _remember(self, performer: Performer, message: tuple[int, ...]) -> None:
        self._intake.sent(self._now_s, ROUTES[performer][0], message)
        self.sound.sent(self._now_s, performer, message)

    def _emit(self, event: Output) -> None:
        if isinstance(event, Ask | Warm):
            self._preparation.partner_used()
        self.outbox.append(event)

    def _configure(self, configuration: Configuration) -> None:
        self._chart, self._settings = configuration.chart or self._chart, configuration.settings
        if self._clock is not None:
            self._clock.settings = self._settings
        self._transport.configure(self._now_s, self._chart, self._settings, configuration.revised)
        self._follow()
        if not (self._settings.armed or self._demo):
            self._transport.disarm()
            self._follow()
            self._end_take()
        if self._take is not None:
            if configuration.revised:
                self._take.revise(self._chart)
            self._take.configure(self._chart, self._settings)
        else:
            self._preparation.preview(self._chart, self._settings)

    def _act(self, time_s: float, action: Action) -> None:
        if action in ("start", "bar-one") and not self._settings.armed:
            self.outbox.append(Notice("armed", "MILES is not armed, so it will not start.", "info"))
            return
        match action:
            case "start":
                self._end_replay()
                self._transport.start(time_s)
            case "stop":
                self.stop()
            case "bar-one":
                self._end_replay()
                self._transport.bar_one(time_s)
            case "nudge-back" | "nudge-forward":
                self._transport.nudge(time_s, 1 if action == "nudge-forward" else -1)
            case "last-chorus" if self._take is not None:
                self._take.toggle_last_chorus()
            case "panic":
                self._panic()
            case "next-partner":
                self.outbox.append(Act(action))

    def _panic(self) -> None:
        self.release_all()
        for outlet, channel in ALL_ROUTES:
            for number in (SUSTAIN, ALL_NOTES_OFF):
                self._port(outlet, (CONTROL | channel, number, 0))
        self.sound.panic()

    def _control(self, time_s: float, message: tuple[int, ...]) -> None:
        command = self._cc_mapping.command(message, self._settings)
        if isinstance(command, Act):
            self._act(time_s - self._settings.input_latency_ms / 1000, command.action)
        elif command is not None:
            self.outbox.append(command)

    def _listen(self, incoming: list[Stamped], final: bool = False) -> None:
        looped, played = self._intake.looped, self._intake.players(self._now_s, incoming, final)
        # The guard may hold a note back for seconds, so keys sound ahead of it unless echoes are sure to come.
        self.sound.keys(played if looped else incoming)
        if incoming and self._intake.holding and (clock := self._running):
            self._arrival_lines |= dict.fromkeys((time_s for time_s, _ in incoming), clock.line)
        for arrived_s, message in played:
            time_s = arrived_s - self._settings.input_latency_ms / 1000
            if is_press(message):
                self._warnings.pressed()
                self._active_s = time_s
                settings = self._settings
                if settings.start_on_note and settings.armed and not self._transport.rolling and not self.active:
                    self._transport.bar_one(time_s)
                    self._follow()
            if self._take is not None and (clock := self._running):
                line = self._arrival_lines.get(arrived_s) or clock.line
                self._take.hear(line.beat_at(time_s), message)
                continue
            if self._replay is not None and self._replay.listening:
                self._replay.hear(time_s, message)
                continue
            self._pre_roll.append((time_s, message))
            if self._replay is None and (is_press(message) or is_release(message)):
                self.outbox.append(Touched(message))
        if not self._intake.holding:
            self._arrival_lines.clear()
        while self._pre_roll and self._pre_roll[0][0] < self._now_s - _PRE_ROLL_S:
            self._pre_roll.popleft()

    def _follow(self) -> None:
        """Bring the take into line with what the transport has done."""
        transport = self._transport
        while transport.moves:
            move, take = transport.moves.pop(0), self._take
            self._chords.jumped = True
            if take is None:
                continue
            if move == "pause":
                take.release_all()
            elif move == "jump" and take.position.now_beats > JUMP_SLACK_BEATS:
                take.jump(transport.song.beat_at(self._now_s))
                self._catch_up(take)
            else:
                self._end_take()
                self._demo &= transport.rolling and not transport.led_by_daw
        wanted = transport.rolling and not transport.paused and (self._settings.armed or self._demo)
        if wanted and self._take is None:
            self._begin_take()

    def _begin_take(self) -> None:
        self._end_replay()
        seed = self._preparation.prepare(self._chart, self._settings)
        transport, started = self._transport, datetime.now().astimezone().isoformat(timespec="seconds")
        lead = self._lead_tempo if transport.leads else None
        lineup = Lineup(
            self._chart, self._settings, seed, self._band, transport.count_in_bars, started, self._demo, lead
        )
        self._take = Performance(
            lineup, transport.song.beat_at(self._now_s), transport.tempo_bpm, self._send, self._emit
        )
        self._clock, self._active_s = TakeClock(self._take, transport, self._settings), self._now_s
        self._status.take_begins()
        self._catch_up(self._take)
        if self._take.over:
            text = "The DAW is past the last chorus. Go back, or give the form's first bar with --form-start."
            self.outbox.append(Notice("sync", text))

    def _catch_up(self, take: Performance) -> None:
        """Hear the notes that came just before the transport's word did."""
        assert self._clock is not None
        line = self._clock.line
        while self._pre_roll:
            time_s, message = self._pre_roll.popleft()
            if (beat := line.beat_at(time_s)) >= -PICKUP_BEATS:
                take.hear(beat, message)

    def _end_take(self) -> None:
        if self._take is not None:
            self._listen([], final=True)
            self._take.stop()
            self._take = self._clock = None
            self._preparation.preview(self._chart, self._settings)

    def _end_replay(self) -> None:
        if self._replay is not None:
            self._replay.stop(self._now_s)
            self._replay = None

    def _lead_tempo(self, tempo: Tempo) -> bool:
        assert self._take is not None
        return self._transport.lead(tempo.beat - self._take.position.daw_offset_beats, tempo.bpm)

    def _tidy(self) -> None:
        transport, now_s = self._transport, self._now_s
        abandoned = transport.led_by_peer and not transport.peers and now_s - self._active_s > _ABANDONED_S
        if self._take is not None and (self._take.over or abandoned):
            self.stop()
        if self._replay is not None and self._replay.over:
            self._replay = None
        if self.outbox or now_s >= self._review_s:
            self._review_s = now_s + (_REVIEW_S if self.active else _RESTING_REVIEW_S)
            self._report()

    def _report(self) -> None:
        transport, take, replay, now_s = self._transport, self._take, self._replay, self._now_s
        line = replay.timeline if replay else self._clock.line if self._clock else None
        if take is not None and transport.paused:
            line = Timeline(0.0, take.position.now_beats, now_s)
        status = Status(
            "replaying" if replay else "playing" if take else "waiting",
            transport.source,
            transport.peers,
            round(replay.timeline.tempo_bpm if replay else take.tempo_bpm if take else transport.tempo_bpm, 1),
            self._demo,
            take is not None and take.last_chorus,
            self._cc_mapping.learning or "",
        )
        self.outbox += self._status.news(now_s, line, status)
        turn_passed = bool(
            take and not self._demo and take.position.previous and take.position.previous.side == "player"
        )
        self.outbox += self._warnings.update(now_s, transport, self._settings, turn_passed)
