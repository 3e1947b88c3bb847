"""The band's figures: python benchmarks/band.py [DATA]

DATA is a folder that holds `bass/` (JJazzLab's walking bass) and `grooves/` (the Groove MIDI Dataset). With it, the
band is also set beside real players; `band_players.py` says how.
"""

import contextlib
import statistics
import sys
import tempfile
import time
from pathlib import Path
from random import Random

import mido

sys.path.insert(0, str(Path(__file__).parents[1]))

from benchmarks.band_players import compare_bass, compare_drums
from miles_bridge.band.band import Band
from miles_bridge.band.styles import STYLES
from miles_bridge.cli.main import main
from miles_bridge.formats.charts import load_chart
from miles_bridge.music.notes import Note
from miles_bridge.takes.file import read_take
from tests.band.playing import calls, requests

CHORUSES = 4


def answered(folder, notes, *options):
    """The take that `miles answer --band` makes of some playing over the blues."""
    events = [(n.onset_beats, n.pitch, n.velocity) for n in notes] + [(n.end_beats, n.pitch, 0) for n in notes]
    track, before = mido.MidiTrack([mido.MetaMessage("set_tempo", tempo=mido.bpm2tempo(132))]), 0
    for beat, pitch, velocity in sorted(events):
        track.append(mido.Message("note_on", note=pitch, velocity=velocity, time=round(beat * 480) - before))
        before = round(beat * 480)
    mido.MidiFile(tracks=[track]).save(folder / "calls.mid")
    take = folder / f"{len(list(folder.iterdir()))}.mid"
    with contextlib.redirect_stdout(None):
        main(["answer", "blues", str(folder / "calls.mid"), "-o", str(take), "--band", "--seed", "1", *options])
    return read_take(take).band_notes


def listening(folder):
    bars, rows = 12 * CHORUSES, []
    for style in STYLES:
        soft, loud, two_hands = (
            answered(folder, calls(bars, **way), "--band-style", style)
            for way in ({"step": 1.5, "velocity": 50}, {"step": 0.5, "velocity": 105}, {"left_hand": True})
        )
        usual = answered(folder, calls(bars), "--band-style", style)
        louder = [statistics.fmean(note.velocity for note in one["drums"]) for one in (soft, loud)]
        busier = len(loud["drums"]) / len(soft["drums"]) - 1
        left = len(two_hands["comping"]) / len(usual["comping"])
        rows.append(f"| {style} | {louder[1] - louder[0]:.0f} | {busier:.0%} | {left:.0%} |")
    bass = answered(folder, calls(12 * 24))["bass"]
    choruses = {tuple(note.pitch for note in bass if note.onset_beats // 48 == index) for index in range(24)}
    print("\n| Style | Drums louder by | Drums busier by | Comping left under a left hand |\n|---|---|---|---|")
    print(*rows, f"\n{len(choruses)} of 24 choruses of bass differ", sep="\n")


def speed():
    chart, rng = load_chart("rhythm changes"), Random(1)
    notes = [*calls(1000, step=0.25, left_hand=True), *(Note(i / 2, 0.4, rng.randint(60, 84)) for i in range(8000))]
    for style in STYLES:
        band, times_ms = Band(1), []
        for request in requests(chart, 1000, style, played=sorted(notes[::2]), trade_bars=4):
            start = time.thread_time()
            band.play(request)
            times_ms.append((time.thread_time() - start) * 1000)
        percentiles = statistics.quantiles(times_ms, n=100)
        print(f"{style:10} ms of CPU a bar: median {percentiles[49]:.2f}, p99 {percentiles[98]:.2f}")


if __name__ == "__main__":
    speed()
    if len(sys.argv) > 1:
        compare_bass(Path(sys.argv[1]) / "bass")
        compare_drums(Path(sys.argv[1]) / "grooves")
    with tempfile.TemporaryDirectory() as scratch:
        listening(Path(scratch))
