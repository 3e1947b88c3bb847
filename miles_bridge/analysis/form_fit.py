"""Which written bars go wrong: the player's notes in each, over all choruses and keys."""

from __future__ import annotations

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from statistics import fmean, median, median_high
from typing import NamedTuple

from miles_bridge.analysis.note_fit import COLOUR, Judged, judged
from miles_bridge.analysis.turns import phrases_of
from miles_bridge.music.bars import TakeBar
from miles_bridge.music.take import Take

WEAK_FIT = 0.5

_MARGIN = 0.2
"""A weak bar also lies this far under the player's usual, or it would only be chance that picked it."""
_LEAST_NOTES, _LEAST_RESTS, _MOST_PLACES = 5, 3, 3
_DEGREES = ("root", "♭9", "9th", "minor 3rd", "major 3rd", "4th", "♭5", "5th", "♭6", "6th", "♭7", "major 7th")


@dataclass
class FormBar:
    """One written bar, with each time that the player had it."""

    first: TakeBar
    visits: list[list[Judged]] = field(default_factory=list)
    rests: int = 0
    """The times that it was silent, although the turn went on."""

    @property
    def notes(self) -> list[Judged]:
        return [one for visit in self.visits for one in visit]

    @property
    def fit(self) -> float | None:
        """From 0 to 1; None without notes, since a rest is neither right nor wrong."""
        return _fit(self.notes) if self.notes else None


class WeakPlace(NamedTuple):
    first_bar: int
    last_bar: int
    """Written numbers."""
    reason: str
    title: str


def _fit(notes: list[Judged]) -> float:
    return fmean([one.fit for one in notes], [one.weight for one in notes])


def form_bars(take: Take) -> list[FormBar]:
    """The bars that the player had, tune by tune and in written order."""
    heard: dict[int, list[Judged]] = defaultdict(list)
    for turn, phrase in zip(take.turns, phrases_of(take), strict=True):
        for one in judged(phrase, take.bars_of(turn)[0].key) if turn.side == "player" else ():
            if 0 <= one.beat < turn.length_beats:
                heard[take.changes.bar_at(turn.start_beats + one.beat)].append(one)
    found: dict[tuple[str, int], FormBar] = {}
    for index, bar in enumerate(take.bars):
        if bar.side == "player" and bar.song_bar >= 0:
            form_bar = found.setdefault((bar.title, bar.written_bar), FormBar(bar))
            form_bar.visits.append(heard[index])
            goes_on = any(not after.opens_turn and heard[index + 1] for after in take.bars[index + 1 : index + 2])
            form_bar.rests += goes_on and not heard[index]
    titles = list(dict.fromkeys(title for title, _ in found))
    return [found[key] for key in sorted(found, key=lambda key: (titles.index(key[0]), key[1]))]


def weakest_places(take: Take) -> list[WeakPlace]:
    return weakest_of(form_bars(take))


def weakest_of(bars: list[FormBar]) -> list[WeakPlace]:
    """At most three, the worst first. Neighbouring bars make one place, and a lapse in one chorus of many makes none."""
    usual = median([fit for bar in bars if (fit := bar.fit) is not None] or [0.0])
    runs: list[list[FormBar]] = []
    for bar in (bar for bar in bars if _is_weak(bar, usual)):
        last = runs[-1][-1].first if runs else None
        if last and (last.title, last.written_bar + 1) == (bar.first.title, bar.first.written_bar):
            runs[-1].append(bar)
        else:
            runs.append([bar])
    runs.sort(key=lambda run: min(map(_badness, run)))
    return [
        WeakPlace(
            run[0].first.written_bar, run[-1].first.written_bar, _reason(min(run, key=_badness)), run[0].first.title
        )
        for run in runs[:_MOST_PLACES]
    ]


def _badness(bar: FormBar) -> float:
    return 1.0 if bar.fit is None else bar.fit


def _is_weak(bar: FormBar, usual: float) -> bool:
    if bar.fit is None:
        return bar.rests == len(bar.visits) >= _LEAST_RESTS
    played = [_fit(visit) for visit in bar.visits if visit]
    limit = min(WEAK_FIT, usual - _MARGIN) if len(played) > 1 else min(WEAK_FIT / 2, usual - _MARGIN)
    return len(bar.notes) >= _LEAST_NOTES and max(bar.fit, median_high(played)) < limit


def _reason(bar: FormBar) -> str:
    """Degrees hold in every key. The chord is named as it was in the first."""
    times = len(bar.visits)
    if bar.fit is None:
        return f"You left {bar.first.bar.chords[0].chord.symbol} empty all {times} times."
    wrong = [one for one in bar.notes if one.fit <= COLOUR] or bar.notes
    degrees: Counter[int] = Counter()
    for one in wrong:
        degrees[(one.note.pitch - (one.chord.root or 0)) % 12] += 2 if one.fit < COLOUR else 1
    named = " and ".join(_DEGREES[degree] for degree, _ in degrees.most_common(2))
    missed = sum(_fit(visit) < WEAK_FIT for visit in bar.visits if visit)
    how_often = "" if times == 1 else " every time" if missed == times else f" {missed} times of {times}"
    chord = wrong[0].chord
    aims = " or ".join(_DEGREES[(tone - (chord.root or 0)) % 12] for tone in chord.core[1::2])
    return f"Over {chord.symbol} you played its {named} without resolving{how_often}. Aim for its {aims or 'root'}."
