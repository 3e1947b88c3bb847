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
from miles_bridge.analysis.order import in_counting_order
from miles_bridge.music.bars import Side
from miles_bridge.music.line import LANDING_BEATS, PICKUP_BEATS, PUSH_BEATS, CallWindow, line_of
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


def phrases_of(take: Take) -> list[Phrase]:
    """Each turn's line, at its mean tempo. No note is in two turns.

    The player's is the line that MILES hears. MILES's includes notes just across its barlines, where a DAW's
    recording may have put them.
    """
    miles_notes, phrases, heard_until = sorted(take.miles_notes), [], dict.fromkeys(SIDES, -math.inf)
    for turn, after in zip(take.turns, [*take.turns[1:], None], strict=True):
        start, end = turn.start_beats, turn.end_beats
        tempo_bpm = 60 * turn.length_beats / (take.seconds_at(end) - take.seconds_at(start))
        last = end + LANDING_BEATS
        line: Sequence[Note]
        if turn.side == "player":
            near = _between(take.player_notes, start - PICKUP_BEATS, end + LANDING_BEATS)
            line = line_of(near, CallWindow(start, end), take.tempo_at(start))
        else:
            line = _between(miles_notes, start - LANDING_BEATS, last)
        if after and after.side == turn.side:
            held_over = (note for note in line if note.end_beats > end + 2 * _EARLY_BEATS)
            pushed = [note.onset_beats for note in held_over if note.onset_beats >= end - PUSH_BEATS]
            last = min([end - _EARLY_BEATS, *(pushed if turn.side == "player" else ())])
        notes = shifted(_between(line, heard_until[turn.side], last), -start)
        heard_until[turn.side] = last
        phrases.append(Phrase(notes, take.chart.changes(turn.song_bar, turn.bar_count), tempo_bpm, turn.feel))
    return phrases


def measured(name: str, take: Take) -> MeasuredTake:
    turns: list[MeasuredTurn] = []
    for turn, phrase in zip(take.turns, phrases_of(take), strict=True):
        observed = observations_of(phrase, take.chart.key)
        one = MeasuredTurn(turn, features_of(phrase, observed), observed, V1.encode(phrase))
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
