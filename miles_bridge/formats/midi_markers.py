"""Chord names in a MIDI file's markers, told apart from rehearsal marks such as A and B."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence
from itertools import pairwise

from miles_bridge.music.chart import Change
from miles_bridge.music.chords.grammar import chord_or_none

_LONGEST_PUSH_BEATS = 0.1


def marked_chords(markers: Sequence[tuple[float, str]]) -> list[Change]:
    """Where two stand on one beat, the longer name is the chord. None, if most markers are other words."""
    chords = {}
    for beat, text in sorted(markers, key=lambda marker: len(marker[1].strip())):
        if (text := text.strip(" \0"))[:1].isupper() and (chord := chord_or_none(text)):
            chords[float(round(beat)) if abs(beat - round(beat)) < _LONGEST_PUSH_BEATS else round(beat * 2) / 2] = chord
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
    """Bare letters are, if they come in the alphabet's order from A and the chords change more often than they do."""
    symbols = [change.chord.symbol for change in marked]
    letters = "".join(dict.fromkeys(symbols))
    if not "ABCDEFG".startswith(letters):
        return False
    starts = [change.beat for change in heard]
    roots = [heard[bisect_right(starts, change.beat) - 1].chord.root for change in marked]
    return len(heard) > len(marked) + 1 or roots != [change.chord.root for change in marked]
