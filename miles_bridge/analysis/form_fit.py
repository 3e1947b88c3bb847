"""Which written bars go wrong: the player's notes in each, over all choruses and keys."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import sqrt
from statistics import fmean, median_high
from typing import NamedTuple

from miles_bridge.analysis.note_fit import BLUE, Judged, judged
from miles_bridge.analysis.turns import phrases_of
from miles_bridge.music.bars import TakeBar
from miles_bridge.music.chords.chord import Chord
from miles_bridge.music.chords.grammar import pretty
from miles_bridge.music.notes import shifted
from miles_bridge.music.phrase import Phrase
from miles_bridge.music.take import Take

_GOOD_FIT = 0.82
_WRONG_FIT = 0.4
"""Under this, a bar is wrong however the rest went."""
_SPREADS = 5.0
"""How many deviations a weak bar lies under the player's others. Few recorded soloists have such a bar."""
_LEAST_SPREAD = 0.02
_FULL_VISIT_BEATS, _LEAST_VISITS = 1.5, 1.5
_LEAST_RESTS, _MOST_PLACES = 3, 3
_DEGREES = ("root", "♭9", "9th", "minor 3rd", "major 3rd", "4th", "♭5", "5th", "♭6", "6th", "♭7", "major 7th")


@dataclass(frozen=True)
class Visit:
    """One time that the player had a bar."""

    bar: TakeBar
    before: Chord | None
    """The last chord of the bar before."""
    notes: Sequence[Judged]
    skipped: bool
    """Whether it was silent, although the turn went on."""

    @cached_property
    def fit(self) -> float:
        return fmean([one.fit for one in self.notes], [one.weight for one in self.notes])

    @cached_property
    def fullness(self) -> float:
        """Up to 1. A note or two in passing say little about a bar."""
        return min(sum(one.weight for one in self.notes) / _FULL_VISIT_BEATS, 1.0)


@dataclass(frozen=True)
class FormBar:
    """One written bar."""

    visits: Sequence[Visit]

    @property
    def first(self) -> TakeBar:
        return self.visits[0].bar

    @cached_property
    def played(self) -> list[Visit]:
        return [visit for visit in self.visits if visit.notes]

    @cached_property
    def fit(self) -> float | None:
        """From 0 to 1; None without notes, since a rest is neither right nor wrong."""
        return _mean_fit(self.played) if self.played else None


class WeakPlace(NamedTuple):
    first_bar: int
    last_bar: int
    """Written numbers."""
    reason: str
    title: str

    @property
    def name(self) -> str:
        return f"Bar {self.first_bar}" if self.first_bar == self.last_bar else f"Bars {self.first_bar}-{self.last_bar}"


def _mean_fit(visits: Sequence[Visit]) -> float:
    return fmean([visit.fit for visit in visits], [visit.fullness for visit in visits])


def form_bars(take: Take, phrases: Sequence[Phrase] | None = None) -> list[FormBar]:
    """The bars in which the player improvised, tune by tune and in written order. `phrases` are `phrases_of(take)`."""
    lines = zip(take.turns, phrases or phrases_of(take), strict=True)
    line = [note for turn, one in lines if turn.side == "player" for note in shifted(one.notes, turn.start_beats)]
    heard: dict[int, list[Judged]] = defaultdict(list)
    for one in judged(line, take):
        heard[one.bar].append(one)
    visits: dict[str, dict[int, list[Visit]]] = defaultdict(lambda: defaultdict(list))
    for index, bar in enumerate(take.bars):
        if bar.side == "player" and bar.song_bar >= 0 and not bar.head:
            before = take.bars[index - 1].bar.chords[-1].chord if index else None
            goes_on = any(not after.opens_turn and heard[index + 1] for after in take.bars[index + 1 : index + 2])
            skipped = goes_on and not heard[index] and bar.bar.chords[0].chord.root is not None
            visits[bar.title][bar.written_bar].append(Visit(bar, before, heard[index], skipped))
    return [FormBar(tune[number]) for tune in visits.values() for number in sorted(tune)]


