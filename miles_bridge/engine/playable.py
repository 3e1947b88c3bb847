"""Making any partner's answer safe to play."""

from __future__ import annotations

import math
from collections.abc import Iterable
from itertools import islice

from miles_bridge.music.exchange import Answer
from miles_bridge.music.notes import HIGHEST_KEY, LOWEST_KEY, Note, folded, on_tick

MAX_NOTES_PER_BEAT = 16
_CLEARANCE_BEATS = 1 / 48
"""The last release comes this long before the player's downbeat."""
_SHORTEST_BEATS = 1 / 96


def playable(answer: object, length_beats: float) -> Answer:
    """The answer as one line on whole ticks inside its turn. Raises TypeError or ValueError for nonsense."""
    if not isinstance(answer, Answer):
        raise TypeError(f"it returned {type(answer).__name__}, not an Answer")
    most = math.ceil(length_beats + 4) * MAX_NOTES_PER_BEAT
    given = _checked(answer.notes, most)
    end = length_beats - _CLEARANCE_BEATS
    tops = {max(n.onset_beats, 0.0): n for n in sorted(given, key=lambda n: (n.onset_beats, n.pitch))}
    onsets = sorted(tops)
    clipped = (
        tops[onset].spanning(onset, on_tick(min(tops[onset].end_beats, following, end)))
        for onset, following in zip(onsets, [*onsets[1:], end], strict=False)
    )
    notes = tuple(note for note in clipped if note.length_beats >= _SHORTEST_BEATS)
    if given and not notes:
        raise ValueError("none of its notes lies inside the turn")
    motif = {(note.onset_beats, note.pitch) for note in _checked(answer.answer_motif, most)}
    developed = tuple(note for note in notes if (note.onset_beats, note.pitch) in motif)
    return Answer(notes, str(answer.device)[:40], _checked(answer.call_motif, 4096), developed)


def _checked(notes: Iterable[object], most: int) -> tuple[Note, ...]:
    checked = []
    for note in islice(notes, most + 1):
        if not isinstance(note, Note):
            raise TypeError(f"it returned {type(note).__name__} where a Note belongs")
        onset, length, pitch, velocity = map(float, (note.onset_beats, note.length_beats, note.pitch, note.velocity))
        if not (abs(onset) < 1e6 and 0 <= length < 1e6 and 0 <= pitch < 128 and 0 <= velocity < 128):
            raise ValueError(f"it returned an impossible note, {note}")
        key = folded(int(pitch), LOWEST_KEY, HIGHEST_KEY)
        checked.append(Note(on_tick(onset), on_tick(length), key, max(int(velocity), 1)))
    if len(checked) > most:
        raise ValueError(f"it returned over {MAX_NOTES_PER_BEAT} notes a beat")
    return tuple(checked)
