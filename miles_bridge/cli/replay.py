"""`miles replay`: play a take through the ports, with its picture."""

from __future__ import annotations

import argparse
from pathlib import Path

from miles_bridge.cli.options import add_settings
from miles_bridge.cli.play import run_session
from miles_bridge.errors import MilesError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("take", metavar="TAKE", type=Path, help="a take that MILES saved")
    parser.add_argument("--turn", metavar="N", type=int, default=1, help="the turn to start from, counting from 1")
    parser.add_argument("--no-window", action="store_true", help="show one status line, and exit at the end")
    add_settings(parser, "replay")


def run(args: argparse.Namespace) -> None:
    from miles_bridge.protocol.timing import Rerun
    from miles_bridge.takes.file import read_take

    take = read_take(args.take)
    if not 1 <= args.turn <= len(take.turns):
        raise MilesError(f"--turn takes 1 to {len(take.turns)} for this take, not {args.turn}")
    run_session(args, "replay", rerun=Rerun(take, args.turn - 1))
