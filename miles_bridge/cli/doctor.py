"""`miles doctor`: check ports, sync and routing."""

from __future__ import annotations

import argparse
import textwrap
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from miles_bridge.cli.options import add_settings, applied, changes_from
from miles_bridge.errors import MilesError

MAX_SECONDS = 600
_REPORT = "miles-report.txt"
_INDENT = " " * 18


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seconds", type=float, default=6.0, help="how long to listen (default: 6)")
    parser.add_argument("--latency", action="store_true", help="measure a loop from MILES Out through the DAW and back")
    parser.add_argument("--save", action="store_true", help="measure that loop, and store the latency offsets")
    hint = f"also write a file for a bug report, with no paths or user names (default: {_REPORT})"
    parser.add_argument("--report", nargs="?", const=_REPORT, type=Path, metavar="FILE", help=hint)
    add_settings(parser, "doctor")


def run(args: argparse.Namespace) -> int:
    from miles_bridge.app.doctor_report import report_text
    from miles_bridge.app.doctor_run import findings
    from miles_bridge.app.settings_file import read_settings
    from miles_bridge.drivers.midi_system import NativeLog
    from miles_bridge.folders import settings_file
    from miles_bridge.formats.files import write_whole

    if not 0 <= args.seconds <= MAX_SECONDS:
        raise MilesError(f"--seconds takes a number from 0 to {MAX_SECONDS}, not {args.seconds:g}")
    stored, complaint = read_settings(settings_file())
    settings, faults = applied(stored, changes_from(args)), 0
    say = partial(print, flush=True)
    lines: list[str] = []
    try:
        with NativeLog().capturing(), ExitStack() as stack:
            for found in findings(settings, complaint, args.seconds, stack, say, latency=args.latency, save=args.save):
                faults += found.verdict == "fix"
                lines.append(f"{found.verdict:5}{found.subject:13}{found.found}")
                say(lines[-1])
                if found.advice:
                    lines.append(_INDENT + found.advice)
                    say(textwrap.fill(found.advice, 100, initial_indent=_INDENT, subsequent_indent=_INDENT))
    except Exception as error:
        lines.append(f"The doctor itself failed with {type(error).__name__}: {error}")
        raise
    finally:
        if args.report:
            write_whole(args.report, report_text(lines, settings).encode())
            say(f"Wrote {args.report.absolute()}. Read it before you attach it, since it names your devices.")
    return min(faults, 1)
