"""Two small next-token networks, run with numpy. `training/token_networks.py` holds the same two in PyTorch."""

from __future__ import annotations

from collections.abc import Sequence
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

HEADS = 4
_NORM_EPSILON = 1e-5


class _Network:
    def __init__(self, file_name: str) -> None:
        with files(__package__).joinpath(file_name).open("rb") as file, np.load(file) as stored:
            self._weights: dict[str, Floats] = dict(stored)

    def _linear(self, name: str, inputs: Floats) -> Floats:
        return inputs @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]


class FeedForward(_Network):
    """The embeddings of a full context, side by side, through four linear layers."""

    FILE = "token_feed_forward.npz"
    context = 30

    def __init__(self) -> None:
        super().__init__(self.FILE)

    def logits(self, ids: Sequence[int]) -> Floats:
        """For the token after exactly `context` ids."""
        hidden = np.maximum(self._linear("first", self._weights["embedding.weight"][list(ids)].ravel()), 0)
        return self._linear("output", self._linear("third", self._linear("second", hidden)))


class CausalTransformer(_Network):
    """Learned positions, then self-attention layers that normalise after each residual."""

    FILE = "token_transformer.npz"
    context = 10
    layers = 3

    def __init__(self) -> None:
        super().__init__(self.FILE)
        self._future = np.triu(np.full((self.context, self.context), -np.inf, np.float32), k=1)

    def logits(self, ids: Sequence[int]) -> Floats:
        """For the token after one to `context` ids."""
        hidden = self._weights["embedding.weight"][list(ids)] + self._weights["positions.weight"][: len(ids)]
        for layer in (f"layers.{index}" for index in range(self.layers)):
            hidden = self._norm(f"{layer}.norm1", hidden + self._attention(f"{layer}.self_attn", hidden))
            inner = np.maximum(self._linear(f"{layer}.linear1", hidden), 0)
            hidden = self._norm(f"{layer}.norm2", hidden + self._linear(f"{layer}.linear2", inner))
        return self._linear("output", hidden[-1])

    def _attention(self, name: str, hidden: Floats) -> Floats:
        count, width = hidden.shape
        projected = hidden @ self._weights[f"{name}.in_proj_weight"].T + self._weights[f"{name}.in_proj_bias"]
        queries, keys, values = projected.reshape(count, 3, HEADS, -1).transpose(1, 2, 0, 3)
        scores = queries @ keys.transpose(0, 2, 1) / (width / HEADS) ** 0.5 + self._future[:count, :count]
        return self._linear(f"{name}.out_proj", (softmax(scores) @ values).transpose(1, 0, 2).reshape(count, width))

    def _norm(self, name: str, hidden: Floats) -> Floats:
        width = hidden.shape[-1]
        centred = hidden - hidden.sum(-1, keepdims=True) / width
        scaled: Floats = centred / np.sqrt((centred * centred).sum(-1, keepdims=True) / width + _NORM_EPSILON)
        return scaled * self._weights[f"{name}.weight"] + self._weights[f"{name}.bias"]


def softmax(logits: Floats) -> Floats:
    """Along the last axis."""
    raised = np.exp(logits - logits.max(-1, keepdims=True))
    shares: Floats = raised / raised.sum(-1, keepdims=True)
    return shares
