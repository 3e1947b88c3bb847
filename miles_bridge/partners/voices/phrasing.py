"""A line as a horn or a guitar plays it: one note at a time, joined up, and for a horn with room to breathe."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from miles_bridge.music.notes import Note

LONGEST_BREATH_S, BREATH_S = 6.0, 0.28
"""How long a player blows, and how long they need to breathe in."""
_JOINED_S, _OVERLAP_S = 0.12, 0.012
"""A shorter gap is closed. The notes then overlap, which a DAW's instrument takes for a slur."""
_SHORTEST_S = 0.08


def _tops(notes: Sequence[Note]) -> list[Note]:
    return list({note.onset_beats: note for note in sorted(notes, key=lambda n: (n.onset_beats, n.pitch))}.values())


def with_breaths(notes: Sequence[Note], tempo_bpm: float) -> tuple[Note, ...]:
    """Where a run is too long for one breath, it pauses after its longest note, late in that breath."""
    line, beats_per_s = _tops(notes), tempo_bpm / 60
    longest, breath, shortest = (seconds * beats_per_s for seconds in (LONGEST_BREATH_S, BREATH_S, _SHORTEST_S))
    first = index = 0
    while index < len(line):
        if index and line[index].onset_beats - line[index - 1].end_beats >= breath - 1e-6:
            first = index
        if line[index].end_beats - line[first].onset_beats > longest:
            late = [i for i in range(first, index + 1) if line[i].onset_beats > line[first].onset_beats + longest / 2]
            index = max(late or [index], key=lambda i: line[i].length_beats)
            held, limit = line[index], line[first].onset_beats + longest
            while index + 1 < len(line) and line[index + 1].onset_beats - held.onset_beats < breath + shortest:
                del line[index + 1]
            resumes = line[index + 1].onset_beats - breath if index + 1 < len(line) else limit
            end = max(min(held.end_beats, resumes, limit), held.onset_beats + shortest)
            line[index] = held.spanning(held.onset_beats, end)
        index += 1
    return tuple(line)


def legato(notes: Sequence[Note], tempo_bpm: float) -> tuple[Note, ...]:
    """Only a repeated pitch is struck again."""
    line, beats_per_s = _tops(notes), tempo_bpm / 60
    joined = (
        note.spanning(note.onset_beats, after.onset_beats + _OVERLAP_S * beats_per_s)
        if after.onset_beats - note.end_beats < _JOINED_S * beats_per_s and after.pitch != note.pitch
        else note
        for note, after in pairwise(line)
    )
    return (*joined, *line[-1:])
