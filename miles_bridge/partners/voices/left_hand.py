"""A pianist's left hand: soft chords under the line, mostly where it rests or holds."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import pairwise
from random import Random
from statistics import fmean
from typing import NamedTuple

from miles_bridge.band.voicings import voicings_of
from miles_bridge.music.chords.chord import Chord
from miles_bridge.music.exchange import Request
from miles_bridge.music.notes import Note
from miles_bridge.music.swing import offbeat_at

LOWEST, HIGHEST = 40, 72
_CHORDS_PER_BEAT = 0.6
_USUAL_BOTTOM, _MUDDY = 55, 47
_SOFTER = 13
_SHORT_BEATS, _LONGEST_BEATS = 0.55, 2.0
"""A chord is held only under a line that is still, and not at the start, where a replan may yet move the line."""


class _Hit(NamedTuple):
    onset_beats: float
    chord: Chord
    until_beats: float
    """Where that chord gives way to another."""


def left_hand(request: Request, line: Sequence[Note]) -> tuple[Note, ...]:
    """The same seed gives the same choices, so that a replan goes on as the draft began."""
    hits = _hits(request, line)
    notes: list[Note] = []
    velocity = fmean(note.velocity for note in line) - _SOFTER if line else 62
    played: list[tuple[int, ...]] = [()]
    for hit, following in zip(hits, [*(hit.onset_beats for hit in hits[1:]), math.inf], strict=False):
        chance = Random(f"{request.seed} touch {hit.onset_beats}")
        room = min(following, hit.until_beats, request.changes.length_beats) - hit.onset_beats
        moving = sum(0 < note.onset_beats - hit.onset_beats < _LONGEST_BEATS for note in line) > 1
        held = not moving and hit.onset_beats >= _LONGEST_BEATS and (room > 1.7 or chance.random() < 0.3)
        length = min(0.9 * room, _LONGEST_BEATS if held else _SHORT_BEATS)
        above = [n.pitch for n in line if n.onset_beats < hit.onset_beats + length and n.end_beats > hit.onset_beats]
        nearby = frozenset(hit.chord.scale if len(hit.chord.core) > 3 else ())
        played.append(_voicing(hit.chord, 4 if chance.random() < 0.4 else 3, nearby, above, played))
        touch = min(max(round(velocity + chance.gauss(0, 4)), 24), 110)
        notes += (Note(hit.onset_beats, length, pitch, touch) for pitch in played[-1])
    return tuple(notes)


def _hits(request: Request, line: Sequence[Note]) -> list[_Hit]:
    """Each chord is stated near its start, on the beat or an eighth early. The other strokes go in the widest gaps."""
    changes, offbeat = request.changes, offbeat_at(request.tempo_bpm, request.feel)
    starts = [start for before, start in pairwise([(0.0, None), *changes.chord_starts]) if start[1] != before[1]]

    def hit_at(eighth: int) -> _Hit:
        anticipated = eighth / 2 + eighth % 2 / 2
        until = next((beat for beat, _ in starts if beat > anticipated), math.inf)
        return _Hit(eighth // 2 + eighth % 2 * offbeat, changes.chord_at(anticipated), until)

    def openness(eighth: int) -> float:
        beat = hit_at(eighth).onset_beats
        crowd = sum(beat - 0.15 < note.onset_beats < beat + 0.9 for note in line)
        return Random(f"{request.seed} {eighth}").uniform(0, 1.5) - crowd - 0.05 * (eighth % 2)

    eighths = range(math.floor(2 * changes.length_beats) - 1)
    chosen: list[int] = []
    for (start, _), (end, _) in pairwise([*starts, (math.inf, None)]):
        early = [
            e for e in eighths if start - 0.5 <= e / 2 < min(start + 1.6, end - 0.5) and e - 2 >= max([-2, *chosen])
        ]
        chosen += [max(early, key=lambda e: openness(e) - 0.3 * max(e / 2 - start, 0))] if early else []
    spacing = 2 if request.tempo_bpm < 220 else 3
    for eighth in sorted(eighths, key=openness, reverse=True):
        if len(chosen) < _CHORDS_PER_BEAT * changes.length_beats and all(abs(eighth - e) >= spacing for e in chosen):
            chosen.append(eighth)
    return [hit for hit in map(hit_at, sorted(chosen)) if hit.chord.root is not None]


def _voicing(
    chord: Chord, size: int, nearby: frozenset[int], above: Sequence[int], played: Sequence[tuple[int, ...]]
) -> tuple[int, ...]:
    """The one that moves least, though not the same thrice, and stays under the line without rubbing against it."""
    ceiling, before = min([HIGHEST + 1, *above]), played[-1]

    def cost(option: tuple[tuple[int, ...], float]) -> float:
        voicing, awkwardness = option
        moved = sum(min(abs(pitch - old) for old in before) for pitch in voicing) if before else 0
        rubs = sum(top - pitch in (1, 13) for pitch in voicing for top in above)
        low = abs(voicing[0] - _USUAL_BOTTOM) / 3 + 2 * max(_MUDDY - voicing[0], 0)
        stale, outside = played[-2:].count(voicing) == 2, sum(not LOWEST <= pitch < ceiling for pitch in voicing)
        return awkwardness / 2 + moved / 2 + 3 * rubs + low + 12 * stale + 100 * outside

    options = [
        (tuple(pitch - drop for pitch in voicing), awkwardness)
        for voicing, awkwardness in voicings_of(chord, size, nearby).items()
        for drop in (0, 12)
    ]
    return tuple(pitch for pitch in min(options, key=cost)[0] if LOWEST <= pitch < ceiling)
