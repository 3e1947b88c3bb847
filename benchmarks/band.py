"""How long the band takes over a bar: python benchmarks/band.py"""

import statistics
import time

from miles_bridge.band.band import Band
from miles_bridge.band.styles import STYLES
from miles_bridge.music.backing import BandRequest
from miles_bridge.music.bars import TakeBar
from miles_bridge.music.chart import Bar, Change
from miles_bridge.music.chords.grammar import parse_chord

CYCLE = "Cm7 | F7 | Bbmaj7 | Ebmaj7 | Am7b5 | D7b9 | Gm7 C7 | Fm7 Bb7"
FORM = tuple(
    Bar(tuple(Change(2 * i, parse_chord(symbol)) for i, symbol in enumerate(bar.split()))) for bar in CYCLE.split("|")
)

for style in STYLES:
    bars = tuple(TakeBar(4 * i, FORM[i % 8], i, *divmod(i, 8), 8, style=style) for i in range(1000))
    band, times_ms = Band(1), []
    for index, bar in enumerate(bars):
        request = BandRequest("bar", bar, bars[max(index - 8, 0) : index], bars[index + 1 : index + 9], 140)
        start = time.process_time()
        band.play(request)
        times_ms.append((time.process_time() - start) * 1000)
    percentiles = statistics.quantiles(times_ms, n=100)
    print(f"{style:8} ms of CPU a bar: median {percentiles[49]:.2f}, p99 {percentiles[98]:.2f}")
