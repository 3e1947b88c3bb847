"""Real Ardour, headless, on the shipped template: it sends the keyboard and the clock, and records the answers."""

import os
import shutil
import signal
import subprocess
from pathlib import Path
from statistics import median
from time import perf_counter

import pytest

from miles_bridge.formats.midi import read_midi
from miles_bridge.music.line import LANDING_BEATS, PICKUP_BEATS
from miles_bridge.music.midi_events import played_notes
from tests.rig.running import until
from tests.support import needs, run_of

pytest.importorskip("rtmidi", reason="the ALSA library is not installed")
from tests.rig.studio import Keyboard

TEMPLATE = Path(__file__).parents[2] / "templates" / "ardour" / "MILES" / "MILES.template"
LUA = next((name for name in ("ardour8-lua", "ardour7-lua") if shutil.which(name)), "ardour7-lua")
CALL = run_of([65, 68, 70, 71, 72, 75, 72, 70] * 3)


def start(studio, session):
    """MILES and Ardour once both are rolling, or None if Ardour lost its JACK connection while it started."""
    (session / "interchange" / "session" / "midifiles").mkdir(parents=True)
    stamped = TEMPLATE.read_text().replace("<Session ", '<Session name="session" sample-rate="48000" ', 1)
    (session / "session.ardour").write_text(stamped)
    bridge = studio.miles("--seed", 1, "--takes", session / "takes")
    bridge.folder = session / "takes"
    # Ardour 7 races with itself while connecting to JACK. One CPU and no wake-up preemption mostly hide that.
    cpu = str(min(os.sched_getaffinity(0)))
    command = ["taskset", "-c", cpu, "chrt", "-b", "0", LUA, "-X", Path(__file__).with_name("record.lua"), session]
    ardour = subprocess.Popen(command, env={**os.environ, "HOME": str(session)}, stdin=subprocess.DEVNULL)
    until(lambda: "YOU from bar 1" in bridge.output or ardour.poll() is not None)
    if ardour.poll() is None:
        return bridge, ardour, session
    bridge.end(signal.SIGTERM)
    return None


@pytest.mark.timeout(400)
def test_ardour_records_the_answer_in_bars_five_to_eight(studio):
    needs(LUA, "taskset", "chrt")
    keyboard = Keyboard(None)
    started = next(filter(None, (start(studio, studio.folder / f"start-{n}") for n in range(4))), None)
    assert started, "Ardour did not start"
    bridge, ardour, session = started
    keyboard.play(CALL, perf_counter(), 120).join()
    assert ardour.wait(90) == 0
    bridge.end(signal.SIGTERM)
    (take,) = bridge.takes()
    tracks = [track for path in session.glob("**/midifiles/*MILES*.mid") for track in read_midi(path).tracks]
    recorded = max((played_notes(track.events) for track in tracks), key=len)
    assert [note.pitch for note in take.player_notes] == [note.pitch for note in CALL]
    assert [note.pitch for note in recorded] == [note.pitch for note in take.miles_notes]
    assert len(recorded) > 8
    assert all(16 - PICKUP_BEATS < note.onset_beats < 32 + LANDING_BEATS for note in recorded)
    errors_ms = [500 * (a.onset_beats - b.onset_beats) for a, b in zip(recorded, take.miles_notes, strict=True)]
    print("recorded less intended, ms:", [round(error, 1) for error in errors_ms])
    # A stall of the machine shifts JACK's own clock under a few notes. The benchmarks measure the worst case.
    assert median(map(abs, errors_ms)) < 10
