"""One take, as a step function of the beat. Live play, the demo, `miles answer` and the tests all run this."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass

from miles_bridge.engine.accompanist import Accompanist
from miles_bridge.engine.answers import Answers
from miles_bridge.engine.demo_pianist import demo_turn
from miles_bridge.engine.plan import Plan, same_barlines, same_tune
from miles_bridge.engine.position import JUMP_SLACK_BEATS, Position
from miles_bridge.engine.refit import Refit
from miles_bridge.engine.routine import Routine, shapes_form
from miles_bridge.engine.scheduler import Scheduler, Send
from miles_bridge.music.backing import CHANNELS
from miles_bridge.music.bars import melody_of
from miles_bridge.music.chart import Chart
from miles_bridge.music.expression import expression_of
from miles_bridge.music.midi_events import MidiEvent, is_press, key_events
from miles_bridge.music.notes import Note, on_tick, shifted
from miles_bridge.music.swing import offbeat_at, swung
from miles_bridge.music.take import Tempo
from miles_bridge.protocol.band import AskBand, BandReply
from miles_bridge.protocol.events import Began, Ended, Notice, Performer, Played, Silenced, Sounded, TakeEvent
from miles_bridge.protocol.partner import PartnerOrder, Reply
from miles_bridge.protocol.settings import Settings

STALE_S = 0.15
"""A note this late, after a stall or a leap of the clock, is dropped."""

_POLLED_BEATS = 0.06
"""How late input may be seen in the ordinary way."""
_NO_TEMPO_STEP = (
    "The DAW sets the tempo, so the tempo step is not applied. Change the tempo there, or use MILES's own clock."
)

Output = TakeEvent | Notice | PartnerOrder | AskBand


@dataclass(frozen=True)
class Lineup:
    """What a take is played with."""

    chart: Chart
    settings: Settings
    seed: int
    band: bool = True
    count_in_bars: int = 0
    started: str = ""
    demo: bool = False
    """Whether the built-in pianist takes the player's turns."""
    lead_tempo: Callable[[Tempo], bool] | None = None
    """Where MILES sets the tempo: changes it from a beat of the take, and says whether it could."""


def storable_bpm(bpm: float) -> float:
    """The nearest tempo that a MIDI file can hold."""
    return 60e6 / round(60e6 / bpm)


