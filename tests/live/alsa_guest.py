"""Runs inside the ALSA machine: one trade through `miles`'s default ports, with what the synth heard as JSON."""

import json
import signal
from pathlib import Path
from time import perf_counter

import rtmidi

from tests.rig.running import Miles
from tests.rig.studio import Keyboard, Synth
from tests.support import plug_in, run_of

JOB = Path("/run/job")
words = ["--no-window", "--sync", "internal", "--start-on-note", "--trade", 1, "--tempo", 60, "--takes", JOB / "takes"]
bridge = Miles(*words, "--partner", plug_in("Quarters"), folder=JOB / "takes").says("ready")
keyboard, synth = Keyboard(api=rtmidi.API_LINUX_ALSA), Synth(api=rtmidi.API_LINUX_ALSA)
UNFINISHED_SYSEX = [0xF0, *range(63)]
keyboard.send(UNFINISHED_SYSEX)
keyboard.play(run_of([60, 62, 64]), perf_counter(), 60)
synth.hears(4)
status = bridge.end(signal.SIGTERM)
synth.falls_silent()
heard = {"status": status, "pitches": [pitch for _, pitch in synth.presses()]}
(JOB / "heard.json").write_text(json.dumps(heard))
