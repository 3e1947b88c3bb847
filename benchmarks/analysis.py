"""How long `miles analyze` takes on 1 and 100 takes of 64 bars with the band: python benchmarks/analysis.py"""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from miles_bridge.app.evaluate_calls import riff_calls
from miles_bridge.app.offline import trade
from miles_bridge.band.arrange import arrange
from miles_bridge.engine.settings import Settings
from miles_bridge.formats.charts import load_chart
from miles_bridge.formats.take import take_bytes
from miles_bridge.music.keys import key_events
from miles_bridge.music.take import Take, Tempo

TUNES = ("blues", "rhythm-changes", "bossa", "minor-blues", "ornithology")


def played(tune: str) -> Take:
    chart = load_chart(tune)
    calls = riff_calls(chart, seed=1, count=8)
    backing = arrange(chart, None, 1, calls.tempo_bpm)
    return trade(chart, Settings(), key_events(calls.notes), [Tempo(0.0, calls.tempo_bpm)], backing)


def timed(label: str, *words: object) -> None:
    runs = []
    for _ in range(3):
        cpu_s, wall_s = sum(os.times()[2:4]), time.perf_counter()
        subprocess.run(
            [sys.executable, "-m", "miles_bridge", "analyze", *map(str, words)], check=True, capture_output=True
        )
        runs.append((time.perf_counter() - wall_s, sum(os.times()[2:4]) - cpu_s))
    print("{:24} {:5.1f} s, {:5.1f} s of CPU".format(label, *sorted(runs)[1]))


with tempfile.TemporaryDirectory() as name:
    folder, takes = Path(name), [played(tune) for tune in TUNES]
    for number in range(100):
        take = replace(takes[number % len(takes)], started=f"{1926 + number}-05-26T20:00:00+00:00")
        (folder / f"{number}.mid").write_bytes(take_bytes(take))
    for options in ([], ["--json"], ["--html"], ["--musicxml"]):
        timed(" ".join(["1 take", *options]), folder / "0.mid", *options)
    for options in ([], ["--json"], ["--html"]):
        timed(" ".join(["100 takes", *options]), folder, *options)
