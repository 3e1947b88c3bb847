"""What the network is told of the notes: for each beat and pitch class, how it sounds."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from miles_bridge.music.notes import Note

Floats = NDArray[np.float32]
STEPS = 4
"""Notes are rounded to this many steps a beat."""
CHANNELS = 15

_OCTAVES = 11
_KEY_BEATS = 33


def piano_roll(notes: Sequence[Note], beats: int) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Which pitches sound, and which are struck, at each step."""
    steps = beats * STEPS
    table = np.array([(n.onset_beats, n.end_beats, n.pitch) for n in notes]).reshape(-1, 3)
    starts = np.floor(table[:, 0] * STEPS + 0.5).astype(int).clip(0, steps)
    ends = np.maximum(np.floor(table[:, 1] * STEPS + 0.5).astype(int), starts + 1).clip(0, steps)
    pitches = table[:, 2].astype(int)
    edges = np.zeros((steps + 1, 12 * _OCTAVES), np.int32)
    np.add.at(edges, (starts, pitches), 1)
    struck = edges[:-1] > 0
    np.add.at(edges, (ends, pitches), -1)
    return edges.cumsum(0, dtype=np.int32)[:-1] > 0, struck


def pitch_classes(roll: NDArray[np.bool_]) -> NDArray[np.bool_]:
    return np.asarray(roll.reshape(len(roll), -1, 12).any(1))


def network_input(sounding: NDArray[np.bool_], struck: NDArray[np.bool_]) -> Floats:
    """By beat, pitch class and channel: seven channels for each half of the beat, and one that hints at the key."""

    def only(pitches: NDArray[np.intp]) -> NDArray[np.bool_]:
        return np.asarray((pitches[:, None] % 12 == np.arange(12)) & sounding.any(1, keepdims=True))

    lowest, highest = sounding.argmax(1), sounding.shape[1] - 1 - sounding[:, ::-1].argmax(1)
    layers = (
        pitch_classes(sounding),
        pitch_classes(struck),
        only(lowest),
        only(highest),
        pitch_classes(sounding[:, :48]),
        pitch_classes(sounding[:, 48:60]),
        pitch_classes(sounding[:, 60:72]),
    )
    halves = np.stack(layers, -1).reshape(-1, 2, STEPS // 2, 12, len(layers)).mean(2, dtype=np.float32)
    beats = len(halves)
    sums = np.pad(halves[..., 0].sum(1), ((_KEY_BEATS // 2 + 1, _KEY_BEATS // 2), (0, 0))).cumsum(0)
    nearby = sums[_KEY_BEATS:] - sums[:beats]
    key = nearby / np.maximum(nearby.max(1, keepdims=True), 1)
    return np.concatenate([halves[:, 0], halves[:, 1], key[..., None]], -1, dtype=np.float32)
