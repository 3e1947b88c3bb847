"""Many answers seen as a population, beside the corpus (Sturm and Ben-Tal 2017, section 3.1)."""

from __future__ import annotations

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from miles_bridge.analysis.features import gaps_beats, intervals_of, mean, over_chords
from miles_bridge.music.grid import quantised
from miles_bridge.music.notes import Note
from miles_bridge.music.phrase import Phrase, Solo

_LOWEST, _HIGHEST, _WIDEST = 42, 96, 13
_NOTE_VALUES = {"⅙": 1 / 6, "¼": 1 / 4, "⅓": 1 / 3, "½": 1 / 2, "¾": 3 / 4, "1": 1, "1½": 1.5, "2": 2, "3": 3, "4+": 4}
_PHRASE_NOTES = {"1": 1, "2": 2, "3–4": 4, "5–7": 7, "8–11": 11, "12–16": 16, "17–24": 24, "25+": math.inf}
_BREATH_BEATS = 0.9
_LETTERS = ("C", "D♭", "D", "E♭", "E", "F", "F♯", "G", "A♭", "A", "B♭", "B")


class Distribution(NamedTuple):
    key: str
    label: str
    bins: Sequence[str]
    places: Callable[[Phrase], Iterable[int]]
    """The bin of each thing counted in a phrase."""


def _pitches(phrase: Phrase) -> list[int]:
    return [min(max(note.pitch, _LOWEST), _HIGHEST) - _LOWEST for note in phrase.notes]


def _degrees(phrase: Phrase) -> list[int]:
    return [(note.pitch - (chord.root or 0)) % 12 for note, chord in over_chords(phrase)]


def _intervals(phrase: Phrase) -> list[int]:
    return [min(max(interval, -_WIDEST), _WIDEST) + _WIDEST for interval in intervals_of(phrase.notes)]


_quantised = lru_cache(maxsize=8192)(quantised)
"""Every partner hears the same calls, and each answer is counted and then matched."""


def _written(phrase: Phrase) -> tuple[Note, ...]:
    return _quantised(phrase.notes, phrase.tempo_bpm, phrase.feel)


def _note_values(phrase: Phrase) -> list[int]:
    edges = [math.sqrt(shorter * longer) for shorter, longer in pairwise(_NOTE_VALUES.values())]
    return [bisect_left(edges, gap) for gap in gaps_beats(_written(phrase))]


def _phrase_lengths(phrase: Phrase) -> list[int]:
    notes = phrase.notes
    breaths = [i for i, (a, b) in enumerate(pairwise(notes), 1) if b.onset_beats - a.end_beats >= _BREATH_BEATS]
    lengths = [end - start for start, end in pairwise([0, *breaths, len(notes)]) if end > start]
    return [bisect_left(list(_PHRASE_NOTES.values()), length) for length in lengths]


DISTRIBUTIONS = (
    Distribution(
        "pitch", "Pitch", [f"{_LETTERS[p % 12]}{p // 12 - 1}" for p in range(_LOWEST, _HIGHEST + 1)], _pitches
    ),
    Distribution("degree", "Degree of the chord", "1 ♭9 9 ♭3 3 4 ♭5 5 ♭6 6 ♭7 7".split(), _degrees),  # noqa: SIM905
    Distribution("interval", "Interval, semitones", [str(i) for i in range(-_WIDEST, _WIDEST + 1)], _intervals),
    Distribution("rhythm", "Written gap, beats", list(_NOTE_VALUES), _note_values),
    Distribution("phrase", "Phrase length, notes", list(_PHRASE_NOTES), _phrase_lengths),
)

Shares = dict[str, list[float] | None]
"""For each distribution, the share in each bin; None if there was nothing to count."""


def shares_of(phrases: Sequence[Phrase]) -> Shares:
    shares: Shares = {}
    for one in DISTRIBUTIONS:
        counts = Counter(place for phrase in phrases for place in one.places(phrase))
        shares[one.key] = [counts[place] / counts.total() for place in range(len(one.bins))] if counts else None
    return shares


def difference(shares: Sequence[float] | None, others: Sequence[float] | None) -> float | None:
    """The total variation distance: the share that would have to change bins to make one into the other."""
    if shares is None or others is None:
        return None
    return sum(abs(a - b) for a, b in zip(shares, others, strict=True)) / 2


def _interval_text(notes: Sequence[Note]) -> str:
    return "".join(chr(128 + interval) for interval in intervals_of(notes))


class Originals:
    """The corpus as text, in which a run of intervals is found in any key and rhythm."""

    def __init__(self, solos: Iterable[Solo]) -> None:
        self._texts = {solo.name: _interval_text(solo.phrase.notes) for solo in solos}
        self._all = "\0".join(self._texts.values())

    def longest_run(self, notes: Sequence[Note], but: str = "") -> int:
        """The most notes in a row that some solo, other than the one named, also has."""
        corpus = "\0".join(text for name, text in self._texts.items() if name != but) if but else self._all
        line, longest = _interval_text(notes), 0
        for start in range(len(line)):
            while start + longest < len(line) and line[start : start + longest + 1] in corpus:
                longest += 1
        return longest + bool(notes)


def _shape(phrase: Phrase) -> list[tuple[int, int]]:
    """Each move of a line as its written gap, and as a repeat, step or leap up or down."""
    notes = _written(phrase)
    moves = [((interval > 0) - (interval < 0)) * (1 + (abs(interval) > 2)) for interval in intervals_of(notes)]
    return [(round(min(gap, 2) * 12), move) for gap, move in zip(gaps_beats(notes), moves, strict=True)]


def reply_scores(calls: Sequence[Phrase], answers: Sequence[Phrase]) -> list[float | None]:
    """For each answer, how often it shares a longer figure with its own call than with another call of the take.

    A tie counts as half, so a partner that does not listen scores 0.5.
    """
    shapes, scores = [_shape(call) for call in calls], []
    for index, answer in enumerate(answers):
        matcher = SequenceMatcher(None, [], _shape(answer), autojunk=False)
        shared = []
        for shape in shapes:
            matcher.set_seq1(shape)
            shared.append(matcher.find_longest_match().size)
        own = shared.pop(index)
        scores.append(mean([(own > other) + (own == other) / 2 for other in shared]))
    return scores
