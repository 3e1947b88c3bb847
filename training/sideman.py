"""Training `sideman`'s network."""

from __future__ import annotations

import math
import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from miles_bridge.music.phrase import Solo
from miles_bridge.partners import sideman
from miles_bridge.partners.sideman.chord_tables import KEY_CHANNEL
from miles_bridge.partners.sideman.network import LAGS, MATCH_DEPTH, MOVES, Sight
from miles_bridge.partners.sideman.network_input import FIELD_STARTS, TEMPO_FIELD, UNAIMED, VOCABULARY, WAIT_STEPS
from training.examples import examples
from training.line_network import TrainableLineNetwork

EPOCHS = 24
WEIGHTS = Path(sideman.__file__).with_name("sideman.npz")
PROBE = WEIGHTS.with_name("sideman_probe.npz")

_NOTES, _LINES = 64, 32
_RATE, _DECAY = 4e-3, 0.4
_AIMED_SHARE, _AIMED_RUN = 0.4, 16
_KEY_NOISE = 0.15


def train(solos: Sequence[Solo], held_out: Sequence[Solo]) -> None:
    """Write the weights, and PyTorch's output for a made-up input so that tests can check numpy against it."""
    started_s = time.process_time()
    torch.manual_seed(0)
    columns = [torch.cat(column) for column in zip(*_lines(solos), strict=True)]
    tests = _lines(held_out)
    count, channels = columns[1].shape[:2]
    network = TrainableLineNetwork(VOCABULARY, channels, len(WAIT_STEPS))
    print(f"sideman: {count} notes, {sum(weight.numel() for weight in network.parameters())} weights", flush=True)
    batches = count // (_NOTES * _LINES)
    optimiser = torch.optim.AdamW(network.parameters(), _RATE, weight_decay=_DECAY)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, _RATE, total_steps=EPOCHS * batches, pct_start=0.08)
    for epoch in range(EPOCHS):
        network.train()
        for _ in range(batches):
            rows = torch.arange(_NOTES)[:, None] + torch.randint(count - _NOTES, (_LINES,))
            aimed = (torch.rand(_NOTES // _AIMED_RUN, _LINES) < _AIMED_SHARE).repeat_interleave(_AIMED_RUN, dim=0)
            wait_loss, move_loss, _ = _losses(network, _blurred([column[rows] for column in columns]), aimed)
            optimiser.zero_grad()
            (wait_loss + move_loss).backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimiser.step()
            schedule.step()
        print(f"epoch {epoch + 1}: {_report(network, tests)}, {time.process_time() - started_s:.0f} s", flush=True)
    np.savez_compressed(WEIGHTS, **network.exported())
    np.savez_compressed(PROBE, **_probe(network.half().float(), channels))


def _lines(solos: Sequence[Solo]) -> list[list[Tensor]]:
    arrays = filter(None, (examples(solo.phrase) for solo in solos))
    return [[torch.from_numpy(np.ascontiguousarray(array)) for array in line] for line in arrays]


def _blurred(batch: list[Tensor]) -> list[Tensor]:
    """An exact key profile and tempo would tell the network which solo this is, and it would learn that by heart."""
    ids, channels = batch[:2]
    key = channels[:, :, KEY_CHANNEL]
    key += _KEY_NOISE * torch.randn_like(key)
    tempos = ids[:, :, TEMPO_FIELD] + torch.randint(-1, 2, (_LINES,))
    ids[:, :, TEMPO_FIELD] = tempos.clamp(FIELD_STARTS[TEMPO_FIELD], FIELD_STARTS[TEMPO_FIELD + 1] - 1)
    return batch


def _losses(network: TrainableLineNetwork, batch: list[Tensor], aimed: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Of the wait and of the move; and the share of moves guessed. Only `aimed` notes know where the phrase ends."""
    ids, *rest, waits, moves = batch
    ids = ids.clone()
    ids[..., -1] = torch.where(aimed, ids[..., -1], FIELD_STARTS[-1] + UNAIMED)
    wait_logits, move_logits = network(ids, *rest, waits)
    return (
        cross_entropy(wait_logits.flatten(0, 1), waits.flatten()),
        cross_entropy(move_logits.flatten(0, 1), moves.flatten()),
        (move_logits.argmax(-1) == moves).float().mean(),
    )


@torch.no_grad()
def _report(network: TrainableLineNetwork, lines: list[list[Tensor]]) -> str:
    network.eval()
    losses = [_losses(network, [column[:, None] for column in line], torch.tensor(False)) for line in lines]
    wait, move, guessed = np.average(losses, axis=0, weights=[len(line[0]) for line in lines])
    return f"held-out perplexity {math.exp(move):.2f} for pitch (top-1 {guessed:.1%}), {math.exp(wait):.2f} for rhythm"


@torch.no_grad()
def _probe(network: TrainableLineNetwork, channels: int) -> dict[str, np.ndarray]:
    rng, notes = np.random.default_rng(0), 24
    sight = Sight(
        rng.integers(FIELD_STARTS, [*FIELD_STARTS[1:], VOCABULARY], (notes, len(FIELD_STARTS))),
        (rng.random((notes, channels, 12)) < 0.2).astype(np.float32),
        rng.integers(len(MOVES), size=(notes, 2 * LAGS)),
        rng.integers(MATCH_DEPTH + 1, size=(notes, LAGS)),
    )
    waits = rng.integers(len(WAIT_STEPS), size=notes)
    wait_logits, move_logits = network.eval()(*(torch.from_numpy(array)[:, None] for array in (*sight, waits)))
    outputs = {"wait_logits": wait_logits[:, 0].numpy(), "move_logits": move_logits[:, 0].numpy()}
    return {**sight._asdict(), "waits": waits, **outputs}
