"""`miles evaluate`."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Callable
from pathlib import Path

from miles_bridge.app.processes.pool import MOST_PROCESSES, pool_of, usual_processes
from miles_bridge.cli.sheet import add_chart_arguments, chart_from
from miles_bridge.corpus.store import Corpus
from miles_bridge.errors import MilesError, command_line
from miles_bridge.evaluation.calls import read_phrase
from miles_bridge.evaluation.outputs import destination_for, write_evaluation
from miles_bridge.evaluation.report import VIEWS, evaluation_json, evaluation_text
from miles_bridge.evaluation.run import EvaluationPlan, evaluate
from miles_bridge.folders import corpus_folder
from miles_bridge.partners.registry import check_partner, partners

_MOST_TEMPERATURES = 10
_PLAIN_OPTIONS = ("seed", "fours", "examples", "book", "song", "bars", "transpose", "key", "phrase")


def _whole(lowest: int, highest: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if not (text.isdecimal() and len(text) < 20 and lowest <= int(text) <= highest):
            raise argparse.ArgumentTypeError(f"must be a whole number from {lowest} to {highest}, not {text!r}")
        return int(text)

    return number


def _views(text: str) -> tuple[str, ...]:
    names = {name: name for name in VIEWS} | {str(number): name for number, name in enumerate(VIEWS, 1)}
    words = text.lower().replace(",", " ").split()
    if not words or not set(words) <= set(names):
        raise argparse.ArgumentTypeError(f"must be some of {','.join(VIEWS)}, or their numbers, not {text!r}")
    return tuple(view for view in VIEWS if view in {names[word] for word in words})


def _temperatures(text: str) -> tuple[float, ...]:
    try:
        values = tuple(map(float, text.replace(",", " ").split()))
    except ValueError:
        values = ()
    if not 1 <= len(values) <= _MOST_TEMPERATURES or not all(0 <= value <= 1 for value in values):
        limits = f"up to {_MOST_TEMPERATURES} numbers from 0 to 1, such as 0.2,0.8"
        raise argparse.ArgumentTypeError(f"must be {limits}, not {text!r}")
    return values


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("partners", metavar="PARTNER", nargs="*", help="names, or FILE.py:CLASS (default: all)")
    add("--partner", action="append", default=[], help=argparse.SUPPRESS)
    add("-o", "--output", type=Path, help="a new folder, or a new .html file (default: evaluation, numbered if taken)")
    add("--views", type=_views, default=VIEWS, help=f"some of {','.join(VIEWS)} (default: all)")
    add("--sheet", action="append", default=[], help="use rule-made calls over this chart; repeat it for more")
    add("--seed", metavar="N", type=_whole(0, 2**62), default=0, help="(default: 0)")
    add("--fours", metavar="N", type=_whole(1, 2000), default=48, help="answers by each partner (default: 48)")
    add("--examples", metavar="N", type=_whole(1, 50), default=2, help="of those, how many to read (default: 2)")
    add("--book", metavar="N", type=_whole(1, 50), default=3, help="and how many go in the book (default: 3)")
    add("--phrase", metavar="FILE", type=Path, help="a MIDI or MusicXML phrase to continue, from bar 1 of --sheet")
    add("--track", action="append", default=[], help="the phrase's track, by name or number")
    add("--temperatures", metavar="LIST", type=_temperatures, default=(0.1, 0.5, 0.9), help="(default: 0.1,0.5,0.9)")
    add("--jobs", metavar="N", type=_whole(1, 60), help=f"processes (default: one a core, up to {MOST_PROCESSES})")
    add("--json", action="store_true", help="print the results as JSON, not as a table")
    add_chart_arguments(parser)
    parser.set_defaults(default_of=parser.get_default)


def run(args: argparse.Namespace) -> None:
    named = list(dict.fromkeys(args.partners + args.partner))
    for name in named:
        check_partner(name)
    for option in ("phrase", "song", "bars", "transpose", "key"):
        if getattr(args, option) and not args.sheet:
            raise MilesError(f"--{option} needs --sheet, which names the chart")
    destination = destination_for(args.output)
    charts = [chart_from(sheet, args) for sheet in args.sheet]
    phrase = read_phrase(args.phrase, charts[0], args.track) if args.phrase else None
    sizes = args.seed, args.fours, args.examples, args.book
    plan = EvaluationPlan(
        named or [*partners()],
        args.views,
        *sizes,
        args.temperatures,
        charts,
        phrase,
        _command(named, args),
        destination.folder,
    )
    solos = Corpus(corpus_folder()).solos()
    destination.report.parent.mkdir(parents=True, exist_ok=True)
    with pool_of(args.jobs or usual_processes()) as pool:
        found, files = evaluate(plan, solos, pool)
    write_evaluation(found, files, destination)
    text = evaluation_json(found) if args.json else evaluation_text(found)
    sys.stdout.buffer.write(text.encode(sys.stdout.encoding or "utf-8", "replace"))
    sys.stdout.flush()
    for faults in found.faults.values():
        print(f"miles: {faults[0]}", file=sys.stderr)
    print(f"miles: wrote {destination.report}", file=sys.stderr)


def _command(named: list[str], args: argparse.Namespace) -> str:
    """The command that gives the same results."""
    words = ["miles", "evaluate", *named]
    for option in (*_PLAIN_OPTIONS, "views", "temperatures", "sheet", "track"):
        if (value := getattr(args, option)) != args.default_of(option):
            values = (
                value if isinstance(value, list) else [",".join(map(str, value)) if isinstance(value, tuple) else value]
            )
            words += [word for one in values for word in (f"--{option}", str(one))]
    return command_line(*words)
