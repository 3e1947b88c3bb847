"""A take, measured turn by turn."""

from __future__ import annotations

import math
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from statistics import fmean
from typing import get_args

from rapidfuzz.distance import Levenshtein

from miles_bridge.analysis.features import Features, Observations, features_of, mean, observations_of, pooled
from miles_bridge.analysis.measures import MEASURES
from miles_bridge.analysis.name_order import in_counting_order
from miles_bridge.music.bars import Side, TakeBar
from miles_bridge.music.line import LANDING_BEATS, PUSH_BEATS
from miles_bridge.music.notes import Note, shifted
from miles_bridge.music.phrase import Phrase
from miles_bridge.music.take import Take, Turn
from miles_bridge.partners.thesis.tokens.pipelines import V1

SIDES: tuple[Side, ...] = get_args(Side)
_EARLY_BEATS = 0.1
"""Between two turns of one side, a note this close before the barline opens the second, as does one pushed over it."""


@dataclass(frozen=True)
class MeasuredTurn:
    turn: Turn
    phrase: Phrase
    first_bar: TakeBar
    tempo_bpm: float
    features: Features
    observed: Observations
    tokens: str
    edit_distance: int | None = None
    """From the turn before, if that was the other side's."""
    most_edits: int = 0
    """The tokens in the longer of those two turns."""

    @property
    def edit_share(self) -> float | None:
        return None if self.edit_distance is None else self.edit_distance / self.most_edits

    @cached_property
    def values(self) -> dict[str, float | None]:
        """Every number in `MEASURES`, by its key."""
        return {m.key: getattr(self if hasattr(self, m.key) else self.features, m.key) for m in MEASURES}


@dataclass(frozen=True)
class MeasuredTake:
    name: str
    take: Take
    turns: tuple[MeasuredTurn, ...]

    @property
    def phrases(self) -> list[Phrase]:
        return [one.phrase for one in self.turns]

    def traded(self, side: Side) -> list[MeasuredTurn]:
        """One side's turns, without the head, the drums, or one that was cut off unless there is no other."""
        own = (one for one in self.turns if one.turn.side == side)
        turns = [one for one in own if not one.turn.head and not on_drums(one.turn)]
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


def on_drums(turn: Turn) -> bool:
    return turn.side == "miles" and turn.voice == "drums"


def means_of(turns: Sequence[MeasuredTurn]) -> dict[str, float | None]:
    """Shares and timing over all the notes, so that a sparse turn counts for little. The rest is a turn's mean."""
    means = {m.key: mean([value for one in turns if (value := one.values[m.key]) is not None]) for m in MEASURES}
    if turns:
        means["density"] = fmean([one.features.density for one in turns], [one.turn.length_beats for one in turns])
    if most_edits := sum(one.most_edits for one in turns):
        means["edit_share"] = sum(one.edit_distance or 0 for one in turns) / most_edits
    return means | pooled(one.observed for one in turns).values


def _between(notes: Sequence[Note], start_beats: float, end_beats: float) -> Sequence[Note]:
    first, last = (bisect_left(notes, beat, key=lambda note: note.onset_beats) for beat in (start_beats, end_beats))
    return notes[first:last]


def mean_tempo(take: Take, turn: Turn) -> float:
    return 60 * turn.length_beats / (take.seconds_at(turn.end_beats) - take.seconds_at(turn.start_beats))


def phrases_of(take: Take) -> list[Phrase]:
    """Each turn's line, with its pickups and landing note, at its mean tempo. No note is in two turns."""
    phrases, heard_until = [], dict.fromkeys(SIDES, -math.inf)
    early: Sequence[Note] = ()
    for turn, after in zip(take.turns, [*take.turns[1:], None], strict=False):
        phrase, end = take.phrase(turn), turn.length_beats
        line, last, early = (*early, *phrase.notes), end + LANDING_BEATS, ()
        if after and after.side == turn.side == "player":
            held_over = (note for note in line if note.end_beats > end + 2 * _EARLY_BEATS)
            last = min([end - _EARLY_BEATS, *(n.onset_beats for n in held_over if n.onset_beats >= end - PUSH_BEATS)])
        elif after and after.side == turn.side:
            last = end - _EARLY_BEATS
            early = shifted(_between(line, last, math.inf), -end)
        notes = _between(line, heard_until[turn.side] - turn.start_beats - 1e-9, last)
        heard_until[turn.side] = turn.start_beats + last
        phrases.append(replace(phrase, notes=tuple(notes), tempo_bpm=mean_tempo(take, turn)))
    return phrases


def measured(name: str, take: Take) -> MeasuredTake:
    turns: list[MeasuredTurn] = []
    for turn, phrase in zip(take.turns, phrases_of(take), strict=True):
        bars = take.bars_of(turn)
        observed = observations_of(phrase, [bar.key for bar in bars])
        features = features_of(phrase, observed)
        one = MeasuredTurn(turn, phrase, bars[0], phrase.tempo_bpm, features, observed, V1.encode(phrase))
        if turns and turns[-1].turn.side != turn.side and turns[-1].features.note_count and phrase.notes:
            distance = Levenshtein.distance(turns[-1].tokens, one.tokens)
            one = replace(one, edit_distance=distance, most_edits=max(len(turns[-1].tokens), len(one.tokens)))
        turns.append(one)
    return MeasuredTake(name, take, tuple(turns))


def in_order(takes: Sequence[MeasuredTake]) -> list[MeasuredTake]:
    """Oldest first. If any take has no date, the numbers in their names decide."""
    takes = in_counting_order(takes, lambda take: take.name)
    if all(take.started for take in takes):
        return sorted(takes, key=lambda take: take.started or datetime.max)
    return takes
