"""One take, as a step function of the beat. Live play, the demo, `miles answer` and the tests all run this."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

from miles_bridge.engine.accompanist import Accompanist
from miles_bridge.engine.handover import Handover, draft_beats, turn_seed
from miles_bridge.engine.scheduler import Scheduler, Send
from miles_bridge.engine.turns import TurnPlan
from miles_bridge.music.backing import Backing
from miles_bridge.music.chart import Chart
from miles_bridge.music.grid import feel_over
from miles_bridge.music.midi_events import MidiEvent, key_events
from miles_bridge.music.notes import Note, on_tick, shifted
from miles_bridge.music.riff import left_hand, riff
from miles_bridge.music.take import Tempo, Turn
from miles_bridge.protocol.events import Began, Ended, Performer, Planned, Played, Silenced, Sounded, TakeEvent, Turns
from miles_bridge.protocol.partner import PartnerOrder, Reply, Warm
from miles_bridge.protocol.settings import Settings

STALE_S = 0.15
"""A note this late, after a stall or a leap of the clock, is dropped."""
JUMP_SLACK_BEATS = 0.25
"""How far a DAW's transport messages may trail the music."""


@dataclass(frozen=True)
class Lineup:
    """What a take is played with."""

    chart: Chart
    settings: Settings
    seed: int
    backing: Backing | None = None
    count_in_bars: int = 0
    started: str = ""
    demo: bool = False
    """Whether the built-in pianist takes the player's turns."""
    keep_band: bool = False
    """Whether the band's notes go into the take."""


def storable_bpm(bpm: float) -> float:
    """The nearest tempo that a MIDI file can hold."""
    return 60e6 / round(60e6 / bpm)


