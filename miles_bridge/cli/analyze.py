"""`miles analyze`."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from miles_bridge.analysis.outputs import STDOUT, outputs_of
from miles_bridge.analysis.report_files import Format
from miles_bridge.analysis.sources import MIDI_SUFFIXES, Export, read_takes
from miles_bridge.analysis.tables import printable
from miles_bridge.analysis.turns import measured
from miles_bridge.cli.options import add_settings, applied, changes_from
from miles_bridge.cli.sheet import add_chart_arguments, chart_from
from miles_bridge.errors import MilesError
from miles_bridge.folders import takes_folder
from miles_bridge.formats.files import write_whole
from miles_bridge.music.take import Take
from miles_bridge.protocol.settings import DECLARED, Settings

_SCORES_WORTH_A_PROCESS = 8
_HELP = {
    Format.JSON: "every feature of every turn",
    Format.CSV: "the same, one row a turn",
    Format.HTML: "a page with the piano roll, plots and playback",
    Format.MUSICXML: "notation with chord symbols; for several takes FILE is a folder",
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("takes", metavar="TAKE", nargs="*", help="takes or folders of them (default: all your takes)")
    output = parser.add_argument_group("output", "Without FILE it is printed. With none of these, a summary is.")
    for kind, holds in _HELP.items():
        output.add_argument(f"--{kind.value}", metavar="FILE", nargs="?", const=STDOUT, help=holds)
    daw = parser.add_argument_group("a DAW's own MIDI export")
    daw.add_argument("--sheet", help="the chart that was played")
    for side, whose in (("player", "your"), ("miles", "MILES's")):
        hint = f"{whose} track, by name or number; repeat it for more"
        daw.add_argument(f"--{side}", f"--{side}-track", metavar="TRACK", action="append", default=[], help=hint)
    add_settings(parser, "analyze")
    add_chart_arguments(parser)


def run(args: argparse.Namespace) -> None:
    paths, outputs = _paths_and_outputs(args)
    takes = [measured(name, take) for name, take in read_takes(paths, _export(args), _say, Format.HTML in outputs)]
    for target, data in outputs_of(outputs, takes, _scores):
        if target == STDOUT:
            sys.stdout.buffer.write(data)
        else:
            write_whole(Path(target), data)
            _say(f"wrote {target}")
    if not outputs:
        from miles_bridge.analysis.summary import takes_text

        sys.stdout.buffer.write(takes_text(takes).encode(sys.stdout.encoding or "utf-8", "replace"))


def _say(text: str) -> None:
    print(f"miles: {printable(text)}", file=sys.stderr)


def _paths_and_outputs(args: argparse.Namespace) -> tuple[list[Path], dict[Format, str]]:
    """In `--json take.mid` the take is no output, though argparse reads it as one."""
    paths, outputs = [Path(take) for take in args.takes], {}
    for kind in Format:
        if (target := getattr(args, kind.value)) is not None:
            holds_takes = Path(target).is_dir() and kind is not Format.MUSICXML and not args.takes
            if Path(target).suffix.lower() in MIDI_SUFFIXES or holds_takes:
                paths.insert(0, Path(target))
                target = STDOUT
            outputs[kind] = STDOUT if target == "/dev/stdout" else target
    if len({Path(target).resolve() for target in outputs.values()}) < len(outputs):
        raise MilesError(f"give each of --{' and --'.join(kind.value for kind in outputs)} a file of its own")
    if not paths and not takes_folder().is_dir():
        raise MilesError(f"there are no takes in {takes_folder()} yet; play one, or name a file")
    return paths or [takes_folder()], outputs


def _export(args: argparse.Namespace) -> Export | None:
    changes = changes_from(args)
    if args.sheet is None:
        others = [name for name in ("player", "miles", "song", "bars", "transpose", "key") if getattr(args, name)]
        if stray := [*(DECLARED[name].flag for name in changes), *(f"--{name}" for name in others)]:
            raise MilesError(f"{stray[0]} describes a DAW's export, so it needs --sheet")
        return None
    settings = applied(Settings(), changes)
    return Export(chart_from(args.sheet, args), settings, args.player, args.miles)


def _scores(takes: Sequence[Take]) -> list[bytes]:
    from miles_bridge.analysis.notation import take_musicxml
    from miles_bridge.app.processes.pool import pool_of, usual_processes

    with pool_of(min(len(takes) // _SCORES_WORTH_A_PROCESS, usual_processes())) as pool:
        return pool.map("Writing scores", take_musicxml, takes)
