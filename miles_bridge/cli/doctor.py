"""`miles doctor`: check ports, sync and routing."""

from __future__ import annotations

import argparse
import textwrap
from collections.abc import Iterator
from contextlib import ExitStack
from typing import TYPE_CHECKING

from miles_bridge.cli.options import add_settings, applied, changes_from
from miles_bridge.errors import MilesError

if TYPE_CHECKING:
    from miles_bridge.app.doctor import Finding

MAX_SECONDS = 600


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seconds", type=float, default=6.0, help="how long to listen (default: 6)")
    parser.add_argument("--latency", action="store_true", help="measure a loop from MILES Out through the DAW and back")
    parser.add_argument("--save", action="store_true", help="measure that loop, and store the latency offsets")
    add_settings(parser, "doctor")


def run(args: argparse.Namespace) -> int:
    from miles_bridge.drivers.midi_system import NativeLog

    if not 0 <= args.seconds <= MAX_SECONDS:
        raise MilesError(f"--seconds takes a number from 0 to {MAX_SECONDS}, not {args.seconds:g}")
    faults = 0
    with NativeLog().capturing(), ExitStack() as stack:
        for finding in _findings(args, stack):
            faults += finding.verdict == "fix"
            print(f"{finding.verdict:5}{finding.subject:13}{finding.found}", flush=True)
            if finding.advice:
                print(textwrap.fill(finding.advice, 100, initial_indent=" " * 18, subsequent_indent=" " * 18))
    return min(faults, 1)


def _findings(args: argparse.Namespace, stack: ExitStack) -> Iterator[Finding]:
    from miles_bridge.app.doctor import Finding, link_finding, listen, midi_findings, port_findings
    from miles_bridge.app.processes.window import WINDOW_FIX, missing_display, window_can_open
    from miles_bridge.app.settings_file import read_settings, store_settings
    from miles_bridge.drivers.midi_system import MidiSystem
    from miles_bridge.drivers.ports import MidiPorts
    from miles_bridge.folders import settings_file

    stored, complaint = read_settings(settings_file())
    settings, ports = applied(stored, changes_from(args)), None
    yield (
        Finding("fix", "Settings", "damaged", complaint)
        if complaint
        else Finding("ok", "Settings", str(settings_file()))
    )
    if notice := missing_display():
        yield Finding("note", "Window", "no display", notice.text)
    elif window_can_open():
        yield Finding("ok", "Window", "it can open")
    else:
        yield Finding("fix", "Window", "it cannot open", WINDOW_FIX)
    try:
        system = MidiSystem(settings.midi_api)
    except MilesError as error:
        yield Finding("fix", "MIDI system", "none", f"MILES cannot check ports, notes, clock or feedback, as {error}.")
    else:
        stack.callback(system.close)
        ports = MidiPorts(system, virtual=True, notify=lambda notice: None)
        ports.plug(settings)
        yield from port_findings(system, ports)
        print(f"Listening for {args.seconds:g} s. Play some notes, and press play in the DAW.", flush=True)
    heard = listen(ports, settings, args.seconds if ports else 0.0)
    yield link_finding(heard)
    if ports is not None:
        yield from midi_findings(heard, settings, args.latency or args.save)
    if args.save and heard.round_trip_ms is not None:
        half_ms = round(heard.round_trip_ms / 2, 1)
        store_settings(settings_file(), {"input_latency_ms": half_ms, "output_latency_ms": half_ms})
        yield Finding("ok", "Settings", f"both offsets stored as {half_ms} ms")
