"""Training `sideman`'s networks."""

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
from miles_bridge.partners.sideman.network_input import (
    FIELD_STARTS,
    PACE_FIELD,
    TEMPO_FIELD,
    TIME_LEFT_FIELD,
    VOCABULARY,
    WAIT_STEPS,
)
from training.examples import Example, countdowns, example_of
from training.line_network import TrainableLineNetwork
from training.touch_network import trained_touch

EPOCHS = 28
WEIGHTS = Path(sideman.__file__).with_name("sideman.npz")
PROBE = WEIGHTS.with_name("sideman_probe.npz")

_NOTES, _LINES = 64, 32
_RATE, _DECAY = 4e-3, 0.4
_KEY_NOISE = 0.15


def train(solos: Sequence[Solo], held_out: Sequence[Solo]) -> None:
    """Write the weights, and PyTorch's output for a made-up input so that tests can check numpy against it."""
    started_s = time.process_time()
    torch.manual_seed(0)
    rng, examples, tests = np.random.default_rng(0), _examples(solos), _examples(held_out)
    touch = trained_touch(examples, tests)
    columns = [torch.cat(column) for column in zip(*map(_tensors, examples), strict=True)]
    test_lines = [_counted_down(_tensors(test), [test], rng) for test in tests]
    count, channels = columns[1].shape[:2]
    network = TrainableLineNetwork(VOCABULARY, channels, len(WAIT_STEPS))
    print(f"sideman: {count} notes, {sum(weight.numel() for weight in network.parameters())} weights", flush=True)
    batches = count // (_NOTES * _LINES)
    optimiser = torch.optim.AdamW(network.parameters(), _RATE, weight_decay=_DECAY)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, _RATE, total_steps=EPOCHS * batches, pct_start=0.08)
    for epoch in range(EPOCHS):
        network.train()
        counted = _counted_down(columns, examples, rng)
        for _ in range(batches):
            rows = torch.arange(_NOTES)[:, None] + torch.randint(count - _NOTES, (_LINES,))
            wait_loss, move_loss, _ = _losses(network, _blurred([column[rows] for column in counted]))
            optimiser.zero_grad()
            (wait_loss + move_loss).backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimiser.step()
            schedule.step()
        print(f"epoch {epoch + 1}: {_report(network, test_lines)}, {time.process_time() - started_s:.0f} s", flush=True)
    np.savez_compressed(WEIGHTS, **network.exported(), **touch)
    np.savez_compressed(PROBE, **_probe(network.half().float(), channels))


def _examples(solos: Sequence[Solo]) -> list[Example]:
    return [example for solo in solos if (example := example_of(solo.phrase))]


def _tensors(example: Example) -> list[Tensor]:
    return [torch.from_numpy(np.ascontiguousarray(array)) for array in (*example.sight, example.waits, example.moves)]


def _counted_down(columns: list[Tensor], examples: Sequence[Example], rng: np.random.Generator) -> list[Tensor]:
    ids, drawn = columns[0].clone(), np.concatenate([countdowns(example.steps, rng) for example in examples])
    ids[:, PACE_FIELD : TIME_LEFT_FIELD + 1] += torch.from_numpy(drawn)
    return [ids, *columns[1:]]


def _blurred(batch: list[Tensor]) -> list[Tensor]:
    """An exact key profile and tempo would tell the network which solo this is, and it would learn that by heart."""
    ids, channels = batch[:2]
    key = channels[:, :, KEY_CHANNEL]
    key += _KEY_NOISE * torch.randn_like(key)
    tempos = ids[:, :, TEMPO_FIELD] + torch.randint(-1, 2, (_LINES,))
    ids[:, :, TEMPO_FIELD] = tempos.clamp(FIELD_STARTS[TEMPO_FIELD], FIELD_STARTS[TEMPO_FIELD + 1] - 1)
    return batch


def _losses(network: TrainableLineNetwork, batch: list[Tensor]) -> tuple[Tensor, Tensor, Tensor]:
    """Of the wait and of the move; and the share of moves guessed."""
    *sight, waits, moves = batch
    wait_logits, move_logits = network(*sight, waits)
    return (
        cross_entropy(wait_logits.flatten(0, 1), waits.flatten()),
        cross_entropy(move_logits.flatten(0, 1), moves.flatten()),
        (move_logits.argmax(-1) == moves).float().mean(),
    )


@torch.no_grad()
def _report(network: TrainableLineNetwork, lines: list[list[Tensor]]) -> str:
    network.eval()
    losses = [_losses(network, [column[:, None] for column in line]) for line in lines]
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
