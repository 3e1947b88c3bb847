"""The tune whose chords come live from the DAW."""

from __future__ import annotations

from miles_bridge.music.chart import Bar, Change, Chart
from miles_bridge.music.chords.chord import NO_CHORD

DAW_TUNE = "daw"
OPEN_BARS = 32
"""Until the song loops, the chart grows by this many bars at a time."""


def waiting_chart() -> Chart:
    """The chart before any chord has been heard."""
    return Chart("Chords from the DAW", (Bar((Change(0.0, NO_CHORD),)),) * OPEN_BARS)