def weakest_places(take: Take) -> list[WeakPlace]:
    return weakest_of(form_bars(take))


def weakest_of(bars: Sequence[FormBar]) -> list[WeakPlace]:
    """At most three, the worst first. Neighbouring bars make one place, and a single lapse makes none."""
    ranked = sorted((bar for bar in bars if bar.played), key=_rank)
    others = [visit for bar in ranked[min(len(ranked) // 4 or 1, _MOST_PLACES) :] for visit in bar.played]
    usual = _mean_fit(others) if others else 0.0
    variance = fmean([(one.fit - usual) ** 2 for one in others], [one.fullness for one in others]) if others else 0.0
    runs: list[list[FormBar]] = []
    for bar in (bar for bar in bars if _is_weak(bar, usual, max(sqrt(variance), _LEAST_SPREAD))):
        last = runs[-1][-1].first if runs else None
        if last and (last.title, last.written_bar + 1) == (bar.first.title, bar.first.written_bar):
            runs[-1].append(bar)
        else:
            runs.append([bar])
    runs.sort(key=lambda run: min(map(_rank, run)))
    return [
        WeakPlace(run[0].first.written_bar, run[-1].first.written_bar, _reason(min(run, key=_rank)), run[0].first.title)
        for run in runs[:_MOST_PLACES]
    ]


def _rank(bar: FormBar) -> float:
    return 1.0 if bar.fit is None else bar.fit


def _is_weak(bar: FormBar, usual: float, spread: float) -> bool:
    """A player who mostly stays inside the chords is told of a smaller fault than one who often leaves them."""
    if bar.fit is None:
        return len(bar.visits) >= _LEAST_RESTS and all(visit.skipped for visit in bar.visits)
    visits = sum(visit.fullness for visit in bar.played)
    limit = min(usual - _SPREADS * spread, _GOOD_FIT)
    if visits < _LEAST_VISITS:
        return visits >= 1 and bar.fit < min(3 * limit - 2 * usual, _WRONG_FIT)
    return max(bar.fit, median_high(visit.fit for visit in bar.played)) < max(limit, _WRONG_FIT)


def _reason(bar: FormBar) -> str:
    """The gist comes first. Degrees hold in every key, and chords are named as they were in the first."""
    if bar.fit is None:
        return f"You left {pretty(bar.first.bar.chords[0].chord)} empty all {len(bar.visits)} times."
    wrong = [(visit, one) for visit in bar.played for one in visit.notes if one.fit <= BLUE]
    wrong = wrong or [(visit, min(visit.notes, key=lambda one: one.fit)) for visit in bar.played]
    blame: dict[int, Counter[int]] = defaultdict(Counter)
    chords: dict[int, Chord] = {}
    for visit, one in wrong:
        place = next((i for i, change in enumerate(visit.bar.bar.chords) if change.chord == one.chord), 0)
        chords.setdefault(place, one.chord)
        blame[place][(one.pitch - (one.chord.root or 0)) % 12] += round(100 * one.weight * (1 - one.fit))
    place = max(blame, key=lambda place: blame[place].total())
    chord, before = chords[place], wrong[0][0].before
    named = " and ".join(_DEGREES[degree] for degree, _ in blame[place].most_common(2))
    gist = f"Over {pretty(chord)} you left its {named} unresolved"
    if before and not place and before != chord and all(map(_stays_behind, bar.played)):
        gist = f"You stayed on {pretty(before)} over {pretty(chord)} and played its {named}"
    missed, times = len({id(visit) for visit, _ in wrong}), len(bar.played)
    how_often = "" if times == 1 else ", every time" if missed == times else f", {missed} times of {times}"
    aims = " or ".join(_DEGREES[(tone - (chord.root or 0)) % 12] for tone in chord.core[1::2])
    return f"{gist}{how_often}. Aim for its {aims or 'root'}."


def _stays_behind(visit: Visit) -> bool:
    tones = {one.pitch % 12 for one in visit.notes if one.chord == visit.notes[0].chord}
    return visit.before is not None and len(tones) > 1 and tones <= set(visit.before.tones)
