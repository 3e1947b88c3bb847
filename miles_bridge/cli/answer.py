"""`miles answer`: trade with a recorded keyboard track."""

from __future__ import annotations

import argparse
import sys
from dataclasses import replace
from pathlib import Path

from miles_bridge.cli.options import add_settings, applied, changes_from
from miles_bridge.cli.sheet import add_chart_arguments, chart_from
from miles_bridge.errors import MilesError
from miles_bridge.protocol.settings import DECLARED, Settings
from miles_bridge.protocol.settings.band import BandPage

MAX_ALTERNATIVES = 100


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("sheet", metavar="SHEET", help="a chart file or a bundled tune's name")
    parser.add_argument("calls", metavar="CALLS.mid", type=Path, help="your playing, or a take")
    parser.add_argument("-o", "--output", metavar="OUT.mid", type=Path, required=True, help="the take to write")
    parser.add_argument("--track", action="append", help="the name or number of a track that you played; repeatable")
    parser.add_argument("--alternatives", metavar="N", type=int, default=1, help="write OUT.mid, OUT-2.mid and so on")
    parser.add_argument("--band", action="store_true", help="add bass, drums and comping")
    add_chart_arguments(parser)
    add_settings(parser, "answer")


def run(args: argparse.Namespace) -> None:
    from miles_bridge.app.offline import trade
    from miles_bridge.app.recorded_calls import RecordedCalls
    from miles_bridge.formats.files import write_whole
    from miles_bridge.takes.file import take_bytes

    changes = changes_from(args)
    settings = applied(Settings(), changes)
    if not args.band and (idle := next((name for name in changes if DECLARED[name].page is BandPage), None)):
        raise MilesError(f"{DECLARED[idle].flag} has no effect without --band")
    if not 1 <= args.alternatives <= MAX_ALTERNATIVES:
        raise MilesError(f"--alternatives takes a whole number from 1 to {MAX_ALTERNATIVES}, not {args.alternatives}")
    first: Path = args.output
    paths = [first, *(first.parent / f"{first.stem}-{n}{first.suffix}" for n in range(2, args.alternatives + 1))]
    for path in paths:
        _refuse_to_overwrite(path, args.calls)
    chart = chart_from(args.sheet, args)
    calls = RecordedCalls.read(args.calls, args.track, chart, settings)
    said = {""}

    def say(text: str) -> None:
        if text not in said:
            said.add(text)
            print(text, file=sys.stderr)

    for doubt in calls.doubts:
        say(doubt)
    for index, path in enumerate(paths):
        seed = (settings.seed or 0) + index
        seeded = replace(settings, seed=seed)
        take = trade(chart, seeded, calls.events, calls.tempos, band=args.band, notify=lambda notice: say(notice.text))
        write_whole(path, take_bytes(take))
        say(calls.unanswered(take))
        answers = sum(turn.side == "miles" for turn in take.turns)
        print(f"{path}: {answers} answer{'s' * (answers != 1)} by {take.partner}, seed {seed}")


def _refuse_to_overwrite(path: Path, calls: Path) -> None:
    """Only this command's own results may be replaced, since they can be made again."""
    from miles_bridge.takes.file import is_take, read_take

    if path.is_dir():
        raise MilesError(f"{path} is a folder; -o takes a file's name")
    if not path.exists():
        return
    remade = path.is_file() and (path.stat().st_size == 0 or (is_take(path) and not read_take(path).started))
    if not remade or path.samefile(calls):
        raise MilesError(f"{path} already exists, and MILES will not overwrite it; choose another name")
