"""Training the network of `miles_bridge.partners.sideman.touch`."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from miles_bridge.partners.sideman.touch import TOUCH_VOCABULARY
from training.examples import Example

_WIDTH, _EPOCHS, _BATCH, _RATE = 64, 8, 512, 5e-3


def trained_touch(examples: Sequence[Example], tests: Sequence[Example]) -> dict[str, np.ndarray]:
    """A prediction is flatter than any player, so its velocities are widened to the soloists' spread."""
    ids, touch = _columns(examples)
    mean, spread = touch.mean(0), touch.std(0)
    embed, hidden, out = (
        nn.EmbeddingBag(TOUCH_VOCABULARY, _WIDTH, mode="sum"),
        nn.Linear(_WIDTH, _WIDTH),
        nn.Linear(_WIDTH, 3),
    )
    nn.init.normal_(embed.weight, std=0.1)
    network = nn.Sequential(embed, nn.ReLU(), nn.Dropout(0.1), hidden, nn.ReLU(), out)
    optimiser = torch.optim.AdamW(network.parameters(), _RATE, weight_decay=0.2)
    steps = _EPOCHS * len(ids) // _BATCH
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, _RATE, total_steps=steps)
    for _ in range(steps):
        rows = torch.randint(len(ids), (_BATCH,))
        optimiser.zero_grad()
        nn.functional.smooth_l1_loss(network(ids[rows]), (touch[rows] - mean) / spread).backward()
        optimiser.step()
        schedule.step()
    with torch.no_grad():
        test_ids, played = _columns(tests)
        guessed = network.eval()(test_ids)
        for name, guess, truth in zip(("loudness", "length", "lay-back"), guessed.T, played.T, strict=True):
            print(f"{name}: held-out correlation {np.corrcoef(guess, truth)[0, 1]:.2f}", flush=True)
        spread[0] /= network(ids)[:, 0].std()
        arrays = {
            "touch_embed": embed.weight,
            "touch_hidden": hidden.weight.T,
            "touch_hidden_bias": hidden.bias,
            "touch": out.weight.T * spread,
            "touch_bias": out.bias * spread + mean,
        }
        return {name: array.detach().numpy().astype(np.float16) for name, array in arrays.items()}


def _columns(examples: Sequence[Example]) -> tuple[Tensor, Tensor]:
    ids, touch = np.concatenate([e.surroundings for e in examples]), np.concatenate([e.touch for e in examples])
    return torch.from_numpy(ids), torch.from_numpy(touch)
