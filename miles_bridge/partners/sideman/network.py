"""A recurrent network over a line of events, run with numpy: it predicts the wait after an event, then its move.

`training/line_network.py` holds the same network in PyTorch.
"""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Ints = NDArray[np.int64]

REACH = 19
MOVES = np.arange(-REACH, REACH + 1)
LAGS = 16
MATCH_DEPTH = 3
SEEN_CHANNELS = 10
"""How many of a sight's channels feed the recurrent layer; all of them weigh on the move."""

_MOVE_CLASSES = MOVES % 12


class Sight(NamedTuple):
    """What the network sees of each event in a batch."""

    ids: Ints
    """[batch, field]: rows of one embedding table."""
    channels: Floats
    """[batch, channel, 12]: marks on the moves, modulo 12."""
    echoes: Ints
    """[batch, 2 * LAGS]: for each lag, the index of the move made then; then of the move back to that place."""
    matches: Ints
    """[batch, LAGS]: for how many moves the line has been repeating itself at each lag."""


class LineNetwork:
    def __init__(self, weights: Mapping[str, Floats]) -> None:
        self._w = weights
        self.width = len(self._w["recur"])

    def start(self, batch: int = 1) -> Floats:
        return np.zeros((batch, self.width), np.float32)

    def feed(self, state: Floats, sight: Sight) -> Floats:
        """The state after one more event in each line."""
        return self._recur(state, self._gates(sight))

    def feed_line(self, state: Floats, sight: Sight) -> Floats:
        """The state of one line after each of its events, which `sight` holds in order."""
        states = []
        for gates in self._gates(sight):
            state = self._recur(state, gates[None])
            states.append(state[0])
        return np.array(states)

    def wait_logits(self, state: Floats) -> Floats:
        w = self._w
        return np.maximum(state @ w["wait_hidden"] + w["wait_hidden_bias"], 0) @ w["wait"] + w["wait_bias"]

    def move_logits(self, state: Floats, sight: Sight, waits: Ints) -> Floats:
        """[batch, move], given the wait that will follow each event."""
        w, batch, moves = self._w, len(state), len(MOVES)
        hidden = state @ w["move_hidden"] + _seen(sight) @ w["move_seen"] + w["move_wait"][waits]
        out = np.maximum(hidden, 0) @ w["move"] + w["move_bias"]
        lags_at = moves + sight.channels.shape[1]
        matches_at = lags_at + 2 * LAGS
        marked = (out[:, None, moves:lags_at] @ sight.channels)[:, 0]
        rows = np.arange(batch)[:, None]
        matches = np.concatenate([sight.matches, sight.matches + MATCH_DEPTH + 1], axis=1)
        pulls = out[:, lags_at:matches_at] + out[rows, matches_at + matches]
        echoed = np.bincount((sight.echoes + rows * moves).ravel(), pulls.ravel(), batch * moves)
        logits: Floats = out[:, :moves] + marked[:, _MOVE_CLASSES] + echoed.reshape(batch, moves).astype(np.float32)
        return logits

    def _gates(self, sight: Sight) -> Floats:
        w = self._w
        gates: Floats = (w["embed"][sight.ids.T].sum(0) + _seen(sight) @ w["seen"]) @ w["gates"] + w["gates_bias"]
        return gates

    def _recur(self, state: Floats, gates: Floats) -> Floats:
        width = self.width
        carried = state @ self._w["recur"] + self._w["recur_bias"]
        opened = 0.5 + 0.5 * np.tanh(0.5 * (gates[:, : 2 * width] + carried[:, : 2 * width]))
        fresh = np.tanh(gates[:, 2 * width :] + opened[:, :width] * carried[:, 2 * width :])
        after: Floats = fresh + opened[:, width:] * (state - fresh)
        return after


def _seen(sight: Sight) -> Floats:
    return sight.channels[:, :SEEN_CHANNELS].reshape(len(sight.ids), -1)


@cache
def sideman_weights() -> Mapping[str, Floats]:
    """Of this network and of the one in `touch`."""
    with (files(__package__) / "sideman.npz").open("rb") as file, np.load(file) as weights:
        return {name: np.ascontiguousarray(array, np.float32) for name, array in weights.items()}
