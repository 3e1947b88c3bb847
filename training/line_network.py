"""`miles_bridge.partners.sideman.network` in PyTorch."""

from __future__ import annotations

import numpy as np
import torch
from torch import Tensor, nn

from miles_bridge.partners.sideman.network import LAGS, MATCH_DEPTH, MOVES, SEEN_CHANNELS

_EMBEDDING, _WIDTH, _WAIT_WIDTH, _MOVE_WIDTH = 96, 256, 96, 256
_DROPOUT = 0.3


class TrainableLineNetwork(nn.Module):
    def __init__(self, vocabulary: int, channels: int, waits: int) -> None:
        super().__init__()
        self.parts = (len(MOVES), channels, 2 * LAGS, 2 * (MATCH_DEPTH + 1))
        self.embed = nn.EmbeddingBag(vocabulary, _EMBEDDING, mode="sum")
        self.seen = nn.Linear(12 * SEEN_CHANNELS, _EMBEDDING, bias=False)
        self.gru = nn.GRU(_EMBEDDING, _WIDTH)
        self.wait_hidden = nn.Linear(_WIDTH, _WAIT_WIDTH)
        self.wait = nn.Linear(_WAIT_WIDTH, waits)
        self.move_hidden = nn.Linear(_WIDTH, _MOVE_WIDTH, bias=False)
        self.move_seen = nn.Linear(12 * SEEN_CHANNELS, _MOVE_WIDTH, bias=False)
        self.move_wait = nn.Embedding(waits, _MOVE_WIDTH)
        self.move = nn.Linear(_MOVE_WIDTH, sum(self.parts))
        self.drop = nn.Dropout(_DROPOUT)
        nn.init.normal_(self.embed.weight, std=0.3)
        nn.init.normal_(self.move_wait.weight, std=0.1)

    def forward(
        self, ids: Tensor, channels: Tensor, echoes: Tensor, matches: Tensor, waits: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Logits of the wait and of the move. Every tensor is [note, line, ...]."""
        seen = channels[:, :, :SEEN_CHANNELS].flatten(2)
        embedded = self.embed(ids.flatten(0, 1)).unflatten(0, ids.shape[:2])
        state = self.drop(self.gru(self.drop(embedded + self.seen(seen)))[0])
        hidden = self.move_hidden(state) + self.move_seen(seen) + self.move_wait(waits)
        moves, marks, lags, runs = self.move(self.drop(hidden.relu())).split(self.parts, dim=-1)
        marked = (marks[..., None] * channels).sum(-2)[..., torch.from_numpy(MOVES % 12)]
        pulls = lags + runs.gather(-1, torch.cat([matches, matches + MATCH_DEPTH + 1], dim=-1))
        return self.wait(self.wait_hidden(state).relu()), (moves + marked).scatter_add(-1, echoes, pulls)

    def exported(self) -> dict[str, np.ndarray]:
        """The weights as the numpy network names them, with matrices as [in, out]."""
        arrays = {
            "embed": self.embed.weight,
            "move_wait": self.move_wait.weight,
            "gates": self.gru.weight_ih_l0.T,
            "gates_bias": self.gru.bias_ih_l0,
            "recur": self.gru.weight_hh_l0.T,
            "recur_bias": self.gru.bias_hh_l0,
        }
        for name, layer in self.named_children():
            if isinstance(layer, nn.Linear):
                arrays[name] = layer.weight.T
                if layer.bias is not None:
                    arrays[f"{name}_bias"] = layer.bias
        return {name: array.detach().numpy().astype(np.float16) for name, array in arrays.items()}
