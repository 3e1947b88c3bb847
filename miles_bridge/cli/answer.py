"""`miles answer`: trade with a recorded keyboard track."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from miles_bridge.cli.sheet import chart_from
from miles_bridge.cli.take_writing import add_arguments, outputs_from, settings_from, write_takes


def configure(parser: argparse.ArgumentParser) -> None:
    add_arguments(parser, "answer")
    parser.add_argument("calls", metavar="CALLS.mid", type=Path, help="your playing, or a take")
    parser.add_argument("--track", action="append", help="the name or number of a track that you played; repeatable")


def run(args: argparse.Namespace) -> None:
    from miles_bridge.app.recorded_calls import RecordedCalls

    settings, paths = settings_from(args), outputs_from(args, args.calls)
    chart = chart_from(args.sheet, args)
    calls = RecordedCalls.read(args.calls, args.track, chart, settings)
    for path, take in write_takes(paths, chart, settings, calls.events, calls.tempos, args.band, calls.doubts):
        if path == paths[0] and (remark := calls.unanswered(take)):
            print(remark, file=sys.stderr)
        answers = sum(turn.side == "miles" for turn in take.turns)
        print(f"{path}: {answers} answer{'s' * (answers != 1)} by {take.partner}, seed {take.seed}")
