"""Train the shipped networks on the Weimar Jazz Database: `python -m training PATH`."""

from __future__ import annotations

import argparse
import sys
from importlib import import_module
from pathlib import Path

from miles_bridge.corpus.weimar import read_weimar
from miles_bridge.errors import MilesError
from training.split import split

TRAINERS = {"sideman": "training.sideman", "tokens": "training.token_models"}


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("path", type=Path, help="wjazzd.db, or a folder with its tables as CSV")
    parser.add_argument("--only", choices=TRAINERS, help="train just these networks")
    parser.add_argument("--threads", type=int, default=1, help="the weights depend on it slightly (default: 1)")
    args = parser.parse_args()
    try:
        import_module("torch").set_num_threads(args.threads)
        solos, held_out = split(read_weimar(args.path))
    except ModuleNotFoundError:
        print("training: PyTorch is not installed; run 'pip install torch'", file=sys.stderr)
        return 1
    except MilesError as error:
        print(f"training: {error}", file=sys.stderr)
        return 1
    print(f"{len(solos)} solos to train on, {len(held_out)} held out")
    for name in [args.only] if args.only else TRAINERS:
        import_module(TRAINERS[name]).train(solos, held_out)
    return 0


if __name__ == "__main__":
    sys.exit(main())
