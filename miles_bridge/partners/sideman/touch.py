"""From written notes to played ones: swing, accents, ghost notes and articulation, all by rule."""

from __future__ import annotations

import math
from collections.abc import Sequence
from statistics import fmean

import numpy as np

from miles_bridge.music.grid import STEPS_PER_BEAT, played_beats
from miles_bridge.music.notes import Note, folded, on_tick
from miles_bridge.music.swing import EVEN
from miles_bridge.partners.sideman.answer_targets import AnswerTargets
from miles_bridge.partners.sideman.chord_tables import HALF_BEAT
from miles_bridge.partners.sideman.figures import by_beat, division_of
from miles_bridge.partners.sideman.harmony import CLASH
from miles_bridge.partners.sideman.hearing import Tone
from miles_bridge.partners.sideman.network_input import BREATH, SLOTS

_DETACHED = 0.62
_RINGING = 0.6
_CRISP_FROM_BPM = 110
_CLIPPED_BEATS = 0.4
_HANDOVER_BEATS = 0.5
_SOFTEST, _LOUDEST = 42, 104
"""Limits on the level of a whole answer, which leave room for ghost notes and accents."""


def performed(tones: Sequence[Tone], targets: AnswerTargets, length_beats: float) -> list[Note]:
    onsets = [
        on_tick(played_beats(start + slot, division_of(figure), targets.offbeat))
        for start, figure in by_beat([tone.step for tone in tones])
        for slot in figure
    ]
    last_release = length_beats - min(_HANDOVER_BEATS, length_beats / 8) * (not targets.final)
    notes = []
    for index, (onset, velocity) in enumerate(zip(onsets, _velocities(tones, targets), strict=True)):
        end = min(_release(tones, onsets, index, targets), max(last_release, (onset + length_beats) / 2))
        pitch = min(folded(tones[index].pitch, targets.lowest_pitch, targets.highest_pitch), targets.highest_pitch)
        notes.append(Note(onset, on_tick(end - onset), max(pitch, targets.lowest_pitch), velocity))
    return notes


def written(notes: Sequence[Note], offbeat: float) -> list[Tone]:
    """The inverse of `performed`, for an opening that is already sounding."""
    between = [int(note.onset_beats) for note in notes if note.onset_beats % 1 > 0.05]
    tones: list[Tone] = []
    for note in notes:
        beat, part = int(note.onset_beats), note.onset_beats % 1
        slot = int(SLOTS[abs(SLOTS - part * STEPS_PER_BEAT).argmin()])
        if between.count(beat) == 1 and EVEN <= part <= max(offbeat, 0.68) + 0.02:
            slot = HALF_BEAT
        if not tones or beat * STEPS_PER_BEAT + slot > tones[-1].step:
            tones.append(Tone(beat * STEPS_PER_BEAT + slot, note.pitch))
    return tones


def first_step_from(beats: float, offbeat: float) -> int:
    """The first written place that sounds no sooner than `beats`."""
    if EVEN < beats % 1 <= on_tick(offbeat):
        return int(beats) * STEPS_PER_BEAT + HALF_BEAT
    return math.ceil(beats * STEPS_PER_BEAT - 1e-6)


def _gap(tones: Sequence[Tone], index: int) -> int:
    return tones[index + 1].step - tones[index].step if 0 <= index < len(tones) - 1 else 8 * STEPS_PER_BEAT


def _release(tones: Sequence[Tone], onsets: Sequence[float], index: int, targets: AnswerTargets) -> float:
    (step, pitch), onset, gap = tones[index], onsets[index], _gap(tones, index)
    last = index == len(tones) - 1
    room = gap / STEPS_PER_BEAT if last else onsets[index + 1] - onset
    crisp = targets.setting.tempo_bpm >= _CRISP_FROM_BPM
    if gap < STEPS_PER_BEAT:
        return onset + targets.legato * room
    if gap == STEPS_PER_BEAT:
        sour = targets.harmony.tension_of(np.array(step), np.array(gap), np.array(pitch)) >= CLASH
        length = min(_DETACHED if sour or (crisp and step % STEPS_PER_BEAT == 0) else 1, targets.legato) * room
    elif last and targets.final:
        length = room
    elif crisp and gap > BREATH and _is_bop_ending(tones, index):
        length = _CLIPPED_BEATS
    else:
        length = min(_RINGING * room if gap > BREATH else room - 0.2, 1.4 if crisp and targets.pace > 1 else 2.0)
    clear = targets.harmony.clear_until(step, pitch, round((onset + length) * STEPS_PER_BEAT)) / STEPS_PER_BEAT
    return onset + max(min(length, clear - onset), min(_CLIPPED_BEATS, length))


def _is_bop_ending(tones: Sequence[Tone], index: int) -> bool:
    """Two eighths that end a phrase on the "and" of one or three: the second is cut short."""
    return _gap(tones, index - 1) == HALF_BEAT and tones[index].step % (2 * STEPS_PER_BEAT) == HALF_BEAT


def _velocities(tones: Sequence[Tone], targets: AnswerTargets) -> list[int]:
    level = min(max(targets.velocity, _SOFTEST), _LOUDEST)
    middle = fmean(tone.pitch for tone in tones)
    weights = [
        min(max(0.9 * (tone.pitch - middle), -9), 9) + _accent(tones, index, targets.offbeat > EVEN)
        for index, tone in enumerate(tones)
    ]
    mean, scale = fmean(weights), 1.15 * (level / 80) ** 0.4
    return [min(max(round(level + scale * (weight - mean)), 16), 124) for weight in weights]


def _accent(tones: Sequence[Tone], index: int, swung: bool) -> float:
    step, pitch = tones[index]
    before, after = _gap(tones, index - 1), _gap(tones, index)
    rise = pitch - tones[index - 1].pitch if before < BREATH else 0
    fall = pitch - tones[index + 1].pitch if after < BREATH else 0
    offbeat = step % STEPS_PER_BEAT == HALF_BEAT
    if after >= STEPS_PER_BEAT:
        if offbeat:
            return 13
        return -7 if after >= BREATH and rise < 0 else 5
    if rise > 0 and fall > 0:
        return 13
    if rise < 0 and fall < 0 and before < STEPS_PER_BEAT:
        return -22 if min(rise, fall) <= -3 and not offbeat else -9
    if before >= BREATH:
        return 3 if fall > 0 else -6
    if offbeat and after == HALF_BEAT:
        return 6 if swung else 2
    return -5 if swung or step % STEPS_PER_BEAT else 2
