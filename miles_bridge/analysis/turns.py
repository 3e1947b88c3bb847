"""A take, measured turn by turn."""

from __future__ import annotations

import math
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from datetime import datetime
from functools import cached_property
from typing import get_args

from rapidfuzz.distance import Levenshtein

from miles_bridge.analysis.features import Features, features_of, mean
from miles_bridge.analysis.measures import MEASURES
from miles_bridge.music.line import LANDING_BEATS, PICKUP_BEATS, CallWindow, line_of
from miles_bridge.music.notes import Note, shifted
from miles_bridge.music.phrase import Phrase
from miles_bridge.music.take import Side, Take, Turn
from miles_bridge.tokens.pipelines import V1

SIDES: tuple[Side, ...] = get_args(Side)
_EARLY_BEATS = 0.1
"""Between two turns of one side, a note this close before the barline opens the second."""


@dataclass(frozen=True)
class MeasuredTurn:
    turn: Turn
    features: Features
    tokens: str
    edit_distance: int | None
    """From the turn before, if that was the other side's."""
    edit_share: float | None

    @cached_property
    def values(self) -> dict[str, float | None]:
        """Every number in `MEASURES`, by its key."""
        own = {field.name for field in fields(self)}
        return {m.key: getattr(self if m.key in own else self.features, m.key) for m in MEASURES}


@dataclass(frozen=True)
class MeasuredTake:
    name: str
    take: Take
    turns: tuple[MeasuredTurn, ...]

    def traded(self, side: Side) -> list[MeasuredTurn]:
        """One side's turns, without the head, and without one that was cut off unless there is no other."""
        turns = [one for one in self.turns if one.turn.side == side and not one.turn.head]
        return [one for one in turns if not one.turn.cut] or turns

    @cached_property
    def means(self) -> dict[Side, dict[str, float | None]]:
        return {side: means_of(self.traded(side)) for side in SIDES}

    @cached_property
    def started(self) -> datetime | None:
        try:
            started = datetime.fromisoformat(self.take.started)
            return started if started.tzinfo else started.astimezone()
        except (ValueError, OverflowError, OSError):
            return None

    @property
    def partners(self) -> str:
        names = (one.turn.partner or self.take.partner for one in self.traded("miles"))
        return ", ".join(dict.fromkeys(names)) or self.take.partner


def means_of(turns: Sequence[MeasuredTurn]) -> dict[str, float | None]:
    """Each measure's mean over the turns that define it."""
    return {m.key: mean([value for one in turns if (value := one.values[m.key]) is not None]) for m in MEASURES}


def _between(notes: Sequence[Note], start_beats: float, end_beats: float) -> Sequence[Note]:
    first, last = (bisect_left(notes, beat, key=lambda note: note.onset_beats) for beat in (start_beats, end_beats))
    return notes[first:last]


def phrases_of(take: Take) -> list[Phrase]:
    """Each turn's line, at its mean tempo. No note is in two turns.

    The player's is the line that MILES hears. MILES's includes notes just across its barlines, where a DAW's
    recording may have put them.
    """
    miles_notes, phrases, heard_until = sorted(take.miles_notes), [], dict.fromkeys(SIDES, -math.inf)
    for turn, after in zip(take.turns, [*take.turns[1:], None], strict=True):
        start, end = turn.start_beats, turn.end_beats
        tempo_bpm = 60 * turn.length_beats / (take.seconds_at(end) - take.seconds_at(start))
        last = end - _EARLY_BEATS if after and after.side == turn.side else end + LANDING_BEATS
        line: Sequence[Note]
        if turn.side == "player":
            near = _between(take.player_notes, start - PICKUP_BEATS, end + LANDING_BEATS)
            line = line_of(near, CallWindow(start, end), take.tempo_at(start))
        else:
            line = _between(miles_notes, start - LANDING_BEATS, last)
        notes = shifted(_between(line, heard_until[turn.side], last), -start)
        heard_until[turn.side] = last
        phrases.append(Phrase(notes, take.chart.changes(turn.song_bar, turn.bar_count), tempo_bpm, turn.feel))
    return phrases


def measured(name: str, take: Take) -> MeasuredTake:
    turns: list[MeasuredTurn] = []
    for turn, phrase in zip(take.turns, phrases_of(take), strict=True):
        one = MeasuredTurn(turn, features_of(phrase, take.chart.key), V1.encode(phrase), None, None)
        if turns and turns[-1].turn.side != turn.side and turns[-1].features.note_count and phrase.notes:
            distance = Levenshtein.distance(turns[-1].tokens, one.tokens)
            longer = max(len(turns[-1].tokens), len(one.tokens))
            one = replace(one, edit_distance=distance, edit_share=distance / longer)
        turns.append(one)
    return MeasuredTake(name, take, tuple(turns))


def in_order(takes: Sequence[MeasuredTake]) -> list[MeasuredTake]:
    """Oldest first. If any take has no date, the order given is kept."""
    if all(take.started for take in takes):
        return sorted(takes, key=lambda take: take.started or datetime.max)
    return list(takes)
