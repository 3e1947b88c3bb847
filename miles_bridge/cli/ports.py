"""`miles ports`: list the MIDI ports that `--in` and `--out` can name."""

from __future__ import annotations

import argparse
import sys
from contextlib import closing

from miles_bridge.cli.options import add_settings


def configure(parser: argparse.ArgumentParser) -> None:
    add_settings(parser, "ports")


def run(args: argparse.Namespace) -> None:
    from miles_bridge.drivers.midi_system import MidiSystem, NativeLog

    with NativeLog().capturing(), closing(MidiSystem(getattr(args, "midi_api", None))) as system:
        rows = [(name, "--in") for name in system.ports("in")] + [(name, "--out") for name in system.ports("out")]
    for name, flag in rows:
        print(f"{name}\t{flag}")
    if not rows:
        print(f"No other program or device has a MIDI port on {system.name}.", file=sys.stderr)
