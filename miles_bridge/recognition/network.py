"""The chord network. It sees the notes from each of the twelve roots with the same weights, so no key is special."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from miles_bridge.recognition.network_input import Floats

KINDS = ("", "m", "dim", "aug", "sus2", "sus4", "7", "maj7", "m7", "m7b5", "dim7", "m(maj7)", "6", "m6", "7sus4")
REACHES = (1, 2, 4, 1)
"""How many beats back and ahead each layer looks."""
ABOVE = (np.arange(12)[:, None] + np.arange(12)) % 12
"""For each root, the pitch classes from it upwards."""
WEIGHTS = Path(__file__).with_name("chords.npz")


class Odds(NamedTuple):
    """Log probabilities for each beat."""

    chords: Floats
    """By root and kind."""
    basses: Floats
    """For each root, by the bass's semitones above it."""
    changes: Floats
    """That the chord carries on, and that it changes."""


@cache
def _shipped() -> dict[str, Floats]:
    with np.load(WEIGHTS) as file:
        return {name: file[name].astype(np.float32) for name in file.files}


def odds_of(heard: Floats, weights: Mapping[str, Floats] | None = None) -> Odds:
    table, beats = weights or _shipped(), len(heard)

    def layer(name: str, values: Floats) -> Floats:
        flat = values.reshape(-1, values.shape[-1]) @ table[f"{name}.weight"].T + table[f"{name}.bias"]
        return flat.reshape(*values.shape[:-1], -1)

    def from_each_root(values: Floats) -> Floats:
        return values[:, ABOVE].reshape(beats, 12, -1)

    state = np.maximum(layer("first", from_each_root(heard)), 0)
    for index, reach in enumerate(REACHES):
        padded = np.pad(state, ((reach, reach), (0, 0), (0, 0)))
        rivals = from_each_root(layer(f"tell.{index}", state))
        seen = np.concatenate([padded[:beats], state, padded[2 * reach :], rivals], -1)
        state = state + np.maximum(layer(f"mix.{index}", seen), 0)
    chords = _log_shares(layer("kind", state).reshape(beats, -1)).reshape(beats, 12, -1)
    return Odds(chords, _log_shares(layer("bass", state)), _log_shares(layer("change", state.max(1))))


def _log_shares(scores: Floats) -> Floats:
    scores = scores - scores.max(-1, keepdims=True)
    return np.asarray(scores - np.log(np.exp(scores).sum(-1, keepdims=True)))
