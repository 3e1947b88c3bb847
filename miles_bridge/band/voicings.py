"""Close voicings round middle C: the third and seventh, with a colour or two, moving as little as they can."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations, pairwise
from random import Random

from miles_bridge.band.paths import cheapest_path
from miles_bridge.music.chords.chord import Chord
from miles_bridge.music.notes import folded

Voicing = tuple[int, ...]
LOWEST, HIGHEST = 50, 70
"""Above the mud, and below the octave in which most solos lie."""
_CENTRE = 59.5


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


@lru_cache(maxsize=512)
def voicings_of(chord: Chord, size: int, nearby: frozenset[int] = frozenset()) -> dict[Voicing, float]:
    """Each inversion that fits the register, with a cost for lying off centre or having a semitone at an edge."""
    costs = {}
    for tones in _tone_sets(chord, size, nearby):
        for bottom in (pitch for pitch in range(LOWEST, LOWEST + 12) if pitch % 12 in tones):
            voicing = tuple(sorted(folded(tone, bottom, bottom + 11) for tone in tones))
            gaps = [upper - lower for lower, upper in pairwise(voicing)] or [0]
            cramped = 6 * (gaps[-1] == 1) + 3 * (gaps[0] == 1) + 3 * (len(gaps) > 1 and sum(gaps) < 6)
            if voicing[-1] <= HIGHEST:
                costs[voicing] = abs(sum(voicing) / len(voicing) - _CENTRE) / 2 + cramped
    return costs


@lru_cache(maxsize=4096)
def _motion(before: Voicing, after: Voicing) -> float:
    """Semitones travelled. The top voice, which is heard as a line, counts twice."""
    inner = sum(abs(a - b) for a, b in zip(reversed(before), reversed(after), strict=False))
    return inner + abs(before[-1] - after[-1])


def lead_voices(before: Voicing | None, chords: Sequence[Chord], size: int, rng: Random) -> list[Voicing]:
    """A voicing of about `size` notes for each chord, moving on from `before`."""
    stages = []
    for index, chord in enumerate(chords):
        others = [*chords[max(index - 1, 0) : index], *chords[index + 1 : index + 3]]
        nearby = frozenset(tone for other in others for tone in other.tones)
        stages.append({v: cost + rng.uniform(0, 2) for v, cost in voicings_of(chord, size, nearby).items()})
    if not stages:
        return []
    return cheapest_path(before or min(stages[0], key=stages[0].__getitem__), stages, _motion)[1:]
