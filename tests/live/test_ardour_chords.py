"""Real Ardour, headless, loops the template's chord track, and MILES plays in its key."""

import os
import re
import signal
import subprocess
from pathlib import Path
from statistics import fmean
from time import perf_counter

import pytest

from tests.live.test_ardour import LUA, TEMPLATE
from tests.recognition.test_tracker import notes_of
from tests.recognition.voicings import write_song
from tests.rig.running import until
from tests.rig.studio import Keyboard
from tests.support import needs, run_of

LOOP = "Bmaj7 | G#m7 | C#m7 | F#7 | D#m7 | G#m7 | C#m7 F#7 | Bmaj7"
B_MAJOR = {11, 1, 3, 4, 6, 8, 10}
CALL = run_of([71, 73, 75, 78, 80, 78, 75, 73] * 3)
BPM, PASSES, LOOP_TICKS = 200, 3, 32 * 1920
PASS_S = 32 * 60 / BPM


def write_session(folder):
    """The template, with a clip on its Chords track and a loop range round it."""
    clips = folder / "interchange" / "session" / "midifiles"
    clips.mkdir(parents=True)
    write_song(clips / "chords.mid", {"Chords": notes_of(LOOP)})
    source = '<Source name="chords.mid" type="midi" flags="" id="9001" origin=""/>'
    region = f'<Region name="chords" start="b0" length="b{LOOP_TICKS}@b0" id="9002" type="midi" source-0="9001"/>'
    loop = f'<Location id="9003" name="Loop" start="b0" end="b{LOOP_TICKS}" flags="IsAutoLoop" locked="0"/>'
    text = TEMPLATE.read_text()
    for pattern, replacement in {
        "<Session ": '<Session name="session" sample-rate="48000" ',
        'id-counter="\\d+"': 'id-counter="9100"',
        "<Sources/>": f"<Sources>{source}</Sources>",
        '(<Playlist [^>]*name="Chords"[^>]*)/>': rf"\1>{region}</Playlist>",
        "<Locations>": f"<Locations>{loop}",
        'npm="120" enpm="120"': f'npm="{BPM}" enpm="{BPM}"',
    }.items():
        text, count = re.subn(pattern, replacement, text, count=1)
        assert count, pattern
    (folder / "session.ardour").write_text(text)


def start(studio, session):
    """MILES and Ardour once both are rolling, or None if Ardour lost its JACK connection while it started."""
    write_session(session)
    bridge = studio.miles("daw", "--seed", 1, "--takes", session / "takes")
    bridge.folder = session / "takes"
    script, cpu = Path(__file__).with_name("loop.lua"), str(min(os.sched_getaffinity(0)))
    command = ["taskset", "-c", cpu, "chrt", "-b", "0", LUA, "-X", script, session, str(PASSES * PASS_S)]
    ardour = subprocess.Popen(command, env={**os.environ, "HOME": str(session)}, stdin=subprocess.DEVNULL)
    until(lambda: "YOU from bar 1" in bridge.output or ardour.poll() is not None)
    if ardour.poll() is None:
        return bridge, ardour
    bridge.end(signal.SIGTERM)
    return None


@pytest.mark.timeout(400)
def test_from_the_second_pass_miles_plays_in_the_chord_tracks_key(studio):
    needs(LUA, "taskset", "chrt")
    keyboard = Keyboard(None)
    started = next(filter(None, (start(studio, studio.folder / f"start-{n}") for n in range(4))), None)
    assert started, "Ardour did not start"
    bridge, ardour = started
    start_s = perf_counter()
    for number in range(PASSES):
        keyboard.play(CALL, start_s + number * PASS_S, BPM).join()
    assert ardour.wait(90) == 0
    bridge.end(signal.SIGTERM)
    (take,) = bridge.takes()
    played = (" ".join(change.chord.symbol for change in bar.bar.chords) for bar in take.bars[8:24])
    assert " | ".join(played) == f"{LOOP} | {LOOP}"
    inside = [note.pitch % 12 in B_MAJOR for note in take.miles_notes if note.onset_beats >= 32]
    print(f"{sum(inside)} of {len(inside)} notes in B major")
    assert len(inside) > 16
    assert fmean(inside) >= 0.9
