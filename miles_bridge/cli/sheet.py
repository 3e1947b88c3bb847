"""`miles sheet`, and the chart options that other commands share."""

from __future__ import annotations

import argparse
import io
import json
import sys
from typing import TYPE_CHECKING

from miles_bridge.errors import MilesError

if TYPE_CHECKING:
    from miles_bridge.formats.charts import Reading
    from miles_bridge.music.chart import Chart


def add_chart_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("chart")
    group.add_argument("--song", metavar="TITLE", help="the song to pick from an iReal Pro playlist")
    group.add_argument("--bars", metavar="A-B", help="loop these written bars instead of the chorus")
    group.add_argument("--transpose", metavar="SEMITONES", type=int, default=0, help="move the chart up or down")
    group.add_argument("--key", metavar="KEY", help="move the chart to this key, such as Bb or Gm")
    group.add_argument("--chord-track", metavar="NAME", help="the track of a MIDI file that holds the chords")


def chart_from(source: str, args: argparse.Namespace) -> Chart:
    return _reading(source, args).chart


def _reading(source: str, args: argparse.Namespace) -> Reading:
    from miles_bridge.formats.charts import read_chart

    return read_chart(
        str(source),
        song=args.song,
        bars=args.bars,
        transpose=args.transpose,
        key=args.key,
        chord_track=args.chord_track,
    )


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("sheet", metavar="SHEET", help="a chart file, an iReal Pro link, a bundled tune or chords")
    parser.add_argument("--json", action="store_true", help="print the chorus as JSON")
    parser.add_argument("--list", action="store_true", help="print a playlist's titles, one a line")
    add_chart_arguments(parser)


def run(args: argparse.Namespace) -> None:
    from miles_bridge.formats.charts import song_titles
    from miles_bridge.formats.printout import chart_json, chart_page

    if args.list:
        if idle := next(
            (name for name in ("song", "bars", "transpose", "key", "chord_track") if getattr(args, name)), None
        ):
            raise MilesError(f"--{idle.replace('_', '-')} has no effect with --list, which prints only titles")
        titles = song_titles(args.sheet)
        text = json.dumps(titles) if args.json else "\n".join(titles)
    elif args.json:
        text = json.dumps(chart_json(_reading(args.sheet, args)))
    else:
        text = chart_page(_reading(args.sheet, args))
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A Windows pipe's own encoding cannot carry every title.
        sys.stdout.reconfigure(encoding="utf-8")
    print(text)
