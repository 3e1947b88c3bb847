"""Getting one answer out on time without cutting the player short.

Shortly before the barline the partner drafts an answer to what has been heard so far. The draft's opening is
committed. Just after the barline, with the whole call heard, the partner replans the rest. Every deadline is a
musical position, so the same input gives the same answer live and offline.
"""

from __future__ import annotations

import math
import random
from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from typing import NamedTuple

from miles_bridge.engine.playable import playable
from miles_bridge.music.bars import TakeBar, changes_of
from miles_bridge.music.exchange import Answer, Controls
from miles_bridge.music.line import LANDING_BEATS, PICKUP_BEATS
from miles_bridge.music.notes import Note, on_tick, shifted, to_ticks
from miles_bridge.music.riff import riff
from miles_bridge.music.take import Miss, Turn
from miles_bridge.protocol.partner import Ask, Call, Reply, Settled
from miles_bridge.protocol.settings import Settings

FALLBACK = "fallback"
_THINKING_S = 0.25
_THINKING_S_PER_BEAT = 0.004
_SPARE_S = 0.1
"""Latency up to this comes out of the thinking time, so that it leaves the deadlines as they are offline."""
_LAST_MOMENT_BEATS = 1 / 32
_PICKUP_THINKING_S = 0.12
"""A draft that takes longer may lose its pickup."""
_SNARE = 38
_tickets = count()


class Ending(NamedTuple):
    """As in `Request`."""

    final: bool
    bars_left: int | None


def _latency_s(settings: Settings) -> float:
    return max((settings.input_latency_ms + settings.output_latency_ms) / 1000 - _SPARE_S, 0.0)


def thinking_beats(length_beats: float, tempo_bpm: float, settings: Settings) -> float:
    """The time that is allowed for making so many beats of music."""
    return (_THINKING_S + _THINKING_S_PER_BEAT * length_beats + _latency_s(settings)) * tempo_bpm / 60


def draft_beats(before: Turn, turn: Turn, tempo_bpm: float, settings: Settings) -> float:
    """When to draft `turn`: in good time, but with at least half of the turn before it heard."""
    lead = math.ceil(2 * thinking_beats(turn.length_beats, tempo_bpm, settings)) / 2
    return turn.start_beats - min(lead, before.length_beats / 2)


def pickup_beats(before: Turn, turn: Turn, tempo_bpm: float, settings: Settings) -> float:
    """How far before its downbeat that draft may begin."""
    lead = turn.start_beats - draft_beats(before, turn, tempo_bpm, settings)
    return min(max(lead - (_PICKUP_THINKING_S + _latency_s(settings)) * round(tempo_bpm) / 60, 0.0), PICKUP_BEATS)


def turn_seed(take_seed: int, turn: Turn) -> int:
    return random.Random(f"{take_seed}/{to_ticks(turn.start_beats)}").getrandbits(32)


