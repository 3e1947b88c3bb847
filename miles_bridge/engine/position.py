"""Where a take is in its plan, through a DAW's locates and loops, and telling everyone what comes next."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace

from miles_bridge.engine.plan import Plan
from miles_bridge.music.bars import TakeBar
from miles_bridge.music.expression import Voice
from miles_bridge.music.take import Tempo, Turn
from miles_bridge.protocol.events import Bars, Turns
from miles_bridge.protocol.settings import Settings

JUMP_SLACK_BEATS = 0.25
"""How far a DAW's transport messages may trail the music."""
BARS_AHEAD = 48


class Position:
    """Beats are the take's: they only go forward, while the song may jump."""

    def __init__(self, plan: Plan, settings: Settings, song_beat: float, emit: Callable[[Bars | Turns], None]) -> None:
        self.plan, self.settings, self._emit = plan, settings, emit
        first_bar = max(plan.bar_at(song_beat + JUMP_SLACK_BEATS), 0)
        self.offset_beats = -plan.beat_of(first_bar)
        """A take beat less its song beat."""
        self.now_beats = song_beat + self.offset_beats
        self.looped_beats = 0.0
        """How far the form has run ahead of the DAW's song, by going on through loop wraps."""
        self._wraps_beats: set[float] = set()
        self._published_bar = first_bar
        self.previous: Turn | None = None
        self.current = self.next = replace(self._turn_from(first_bar), jump=first_bar > 0)
        """Past the end of the tune, turns have no bars."""

    @property
    def daw_offset_beats(self) -> float:
        """A take beat less the transport's beat."""
        return self.offset_beats + self.looped_beats

    @property
    def song_bar(self) -> int:
        """The one that is playing, or just about to."""
        return self.plan.bar_at(self.now_beats - self.offset_beats + JUMP_SLACK_BEATS)

    @property
    def next_barline_beats(self) -> float:
        return self.beat_of(self.plan.bar_at(self.now_beats - self.offset_beats) + 1)

    def beat_of(self, song_bar: int) -> float:
        return self.plan.beat_of(song_bar) + self.offset_beats

    def bars(self, first_song_bar: int, count: int) -> tuple[TakeBar, ...]:
        return self.plan.bars(first_song_bar, count, self.offset_beats)

    def tempo_steps(self, tempo_bpm: float) -> list[Tempo]:
        """Where the plan leaves that tempo, in what is left of the current turn."""
        steps, turn = [], self.current
        first = max(self.song_bar, turn.song_bar)
        for bar in self.bars(first, turn.song_bar + turn.bar_count - first):
            if bar.tempo_bpm is not None and not math.isclose(bar.tempo_bpm, tempo_bpm, rel_tol=1e-4):
                steps.append(Tempo(bar.start_beats, tempo_bpm := bar.tempo_bpm))
        return steps

    def voice_at(self, song_bar: int) -> Voice:
        """MILES keeps its instrument to the end of a turn."""
        turn = self.current if song_bar < self.next.song_bar else self.next
        return turn.voice if turn.side == "miles" else self.settings.voice

    def move_on(self) -> None:
        self.previous, self.current = self.current, self.next

    def plot_next(self) -> None:
        self.next = self._turn_from(self.current.song_bar + self.current.bar_count)

    def update(self, turn: Turn) -> None:
        """Take on what has become known of the current turn or the next."""
        if turn.start_beats == self.current.start_beats:
            self.current = turn
        elif turn.start_beats == self.next.start_beats:
            self.next = turn

    def publish(self, from_bar: int | None = None) -> None:
        """Announce the turns, after the bars that are not known yet or that have changed `from_bar` on."""
        current, following = self.current, self.next
        first = self._published_bar if from_bar is None else max(from_bar, current.song_bar)
        end = following.song_bar + max(following.bar_count, BARS_AHEAD)
        end = min(end, self.plan.end_bar or end)
        if first < end:
            self._emit(Bars(tuple(map(self._owned, self.bars(first, end - first)))))
            self._published_bar = end
        turns = [current, following] if following.bar_count else [current]
        self._emit(Turns(tuple(replace(t, jump=True) if t.start_beats in self._wraps_beats else t for t in turns)))

    def _owned(self, bar: TakeBar) -> TakeBar:
        """A turn that is under way or drafted keeps its bars, whatever has become of the plan."""
        for turn in (self.current, self.next):
            if 0 <= (index := bar.song_bar - turn.song_bar) < turn.bar_count:
                return replace(bar, side=turn.side, head=turn.head, opens_turn=not index)
        return bar

    def carries_on(self, song_beat: float) -> bool:
        """Whether the form goes on as if the DAW had not jumped there. A loop of whole choruses counts as played.

        It goes on when the tune ends here, when a routine has more to come, and when going back would give one side
        every bar for ever.
        """
        back = self.now_beats - self.daw_offset_beats - song_beat
        if abs(back) <= JUMP_SLACK_BEATS:
            return True
        plan, bar = self.plan, self.song_bar
        routine = plan.routine_at(bar - 1)
        chorus = routine.chart.chorus
        choruses = round(back / chorus.length_beats)
        if choruses < 1 or abs(back - choruses * chorus.length_beats) > JUMP_SLACK_BEATS:
            self.looped_beats = 0.0
            return False
        bars = choruses * len(chorus.bars)
        ends = plan.end_bar is not None and plan.end_bar <= bar
        if ends or routine.varies or plan.span(bar - bars).end >= bar or plan.span(bar - 1).head:
            self.looped_beats += choruses * chorus.length_beats
            self._wraps_beats.add(self.beat_of(bar))
            self.publish()
            return True
        self.plan = replace(plan, end_bar=plan.end_bar and plan.end_bar - bars)
        return False

    def jump(self, song_beat: float) -> None:
        """Go on from a place in the DAW's song. The take stays in whole bars, so it still sits on a DAW's grid."""
        song_beat += self.looped_beats
        now, current, plan = self.now_beats, self.current, self.plan.rewound(song_beat + JUMP_SLACK_BEATS)
        target_bar = plan.bar_at(song_beat + JUMP_SLACK_BEATS)
        into_bar = song_beat - plan.beat_of(target_bar)
        bar = max(self.song_bar, current.song_bar)
        same_beat = abs(self.beat_of(bar) + into_bar - now) <= JUMP_SLACK_BEATS
        same_side = into_bar <= JUMP_SLACK_BEATS or plan.span(target_bar).side == current.side
        bar += not (same_beat and same_side)
        if self.plan.end_bar is not None:
            bar = min(bar, self.plan.end_bar)
        cut = self.beat_of(bar)
        if extra := self.bars(end := current.song_bar + current.bar_count, bar - end):
            self._emit(
                Bars(tuple(replace(one, side=current.side, opens_turn=False, head=current.head) for one in extra))
            )
        if bar > current.song_bar:
            self.previous = replace(current, length_beats=cut - current.start_beats, bar_count=bar - current.song_bar)
            self._emit(Turns((self.previous,)))
        self.plan, self.offset_beats = plan, cut - plan.beat_of(target_bar)
        self.now_beats, self._published_bar = max(now, cut + into_bar), target_bar
        self.current = replace(self._turn_from(target_bar), jump=True)

    def _turn_from(self, song_bar: int) -> Turn:
        turn = self.plan.turn_from(song_bar) or Turn("player", 0.0, 0.0, song_bar, 0)
        turn = replace(turn, start_beats=self.beat_of(song_bar))
        if turn.side == "player":
            return turn
        return replace(turn, partner=self.settings.partner, controls=self.settings.controls)
