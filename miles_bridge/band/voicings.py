"""Close voicings round middle C: the third and seventh, with a colour or two, moving as little as they can."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations, pairwise
from random import Random
from typing import NamedTuple

from miles_bridge.band.paths import cheapest_path
from miles_bridge.music.chords.chord import Chord
from miles_bridge.music.notes import folded

Voicing = tuple[int, ...]
LOWEST, HIGHEST = 48, 77
_CENTRE, _MUD = 59.5, 51
_OPTIONS, _STALE = 7, 5.0
_IN_THE_WAY, _CLASH, _STANDING_STILL = 4.0, 12.0, 9.0


class Wanted(NamedTuple):
    """A chord to voice."""

    chord: Chord
    melody: frozenset[int] = frozenset()
    """The pitches on which the tune dwells over it."""
    planes: bool = False
    """Whether it has lasted so long that any stack of fourths from its scale will do."""


def _tone_sets(chord: Chord, size: int, nearby: frozenset[int]) -> list[tuple[int, ...]]:
    """The sets of pitch classes that state the chord. An unnamed ninth or thirteenth must be one of `nearby`."""
    assert chord.root is not None
    if len(chord.core) < 4:
        needed, spare = list(chord.core[1:2]), [*chord.core[2:], chord.root]
    else:
        root, third, fifth, seventh = chord.core
        plain_fifth = (fifth - root) % 12 == 7
        needed = [third, seventh] + [fifth] * (not plain_fifth)
        steps = (2, 9) if chord.quality == "dominant" else (2,)
        colours = [tone for step in steps if (tone := (root + step) % 12) in nearby and tone in chord.scale]
        spare = [fifth] * plain_fifth + colours * plain_fifth
        spare += [root] * (len({*needed, *spare}) < size)
    named = [tone for tone in reversed(chord.tones) if tone not in chord.core and tone != chord.bass]
    needed += named[: max(4 - len(needed), 0)]
    spare = [tone for tone in dict.fromkeys(spare) if tone not in needed]
    return [(*needed, *extra) for extra in combinations(spare, min(max(size - len(needed), 0), len(spare)))]


def _fourths(chord: Chord, size: int) -> list[Voicing]:
    """Stacks of perfect fourths within the scale."""
    stacks = (tuple(range(bottom, bottom + 5 * size, 5)) for bottom in range(LOWEST, HIGHEST))
    return [stack for stack in stacks if all(pitch % 12 in chord.scale for pitch in stack)]


@lru_cache(maxsize=512)
def voicings_of(
    chord: Chord, size: int, nearby: frozenset[int] = frozenset(), planes: bool = False
) -> dict[Voicing, float]:
    """Each inversion that fits the register, with a cost for lying off centre or having a semitone at an edge."""
    shapes = [
        tuple(sorted(folded(tone, bottom, bottom + 11) for tone in tones))
        for tones in _tone_sets(chord, size, nearby)
        for bottom in range(LOWEST, HIGHEST)
        if bottom % 12 in tones
    ]
    costs = {}
    for voicing in shapes + (_fourths(chord, 3) if planes else []):
        gaps = [upper - lower for lower, upper in pairwise(voicing)] or [0]
        cramped = 6 * (gaps[-1] == 1) + 3 * (gaps[0] == 1) + 3 * (len(gaps) > 1 and sum(gaps) < 6)
        muddy = 4 * (voicing[0] < _MUD and gaps[0] < 4)
        if voicing[-1] <= HIGHEST:
            costs[voicing] = abs(sum(voicing) / len(voicing) - _CENTRE) / 2.5 + cramped + muddy
    return costs


def clashes(pitch: int, melody: frozenset[int]) -> bool:
    """Whether it lies a semitone from a note of the tune, or a minor ninth below one."""
    return any((note - pitch) % 12 == 1 or pitch - note == 1 for note in melody)


@lru_cache(maxsize=8192)
def _motion(before: Voicing, after: Voicing) -> float:
    """Semitones travelled. The top voice, which is heard as a line, counts twice."""
    inner = sum(abs(a - b) for a, b in zip(reversed(before), reversed(after), strict=False))
    return 0.6 * (inner + abs(before[-1] - after[-1])) if before != after else _STANDING_STILL


def lead_voices(
    played: Sequence[Voicing],
    chords: Sequence[Wanted],
    size: int,
    colours: bool,
    register: tuple[int, int],
    rng: Random,
) -> list[Voicing]:
    """A voicing of about `size` notes for each chord, moving on from those just `played` and out of `register`."""
    stages = []
    low, high = register
    for index, (chord, melody, planes) in enumerate(chords):
        others = [one.chord for one in (*chords[max(index - 1, 0) : index], *chords[index + 1 : index + 3])]
        nearby = chord.scale if chord in others else (tone for other in others for tone in other.tones)
        costs = {
            voicing: cost
            + rng.uniform(0, 4 if planes else 2)
            + _STALE * (planes and voicing in played)
            + _IN_THE_WAY * sum(low - 1 <= pitch <= high + 1 for pitch in voicing)
            + (_CLASH * sum(clashes(pitch, melody) for pitch in voicing) if melody else 0)
            for voicing, cost in voicings_of(chord, size, frozenset(nearby if colours else ()), planes).items()
        }
        stages.append({voicing: costs[voicing] for voicing in sorted(costs, key=costs.__getitem__)[:_OPTIONS]})
    return cheapest_path(played[-1] if played else next(iter(stages[0])), stages, _motion)[1:] if stages else []
