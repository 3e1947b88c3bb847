"""Making any partner's answer safe to play."""

from __future__ import annotations

import math
from collections.abc import Iterable
from itertools import islice

from miles_bridge.music.exchange import Answer
from miles_bridge.music.line import LANDING_BEATS, PICKUP_BEATS
from miles_bridge.music.notes import HIGHEST_KEY, LOWEST_KEY, Note, folded, on_tick

MAX_NOTES_PER_BEAT = 16
_CLEARANCE_BEATS = 1 / 48
"""A note that ends with its turn is released this long before the player's downbeat."""
_HELD_OVER_BEATS = 1.0
"""How far into the next turn a landing note may sound."""
_SHORTEST_BEATS = 1 / 96


def playable(answer: object, length_beats: float, semitones: int = 0) -> Answer:
    """The answer on whole ticks and on the piano's keys, moved by `semitones` and cut to its turn, pickup and landing.

    Raises TypeError or ValueError for nonsense.
    """
    if not isinstance(answer, Answer):
        raise TypeError(f"it returned {type(answer).__name__}, not an Answer")
    most = math.ceil(length_beats + 4) * MAX_NOTES_PER_BEAT
    given = _checked(answer.notes, most, semitones)
    notes = _fitted(given, length_beats)
    if given and not notes:
        raise ValueError("none of its notes lies inside the turn")
    motif = {(note.onset_beats, note.pitch) for note in _checked(answer.answer_motif, most, semitones)}
    return Answer(
        notes,
        str(answer.device)[:40],
        _checked(answer.call_motif, 4096, semitones),
        tuple(note for note in notes if (note.onset_beats, note.pitch) in motif),
        _fitted(_checked(answer.left_hand, most, semitones), length_beats),
        str(answer.source)[:60],
        max(int(answer.recalls), 0),
    )


def _fitted(notes: Iterable[Note], length_beats: float) -> tuple[Note, ...]:
    """A key is released before it is struck again."""
    fitted: list[Note] = []
    struck: dict[int, float] = {}
    for note in sorted(notes, reverse=True):
        if -PICKUP_BEATS <= note.onset_beats < length_beats + LANDING_BEATS:
            lands = note.end_beats > length_beats + _CLEARANCE_BEATS
            limit = length_beats + (_HELD_OVER_BEATS if lands else -_CLEARANCE_BEATS)
            end = on_tick(min(note.end_beats, limit, struck.get(note.pitch, limit)))
            if end - note.onset_beats >= _SHORTEST_BEATS:
                fitted.append(note.spanning(note.onset_beats, end))
                struck[note.pitch] = note.onset_beats
    return tuple(sorted(fitted, key=lambda note: (note.onset_beats, note.pitch)))


def _checked(notes: Iterable[object], most: int, semitones: int) -> tuple[Note, ...]:
    checked = []
    for note in islice(notes, most + 1):
        if not isinstance(note, Note):
            raise TypeError(f"it returned {type(note).__name__} where a Note belongs")
        onset, length, pitch, velocity = map(float, (note.onset_beats, note.length_beats, note.pitch, note.velocity))
        if not (abs(onset) < 1e6 and 0 <= length < 1e6 and 0 <= pitch < 128 and 0 <= velocity < 128):
            raise ValueError(f"it returned an impossible note, {note}")
        key = folded(int(pitch) + semitones, LOWEST_KEY, HIGHEST_KEY)
        checked.append(Note(on_tick(onset), on_tick(length), key, max(int(velocity), 1)))
    if len(checked) > most:
        raise ValueError(f"it returned over {MAX_NOTES_PER_BEAT} notes a beat")
    return tuple(checked)
