"""MILES's turns through a take: when the partner is asked, and which of its notes are sent."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable

from miles_bridge.engine.handover import Ending, Handover, draft_beats, pickup_beats
from miles_bridge.engine.position import JUMP_SLACK_BEATS, Position
from miles_bridge.engine.refit import Refit
from miles_bridge.engine.scheduler import Scheduler
from miles_bridge.music.bars import TakeBar, changes_of
from miles_bridge.music.expression import Voice
from miles_bridge.music.notes import Note, on_tick
from miles_bridge.music.take import Turn
from miles_bridge.protocol.events import Performer, Planned, Silenced
from miles_bridge.protocol.partner import Call, PartnerOrder, Reply, Warm

HANDS: tuple[Performer, ...] = ("miles", "left-hand", "drum-solo")
_LOOK_AHEAD_BARS = 2
_CALLS_KEPT = 64
_ROOM_BEATS = 0.75
"""Outside its own bars, MILES starts no note this soon after one of the player's."""


class Answers:
    def __init__(
        self,
        position: Position,
        scheduler: Scheduler,
        seed: int,
        emit: Callable[[PartnerOrder | Planned | Silenced], None],
    ) -> None:
        self._position, self._scheduler, self._seed, self._emit = position, scheduler, seed, emit
        self._handover: Handover | None = None
        self._scheduled: tuple[tuple[Note, ...], ...] = ((), ())
        self._warmed = Warm(position.settings.partner, position.plan.routine_at(0).chart)
        self._pressed_beats = -math.inf
        self._calls: deque[Call] = deque(maxlen=_CALLS_KEPT)

    @property
    def drafting(self) -> bool:
        """Whether the next turn has been asked for."""
        return self._handover is not None and self._handover.turn.start_beats > self._position.current.start_beats

    @property
    def _busy(self) -> bool:
        return self._handover is not None and not self._handover.done

    @property
    def due_beats(self) -> float:
        """When to stop waiting for the partner."""
        return self._handover.due_beats if self._handover else math.inf

    def listen_beats(self, tempo_bpm: float) -> float:
        """When the partner is next asked."""
        position = self._position
        if self._handover is not None and self._busy:
            return self._handover.replan_beats
        if position.next.side == "miles":
            return draft_beats(position.current, position.next, tempo_bpm, position.settings)
        return math.inf

    def ask(self, heard_beats: float, tempo_bpm: float) -> None:
        position, handover = self._position, self._handover
        if handover is None or handover.done:
            turn, before = position.next, position.current
            handover = self._open(turn, before, turn.start_beats)
            room = pickup_beats(before, turn, tempo_bpm, position.settings) if before.side == "player" else 0.0
            self._emit(handover.draft(self._bars(turn), heard_beats, tempo_bpm, room))
            return
        if ask := handover.replan(self._bars(handover.turn), tempo_bpm, position.settings):
            self._emit(ask)
        self._schedule(handover)

    def begin_turn(self) -> None:
        """Without a draft, as when MILES goes first or a locate lands in its turn, it starts to think now."""
        position, turn = self._position, self._position.current
        if turn.side == "miles" and (self._handover is None or self._handover.turn.start_beats != turn.start_beats):
            late = position.now_beats > turn.start_beats + JUMP_SLACK_BEATS
            self._open(turn, position.previous, position.now_beats if late else turn.start_beats)

    def receive(self, reply: Reply) -> None:
        if self._handover is not None and self._handover.receive(reply):
            if self.drafting:
                self._handover.give_way(max(self._position.now_beats, self._pressed_beats + _ROOM_BEATS))
            self._schedule(self._handover)

    def expire(self) -> None:
        if self._handover is not None:
            self._handover.expire()
            self._schedule(self._handover)

    def dropped(self) -> None:
        """Notes of the answer came too late to be sent."""
        if self._handover is not None:
            self._handover.miss("notes")
            self._position.update(self._handover.turn)
            self._position.publish()

    def give_way(self, beat: float) -> None:
        """The player has struck a key. A pickup or a landing note of MILES's yields to it, but a cymbal need not."""
        self._pressed_beats, handover, position = beat, self._handover, self._position
        if handover is None or self.voice == "drums":
            return
        if handover.give_way(beat + _ROOM_BEATS, after_beats=position.now_beats):
            self._schedule(handover)
        if (
            position.current.side == "player"
            and beat >= position.current.start_beats
            and self._scheduler.release(HANDS)
        ):
            self._emit(Silenced(on_tick(position.now_beats), HANDS))
            self.show_plan()

    def refit(self, refit: Refit) -> None:
        if (handover := self._handover) is not None and handover.turn.voice != "drums":
            handover.notes, handover.left_hand = refit("miles", handover.notes), refit("left-hand", handover.left_hand)
            self._schedule(handover)

    @property
    def voice(self) -> Voice:
        """That of the latest answer."""
        return self._handover.turn.voice if self._handover else "line"

    def forget(self) -> None:
        self._handover = None

    def warm(self) -> None:
        """Between exchanges, announce a change of partner or chart."""
        position = self._position
        wanted = Warm(position.settings.partner, position.plan.routine_at(position.next.song_bar).chart)
        if not self._busy and (wanted.partner != self._warmed.partner or wanted.chart is not self._warmed.chart):
            self._warmed = wanted
            self._emit(wanted)

    def show_plan(self) -> None:
        self._emit(Planned(self._scheduler.waiting("miles") + self._scheduler.waiting("drum-solo")))

    def _bars(self, turn: Turn) -> tuple[TakeBar, ...]:
        return self._position.bars(turn.song_bar, turn.bar_count + _LOOK_AHEAD_BARS)

    def _open(self, turn: Turn, before: Turn | None, entry_beats: float) -> Handover:
        """Of a head, only as many bars as the answer has are its call."""
        position, count = self._position, turn.bar_count
        if before is None or before.side != "player":
            call = Call(None, changes_of(position.bars(turn.song_bar - count, count + _LOOK_AHEAD_BARS), count))
        else:
            count = min(before.bar_count, count) if before.head else before.bar_count
            bars = position.bars(before.song_bar + before.bar_count - count, count + _LOOK_AHEAD_BARS)
            changes = changes_of(bars, count)
            call = Call(before.end_beats - changes.length_beats, changes, bars[0].place)
        self._calls.append(call)
        end, plan = turn.song_bar + turn.bar_count, position.plan
        ending = Ending(end == plan.end_bar, None if plan.head_out_bar is None else max(plan.head_out_bar - end, 0))
        self._handover, self._scheduled = Handover(turn, tuple(self._calls), self._seed, ending, entry_beats), ((), ())
        return self._handover

    def _schedule(self, handover: Handover) -> None:
        planned = (handover.notes, handover.left_hand)
        hands: tuple[Performer, ...] = ("drum-solo" if handover.turn.voice == "drums" else "miles", "left-hand")
        for hand, old, new in zip(hands, self._scheduled, planned, strict=True):
            self._scheduler.replan(hand, old, new)
        self._scheduled = planned
        if handover.settled is not None:
            self._emit(handover.settled)
            handover.settled = None
        self._position.update(handover.turn)
        self._position.publish()
        self.warm()
        self.show_plan()
