"""Which notes of a lick the player played back."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from miles_bridge.music.notes import Note

SLACK_BEATS = 0.6
"""How far from its time a note still counts: an eighth, and a little more."""
_OCTAVES = (0, -12, 12, -24, 24)
_NEAR_SEMITONES = 2


class Match(NamedTuple):
    matched: tuple[bool, ...]
    """For each note of the lick."""
    extra: int
    """How many other notes were played among the lick's. Chords below it are not counted."""


def match(lick: Sequence[tuple[float, int]], played: Sequence[Note]) -> Match:
    """`lick` is (beat, pitch) in order. It may be played in any one octave."""
    if not lick:
        return Match((), 0)
    near = sorted(note for note in played if lick[0][0] - SLACK_BEATS <= note.onset_beats <= lick[-1][0] + SLACK_BEATS)
    tries = (_in_octave([(beat, pitch + octave) for beat, pitch in lick], near) for octave in _OCTAVES)
    return max(tries, key=lambda one: sum(one.matched))


def _in_octave(lick: Sequence[tuple[float, int]], played: Sequence[Note]) -> Match:
    """The longest run of right notes in the right order."""
    runs: list[tuple[int, ...]] = [()] * (len(played) + 1)
    for index, (beat, pitch) in enumerate(lick):
        before = runs[:]
        for place, note in enumerate(played):
            right = note.pitch == pitch and abs(note.onset_beats - beat) <= SLACK_BEATS
            runs[place + 1] = max(before[place + 1], runs[place], (*before[place], index) if right else (), key=len)
    lowest = min(pitch for _, pitch in lick) - _NEAR_SEMITONES
    among = sum(note.pitch >= lowest for note in played)
    return Match(tuple(index in runs[-1] for index in range(len(lick))), among - len(runs[-1]))
