"""Listening to the user's rig for a few seconds, and saying what to fix."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from statistics import median
from time import perf_counter, sleep
from typing import Literal, NamedTuple

from miles_bridge.drivers.midi_system import WINDOWS_LOOPBACKS, MidiSystem
from miles_bridge.drivers.ports import ROLES, MidiPorts
from miles_bridge.engine.input.echo import RETURN_S
from miles_bridge.engine.input.intake import FEEDBACK_FIX
from miles_bridge.engine.setup_warnings import NO_START, no_notes
from miles_bridge.engine.sync.launch import SHIFT_FIX, UNCONFIRMED, shift_of
from miles_bridge.engine.sync.link import LinkState
from miles_bridge.engine.sync.midi_clock import ClockFollower
from miles_bridge.engine.sync.two_clocks import TWO_CLOCKS
from miles_bridge.music.midi_events import NOTE_OFF, NOTE_ON, is_channel_message, is_press
from miles_bridge.protocol.settings import DEFAULT_BPM, Settings

_PROBE_PITCHES = range(8)
"""Below any keyboard, and sent at the lowest velocity, so that they are neither heard nor taken for playing."""
_PROBE_GAP_S = 0.11
_JOIN_S = 3.0
"""How much longer to listen for a Link peer that has been heard but not yet joined."""
_USUAL_BAR_BEATS = 4


class Finding(NamedTuple):
    verdict: Literal["ok", "note", "fix"]
    subject: str
    found: str
    advice: str = ""


@dataclass
class Heard:
    notes: int = 0
    clock_bpm: float | None = None
    clock_started: bool = False
    two_clocks: bool = False
    link: LinkState | None = None
    link_started: bool = False
    start_beat: float | None = None
    """Where the clock's start fell, counted from the downbeat that MILES would take from Link."""
    round_trips_s: list[float] = field(default_factory=list)

    @property
    def round_trip_ms(self) -> float | None:
        return 1000 * median(self.round_trips_s) if len(self.round_trips_s) >= 3 else None


def port_findings(system: MidiSystem, ports: MidiPorts) -> Iterator[Finding]:
    listed = ports.scan()
    yield Finding("ok", "MIDI system", system.name)
    if troubles := [trouble for role in (*ROLES, "loopback") if (trouble := ports.trouble(role))]:
        yield Finding("fix", "Ports", troubles[0], "'miles ports' lists what --in and --out can name.")
    elif not system.has_virtual_ports and not ("MILES In" in listed.inputs and "MILES Out" in listed.outputs):
        yield Finding("note", "Ports", "no loopback ports", WINDOWS_LOOPBACKS)
    elif listed.own_in != "MILES In":
        advice = "Quit it first: the DAW is connected to its ports, and not to these."
        yield Finding("fix", "Ports", "another MILES is running", advice)
    else:
        yield Finding("ok", "Ports", "MILES In and MILES Out are open")
    if trouble := ports.trouble("keyboard"):
        yield Finding("fix", "Keyboard", trouble, "Close the program that is using it.")
    elif listed.keyboards:
        yield Finding("ok", "Keyboard", ", ".join(listed.keyboards))
    elif listed.offered:
        yield Finding("note", "Keyboard", "left to the DAW", f'To play with no DAW, use --in "{listed.offered[0]}".')
    else:
        yield Finding("note", "Keyboard", "none found", "MILES opens one as soon as it is plugged in.")


