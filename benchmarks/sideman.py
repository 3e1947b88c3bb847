"""How long `sideman` thinks: `python benchmarks/sideman.py WJAZZD`, with fours of the Weimar solos as calls."""

from __future__ import annotations

import gc
import os
import sys
import time
from dataclasses import replace
from pathlib import Path
from typing import get_args

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np

from miles_bridge.corpus.weimar import read_weimar
from miles_bridge.music.chart import Chart
from miles_bridge.music.exchange import Reference, Request, Stage
from miles_bridge.music.expression import Voice
from miles_bridge.music.notes import shifted
from miles_bridge.music.phrase import Phrase
from miles_bridge.partners.sideman import Sideman
from miles_bridge.partners.voices.stage import voiced

TURNS = {1: 100, 4: 400, 12: 40, 32: 20}
"""How many turns of so many bars are timed."""


def timed(solo: Phrase, bars: int, seed: int, voice: Voice) -> tuple[float, float]:
    """Milliseconds of processor and of wall time, to answer a stretch of the solo."""
    chart = Chart("", solo.changes.bars)
    partner = Sideman(Stage(chart, lambda: Reference(solo)))
    first = seed % (len(chart.bars) // bars) * bars
    start, end = chart.beat_of(first), chart.beat_of(first + bars)
    notes = shifted((note for note in solo.notes if start <= note.onset_beats < end), -start)
    call = Phrase(notes, chart.changes(first, bars), solo.tempo_bpm, solo.feel)
    request = Request(call, chart.changes(first + bars, bars), seed, solo.tempo_bpm, solo.feel, first + bars)
    request = replace(request, controls=replace(request.controls, voice=voice))
    processor_s, wall_s = time.process_time(), time.perf_counter()
    voiced(request, partner.answer)
    return 1000 * (time.process_time() - processor_s), 1000 * (time.perf_counter() - wall_s)


def main() -> None:
    solos = [solo.phrase for solo in read_weimar(Path(sys.argv[1]))]
    gc.freeze()
    print("voice    bars  turns  processor ms p50, p99  wall ms p50, p99")
    others = [(voice, 4, 200) for voice in get_args(Voice) if voice != "line"]
    for voice, bars, count in [*(("line", *row) for row in TURNS.items()), *others]:
        long_enough = [solo for solo in solos if len(solo.changes.bars) >= bars]
        times = [timed(long_enough[seed * 11 % len(long_enough)], bars, seed, voice) for seed in range(count)]
        processor, wall = np.percentile(times, (50, 99), axis=0).T
        print(
            f"{voice:8} {bars:4}  {count:5}  {processor[0]:16.1f}, {processor[1]:.1f}  {wall[0]:11.1f}, {wall[1]:.1f}"
        )


if __name__ == "__main__":
    main()
