"""Chord names in a MIDI file's markers, told apart from rehearsal marks such as A and B."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import pairwise

from miles_bridge.music.chart import Change
from miles_bridge.music.chords.grammar import chord_or_none

_CHORD_LIKE = re.compile(r"(?![A-G][1-4]$)[A-GN]")
"""A2 is a section far more often than a chord."""
_NEAR_BEATS = 0.1


def marked_chords(markers: Sequence[tuple[float, str]]) -> list[Change]:
    """Where two stand on one beat, the longer name is the chord. None, if most markers are other words."""
    chords = {}
    for beat, text in sorted(markers, key=lambda marker: len(marker[1].strip())):
        if _CHORD_LIKE.match(text := text.strip(" \0")) and (chord := chord_or_none(text)):
            chords[float(round(beat)) if abs(beat - round(beat)) < _NEAR_BEATS else round(beat * 2) / 2] = chord
    if 2 * len(chords) < len({beat for beat, _ in markers}):
        return []
    return [Change(beat, chord) for beat, chord in sorted(chords.items())]


def with_marked(heard: Sequence[Change], marked: Sequence[Change]) -> list[Change]:
    """The marked chords, and the recognised ones before and well after them."""
    if not marked or _are_rehearsal_marks(marked, heard):
        return list(heard)
    last_beats = marked[-1].beat + max([4, *(b.beat - a.beat for a, b in pairwise(marked))])
    return [*(c for c in heard if c.beat < marked[0].beat), *marked, *(c for c in heard if c.beat >= last_beats)]


def _are_rehearsal_marks(marked: Sequence[Change], heard: Sequence[Change]) -> bool:
    """Bare letters are, if the chords change far more often, or if they run A, B, C over other chords."""
    symbols = [change.chord.symbol for change in marked]
    if any(len(symbol) > 1 for symbol in symbols):
        return False
    starts = [change.beat for change in heard]
    agree = all(heard[bisect_right(starts, c.beat) - 1].chord.root == c.chord.root for c in marked)
    return len(heard) > 2 * len(marked) or (not agree and "ABCDEFG".startswith("".join(dict.fromkeys(symbols))))
