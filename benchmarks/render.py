"""Times `miles render` on a take with a full band, and FluidSynth on the same file with the same font.

python -m benchmarks.render [--minutes 3] [--runs 3] [--soundfont FILE]
"""

import argparse
import os
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import mido
import soundfile

from miles_bridge.music.notes import TICKS_PER_BEAT
from miles_bridge.sound.fonts import bundled_font
from miles_bridge.sound.render import RATE_HZ, SUFFIXES

MILES = [sys.executable, "-m", "miles_bridge"]
TEMPO_BPM, CHORUS_BEATS = 160, 48


def timed(command):
    """Seconds on the clock and on the processor."""
    before, start_s = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    subprocess.run(list(map(str, command)), check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.perf_counter() - start_s, sum(after[:2]) - sum(before[:2])


def made_take(folder, minutes):
    """MILES trades fours over a blues with a solo of its own, which stands for the player throughout."""
    choruses = round(minutes * TEMPO_BPM / CHORUS_BEATS)
    shared = ["--choruses", choruses, "--tempo", TEMPO_BPM, "--seed", 1]
    calls, take = folder / "calls.mid", folder / "take.mid"
    timed([*MILES, "solo", "blues", "-o", calls, *shared])
    notes = folder / "notes.mid"
    solo = next(track for track in mido.MidiFile(calls).tracks if track.name == "MILES")
    solo.name = "Piano"
    mido.MidiFile(ticks_per_beat=TICKS_PER_BEAT, tracks=[solo]).save(notes)
    timed([*MILES, "answer", "blues", notes, "-o", take, "--band", *shared])
    return take


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=3)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--soundfont", default=bundled_font())
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.environ["MILES_HOME"] = name
        take, font = made_take(folder, args.minutes), args.soundfont
        render = [*MILES, "render", take, "--soundfont", font, "-o"]
        rows = [("miles render, .wav, first use of the font", [*render, folder / "first.wav"], 1)]
        rows += [(f"miles render, {suffix}", [*render, folder / f"out{suffix}"], args.runs) for suffix in SUFFIXES]
        if shutil.which("fluidsynth"):
            fluid = ["fluidsynth", "-nqi", "-r", RATE_HZ, "-F", folder / "fluid.wav", font, take]
            rows.append(("FluidSynth, .wav", fluid, args.runs))
        print(f"{'':44}{'clock':>8}{'processor':>11}{'times real time':>17}")
        for label, command, runs in rows:
            clock_s, processor_s = map(statistics.median, zip(*(timed(command) for _ in range(runs)), strict=True))
            length_s = soundfile.info(folder / "first.wav").duration
            print(f"{label:44}{clock_s:6.2f} s{processor_s:9.2f} s{length_s / clock_s:17.0f}")
        print(f"{length_s:.0f} s of audio with {Path(font).name}; medians of {args.runs} runs.")


if __name__ == "__main__":
    main()
