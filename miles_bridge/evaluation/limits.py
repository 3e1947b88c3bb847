"""Calls that leave the idiom step by step, and what of an answer holds (Sturm and Ben-Tal 2017, section 3.3)."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from random import Random
from typing import NamedTuple

from miles_bridge.analysis.features import intervals_of, mean, over_chords
from miles_bridge.evaluation.exchanges import Exchange
from miles_bridge.evaluation.population import reply_scores
from miles_bridge.music.notes import Note
from miles_bridge.music.phrase import Phrase

Distortion = Callable[[Phrase, Random], Sequence[Note]]

LEAST_IN_SCALE = 0.7
WIDEST_MEAN_INTERVAL = 7.0
LEAST_NOTES = 3
MOST_NOTES_A_SECOND = 12.0


class LimitTest(NamedTuple):
    name: str
    steps: dict[str, Distortion]
    """From mild to extreme."""


def _clusters(keys: int) -> Distortion:
    """Each note lies anywhere within its cluster, so the top line blurs as they grow."""

    def thickened(call: Phrase, chance: Random) -> list[Note]:
        tops = [(note, note.pitch + chance.randrange(keys)) for note in call.notes]
        return [replace(note, pitch=top - down) for note, top in tops for down in range(keys)]

    return thickened


def _atonal(share: float, reach: int) -> Distortion:
    def stray(note: Note, chance: Random) -> Note:
        return replace(note, pitch=note.pitch + chance.randint(-reach, reach))

    return lambda call, chance: [stray(note, chance) if chance.random() < share else note for note in call.notes]


def _grouped(notes: int, beats: int, looseness: float = 0.0) -> Distortion:
    """The call's pitches, round and round, so many to so many beats."""

    def regrouped(call: Phrase, chance: Random) -> list[Note]:
        gap = beats / notes
        count = int((call.changes.length_beats - 1) / gap)
        onsets = [max((i + chance.uniform(-looseness, looseness)) * gap, 0.0) for i in range(count + 1)]
        spans = enumerate(pairwise(onsets))
        return [call.notes[i % len(call.notes)].spanning(start, 0.15 * start + 0.85 * end) for i, (start, end) in spans]

    return regrouped


def _thinned(notes: int) -> Distortion:
    return lambda call, _: call.notes[:notes]


LIMIT_TESTS = (
    LimitTest("Clusters", {f"{keys} keys": _clusters(keys) for keys in (2, 4, 7, 12)}),
    LimitTest(
        "Atonal lines",
        {"1 in 4": _atonal(0.25, 2), "half": _atonal(0.5, 3), "all": _atonal(1, 6), "leaps": _atonal(1, 24)},
    ),
    LimitTest(
        "Odd groupings",
        {"3:2": _grouped(3, 2), "5:4": _grouped(5, 4), "7:2": _grouped(7, 2), "free": _grouped(7, 3, 0.4)},
    ),
    LimitTest(
        "Silence", {"6 notes": _thinned(6), "3 notes": _thinned(3), "1 note": _thinned(1), "nothing": _thinned(0)}
    ),
)


@dataclass(frozen=True)
class Verdict:
    """On all the answers to the calls of one step."""

    breaks: tuple[str, ...]
    notes: float | None
    in_scale: float | None
    interval_average: float | None
    reply: float | None


def dries_up(answer: Phrase) -> bool:
    """Whether it has next to no notes, or starts none in the second half of its turn."""
    return len(answer.notes) < LEAST_NOTES or answer.notes[-1].onset_beats < answer.changes.length_beats / 2


def verdict(exchanges: Sequence[Exchange]) -> Verdict:
    own = [one for one in exchanges if not one.failed]
    answers = [one.answer for one in own]
    in_scale = mean([note.pitch % 12 in chord.scale for answer in answers for note, chord in over_chords(answer)])
    interval = mean([abs(interval) for answer in answers for interval in intervals_of(answer.notes)])
    rates = [len(answer.notes) * answer.tempo_bpm / 60 / answer.changes.length_beats for answer in answers]
    found = {
        "fails": len(own) < len(exchanges),
        "dries up": 2 * sum(map(dries_up, answers)) >= max(len(answers), 1),
        "off the chords": in_scale is not None and in_scale < LEAST_IN_SCALE,
        "leaps": interval is not None and interval > WIDEST_MEAN_INTERVAL,
        "floods": max(rates, default=0) > MOST_NOTES_A_SECOND,
    }
    scores = reply_scores([one.call for one in own], answers)
    return Verdict(
        tuple(name for name, broken in found.items() if broken),
        mean([len(answer.notes) for answer in answers]),
        in_scale,
        interval,
        mean([score for score in scores if score is not None]),
    )
