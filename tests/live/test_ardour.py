"""Real Ardour, headless, on the shipped template: it sends the keyboard and the clock, and records the answers."""

import os
import shutil
import signal
import subprocess
from pathlib import Path
from time import perf_counter

import pytest

from miles_bridge.formats.midi import read_midi
from miles_bridge.music.keys import played_notes
from tests.rig.running import until
from tests.support import needs, run_of

pytest.importorskip("rtmidi", reason="the ALSA library is not installed")
from tests.rig.studio import Keyboard

TEMPLATE = Path(__file__).parents[2] / "templates" / "ardour" / "MILES" / "MILES.template"
LUA = next((name for name in ("ardour8-lua", "ardour7-lua") if shutil.which(name)), "ardour7-lua")
CALL = run_of([65, 68, 70, 71, 72, 75, 72, 70] * 3)


def record(studio, keyboard, session):
    """MILES's take and the notes of Ardour's MILES track, or None if Ardour lost its JACK connection."""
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
    keyboard.play(CALL, perf_counter(), 120).join()
    failed = ardour.wait(90)
    bridge.end(signal.SIGTERM)
    if failed or not bridge.takes():
        return None
    recorded = [
        played_notes(t.events) for path in session.glob("**/midifiles/*MILES*.mid") for t in read_midi(path).tracks
    ]
    return bridge.takes()[0], max(recorded, key=len)


@pytest.mark.timeout(400)
def test_ardour_records_the_answer_in_bars_five_to_eight(studio):
    needs(LUA, "taskset", "chrt")
    keyboard, worst_ms = Keyboard(None), None
    # A stall of the shared machine shifts JACK's own clock, so a spoilt recording is made again.
    for attempt in range(4):
        if not (result := record(studio, keyboard, studio.folder / f"attempt-{attempt}")):
            continue
        take, recorded = result
        assert [note.pitch for note in take.player_notes] == [note.pitch for note in CALL]
        assert [note.pitch for note in recorded] == [note.pitch for note in take.miles_notes]
        assert len(recorded) > 8
        assert all(15.9 < note.onset_beats < 32 for note in recorded)
        errors_ms = [500 * (a.onset_beats - b.onset_beats) for a, b in zip(recorded, take.miles_notes, strict=True)]
        print("recorded less intended, ms:", [round(error, 1) for error in errors_ms])
        if (worst_ms := max(map(abs, errors_ms))) < 10:
            break
    assert worst_ms is not None and worst_ms < 10
