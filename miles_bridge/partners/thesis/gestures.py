"""What the note-level partners share: notes without a key or a place, and how they are laid into a turn."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass, field

from miles_bridge.music.exchange import Answer, Request
from miles_bridge.music.notes import Note
from miles_bridge.partners.thesis.answers import answer_of_notes, offbeat_of
from miles_bridge.partners.thesis.tokens.diatonic import pitch_of


@dataclass(frozen=True, slots=True)
class Gesture:
    """A note and the rest after it. Two are equal if they stand on the same diatonic step."""

    step: int
    velocity: int = field(compare=False)
    length_beats: float = field(compare=False)
    rest_beats: float = field(compare=False)


def answer_of_gestures(request: Request, gestures: Iterable[Gesture], device: str = "") -> Answer:
    """Fit each gesture to its chord and start the next on the nearest later eighth, until the turn is full."""
    notes, onset, offbeat = [], 0.0, offbeat_of(request)
    for gesture in gestures:
        pitch = pitch_of(gesture.step, request.changes.chord_at(onset))
        notes.append(Note(onset, gesture.length_beats, pitch, gesture.velocity))
        onset = _snapped(onset + gesture.length_beats + gesture.rest_beats, onset, offbeat)
        if onset >= request.changes.length_beats:
            break
    return answer_of_notes(request, notes, device)


def _snapped(beats: float, after_beats: float, offbeat: float) -> float:
    beat = math.floor(beats)
    eighths = (eighth for eighth in (beat, beat + offbeat, beat + 1) if eighth > after_beats)
    return min(eighths, key=lambda eighth: abs(eighth - beats))