def listen(ports: MidiPorts | None, settings: Settings, seconds: float) -> Heard:
    """The probe notes go out last, when the DAW has had the longest to connect."""
    heard, clock, link = Heard(), ClockFollower(), None
    if settings.joins_link:
        from miles_bridge.drivers.link import LinkSession

        link = LinkSession(DEFAULT_BPM)
        link.set_quantum(settings.launch_beats or settings.quantum_beats or _USUAL_BAR_BEATS)
        settings = replace(settings, share_transport=False)
    probes = list(_PROBE_PITCHES)
    sent_s: dict[int, float] = {}
    tempos_bpm: list[float] = []
    located_s: float | None = None
    probe_s = perf_counter() + max(seconds - len(probes) * _PROBE_GAP_S - RETURN_S, 0.0)
    end_s = probe_s + len(probes) * _PROBE_GAP_S + RETURN_S
    while (now_s := perf_counter()) < end_s + _JOIN_S * bool(link and link.joining):
        if ports is not None and probes and now_s >= probe_s:
            pitch, probe_s = probes.pop(), probe_s + _PROBE_GAP_S
            sent_s[pitch] = perf_counter()
            ports.send("out", (NOTE_ON, pitch, 1))
            ports.send("out", (NOTE_OFF, pitch, 0))
        for time_s, message in ports.poll(copies=True) if ports else ():
            if not is_channel_message(message):
                if clock.feed(time_s, message) == "located":
                    heard.clock_started, located_s = True, located_s or time_s
            elif is_press(message) and message[1] in sent_s:
                heard.round_trips_s.append(time_s - sent_s.pop(message[1]))
            else:
                heard.notes += is_press(message)
        heard.two_clocks |= clock.doubled
        if clock.present(now_s):
            tempos_bpm.append(clock.timeline.tempo_bpm)
        if link is not None:
            link.attend(now_s, settings, idle=True)
            if link.is_playing() and not heard.link_started:
                heard.link_started = True
                link.align_to_start()
            heard.link = link.read()
            if heard.link_started and located_s is not None and heard.start_beat is None:
                heard.start_beat = heard.link.timeline.beat_at(located_s)
        sleep(0.001)
    if link is not None:
        link.leave()
    heard.clock_bpm = median(tempos_bpm) if tempos_bpm else None
    return heard


def link_finding(heard: Heard) -> Finding:
    if heard.link is None:
        return Finding("note", "Link", "not joined, as --sync says")
    if not heard.link.peers:
        advice = "To use Link, turn it on in the DAW and let both through the firewall (UDP port 20808)."
        return Finding("note", "Link", "no peers", heard.link.advice or advice)
    found = f"{heard.link.peers} peer{'s' * (heard.link.peers > 1)} at {heard.link.timeline.tempo_bpm:.1f} bpm"
    return (
        Finding("ok", "Link", f"{found}, with a start")
        if heard.link_started
        else Finding("note", "Link", found, NO_START)
    )


def downbeat_findings(heard: Heard, settings: Settings) -> Iterator[Finding]:
    if heard.start_beat is None:
        if heard.link_started and settings.launch_beats is None:
            advice = f"{UNCONFIRMED} With MIDI clock too, the doctor can check it."
            yield Finding("note", "Downbeat", "not confirmed", advice)
    elif shift := shift_of(heard.start_beat):
        yield Finding("fix", "Downbeat", shift, SHIFT_FIX)
    elif not round(heard.start_beat):
        yield Finding("ok", "Downbeat", "Link and MIDI clock started together this time")


def midi_findings(heard: Heard, settings: Settings, measuring: bool) -> Iterator[Finding]:
    if heard.notes:
        yield Finding("ok", "Notes", f"{heard.notes} arrived")
    else:
        yield Finding("note", "Notes", "none", no_notes(settings))
    if heard.two_clocks:
        yield Finding("fix", "MIDI clock", "two at once", TWO_CLOCKS)
    elif heard.clock_bpm is None:
        advice = "Without Link, have the DAW send MIDI clock and song position to MILES In, and press play."
        yield Finding("note", "MIDI clock", "none", advice)
    elif heard.clock_started:
        yield Finding("ok", "MIDI clock", f"{heard.clock_bpm:.1f} bpm, with a start")
    else:
        advice = "No Start came with it, so MILES does not follow it. If it is the DAW's, stop and press play again."
        yield Finding("note", "MIDI clock", f"{heard.clock_bpm:.1f} bpm", advice)
    trip_ms = heard.round_trip_ms
    if measuring and trip_ms is None:
        advice = "In the DAW, add a monitored MIDI track from MILES Out to MILES In, and run this again."
        yield Finding("fix", "Latency", "MILES's notes did not come back", advice)
    elif measuring and trip_ms is not None:
        half = f"{trip_ms / 2:.1f}"
        advice = f"That suggests --input-latency {half} --output-latency {half}; --save stores them. Now undo the loop."
        yield Finding("ok", "Latency", f"{trip_ms:.1f} ms round the loop", advice)
    elif trip_ms is not None:
        yield Finding("fix", "Feedback", f"MILES's notes come back after {trip_ms:.1f} ms", FEEDBACK_FIX)
    else:
        yield Finding("ok", "Feedback", "none")
