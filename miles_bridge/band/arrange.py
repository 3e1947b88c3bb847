"""Bass, drums and comping for a chart, as a loop."""

from __future__ import annotations

from miles_bridge.band.band import Band
from miles_bridge.music.backing import Backing, BandBar, BandRequest, Occasion
from miles_bridge.music.bars import TakeBar
from miles_bridge.music.chart import Chart, Style


def arrange(chart: Chart, style: Style | None, seed: int, tempo_bpm: float) -> Backing:
    band, size = Band(seed), len(chart.bars)
    count = size * min(max(96 // size, 1), 4)
    bars = tuple(
        TakeBar(
            0, chart.bar(i), i, i // size, i % size, size, key=chart.key, feel="straight", style=style or chart.style
        )
        for i in range(count + 3)
    )

    def play(occasion: Occasion, i: int) -> BandBar:
        return band.play(BandRequest(occasion, bars[i], bars[max(i - 8, 0) : i], bars[i + 1 : i + 4], tempo_bpm))

    return Backing(tuple(play("bar", i) for i in range(count)), play("count-in", 0), play("ending", count - 1))
