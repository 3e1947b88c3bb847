"""Hearing the line in two-handed piano playing."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from miles_bridge.music.notes import Note

PICKUP_BEATS = 2.0
"""How far before the turn a run of pickup notes may begin."""
PUSH_BEATS = 0.55
"""A note this close before the downbeat anticipates it."""
LANDING_BEATS = 0.25
"""A note this soon after the closing barline ends the phrase."""

_TOGETHER_S = 0.04
_GRAZE_S = 0.045
_MIDDLE_C = 60
_LEFT_HAND_TOP = 72
_HAND_SPAN = 12
_HELD_BEATS = 0.18
"""A longer overlap is no mere legato."""


class CallWindow(NamedTuple):
    """The barlines that open and close the player's turn."""

    start_beats: float
    end_beats: float


def line_of(notes: Iterable[Note], window: CallWindow, tempo_bpm: float) -> tuple[Note, ...]:
    """The melody of one turn, with its pickups and its landing note, one note at a time."""
    beats_per_s = tempo_bpm / 60
    first, last = window.start_beats - PICKUP_BEATS, window.end_beats + LANDING_BEATS
    near = sorted(note for note in notes if first <= note.onset_beats < last)
    line = _right_hand(strikes_of(_without_grazes(near, beats_per_s, last), _TOGETHER_S * beats_per_s))
    kept = _within(line, window)
    ends = [after.onset_beats for _, after in pairwise(note for note in kept)] + [last]
    return tuple(
        note.spanning(note.onset_beats, min(note.end_beats, end)) for note, end in zip(kept, ends, strict=False)
    )


def _without_grazes(notes: Sequence[Note], beats_per_s: float, last_beats: float) -> list[Note]:
    """Drop keys that a finger brushed on its way: brief or faint, beside a firmer note."""
    reach = 0.8 * _TOGETHER_S * beats_per_s
    usual = median(note.velocity for note in notes) if notes else 0

    def grazed(index: int, note: Note) -> bool:
        brief = note.length_beats < _GRAZE_S * beats_per_s and note.end_beats < last_beats
        if brief and note.velocity < 0.4 * usual:
            return True
        return any(
            0 < abs(other.pitch - note.pitch) <= 2
            and abs(other.onset_beats - note.onset_beats) <= reach * (2 if _overlap(note, other) > 0.01 else 1)
            and other.length_beats > 2 * note.length_beats
            and (note.velocity < 0.7 * other.velocity or (brief and note.velocity <= other.velocity))
            for other in notes[max(index - 4, 0) : index + 5]
        )

    return [note for index, note in enumerate(notes) if not grazed(index, note)]


def strikes_of(notes: Sequence[Note], together_beats: float) -> list[list[Note]]:
    """Group the keys that went down together, a slightly rolled chord included; each group from the top down."""
    groups: list[list[Note]] = []
    for note in notes:
        if groups:
            first, previous = groups[-1][0], groups[-1][-1]
            close = note.onset_beats - previous.onset_beats <= together_beats
            held = first.end_beats > note.onset_beats + together_beats / 2
            if note.onset_beats - first.onset_beats <= together_beats / 2 or (close and held):
                groups[-1].append(note)
                continue
        groups.append([note])
    return [sorted(group, key=lambda note: -note.pitch) for group in groups]


def _right_hand(strikes: Sequence[Sequence[Note]]) -> list[tuple[Note, bool]]:
    """The top of each strike that is not the left hand's, and whether it stood alone or in octaves."""
    split = _hand_split(strikes)
    singles = [strike[0].pitch for strike in strikes if _is_single(strike) and strike[0].pitch >= split]
    register = median(singles or [strike[0].pitch for strike in strikes] or [0])
    line: list[tuple[Note, bool]] = []
    for index, strike in enumerate(strikes):
        top, single = strike[0], _is_single(strike)
        before = line[-1][0] if line else None
        coming = [later[0] for later in strikes[index + 1 : index + 5]]
        above = [note.pitch - top.pitch for note in (before, *coming) if note and _overlap(note, top) > _HELD_BEATS]
        if single:
            neighbours = [note.pitch - top.pitch for note in (before, *coming[:1]) if note]
            stray = top.pitch < register - _HAND_SPAN and min(neighbours, default=0) > _HAND_SPAN
            runs_on = before is not None and before.pitch - top.pitch <= 7 and top.onset_beats - before.end_beats < 1
            left = top.pitch < _MIDDLE_C and (max(above, default=0) > 9 or stray or (top.pitch < split and not runs_on))
        else:
            among_singles = len(strike) > 2 and 2 * len(singles) > len(strikes) and strike[-1].pitch <= _MIDDLE_C + 2
            below = top.pitch < register - 4 or max(above, default=0) > 4
            left = top.pitch <= _LEFT_HAND_TOP and (below or (among_singles and top.pitch <= register + 2))
        if not left:
            line.append((top, single))
    return line


def _hand_split(strikes: Sequence[Sequence[Note]]) -> float:
    """The pitch between the hands, judged by notes that sound together too far apart for one; 0 if there are few."""
    notes = [note for strike in strikes for note in strike]
    pairs = [
        sorted((note.pitch, other.pitch))
        for index, note in enumerate(notes)
        for other in notes[index + 1 : index + 6]
        if abs(other.pitch - note.pitch) > _HAND_SPAN + 2 and _overlap(note, other) > _HELD_BEATS
    ]
    return median(low + high for low, high in pairs) / 2 if len(pairs) >= 3 else 0


def _is_single(strike: Sequence[Note]) -> bool:
    """Whether the top key is a melody note: alone, in octaves, with its neighbour, or in a hand of its own."""
    top = strike[0]
    under = next((note for note in strike if (top.pitch - note.pitch) % 12), None)
    if under is None or (len(strike) == 2 and top.pitch - under.pitch <= 2):
        return True
    shorter, longer = sorted((top.length_beats, under.length_beats))
    clear = top.pitch > _MIDDLE_C + 4 and top.pitch - under.pitch > 7
    return clear or (top.pitch >= _MIDDLE_C and (shorter < 0.6 * longer or top.velocity > 1.3 * under.velocity))


def _overlap(first: Note, second: Note) -> float:
    return min(first.end_beats, second.end_beats) - max(first.onset_beats, second.onset_beats)


def _within(line: Sequence[tuple[Note, bool]], window: CallWindow) -> list[Note]:
    """Keep the turn's own notes, and those outside it that join on to them; the rest is comping."""
    start, end = window
    inside = [(note, single) for note, single in line if start <= note.onset_beats < end]
    kept = [note for note, _ in inside]
    chordal = bool(inside) and 2 * sum(single for _, single in inside) < len(inside)
    for note, single in reversed([entry for entry in line if entry[0].onset_beats < start]):
        pushed = note.onset_beats >= start - PUSH_BEATS
        leads_on = bool(kept) and kept[0].onset_beats - note.onset_beats <= 1.1
        if not ((single and (pushed or leads_on)) or (chordal and pushed)):
            break
        kept.insert(0, note)
    if inside:
        kept += [note for note, single in line if note.onset_beats >= end and (single or chordal)]
    return kept
