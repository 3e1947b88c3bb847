"""`miles doctor`: check ports, sync and routing."""

from __future__ import annotations

import argparse
import textwrap
from contextlib import ExitStack
from functools import partial

from miles_bridge.cli.options import add_settings, applied, changes_from
from miles_bridge.errors import MilesError

MAX_SECONDS = 600


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seconds", type=float, default=6.0, help="how long to listen (default: 6)")
    parser.add_argument("--latency", action="store_true", help="measure a loop from MILES Out through the DAW and back")
    parser.add_argument("--save", action="store_true", help="measure that loop, and store the latency offsets")
    add_settings(parser, "doctor")


def run(args: argparse.Namespace) -> int:
    from miles_bridge.app.doctor_run import findings
    from miles_bridge.app.settings_file import read_settings
    from miles_bridge.drivers.midi_system import NativeLog
    from miles_bridge.folders import settings_file

    if not 0 <= args.seconds <= MAX_SECONDS:
        raise MilesError(f"--seconds takes a number from 0 to {MAX_SECONDS}, not {args.seconds:g}")
    stored, complaint = read_settings(settings_file())
    settings, faults = applied(stored, changes_from(args)), 0
    say = partial(print, flush=True)
    with NativeLog().capturing(), ExitStack() as stack:
        for finding in findings(settings, complaint, args.seconds, stack, say, latency=args.latency, save=args.save):
            faults += finding.verdict == "fix"
            print(f"{finding.verdict:5}{finding.subject:13}{finding.found}", flush=True)
            if finding.advice:
                print(textwrap.fill(finding.advice, 100, initial_indent=" " * 18, subsequent_indent=" " * 18))
    return min(faults, 1)
