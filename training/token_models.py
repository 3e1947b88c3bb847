"""Training the networks of the `transformer` and `neural-net` partners."""

from __future__ import annotations

import math
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from miles_bridge.music.notes import shifted
from miles_bridge.music.phrase import Solo
from miles_bridge.partners.thesis import models
from miles_bridge.partners.thesis.models.token_networks import CausalTransformer, FeedForward
from miles_bridge.partners.thesis.tokens.pipelines import V1, V2, Pipeline
from training.token_networks import TrainableFeedForward, TrainableTransformer

_FOLDER = Path(models.__file__).parent
_PROBES = 8

_Network = TrainableFeedForward | TrainableTransformer


def train(solos: Sequence[Solo], held_out: Sequence[Solo]) -> None:
    """Write the weights, and PyTorch's output for made-up inputs so that tests can check numpy against it."""
    torch.manual_seed(0)
    transformer = TrainableTransformer(len(V1.alphabet))
    # The thesis pre-trains on Lakh melodies. The solos in other keys stand in for them.
    moved = torch.cat([_ids(V1, solos, semitones) for semitones in (-2, 3, 5)])
    tests = _ids(V1, held_out)
    _fit(transformer, moved, tests, epochs=10, batches=600, batch_size=32, rate=1e-3)
    _fit(transformer, _ids(V1, solos), tests, epochs=4, batches=600, batch_size=32, rate=1e-4)
    _save(transformer, CausalTransformer.FILE)

    torch.manual_seed(0)
    feed_forward = TrainableFeedForward(len(V2.alphabet))
    _fit(feed_forward, _ids(V2, solos), _ids(V2, held_out), epochs=50, batches=1000, batch_size=50, rate=1e-3)
    _save(feed_forward, FeedForward.FILE)


def _ids(pipeline: Pipeline, solos: Sequence[Solo], semitones: int = 0) -> Tensor:
    """All solos, end to end. Encoding ignores the chords, so only the notes are moved."""
    phrases = (replace(solo.phrase, notes=shifted(solo.phrase.notes, semitones=semitones)) for solo in solos)
    return torch.tensor([pipeline.alphabet.index(token) for phrase in phrases for token in pipeline.encode(phrase)])


def _fit(
    network: _Network, ids: Tensor, tests: Tensor, epochs: int, batches: int, batch_size: int, rate: float
) -> None:
    """An epoch is `batches` batches of windows drawn at random."""
    started_s = time.process_time()
    windows = ids.unfold(0, network.context + 1, 1)
    optimiser = torch.optim.Adam(network.parameters(), rate, fused=True)
    network.train()
    for _ in range(epochs * batches):
        batch = windows[torch.randint(len(windows), (batch_size,))]
        logits = network(batch[:, :-1])
        optimiser.zero_grad()
        cross_entropy(logits.flatten(0, 1), batch[:, -logits.shape[1] :].flatten()).backward()
        optimiser.step()
    shares = torch.bincount(ids, minlength=network.output.out_features) / len(ids)
    print(
        f"{type(network).__name__}: {len(ids)} tokens, held-out perplexity {_perplexity(network, tests):.2f} "
        f"({math.exp(-shares[tests].log().mean()):.2f} by frequency alone), {time.process_time() - started_s:.0f} s",
        flush=True,
    )


@torch.no_grad()
def _perplexity(network: _Network, ids: Tensor) -> float:
    """Of each token, given a full context."""
    windows = ids.unfold(0, network.context + 1, 1)
    logits = torch.cat([network.eval()(batch[:, :-1])[:, -1] for batch in windows.split(1024)])
    return math.exp(cross_entropy(logits, windows[:, -1]))


@torch.no_grad()
def _save(network: _Network, file_name: str) -> None:
    path = _FOLDER / file_name
    np.savez_compressed(path, **{name: weight.numpy() for name, weight in network.state_dict().items()})
    ids = torch.randint(network.output.out_features, (_PROBES, network.context))
    np.savez_compressed(path.with_stem(f"{path.stem}_probe"), ids=ids.numpy(), logits=network.eval()(ids).numpy())
