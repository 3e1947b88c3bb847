"""What MILES plays on, and how a held note is shaped on each instrument."""

from __future__ import annotations

import math
from typing import Literal

from miles_bridge.music.midi_events import CONTROL, MidiEvent
from miles_bridge.music.notes import Note, on_tick

Voice = Literal["line", "piano", "sax", "trumpet", "guitar", "drums"]
HORNS: tuple[Voice, ...] = ("sax", "trumpet")

EXPRESSION, BEND = 11, 0xE0
_HELD_S, _STEP_S = 0.45, 0.045
_SWELL = 24
"""How far a horn's expression falls after the attack, before it swells back."""
_VIBRATO_HZ, _VIBRATO_FROM_S = 5.5, 0.25
_VIBRATO_CENTS: dict[Voice, int] = {"sax": 16, "trumpet": 9, "guitar": 18}
_BEND_CENTRE, _BEND_PER_CENT = 8192, 8192 / 200


def expression_of(note: Note, voice: Voice, tempo_bpm: float) -> list[MidiEvent]:
    """Swell and vibrato on channel 1. Both end at rest, within the note, so the instrument is left as it was."""
    length_s = note.length_beats * 60 / tempo_bpm
    if voice not in _VIBRATO_CENTS or length_s < _HELD_S:
        return []
    events, steps = [], math.floor(length_s / _STEP_S) - 1
    for step in range(2, steps + 1):
        time_s, arch = step * _STEP_S, math.sin(math.pi * step / steps)
        beat = on_tick(note.onset_beats + time_s * tempo_bpm / 60)
        if voice in HORNS and (step % 2 == 0 or step == steps):
            events.append(MidiEvent(beat, (CONTROL, EXPRESSION, 127 - round(_SWELL * arch))))
        if time_s > _VIBRATO_FROM_S or step == steps:
            cents = _VIBRATO_CENTS[voice] * arch * math.sin(2 * math.pi * _VIBRATO_HZ * time_s)
            value = _BEND_CENTRE + round(cents * _BEND_PER_CENT)
            events.append(MidiEvent(beat, (BEND, value & 0x7F, value >> 7)))
    return events
