"""What `miles answer` and `miles solo` share: their options, and writing a take for each alternative."""

from __future__ import annotations

import argparse
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from miles_bridge.cli.options import add_settings, applied, changes_from
from miles_bridge.cli.sheet import add_chart_arguments
from miles_bridge.errors import MilesError
from miles_bridge.music.chart import Chart
from miles_bridge.music.midi_events import MidiEvent
from miles_bridge.music.take import Take, Tempo
from miles_bridge.protocol.settings import DECLARED, Settings
from miles_bridge.protocol.settings.band import BandPage

MAX_ALTERNATIVES = 100


def add_arguments(parser: argparse.ArgumentParser, command: str) -> None:
    parser.add_argument("sheet", metavar="SHEET", help="a chart or MIDI file, a bundled tune's name, or chords")
    parser.add_argument("-o", "--output", metavar="OUT.mid", type=Path, required=True, help="the take to write")
    parser.add_argument("--alternatives", metavar="N", type=int, default=1, help="write OUT.mid, OUT-2.mid and so on")
    parser.add_argument("--band", action="store_true", help="add bass, drums and comping")
    add_chart_arguments(parser)
    add_settings(parser, command)


def settings_from(args: argparse.Namespace) -> Settings:
    changes = changes_from(args)
    settings = applied(Settings(), changes)
    if not args.band and (idle := next((name for name in changes if DECLARED[name].page is BandPage), None)):
        raise MilesError(f"{DECLARED[idle].flag} has no effect without --band")
    return settings


def outputs_from(args: argparse.Namespace, *inputs: Path) -> list[Path]:
    """Only these commands' own results may be replaced, since they can be made again."""
    from miles_bridge.takes.file import is_take, read_take

    if not 1 <= args.alternatives <= MAX_ALTERNATIVES:
        raise MilesError(f"--alternatives takes a whole number from 1 to {MAX_ALTERNATIVES}, not {args.alternatives}")
    first: Path = args.output
    paths = [first, *(first.parent / f"{first.stem}-{n}{first.suffix}" for n in range(2, args.alternatives + 1))]
    sources = [source for source in (*inputs, Path(args.sheet)) if os.path.isfile(source)]  # noqa: PTH113 - chords may be no path
    for path in filter(Path.exists, paths):
        if path.is_dir():
            raise MilesError(f"{path} is a folder; -o takes a file's name")
        remade = path.is_file() and (path.stat().st_size == 0 or (is_take(path) and not read_take(path).started))
        if not remade or any(map(path.samefile, sources)):
            raise MilesError(f"{path} already exists, and MILES will not overwrite it; choose another name")
    return paths


def write_takes(
    paths: Sequence[Path],
    chart: Chart,
    settings: Settings,
    events: Sequence[MidiEvent],
    tempos: Sequence[Tempo],
    band: bool,
    doubts: Iterable[str],
) -> Iterator[tuple[Path, Take]]:
    """Each has the next seed. Doubts and the partner's notices are printed once."""
    from miles_bridge.app.offline import trade
    from miles_bridge.formats.files import write_whole
    from miles_bridge.takes.file import take_bytes

    said = {""}

    def say(text: str) -> None:
        if text not in said:
            said.add(text)
            print(text, file=sys.stderr)

    for doubt in doubts:
        say(doubt)
    for index, path in enumerate(paths):
        seeded = replace(settings, seed=(settings.seed or 0) + index)
        take = trade(chart, seeded, events, tempos, band, notify=lambda notice: say(notice.text))
        write_whole(path, take_bytes(take))
        yield path, take
