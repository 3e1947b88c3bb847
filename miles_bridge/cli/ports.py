"""`miles ports`: list the MIDI ports that `--in` and `--out` can name."""

from __future__ import annotations

import argparse
import sys
from contextlib import closing


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--midi-api", metavar="API", type=str.lower, help="alsa, jack, core or winmm")


def run(args: argparse.Namespace) -> None:
    from miles_bridge.drivers.midi_system import MidiSystem, NativeLog

    with NativeLog().capturing(), closing(MidiSystem(args.midi_api)) as system:
        rows = [(name, "--in") for name in system.ports("in")] + [(name, "--out") for name in system.ports("out")]
    for name, flag in rows:
        print(f"{name}\t{flag}")
    if not rows:
        print(f"No other program or device has a MIDI port on {system.name}.", file=sys.stderr)
