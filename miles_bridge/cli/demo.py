"""`miles demo`: a session with the built-in pianist, which needs no MIDI system and never joins Link."""

from __future__ import annotations

import argparse

from miles_bridge.cli.play import add_session_arguments, run_session


def configure(parser: argparse.ArgumentParser) -> None:
    add_session_arguments(parser, "demo")
    parser.add_argument("--sync", dest="own_clock", choices=("auto", "internal"), help="always MILES's own clock")


def run(args: argparse.Namespace) -> None:
    run_session(args, "demo")
