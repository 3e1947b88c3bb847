"""The doctor's checks, in the order in which they are run."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import ExitStack

from miles_bridge.app.doctor import Finding, downbeat_findings, link_finding, listen, midi_findings, port_findings
from miles_bridge.app.processes.sound_check import check_sound
from miles_bridge.app.processes.window import WINDOW_FIX, missing_display, window_can_open
from miles_bridge.app.settings_file import store_settings
from miles_bridge.drivers.midi_system import MidiSystem
from miles_bridge.drivers.ports import MidiPorts
from miles_bridge.errors import MilesError
from miles_bridge.folders import settings_file
from miles_bridge.protocol.settings import Settings


def findings(
    settings: Settings,
    complaint: str,
    seconds: float,
    stack: ExitStack,
    say: Callable[[str], None],
    *,
    latency: bool,
    save: bool,
) -> Iterator[Finding]:
    """`complaint` is what reading the settings file found. The ports stay open until `stack` closes."""
    ports = None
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
    yield _sound_finding(settings)
    try:
        system = MidiSystem(settings.midi_api)
    except MilesError as error:
        yield Finding("fix", "MIDI system", "none", f"MILES cannot check ports, notes, clock or feedback, as {error}.")
    else:
        stack.callback(system.close)
        ports = MidiPorts(system, virtual=True, notify=lambda notice: None, finds=True)
        ports.plug(settings)
        yield from port_findings(system, ports)
        say(f"Listening for {seconds:g} s. Play some notes, and press play in the DAW.")
    heard = listen(ports, settings, seconds if ports else 0.0)
    yield link_finding(heard)
    yield from downbeat_findings(heard, settings)
    if ports is not None:
        yield from midi_findings(heard, settings, latency or save)
    if save and heard.round_trip_ms is not None:
        half_ms = round(heard.round_trip_ms / 2, 1)
        store_settings(settings_file(), {"input_latency_ms": half_ms, "output_latency_ms": half_ms})
        yield Finding("ok", "Settings", f"both offsets stored as {half_ms} ms")


def _sound_finding(settings: Settings) -> Finding:
    """With a DAW or a synth MILES needs no sound of its own, so its absence is a fault only if it was asked for."""
    if settings.sound == "off":
        return Finding("note", "Sound", "off, as --sound says")
    plays, sentence = check_sound(settings)
    if plays:
        return Finding("ok", "Sound", sentence)
    return Finding("fix" if settings.sound == "on" or settings.soundfont else "note", "Sound", "silent", sentence)