class Performance:
    """Beats are the take's: they only go forward, while the song may jump. Use from one thread."""

    def __init__(
        self, lineup: Lineup, song_beat: float, tempo_bpm: float, send: Send, emit: Callable[[Output], None]
    ) -> None:
        self._lineup, self._chart, self._emit = lineup, lineup.chart, emit
        self.tempo_bpm = storable_bpm(tempo_bpm)
        self.over = self.last_chorus = self._ringing_out = False
        plan = Plan.of(lineup.chart, lineup.settings, tempo_bpm if lineup.lead_tempo else None, lineup.seed)
        self.position = Position(plan, lineup.settings, song_beat, emit)
        self.scheduler = Scheduler(send, self._pressed)
        self._answers = Answers(self.position, self.scheduler, lineup.seed, emit)
        self._band = Accompanist(self.position, self.scheduler, lineup.band, lineup.count_in_bars, emit)
        self._demo_events: list[MidiEvent] = []
        self._tempo_steps: list[Tempo] = []
        self._sealed_beats = -math.inf
        """The partner's last deadline. Input is not recorded just before it, or the take would replay differently."""
        emit(Began(lineup.chart, lineup.settings.partner, lineup.seed, lineup.started, self.tempo_bpm))
        self._check_tempo_step()
        self._enter()

    @property
    def next_send_beats(self) -> float:
        return self.scheduler.next_beats

    @property
    def due_beats(self) -> float:
        """The next beat on which `step` has anything to do."""
        asking = min(self._answers.listen_beats(self.tempo_bpm), self._band.listen_beats(self.tempo_bpm))
        return min(self.scheduler.next_beats, asking, self._next_act()[0])

    def step(self, now_beats: float, heard_beats: float | None = None) -> None:
        """Do all that is due. With latency, input is complete only up to `heard_beats`."""
        heard = now_beats if heard_beats is None else heard_beats
        self._advance(now_beats, heard)
        self.play(now_beats)
        while self._demo_events and self._demo_events[0].beat <= heard:
            self.hear(*self._demo_events.pop(0))

    def play(self, now_beats: float) -> None:
        """Only send the notes that are due: the quick part of `step`."""
        dropped = self.scheduler.play(now_beats, STALE_S * self.tempo_bpm / 60)
        if "miles" in dropped or "drum-solo" in dropped:
            self._answers.dropped()

    def hear(self, beat: float, message: tuple[int, ...]) -> None:
        beat = self._stamp(beat)
        if not self.over:
            self._emit(Played(beat, message))
            if is_press(message):
                self._answers.give_way(beat)

    def set_tempo(self, beat: float, bpm: float) -> None:
        """The tempo has been changed from outside. A routine's steps go on from it."""
        if storable_bpm(bpm) != self.tempo_bpm:
            self._record_tempo(Tempo(self._stamp(beat), bpm))
            if self._lineup.lead_tempo is not None and not self.over:
                self.position.plan = self.position.plan.retimed(self.position.song_bar, bpm)
                self._replot(self.position.song_bar)

    def receive(self, reply: Reply | BandReply) -> None:
        if isinstance(reply, Reply):
            self._answers.receive(reply)
        elif not self.over:
            self._band.receive(reply)

    def configure(self, chart: Chart, settings: Settings) -> None:
        """Take on changes from the first turn that nobody has begun to make; the band's style, from its next bar."""
        position = self.position
        old_chart, old, self._chart, position.settings = self._chart, position.settings, chart, settings
        if self.over or self._closing:
            return
        from_bar, plan = self._open_bar, position.plan
        if settings.tempo_step_bpm != old.tempo_step_bpm:
            self._check_tempo_step()
        new_feel = Routine(chart, settings).feel != Routine(chart, old).feel
        if chart != old_chart or new_feel or shapes_form(settings) != shapes_form(old):
            plan = plan.changed(from_bar, chart, settings)
            length, old_length = ((one.choruses, one.head_out_choruses) for one in (settings, old))
            if length != old_length or not same_tune(chart, old_chart):
                plan = plan.ending(from_bar, self.last_chorus)
        elif settings.band_style != old.band_style:
            plan = plan.restyled(settings)
        changed, position.plan = plan is not position.plan, plan
        self._replot(max(self._band.open_bar, position.song_bar) if changed else None)

    def revise(self, chart: Chart) -> None:
        """Other chords for the same tune, or more or fewer bars, in force at once."""
        position, old = self.position, self._chart
        if not same_barlines(chart, old):
            self.configure(chart, position.settings)
            return
        if self.over:
            return
        refit = Refit(position.plan, position.plan.revised(old, chart), position.now_beats, position.offset_beats)
        position.plan, self._chart = refit.new, chart
        if len(chart.bars) != len(old.bars):
            if not self._closing:
                position.plan = position.plan.ending(self._open_bar, self.last_chorus)
            if position.looped_beats % chart.chorus.length_beats:
                song_beat, position.looped_beats = position.now_beats - position.daw_offset_beats, 0.0
                self._relocate(song_beat)
                return
        self._answers.refit(refit)
        for part in CHANNELS:
            self.scheduler.replan(part, waiting := self.scheduler.waiting(part), refit(part, waiting))
        self._replot(position.plan.bar_at(position.now_beats - position.offset_beats))

    def toggle_last_chorus(self) -> None:
        """End with this chorus, or with the next if the turns already fixed run past it; asked again, play on."""
        if not self._closing:
            self.last_chorus = not self.last_chorus
            self.position.plan = self.position.plan.ending(self._open_bar, self.last_chorus)
            self._replot(self.position.song_bar)

    def release_all(self) -> None:
        self.scheduler.release_all()
        self._emit(Silenced(on_tick(self.position.now_beats)))
        self._answers.show_plan()

    def jump(self, song_beat: float) -> None:
        """Go on from a place in the DAW's song."""
        position = self.position
        back = position.now_beats - position.daw_offset_beats - song_beat
        if position.carries_on(song_beat):
            return
        if self.last_chorus and back > self._chart.bars[0].beats + JUMP_SLACK_BEATS:
            self.stop(complete=True)
        else:
            self._relocate(song_beat)

    def stop(self, complete: bool = False) -> None:
        position = self.position
        if not self.over:
            complete |= (
                not position.next.bar_count and position.now_beats > position.current.end_beats - JUMP_SLACK_BEATS
            )
            self.over = True
            self._clear()
            self._emit(Ended(on_tick(position.now_beats), complete))

    @property
    def _closing(self) -> bool:
        """Whether the trading is over, or the band has been asked for what follows it."""
        end_bar = self.position.plan.head_out_bar
        begun = end_bar is not None and max(self._band.open_bar - 1, self.position.current.song_bar) >= end_bar
        return self._ringing_out or begun

    @property
    def _open_bar(self) -> int:
        """The first bar of the first turn that neither the partner nor the band has been asked about."""
        position = self.position
        bar = position.next.song_bar + position.next.bar_count * self._answers.drafting
        while bar < self._band.open_bar:
            bar = position.plan.span(bar).end
        return bar

    def _relocate(self, song_beat: float) -> None:
        self.release_all()
        self._clear()
        self.position.jump(song_beat)
        self._enter()

    def _clear(self) -> None:
        self.scheduler.clear()
        self._answers.forget()
        self._demo_events = []

    def _stamp(self, beat: float) -> float:
        """A note that was long held back as a possible echo keeps its true time, although the partner missed it."""
        beat = on_tick(beat)
        if self._sealed_beats - beat < _POLLED_BEATS:
            beat = max(beat, self._sealed_beats)
        self._advance(beat, beat)
        return beat

    def _record_tempo(self, tempo: Tempo) -> None:
        self._sealed_beats, self.tempo_bpm = max(self._sealed_beats, tempo.beat), storable_bpm(tempo.bpm)
        self._emit(Tempo(self._sealed_beats, self.tempo_bpm))

    def _advance(self, now_beats: float, heard_beats: float) -> None:
        position = self.position
        position.now_beats = max(position.now_beats, now_beats)
        while not self.over:
            due, act = self._next_act()
            if (asking := self._answers.listen_beats(self.tempo_bpm)) <= heard_beats:
                self._sealed_beats = max(self._sealed_beats, asking)
                self._answers.ask(self._sealed_beats, self.tempo_bpm)
            elif due <= position.now_beats:
                act()
            elif self._band.listen_beats(self.tempo_bpm) <= heard_beats:
                self._band.ask(self.tempo_bpm)
            else:
                return

    def _next_act(self) -> tuple[float, Callable[[], None]]:
        """What is next due that needs no listening, and when."""
        ring_out = self._chart.bars[0].beats if self._ringing_out else 0.0
        acts = (
            (self._answers.due_beats, self._answers.expire),
            (self._band.due_beats, self._band.expire),
            (self._tempo_steps[0].beat if self._tempo_steps else math.inf, self._step_tempo),
            (self.position.current.end_beats + ring_out, self._end_turn),
        )
        return min(acts, key=lambda act: act[0])

    def _check_tempo_step(self) -> None:
        refused = bool(self.position.settings.tempo_step_bpm) and self._lineup.lead_tempo is None
        self._emit(Notice("tempo-step", _NO_TEMPO_STEP if refused else ""))

    def _step_tempo(self) -> None:
        tempo = self._tempo_steps.pop(0)
        if self._lineup.lead_tempo is not None and self._lineup.lead_tempo(tempo):
            self._record_tempo(tempo)

    def _end_turn(self) -> None:
        if self._ringing_out:
            self.stop(complete=True)
        elif not self.position.next.bar_count:
            self._ringing_out = True
        else:
            self.position.move_on()
            self._begin_turn()

    def _enter(self) -> None:
        if not self.position.current.bar_count:
            self.stop(complete=True)
            return
        self._ringing_out = False
        self._band.locate()
        self._begin_turn()

    def _begin_turn(self) -> None:
        turn = self.position.current
        self._answers.begin_turn()
        self._replot()
        if turn.head and self.position.settings.play_melody:
            bars = self.position.bars(turn.song_bar, turn.bar_count)
            tune = shifted(swung(melody_of(bars), offbeat_at(self.tempo_bpm, turn.feel)), turn.start_beats)
            self.scheduler.add(
                "melody", (n.spanning(on_tick(n.onset_beats), n.end_beats) for n in tune if bars[0].song_bar >= 0)
            )
        if self._lineup.demo and turn.side == "player":
            bars = self.position.bars(turn.song_bar, turn.bar_count + 2)
            notes = demo_turn(turn, bars, self._lineup.seed, self.tempo_bpm)
            self.scheduler.add("player", notes)
            self._demo_events += key_events(notes)

    def _replot(self, changed_bar: int | None = None) -> None:
        """Work out what comes next, and announce it."""
        position = self.position
        if not self._answers.drafting:
            position.plot_next()
        position.publish(changed_bar)
        self._answers.warm()
        self._tempo_steps = position.tempo_steps(self.tempo_bpm)

    def _pressed(self, performer: Performer, note: Note) -> None:
        if performer != "player":
            self._emit(Sounded(performer, note))
            if performer in CHANNELS:
                self._band.struck_beats = note.onset_beats
            elif performer == "miles":
                self.scheduler.add_messages(performer, expression_of(note, self._answers.voice, self.tempo_bpm))
