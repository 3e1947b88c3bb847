"""The step between a partner and the engine that gives an answer its voice."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from miles_bridge.music.exchange import Answer, Controls, Request
from miles_bridge.music.expression import HORNS, Voice
from miles_bridge.music.notes import Note, folded
from miles_bridge.partners.voices.drums import drum_answer
from miles_bridge.partners.voices.left_hand import left_hand
from miles_bridge.partners.voices.phrasing import legato, with_breaths

RANGES: dict[Voice, tuple[int, int]] = {"piano": (60, 108), "sax": (44, 77), "trumpet": (54, 82), "guitar": (40, 84)}
"""At concert pitch. The piano's line leaves room for its left hand."""
_OCTAVE = 12


def voiced(request: Request, partner: Callable[[Request], Answer]) -> Answer:
    """A drummer answers the call's rhythm itself, so then the partner is not asked."""
    voice = request.controls.voice
    if voice == "drums":
        return drum_answer(request)
    if voice == "line":
        return partner(request)
    request = replace(request, controls=_within(request.controls, *RANGES[voice]))
    answer = partner(request)

    def in_range(notes: tuple[Note, ...]) -> tuple[Note, ...]:
        lowest, highest = request.controls.lowest_pitch, request.controls.highest_pitch
        return tuple(replace(note, pitch=folded(note.pitch, lowest, highest)) for note in notes)

    notes, motif = in_range(answer.notes), in_range(answer.answer_motif)
    if voice == "piano":
        sounding = (
            *request.opening,
            *(n for n in notes if n.onset_beats >= request.free_from_beats - request.pickup_beats),
        )
        return replace(
            answer, notes=notes, answer_motif=motif, left_hand=answer.left_hand or left_hand(request, sounding)
        )
    if voice in HORNS:
        notes = with_breaths(notes, request.tempo_bpm)
    return replace(answer, notes=legato(notes, request.tempo_bpm), answer_motif=motif, left_hand=())


def _within(controls: Controls, lowest: int, highest: int) -> Controls:
    """The user's range, as far as the instrument has it, and an octave at least."""
    low = min(max(controls.lowest_pitch, lowest), highest - _OCTAVE)
    return replace(controls, lowest_pitch=low, highest_pitch=max(min(controls.highest_pitch, highest), low + _OCTAVE))
