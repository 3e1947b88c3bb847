"""What kind of answer suits this player, these controls, these chords and this point of the take."""

from __future__ import annotations

import math
from dataclasses import dataclass
from statistics import median

import numpy as np

from miles_bridge.music.exchange import Controls, Request
from miles_bridge.music.grid import STEPS_PER_BEAT
from miles_bridge.music.swing import EVEN, offbeat_at
from miles_bridge.partners.sideman.chord_tables import HALF_BEAT, ChordTables
from miles_bridge.partners.sideman.figures import Figure, division_of
from miles_bridge.partners.sideman.harmony import Harmony
from miles_bridge.partners.sideman.hearing import Line
from miles_bridge.partners.sideman.idiom import Idiom
from miles_bridge.partners.sideman.network_input import Setting

_USUAL_PITCH, _USUAL_VELOCITY = 72, 80
_SOFTEST, _LOUDEST = 42, 100
"""Limits on the level of a whole answer, which leave room for ghost notes and accents."""
_LEAST_PACE, _BUSY_PACE, _MOST_PACE = 0.3, 1.25, 3.5
_MOST_SWING = 0.7
_HEADROOM, _INSTRUMENT_HEADROOM = 8, 12
"""From the centre of a line to the end of its range. An instrument sounds poor near its own ends."""
_LEAST_BUILD_BARS, _LEAST_SOLO_BARS = 24, 64
_SOLO_ARC = ((0.0, 0.75, 1.0), (-1.0, 1.0, -0.8))
_TRADING_ARC = ((0.0, 1.0), (-0.25, 0.3))
"""Intensity from the start of a solo to its end, and over a chorus of trading."""


@dataclass(frozen=True)
class AnswerTargets:
    setting: Setting
    harmony: Harmony
    idiom: Idiom
    controls: Controls
    figures: tuple[Figure, ...]
    pace: float
    """Notes a beat, rests included."""
    quick_share: float
    """The share of notes that may come faster than eighths."""
    offbeat: float
    velocity: float
    legato: float
    """Its notes' lengths, as a share of the soloists'."""
    final: bool


def intensity_of(request: Request, bars_alone: int | None) -> float:
    """From -1 to 1. `bars_alone` is how long its solo has lasted, or None in trading.

    A solo with no known end builds over a few choruses and then starts again.
    """
    bars, form = len(request.changes.bars), request.bars[0].form_bars if request.bars else 1
    if bars_alone is None:
        period = form * math.ceil(_LEAST_BUILD_BARS / form)
        return float(np.interp((request.song_bar % period + bars / 2) / period, *_TRADING_ARC))
    whole = form * math.ceil(_LEAST_SOLO_BARS / form)
    if request.bars_left is not None:
        whole = bars_alone + bars + request.bars_left
    return float(np.interp((bars_alone % whole + bars / 2) / whole, *_SOLO_ARC))


def targets_for(
    request: Request, call: Line, idiom: Idiom, figures: tuple[Figure, ...], intensity: float, contrast: bool
) -> AnswerTargets:
    """Follow the player; or in `contrast`, answer a busy call with space and a high one lower down, and the reverse."""
    controls, tempo_bpm, straight = request.controls, request.tempo_bpm, request.feel == "straight"
    pace = float(np.interp(tempo_bpm, (60, 130, 300), (1.9, 1.55, 1.2)))
    centre, velocity = float(_USUAL_PITCH), float(_USUAL_VELOCITY)
    if call.tones:
        pace = len(call.notes) * STEPS_PER_BEAT / max(call.heard_steps, STEPS_PER_BEAT) + 0.03
        centre, velocity = median(n.pitch for n in call.notes), median(n.velocity for n in call.notes)
    if contrast:
        pace *= 0.6 if pace > _BUSY_PACE else 1.4
        centre += -7 if centre > _USUAL_PITCH else 7
    fastest = min(0.8 * max(division_of(figure) for figure in figures), _MOST_PACE)
    pace = min(max(pace * 4 ** (controls.density - 0.5) * (1 + 0.42 * intensity), _LEAST_PACE), fastest)
    headroom = _HEADROOM if controls.voice == "line" else _INSTRUMENT_HEADROOM
    headroom = min(headroom, (controls.highest_pitch - controls.lowest_pitch) // 2)
    centre = min(max(centre + 5 * intensity, controls.lowest_pitch + headroom), controls.highest_pitch - headroom)
    tables = ChordTables(request.changes, idiom, request.call.changes.bars[-4:], request.song_bar)
    quick = [gap < HALF_BEAT for gap in call.gaps]
    return AnswerTargets(
        setting=Setting(tables, tempo_bpm, round(centre), straight),
        harmony=Harmony(tables, idiom),
        idiom=idiom,
        controls=controls,
        figures=figures,
        pace=pace,
        quick_share=max(sum(quick) / len(quick) if quick else 0.15, min(pace / 2 - 0.7, 1.0)),
        offbeat=EVEN if straight else min((offbeat_at(tempo_bpm) + call.offbeat) / 2, _MOST_SWING),
        velocity=min(max(velocity + 13 * intensity, _SOFTEST), _LOUDEST),
        legato=float(np.interp(call.legato, (0.3, 0.7, 0.95), (0.6, 1.0, 1.08))),
        final=request.final,
    )
