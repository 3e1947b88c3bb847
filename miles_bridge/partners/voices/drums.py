"""Trading with the drummer: the call's rhythm round the kit, fills in its rests, and a set-up for the player."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from random import Random
from statistics import fmean, quantiles

from miles_bridge.band import kit
from miles_bridge.band.fills import fill
from miles_bridge.music.exchange import Answer, Request
from miles_bridge.music.grid import placed, played_beats, timing_of
from miles_bridge.music.notes import Note, shifted
from miles_bridge.music.swing import offbeat_at

_FASTEST_S = 0.07
"""Strokes of the call that are closer than this are too quick for two hands."""
_BUSY_PER_BEAT, _LONG_BEATS, _BREATH_BEATS = 1.5, 6, 1.9
"""After so busy and long a stretch, the hands rest before the set-up."""
_ROUND_THE_KIT = (kit.FLOOR_TOM, kit.MID_TOM, kit.SNARE, kit.HIGH_TOM)
"""From the lowest notes of the call to its highest."""


def drum_answer(request: Request) -> Answer:
    """Each stretch draws its own chance, so that the end of the call changes only the end of the answer."""
    changes, style = request.changes, request.bars[0].style if request.bars else "swing"
    set_up = max(
        changes.length_beats - (2 if len(changes.bars) < 4 else changes.bars[-1].beats), changes.length_beats / 2
    )
    set_up, loudness = math.ceil(set_up), fmean(note.velocity for note in request.call.notes or [Note(0, 0, 0, 80)])
    pairs = [(heard, stroke) for heard, stroke in _quoted(request) if stroke.onset_beats < set_up - 0.1]
    breath = _BREATH_BEATS * (set_up >= _LONG_BEATS and len(pairs) > _BUSY_PER_BEAT * set_up)
    pairs = [(heard, stroke) for heard, stroke in pairs if stroke.onset_beats < set_up - breath]
    quoted = [stroke for _, stroke in pairs]

    def filled(start: float, end: float, energy: float) -> tuple[Note, ...]:
        chance = Random(f"{request.seed} {start}")
        strokes = fill(chance, style, end - start, request.tempo_bpm, request.feel, min(energy, 1.0))
        return shifted(
            (n.spanning(max(n.onset_beats, 0), max(n.onset_beats, 0) + kit.STROKE_BEATS) for n in strokes), start
        )

    energy = (loudness / 127 + request.controls.density) / 2
    notes = [*quoted, *filled(set_up, changes.length_beats, energy + 0.25), *_time(request, set_up)]
    for start, end in _rests(quoted, set_up - math.ceil(breath)):
        notes += filled(start, end, energy - 0.15)
    notes += (Note(changes.length_beats, 0.5, drum, round(min(loudness + 18, 120))) for drum in (kit.KICK, kit.CRASH))
    device = "your rhythm" if quoted else "own figures"
    return Answer(tuple(sorted(notes)), device, tuple(heard for heard, _ in pairs), tuple(quoted))


def _quoted(request: Request) -> Iterator[tuple[Note, Note]]:
    """Each note of the call with its stroke. The drums follow its rise and fall, and long notes get the kick too."""
    call, offbeat = request.call, offbeat_at(request.tempo_bpm, request.feel)
    line = [
        one
        for one in placed(call.notes, call.tempo_bpm, timing_of(call.notes, call.tempo_bpm, call.feel))
        if one.step >= 0
    ]
    opening = [one.note.pitch for one in line if one.note.onset_beats < call.changes.length_beats / 2]
    bounds = quantiles(opening, n=len(_ROUND_THE_KIT)) if len(opening) > 1 else [0, 0, 128]
    last_beats = -math.inf
    for one in line:
        onset = played_beats(one.step, one.division, offbeat)
        if onset - last_beats < _FASTEST_S * request.tempo_bpm / 60:
            continue
        last_beats, heard = onset, one.note
        drum = _ROUND_THE_KIT[sum(heard.pitch > bound for bound in bounds)] if len(set(opening)) > 1 else kit.SNARE
        stroke = Note(onset, kit.STROKE_BEATS, drum, min(heard.velocity + 6, 120))
        yield heard, stroke
        if heard.length_beats > 0.9:
            yield heard, replace(stroke, pitch=kit.KICK)


def _rests(strokes: Sequence[Note], end_beats: float) -> Iterator[tuple[float, float]]:
    """The whole beats between strokes that leave room for a comment, in lengths of two bars at most."""
    onsets = [-1.0, *(stroke.onset_beats for stroke in strokes), end_beats]
    for before, after in pairwise(onsets):
        for start in range(math.floor(before + 1.6), math.floor(after), 8):
            if (end := min(start + 7, math.floor(after) - (after == end_beats))) > start:
                yield start, end


def _time(request: Request, end_beats: float) -> Iterator[Note]:
    """The hi-hat's foot keeps the form, on the bar's weak beats."""
    for downbeat, bar in zip(request.changes.barlines_beats, request.changes.bars, strict=False):
        beats = range(1, 3) if bar.beats == 3 else range(1, math.ceil(bar.beats), 2)
        yield from (
            Note(downbeat + beat, kit.STROKE_BEATS, kit.PEDAL_HAT, 62) for beat in beats if downbeat + beat < end_beats
        )