class Handover:
    """The making of one MILES turn. `notes`, `left_hand` and `turn` hold the plan as it stands, in the take's beats.

    Without a draft, as when MILES goes first or a locate lands in its turn, the opening is a breath.
    """

    def __init__(self, turn: Turn, calls: Sequence[Call], seed: int, ending: Ending, entry_beats: float) -> None:
        """`calls` are the latest of the take, and end with this turn's."""
        self.turn = turn
        self.notes: tuple[Note, ...] = ()
        self.left_hand: tuple[Note, ...] = ()
        self.settled: Settled | None = None
        self.done = False
        self.replan_beats = on_tick(entry_beats) + LANDING_BEATS
        """When the whole call has been heard; infinite once the replan is asked for."""
        self.due_beats = turn.end_beats
        """When `expire` must be called, unless a reply comes first."""
        self._calls, self._seed, self._ending = calls, turn_seed(seed, turn), ending
        self._ask: Ask | None = None
        self._awaiting: Miss | None = None
        self._drafted = self._failed = False

    def draft(self, bars: tuple[TakeBar, ...], heard_beats: float, tempo_bpm: float, pickup: float) -> Ask:
        self._awaiting, self.due_beats = "draft", self.turn.start_beats - _LAST_MOMENT_BEATS
        return self._asking(bars, heard_beats, tempo_bpm, (), self.turn.start_beats, pickup)

    def replan(self, bars: tuple[TakeBar, ...], tempo_bpm: float, settings: Settings) -> Ask | None:
        """Commit the opening and ask for the rest; None if there is no point."""
        if self._awaiting == "draft":
            self.expire()
        turn, heard = self.turn, self.replan_beats
        wanted = math.ceil(heard - turn.start_beats + thinking_beats(turn.length_beats, tempo_bpm, settings))
        commit = turn.start_beats + min(wanted, max(turn.length_beats - 1, heard - turn.start_beats + 0.5))
        opening = tuple(note for note in self.notes if note.onset_beats < commit)
        held = max((on_tick(note.end_beats) for note in opening[-1:]), default=commit)
        free_from = max(commit, min([held, *(note.onset_beats for note in self.notes[len(opening) :][:1])]))
        ask = self._asking(bars, heard, tempo_bpm, opening, free_from)
        self.replan_beats = math.inf
        if self._failed or free_from >= turn.end_beats:
            self._settle()
            return None
        self._awaiting, self.due_beats = "replan", commit - _LAST_MOMENT_BEATS
        return ask

    def receive(self, reply: Reply) -> bool:
        """Take in a reply; False if it is too late or for another turn."""
        if self._awaiting is None or self._ask is None or reply.ticket != self._ask.ticket:
            return False
        if reply.answer is None:
            self._failed = True
            self.expire()
        else:
            self._adopt(self._ask, reply.answer)
            self._move_on()
        return True

    def expire(self) -> None:
        """Stop waiting: the draft plays on or, if there is none, a plain riff."""
        if self._ask is not None and self._awaiting is not None:
            self.miss(self._awaiting)
            if not self._drafted:
                self._adopt(self._ask, self._fallback(self._ask))
        self._move_on()

    def give_way(self, until_beats: float, after_beats: float = -math.inf) -> bool:
        """Drop the notes of a stretch that lie outside the turn's own bars, and say whether there were any."""

        def kept(notes: tuple[Note, ...]) -> tuple[Note, ...]:
            start, end = self.turn.start_beats, self.turn.end_beats
            return tuple(
                n for n in notes if start <= n.onset_beats < end or not after_beats < n.onset_beats < until_beats
            )

        before = self.notes, self.left_hand
        self.notes, self.left_hand = kept(self.notes), kept(self.left_hand)
        return (self.notes, self.left_hand) != before

    def miss(self, what: Miss) -> None:
        if what not in self.turn.misses:
            self.turn = replace(self.turn, misses=(*self.turn.misses, what))

    def _asking(
        self,
        bars: tuple[TakeBar, ...],
        heard: float,
        tempo_bpm: float,
        opening: tuple[Note, ...],
        free_from: float,
        pickup: float = 0.0,
    ) -> Ask:
        self._ask = Ask(
            next(_tickets),
            self.turn,
            bars,
            self._calls[-1],
            heard,
            round(tempo_bpm),
            self._seed,
            opening,
            free_from,
            *self._ending,
            pickup,
        )
        return self._ask

    def _fallback(self, ask: Ask) -> Answer:
        turn, controls = self.turn, self.turn.controls or Controls()
        lowest = max(controls.lowest_pitch, min(60, controls.highest_pitch - 24))
        highest = min(controls.highest_pitch, lowest + 24)
        changes = changes_of(ask.bars, turn.bar_count)
        notes = riff(changes, self._seed, ask.tempo_bpm, turn.feel, lowest, highest)
        if turn.voice == "drums":
            notes = tuple(replace(note, pitch=_SNARE) for note in notes)
        return playable(Answer(notes, FALLBACK), turn.length_beats)

    def _adopt(self, ask: Ask, answer: Answer) -> None:
        start, recalled = self.turn.start_beats, self._calls[-1 - min(answer.recalls, len(self._calls) - 1)]
        first = ask.free_from_beats - ask.pickup_beats
        self.notes = ask.opening + tuple(note for note in _placed(answer.notes, start) if note.onset_beats >= first)
        kept = (note for note in self.left_hand if note.onset_beats < first)
        self.left_hand = (*kept, *(note for note in _placed(answer.left_hand, start) if note.onset_beats >= first))
        motif = {(note.onset_beats, note.pitch) for note in _placed(answer.answer_motif, start)}
        self.turn = replace(
            self.turn,
            device=answer.device,
            source=answer.source or (f"your call at {recalled.place}" if answer.recalls and recalled.place else ""),
            call_motif=() if recalled.start_beats is None else _placed(answer.call_motif, recalled.start_beats),
            answer_motif=tuple(note for note in self.notes if (note.onset_beats, note.pitch) in motif),
        )
        self._drafted = True

    def _move_on(self) -> None:
        if self._awaiting == "draft":
            self._awaiting, self.due_beats = None, self.turn.end_beats
        else:
            self._settle()

    def _settle(self) -> None:
        self._awaiting, self.due_beats, self.replan_beats, self.done = None, math.inf, math.inf, True
        self.settled = Settled(self._ask, self.notes) if self._ask else None


def _placed(notes: tuple[Note, ...], start_beats: float) -> tuple[Note, ...]:
    return tuple(n.spanning(on_tick(n.onset_beats), on_tick(n.end_beats)) for n in shifted(notes, start_beats))
