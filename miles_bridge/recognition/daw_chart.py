"""The tune whose chords come live from the DAW."""

from __future__ import annotations

from miles_bridge.music.chart import Bar, Change, Chart
from miles_bridge.music.chords.chord import NO_CHORD

DAW_TUNE = "daw"
OPEN_BARS = 32
"""Until the song loops, the chart grows by this many bars at a time."""


def waiting_chart(bar_beats: float | None = None) -> Chart:
    """The chart before any chord has been heard. No DAW sends its meter, so the user gives any but 4/4."""
    eighths = max(round(2 * (bar_beats or 4)), 1)
    meter = (eighths, 8) if eighths % 2 else (eighths // 2, 4)
    return Chart("Chords from the DAW", (Bar((Change(0.0, NO_CHORD),), meter),) * OPEN_BARS)