class Performance:
    """Beats are the take's: they only go forward, while the song may jump. Use from one thread."""

    def __init__(
        self,
        lineup: Lineup,
        song_beat: float,
        tempo_bpm: float,
        send: Send,
        emit: Callable[[TakeEvent | PartnerOrder], None],
    ) -> None:
        chart = lineup.chart
        self.lineup, self.settings, self._emit = lineup, lineup.settings, emit
        self.tempo_bpm = storable_bpm(tempo_bpm)
        self.over = self.last_chorus = False
        self._plan = TurnPlan.of(chart, self.settings)
        self._scheduler = Scheduler(send, self._pressed)
        self.band = Accompanist(chart, self._scheduler, lineup.backing, lineup.count_in_bars)
        self._handover: Handover | None = None
        self._warmed = self.settings.partner
        self._demo_events: list[MidiEvent] = []
        first_bar = max(chart.bar_at(song_beat + JUMP_SLACK_BEATS), 0)
        self._offset_beats = -chart.beat_of(first_bar)
        """A take beat less its song beat."""
        self._looped_beats = 0.0
        """How far the form has run ahead of the DAW's song, by going on through loop wraps."""
        self._wraps_beats: set[float] = set()
        self.now_beats = song_beat + self._offset_beats
        self._sealed_beats = -math.inf
        """The last deadline passed. Nothing is recorded before it, or the take would replay differently."""
        self._previous: Turn | None = None
        self._current = self._next = Turn("player", 0.0, 0.0, 0, 0)
        self._ending = False
        emit(Began(chart, self.settings.partner, lineup.seed, lineup.started, self.tempo_bpm))
        self._enter(first_bar, 0.0, jump=first_bar > 0)

    @property
    def daw_offset_beats(self) -> float:
        """A take beat less the transport's beat."""
        return self._offset_beats + self._looped_beats

    @property
    def answer_beats(self) -> float:
        """The coming downbeat, on which the band or an answer comes in."""
        chart = self.lineup.chart
        return chart.beat_of(chart.bar_at(self.now_beats - self._offset_beats) + 1) + self._offset_beats

    @property
    def next_send_beats(self) -> float:
        return self._scheduler.next_beats

    @property
    def player_has_had_a_turn(self) -> bool:
        return self._previous is not None and self._previous.side == "player"

    @property
    def due_beats(self) -> float:
        """The next beat on which `step` has anything to do."""
        return min(self._scheduler.next_beats, self._listen_beats(), self._act_beats())

    def step(self, now_beats: float, heard_beats: float | None = None) -> None:
        """Do all that is due. With latency, input is complete only up to `heard_beats`."""
        heard = now_beats if heard_beats is None else heard_beats
        self._advance(now_beats, heard)
        self.play(now_beats)
        while self._demo_events and self._demo_events[0].beat <= heard:
            self.hear(*self._demo_events.pop(0))

    def play(self, now_beats: float) -> None:
        """Only send the notes that are due: the quick part of `step`."""
        dropped = self._scheduler.play(now_beats, STALE_S * self.tempo_bpm / 60)
        if "miles" in dropped and self._handover is not None:
            self._handover.miss("notes")
            self._publish()

    def hear(self, beat: float, message: tuple[int, ...]) -> None:
        beat = self._stamp(beat)
        if not self.over:
            self._emit(Played(beat, message))

    def set_tempo(self, beat: float, bpm: float) -> None:
        if (bpm := storable_bpm(bpm)) != self.tempo_bpm:
            self._sealed_beats = beat = self._stamp(beat)
            self.tempo_bpm = bpm
            self._emit(Tempo(beat, bpm))

    def receive(self, reply: Reply) -> None:
        if self._handover is not None and self._handover.receive(reply):
            self._schedule(self._handover)

    def configure(self, settings: Settings) -> None:
        """New settings, from the next turn that is not yet being drafted."""
        old, self.settings = self.settings, settings
        last_fixed = self._next if self._drafting else self._current
        if settings.trade_bars != old.trade_bars:
            self._plan = self._plan.retraded(last_fixed.song_bar + last_fixed.bar_count, settings.trade_bars)
        self._replot()

    def toggle_last_chorus(self) -> None:
        """End with this chorus, or with the next if the turns already fixed run past it; asked again, play on."""
        if self._ending:
            return
        self.last_chorus = not self.last_chorus
        chorus, fixed = len(self.lineup.chart.bars), self._next if self._drafting else self._current
        fixed_end = fixed.song_bar + fixed.bar_count
        end = TurnPlan.of(self.lineup.chart, self.settings).end_bar
        if self.last_chorus:
            end = min(math.ceil(fixed_end / chorus) * chorus or chorus, end or fixed_end + chorus)
        self._plan = replace(self._plan, end_bar=end)
        self._replot()

    def release_all(self) -> None:
        self._scheduler.release_all()
        self._emit(Silenced(on_tick(self.now_beats)))
        self._show_plan()

    def jump(self, song_beat: float) -> None:
        """Go on from a place in the DAW's song. The take stays in whole bars, so it still sits on a DAW's grid."""
        chart, now = self.lineup.chart, self.now_beats
        back = now - self.daw_offset_beats - song_beat
        if abs(back) <= JUMP_SLACK_BEATS:
            return
        choruses = round(back / chart.chorus.length_beats)
        if choruses < 1 or abs(back - choruses * chart.chorus.length_beats) > JUMP_SLACK_BEATS:
            self._looped_beats = 0.0
        elif self._loops_on(choruses):
            return
        if self.last_chorus and back > chart.bars[0].beats + JUMP_SLACK_BEATS:
            self.stop(complete=True)
            return
        song_beat += self._looped_beats
        self.release_all()
        self._scheduler.clear()
        self._handover, self._demo_events = None, []
        target_bar = chart.bar_at(song_beat + JUMP_SLACK_BEATS)
        into_bar = song_beat - chart.beat_of(target_bar)
        bar = max(self._bar, self._current.song_bar)
        same_beat = abs(chart.beat_of(bar) + self._offset_beats + into_bar - now) <= JUMP_SLACK_BEATS
        same_side = into_bar <= JUMP_SLACK_BEATS or self._turn_from(target_bar, 0.0).side == self._current.side
        bar += not (same_beat and same_side)
        cut = chart.beat_of(bar) + self._offset_beats
        if bar > self._current.song_bar:
            start, bars = self._current.start_beats, bar - self._current.song_bar
            self._previous = replace(self._current, length_beats=cut - start, bar_count=bars)
            self._emit(Turns((self._previous,)))
        self._offset_beats = cut - chart.beat_of(target_bar)
        self.now_beats = max(now, cut + into_bar)
        self._enter(target_bar, cut, jump=True)

    @property
    def _bar(self) -> int:
        """The song bar that is playing, or just about to."""
        return self.lineup.chart.bar_at(self.now_beats - self._offset_beats + JUMP_SLACK_BEATS)

    def _loops_on(self, choruses: int) -> bool:
        """Count a loop of whole choruses as played, and say whether the form goes on as if there had been no jump.

        It does when the tune ends here, and when going back would give one side every bar for ever.
        """
        chart, end_bar = self.lineup.chart, self._plan.end_bar
        bars = choruses * len(chart.bars)
        looped = self._turn_from(self._bar - bars, 0.0)
        ends = end_bar is not None and end_bar <= self._bar
        if ends or looped.bar_count >= bars or self._turn_from(self._bar - 1, 0.0).head:
            self._looped_beats += choruses * chart.chorus.length_beats
            self._wraps_beats.add(chart.beat_of(self._bar) + self._offset_beats)
            self._publish()
            return True
        if end_bar is not None:
            self._plan = replace(self._plan, end_bar=end_bar - bars)
        return False

    def stop(self, complete: bool = False) -> None:
        if not self.over:
            complete |= not self._next.bar_count and self.now_beats > self._current.end_beats - JUMP_SLACK_BEATS
            self.over = True
            self._scheduler.clear()
            self._handover, self._demo_events = None, []
            self._emit(Ended(on_tick(self.now_beats), complete))

    def _stamp(self, beat: float) -> float:
        beat = max(on_tick(beat), self._sealed_beats)
        self._advance(beat, beat)
        return beat

    def _advance(self, now_beats: float, heard_beats: float) -> None:
        self.now_beats = max(self.now_beats, now_beats)
        while not self.over:
            if (position := self._listen_beats()) <= heard_beats:
                self._sealed_beats = max(self._sealed_beats, position)
                self._ask()
            elif self._act_beats() <= self.now_beats:
                self._act()
            else:
                return

    @property
    def _drafting(self) -> bool:
        return self._handover is not None and self._handover.turn.start_beats > self._current.start_beats

    def _listen_beats(self) -> float:
        """When the partner is next asked."""
        if self._handover is not None:
            return self._handover.replan_beats
        if self._next.side == "miles" and self._current.side == "player" and not self._ending:
            return draft_beats(self._current, self._next, self.tempo_bpm, self.settings)
        return math.inf

    def _ask(self) -> None:
        if self._handover is None:
            self._handover = self._open(self._next, self._current, self._next.start_beats)
            self._emit(self._handover.draft(self._sealed_beats, self.tempo_bpm))
            return
        if ask := self._handover.replan(self.tempo_bpm, self.settings):
            self._emit(ask)
        self._schedule(self._handover)

    def _act_beats(self) -> float:
        overdue = self._handover.due_beats if self._handover else math.inf
        ring_out = self.lineup.chart.bars[0].beats if self._ending else 0.0
        return min(overdue, self.band.due_beats, self._current.end_beats + ring_out)

    def _act(self) -> None:
        if self._handover is not None and self._handover.due_beats <= self.now_beats:
            self._handover.expire()
            self._schedule(self._handover)
        elif self.band.due_beats <= self.now_beats:
            self.band.add_bar(self.settings, self.tempo_bpm, self._plan.end_bar)
        elif self._ending:
            self.stop(complete=True)
        elif not self._next.bar_count:
            self._ending = True
        else:
            if not self._drafting:
                self._handover = None
            self._previous, self._current = self._current, self._next
            self._begin_turn()

    def _enter(self, song_bar: int, start_beats: float, jump: bool) -> None:
        turn = self._turn_from(song_bar, start_beats)
        if not turn.bar_count:
            self.stop(complete=True)
            return
        self._current, self._ending = replace(turn, jump=jump), False
        self.band.locate(self.now_beats - self._offset_beats, self._offset_beats)
        self._begin_turn()

    def _begin_turn(self) -> None:
        turn = self._current
        if turn.side == "miles" and self._handover is None:
            call = self._previous if self.player_has_had_a_turn else None
            entry = self.now_beats if self.now_beats > turn.start_beats + JUMP_SLACK_BEATS else turn.start_beats
            self._handover = self._open(turn, call, entry)
        self._replot()
        if self.lineup.demo:
            self._script_demo()

    def _open(self, turn: Turn, call: Turn | None, entry_beats: float) -> Handover:
        chart = self.lineup.chart
        if call is not None and call.head and call.bar_count > turn.bar_count:
            first = call.song_bar + call.bar_count - turn.bar_count
            length = chart.changes(first, turn.bar_count).length_beats
            call = Turn("player", call.end_beats - length, length, first, turn.bar_count)
        following = self._plan.turn_from(turn.song_bar + turn.bar_count)
        return Handover(chart, turn, call, self.lineup.seed, self.last_chorus and following is None, entry_beats)

    def _turn_from(self, song_bar: int, start_beats: float) -> Turn:
        """Past the end of the tune, a turn of no bars."""
        turn = self._plan.turn_from(song_bar, start_beats) or Turn("player", start_beats, 0.0, song_bar, 0)
        chart = self.lineup.chart
        turn = replace(turn, feel=feel_over(chart.changes(song_bar, turn.bar_count), self.settings.feel or chart.feel))
        if turn.side == "player":
            return turn
        return replace(turn, partner=self.settings.partner, controls=self.settings.controls)

    def _replot(self) -> None:
        if not self._drafting:
            self._next = self._turn_from(self._current.song_bar + self._current.bar_count, self._current.end_beats)
        self._publish()

    def _publish(self) -> None:
        """Announce the turns as they stand and, between exchanges, a change of partner."""
        if self.over:
            return
        if self._handover is not None and self._drafting:
            self._next = self._handover.turn
        elif self._handover is not None:
            self._current = self._handover.turn
        self._current, self._next = (
            replace(turn, jump=True) if turn.start_beats in self._wraps_beats else turn
            for turn in (self._current, self._next)
        )
        self._emit(Turns((self._current, self._next) if self._next.bar_count else (self._current,)))
        if self._warmed != self.settings.partner and (self._handover is None or self._handover.done):
            self._warmed = self.settings.partner
            self._emit(Warm(self._warmed))

    def _schedule(self, handover: Handover) -> None:
        self._scheduler.replan("miles", handover.notes)
        if handover.settled is not None:
            self._emit(handover.settled)
            handover.settled = None
        self._publish()
        self._show_plan()

    def _show_plan(self) -> None:
        self._emit(Planned(self._scheduler.waiting("miles")))

    def _pressed(self, performer: Performer, note: Note) -> None:
        if performer not in ("miles", "player"):
            self.band.struck_beats = note.onset_beats
        if performer == "miles" or (performer != "player" and self.lineup.keep_band):
            self._emit(Sounded(performer, note))

    def _script_demo(self) -> None:
        turn = self._current
        if turn.side == "player":
            changes = self.lineup.chart.changes(turn.song_bar, turn.bar_count)
            line = riff(changes, turn_seed(self.lineup.seed, turn), self.tempo_bpm, turn.feel)
            notes = shifted(line + left_hand(changes), turn.start_beats)
            self._scheduler.add("player", notes)
            self._demo_events += key_events(notes)
