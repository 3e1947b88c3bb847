"""How long the band takes to arrange a form: python benchmarks/band.py"""

import statistics
import time
from typing import get_args

from miles_bridge.band.arrange import arrange
from miles_bridge.music.chart import Bar, Change, Chart, Style
from miles_bridge.music.chords.grammar import parse_chord

CYCLE = "Cm7 | F7 | Bbmaj7 | Ebmaj7 | Am7b5 | D7b9 | Gm7 C7 | Fm7 Bb7"
BARS = tuple(
    Bar(tuple(Change(2 * i, parse_chord(symbol)) for i, symbol in enumerate(bar.split()))) for bar in CYCLE.split("|")
)

for bar_count in (32, 1024):
    chart = Chart("Cycle", BARS * (bar_count // len(BARS)))
    for style in get_args(Style):
        times_ms = []
        for seed in range(9):
            start = time.process_time()
            arrange(chart, style, seed, 140)
            times_ms.append((time.process_time() - start) * 1000)
        print(f"{bar_count:5} bars  {style:7} {statistics.median(times_ms):6.1f} ms of CPU")
