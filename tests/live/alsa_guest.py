"""Runs inside the ALSA machine: one trade through `miles`'s default ports, then a killed timing process."""

import json
import signal
from pathlib import Path
from time import perf_counter

import rtmidi

from miles_bridge.drivers.midi_system import MidiSystem
from miles_bridge.drivers.ports import MidiPorts
from miles_bridge.protocol.settings import Settings
from tests.rig.running import Miles, until
from tests.rig.studio import Keyboard, Synth
from tests.support import plug_in, run_of

JOB = Path("/run/job")


def replugged():
    """The keys heard from a keyboard that came back at the same address between two scans."""
    ports = MidiPorts(MidiSystem("alsa"), virtual=False, notify=lambda notice: None)
    ports.plug(Settings(in_port="Grand"))
    keys = []
    for key in (60, 62):
        grand = Keyboard(None, "Grand", rtmidi.API_LINUX_ALSA)
        ports.scan()
        grand.send((0x90, key, 80))
        keys += until(lambda: [message[1] for _, message in ports.poll() if message[0] == 0x90], "the key", 20)
        grand.client.delete()
    return keys


words = ["--no-window", "--sync", "internal", "--start-on-note", "--trade", 1, "--tempo", 60, "--takes", JOB / "takes"]
bridge = Miles(*words, "--sound", "off", "--partner", plug_in("Quarters"), folder=JOB / "takes")
until(lambda: "ready" in bridge.output, "the start, which an emulated processor makes slow", 200)
keyboard, synth = Keyboard(api=rtmidi.API_LINUX_ALSA), Synth(api=rtmidi.API_LINUX_ALSA)
UNFINISHED_SYSEX = [0xF0, *range(63)]
keyboard.send(UNFINISHED_SYSEX)
keyboard.play(run_of([60, 62, 64]), perf_counter(), 60)
synth.hears(4)
bridge.has_journalled(4)
pitches = [pitch for _, pitch in synth.presses()[:4]]
bridge.child("timing").kill()
until(lambda: (0x80, 127, 0) in [message for _, message in synth.log], "the releases")
status = bridge.end(signal.SIGTERM)
synth.falls_silent()
heard = {"status": status, "pitches": pitches, "replugged": replugged()}
(JOB / "heard.json").write_text(json.dumps(heard))
