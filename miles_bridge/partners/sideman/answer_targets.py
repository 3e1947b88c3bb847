"""What kind of answer suits this player, these controls and these chords."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from miles_bridge.music.exchange import Request
from miles_bridge.music.grid import STEPS_PER_BEAT
from miles_bridge.music.swing import EVEN, offbeat_at
from miles_bridge.partners.sideman.chord_tables import HALF_BEAT, ChordTables
from miles_bridge.partners.sideman.figures import Figure, division_of, figures_at
from miles_bridge.partners.sideman.harmony import Harmony
from miles_bridge.partners.sideman.hearing import Call
from miles_bridge.partners.sideman.network import Floats
from miles_bridge.partners.sideman.network_input import Setting

_USUAL_PITCH, _USUAL_VELOCITY = 70, 80
_LEAST_PACE, _MOST_PACE = 0.3, 3.5
_MOST_SWING = 0.7
_HEADROOM = 8
_BUSY_PACE = 1.25


@dataclass(frozen=True)
class AnswerTargets:
    setting: Setting
    harmony: Harmony
    figures: tuple[Figure, ...]
    pace: float
    """Notes a beat, rests included."""
    quick_share: float
    """The share of notes that may come faster than eighths."""
    adventure: float
    response: float
    lowest_pitch: int
    highest_pitch: int
    offbeat: float
    velocity: float
    legato: float
    final: bool


def targets_for(request: Request, call: Call, profile: Floats, contrast: bool, mood: float) -> AnswerTargets:
    """Follow the player; or in `contrast`, answer a busy call with space and a high one lower down, and the reverse.

    `mood`, from -1 to 1, makes one answer plainer and the next more daring.
    """
    controls, tempo_bpm = request.controls, request.tempo_bpm
    lowest, highest = sorted((controls.lowest_pitch, controls.highest_pitch))
    pace = float(np.interp(tempo_bpm, (60, 130, 300), (1.8, 1.6, 1.2)))
    if call.tones:
        pace = 0.93 * len(call.notes) * STEPS_PER_BEAT / max(call.length_steps, STEPS_PER_BEAT) + 0.08
    centre = call.centre_pitch or _USUAL_PITCH
    if contrast:
        pace *= 0.6 if pace > _BUSY_PACE else 1.4
        centre += -7 if centre > _USUAL_PITCH else 7
    figures = figures_at(tempo_bpm, request.feel)
    fastest = min(0.75 * max(division_of(figure) for figure in figures), _MOST_PACE)
    headroom = min(_HEADROOM, (highest - lowest) // 2)
    tables = ChordTables(request.changes, profile, request.call.changes.bars[-8:], request.song_bar)
    swing = min((offbeat_at(tempo_bpm) + call.offbeat) / 2, _MOST_SWING)
    pace = min(max(pace * 4 ** (controls.density - 0.5), _LEAST_PACE), fastest)
    quick = [gap < HALF_BEAT for gap in call.gaps]
    return AnswerTargets(
        setting=Setting(tables, tempo_bpm, min(max(centre, lowest + headroom), highest - headroom)),
        harmony=Harmony(tables, profile),
        figures=figures,
        pace=pace,
        quick_share=max(sum(quick) / max(len(quick), 1), min(pace / 2 - 0.8, 1.0)),
        adventure=controls.adventure + mood * 0.5 * min(controls.adventure, 1 - controls.adventure),
        response=controls.response,
        lowest_pitch=lowest,
        highest_pitch=highest,
        offbeat=EVEN if request.feel == "straight" else swing,
        velocity=call.velocity or _USUAL_VELOCITY,
        legato=float(np.interp(call.legato, (0.3, 0.7), (0.55, 0.94))),
        final=request.final,
    )
