"""A saved take as the feed that it had when it was live."""

from __future__ import annotations

import heapq
import math
from bisect import bisect_left
from collections.abc import Iterator
from itertools import accumulate
from operator import attrgetter, itemgetter

from miles_bridge.music.line import PICKUP_BEATS
from miles_bridge.music.notes import Note
from miles_bridge.music.take import Take, Turn
from miles_bridge.protocol.events import Bars, Performer, Planned, Played, Sounded, TakeEvent, Turns

_BARS_AHEAD = 48
Feed = Iterator[tuple[float, TakeEvent]]
"""Events in order, each with the beat at which it is due."""


def start_of(take: Take, turn: Turn) -> float:
    """The beat of a turn's downbeat, or of its pickup."""
    notes = take.player_notes if turn.side == "player" else take.miles_notes_in(turn)
    first = notes_from(notes, turn.start_beats - PICKUP_BEATS)[:1]
    return min([turn.start_beats, *(note.onset_beats for note in first)])


def parts_of(take: Take) -> list[tuple[Performer, tuple[Note, ...]]]:
    """All that MILES and the band played."""
    own: list[tuple[Performer, tuple[Note, ...]]] = [("miles", take.miles_notes), ("left-hand", take.left_hand)]
    return [*own, ("drum-solo", take.drum_solo), ("melody", take.melody), *sorted(take.band_notes.items())]


def notes_from(notes: tuple[Note, ...], beat: float) -> tuple[Note, ...]:
    return notes[bisect_left(notes, beat, key=attrgetter("onset_beats")) :]


def feed_of(take: Take, band_from_beats: float = -math.inf) -> Feed:
    """All that comes between `Began` and `Ended`. It is made as it is read, whatever the take's length."""
    parts = [(who, notes_from(ns, band_from_beats) if who in take.band_notes else ns) for who, ns in parts_of(take)]
    return heapq.merge(
        ((tempo.beat, tempo) for tempo in take.tempos[1:]),
        _bars_and_turns(take),
        _plans(take),
        ((event.beat, Played(*event)) for event in take.player_events),
        *(_sounded(performer, notes) for performer, notes in parts),
        key=itemgetter(0),
    )


def _bars_and_turns(take: Take) -> Feed:
    ends, told = list(accumulate(turn.bar_count for turn in take.turns)), 0
    for index, turn in enumerate(take.turns):
        beat = turn.start_beats if index else -math.inf
        if bars := take.bars[told : ends[index : index + 3][-1] + _BARS_AHEAD]:
            told += len(bars)
            yield beat, Bars(bars)
        yield beat, Turns(take.turns[index : index + 2])


def _plans(take: Take) -> Feed:
    """Each answer a beat before it starts, with what is left of the one before."""
    before: tuple[Note, ...] = ()
    for turn in take.turns:
        if turn.side == "miles" and (answer := take.miles_notes_in(turn)):
            beat = min(turn.start_beats - 1, answer[0].onset_beats)
            before = notes_from(before, beat) + answer
            yield beat, Planned(before)


def _sounded(performer: Performer, notes: tuple[Note, ...]) -> Feed:
    return ((note.onset_beats, Sounded(performer, note)) for note in notes)
