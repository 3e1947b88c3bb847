"""From written notes to played ones. A small network gives each its loudness, length and lay-back."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import accumulate

import numpy as np

from miles_bridge.music.grid import STEPS_PER_BEAT, played_beats
from miles_bridge.music.notes import Note, folded, on_tick
from miles_bridge.partners.sideman.answer_targets import AnswerTargets
from miles_bridge.partners.sideman.chord_tables import PLACES, QUALITIES
from miles_bridge.partners.sideman.figures import by_beat, division_of
from miles_bridge.partners.sideman.hearing import Tone
from miles_bridge.partners.sideman.network import Floats, Ints, sideman_weights
from miles_bridge.partners.sideman.network_input import BREATH, GAP_EDGES, TEMPO_EDGES, Setting

LONGEST_BEATS = 4
"""A note's length is a share of the time to the next note, or of this if that is less."""
MOST_LAY_BACK_BEATS = 0.06

_HANDOVER_BEATS = 0.5
_SHORTEST_BEATS = 0.4
"""Of a note that is cut short for a new chord or for the player."""
_NEIGHBOURS = np.arange(-2, 3)
_LEAP, _HEIGHT, _COUNT = 8, 14, 8
_SIZES = (
    *[2 * _LEAP + 1] * len(_NEIGHBOURS),
    *[len(GAP_EDGES) + 1] * len(_NEIGHBOURS),
    *[_COUNT + 1] * 2,
    2 * _HEIGHT + 1,
    2 * STEPS_PER_BEAT,
    PLACES // 4,
    12 * len(QUALITIES),
    len(TEMPO_EDGES) + 1,
)
*TOUCH_FIELD_STARTS, TOUCH_VOCABULARY = accumulate(_SIZES, initial=0)


def surroundings(setting: Setting, steps: Ints, pitches: Ints) -> Ints:
    """[note, field]: the intervals and gaps around each note, and its place in the phrase, the bar and the chord."""
    index, cells = np.arange(len(steps)), setting.tables.cells(steps)
    around = index[:, None] + _NEIGHBOURS + 2
    moves = np.concatenate([[0, 0, 0], np.diff(pitches), [0, 0]])
    gaps = np.concatenate([[GAP_EDGES[-1]] * 3, np.diff(steps), [GAP_EDGES[-1]] * 2])
    bounds = np.flatnonzero(gaps[2:-1] >= BREATH)
    phrase = bounds.searchsorted(index, side="right")
    fields = [
        moves[around].clip(-_LEAP, _LEAP) + _LEAP,
        GAP_EDGES.searchsorted(gaps[around], side="right"),
        np.minimum(index - bounds[phrase - 1], _COUNT),
        np.minimum(bounds[phrase] - index - 1, _COUNT),
        (pitches - setting.centre_pitch).clip(-_HEIGHT, _HEIGHT) + _HEIGHT,
        steps % STEPS_PER_BEAT + STEPS_PER_BEAT * setting.straight,
        setting.tables.places[cells] % (PLACES // 4),
        setting.tables.degrees[cells, pitches % 12],
        np.full(len(steps), TEMPO_EDGES.searchsorted(setting.tempo_bpm)),
    ]
    ids: Ints = np.column_stack(fields) + TOUCH_FIELD_STARTS
    return ids


def touch_of(weights: Mapping[str, Floats], ids: Ints) -> Floats:
    """[3, note]: velocity above the line's level, share of its time that it sounds, and beats behind its place."""
    hidden = np.maximum(weights["touch_embed"][ids].sum(axis=1), 0)
    hidden = np.maximum(hidden @ weights["touch_hidden"] + weights["touch_hidden_bias"], 0)
    touch: Floats = (hidden @ weights["touch"] + weights["touch_bias"]).T
    return touch


def onsets_of(steps: Sequence[int], offbeat: float) -> list[float]:
    """When written places sound, before any lay-back."""
    return [played_beats(start + slot, division_of(f), offbeat) for start, f in by_beat(steps) for slot in f]


def performed(tones: Sequence[Tone], targets: AnswerTargets, from_beats: float, length_beats: float) -> list[Note]:
    """In straight time it keeps to the grid, where a producer expects it."""
    steps, pitches = np.array(tones).T
    louder, held, behind = touch_of(sideman_weights(), surroundings(targets.setting, steps, pitches))
    behind = behind.clip(0, MOST_LAY_BACK_BEATS) * (not targets.setting.straight)
    onsets = np.maximum(onsets_of(steps.tolist(), targets.offbeat) + behind, from_beats)
    lengths = (held * targets.legato).clip(0.2, 0.98) * np.diff(onsets, append=np.inf).clip(max=LONGEST_BEATS)
    handover = length_beats - min(_HANDOVER_BEATS, length_beats / 8)
    lengths[-1] = min(lengths[-1], max(handover - onsets[-1], _SHORTEST_BEATS))
    if targets.final:
        lengths[-1] = length_beats - onsets[-1]
    velocities = targets.velocity + (targets.velocity / 80) ** 0.4 * (louder - louder.mean())
    lowest, highest = targets.controls.lowest_pitch, targets.controls.highest_pitch
    notes = []
    for (step, pitch), onset, length, velocity in zip(
        tones, onsets.tolist(), lengths.tolist(), velocities, strict=True
    ):
        if length > _SHORTEST_BEATS + 0.1:
            clear = targets.harmony.clear_until(step, pitch, round((onset + length) * STEPS_PER_BEAT))
            length = max(min(length, clear / STEPS_PER_BEAT - onset), _SHORTEST_BEATS)
        key = max(min(folded(pitch, lowest, highest), highest), lowest)
        notes.append(Note(on_tick(onset), on_tick(length), key, min(max(round(velocity), 20), 124)))
    return notes
