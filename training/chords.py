"""Train the chord network: `python -m training.chords POP909_CL WEIMAR`."""

from __future__ import annotations

import argparse
import time
from collections.abc import Sequence
from pathlib import Path
from random import Random

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, pad, relu

from miles_bridge.corpus.weimar import read_weimar
from miles_bridge.recognition.network import ABOVE, KINDS, REACHES, WEIGHTS, odds_of
from miles_bridge.recognition.network_input import CHANNELS
from training.chord_examples import UNLABELLED, Example, pop_songs, voiced

UPDATES = 12_000
_WIDTH, _TOLD = 48, 4
_ROWS, _BEATS = 10, 48
_VOICED_BEATS, _VOICED_ROWS = 500_000, 4
_RATE, _DECAY = 5e-3, 0.05
_GAP_BEATS = 4


class ChordNetwork(nn.Module):
    """`recognition/network.py`, for batches and with gradients."""

    def __init__(self) -> None:
        super().__init__()
        self.first = nn.Linear(12 * CHANNELS, _WIDTH)
        self.tell = nn.ModuleList(nn.Linear(_WIDTH, _TOLD) for _ in REACHES)
        self.mix = nn.ModuleList(nn.Linear(3 * _WIDTH + 12 * _TOLD, _WIDTH) for _ in REACHES)
        self.kind, self.bass, self.change = nn.Linear(_WIDTH, len(KINDS)), nn.Linear(_WIDTH, 12), nn.Linear(_WIDTH, 2)

    def forward(self, heard: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        def from_each_root(values: Tensor) -> Tensor:
            turns = torch.eye(12)[ABOVE.ravel()]
            return (turns @ values).reshape(*values.shape[:3], -1)

        state, beats = relu(self.first(from_each_root(heard))), heard.shape[1]
        for tell, mix, reach in zip(self.tell, self.mix, REACHES, strict=True):
            padded = pad(state, (0, 0, 0, 0, reach, reach))
            seen = torch.cat([padded[:, :beats], state, padded[:, 2 * reach :], from_each_root(tell(state))], -1)
            state = state + relu(mix(seen))
        return self.kind(state).flatten(2), self.bass(state), self.change(state.max(2).values)

    def loss(self, heard: Tensor, labels: Tensor) -> Tensor:
        chords, basses, changes = self(heard)
        known = labels[..., 0] != UNLABELLED
        roots, kinds, steps = labels[known].unbind(-1)
        pairs = known[:, 1:] & known[:, :-1]
        changed = (labels[:, 1:] != labels[:, :-1]).any(-1)
        return (
            cross_entropy(chords[known], roots * len(KINDS) + kinds)
            + 0.5 * cross_entropy(basses[known][torch.arange(len(roots)), roots], steps)
            + 0.5 * cross_entropy(changes[:, 1:][pairs], changed[pairs].long())
        )


def _joined(examples: Sequence[Example]) -> Example:
    gap = Example(np.zeros((_GAP_BEATS, 12, CHANNELS), np.float16), np.full((_GAP_BEATS, 3), UNLABELLED))
    return Example(*(np.concatenate(parts) for parts in zip(*(x for one in examples for x in (one, gap)), strict=True)))


def _right(songs: Sequence[Example], weights: dict[str, np.ndarray]) -> float:
    heard, labels = _joined(songs)
    best = odds_of(heard.astype(np.float32), weights).chords.reshape(len(heard), -1).argmax(1)
    return float(np.mean((best == labels[:, 0] * len(KINDS) + labels[:, 1])[labels[:, 0] != UNLABELLED]))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.chords", description=__doc__)
    parser.add_argument("pop", type=Path, help="a folder with POP909-CL's MIDI files and labels.csv.gz")
    parser.add_argument("weimar", type=Path, help="wjazzd.db, or a folder with its tables as CSV")
    parser.add_argument("--updates", type=int, default=UPDATES, help="how long to train (default: %(default)s)")
    args = parser.parse_args()
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(0)
    songs = pop_songs(args.pop)
    # Every ninth song, from the first, is for the final figures alone.
    checked = songs[4::27]
    trained = [song for index, song in enumerate(songs) if index % 9 and index % 27 != 4]
    passages = list(voiced(read_weimar(args.weimar), trained, _VOICED_BEATS, Random(0)))
    pools = ((_joined(trained), _ROWS - _VOICED_ROWS), (_joined(passages[200:]), _VOICED_ROWS))
    print(f"{len(trained)} songs and {len(passages) - 200} passages to train on, {len(checked)} songs to check by")
    network, rng = ChordNetwork(), np.random.default_rng(0)
    optimiser = torch.optim.AdamW(network.parameters(), _RATE, weight_decay=_DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, _RATE, total_steps=args.updates, pct_start=0.1)
    for update in range(1, args.updates + 1):
        picks = [(pool, rng.integers(len(pool.labels) - _BEATS, size=(n, 1)) + np.arange(_BEATS)) for pool, n in pools]
        heard = torch.from_numpy(np.concatenate([pool.heard[at] for pool, at in picks])).float()
        loss = network.loss(heard, torch.from_numpy(np.concatenate([pool.labels[at] for pool, at in picks])))
        optimiser.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        schedule.step()
        if update % 1000 == 0 or update == args.updates:
            weights = {name: value.numpy().astype(np.float16) for name, value in network.state_dict().items()}
            print(
                f"{update} updates, {time.process_time():.0f} s: root and kind right in "
                f"{_right(checked, weights):.3f} of pop beats, {_right(passages[:200], weights):.3f} of voiced ones",
                flush=True,
            )
    np.savez_compressed(WEIGHTS, **weights)


if __name__ == "__main__":
    main()
