"""Keeping the tune `daw` up with what its chord track plays."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from miles_bridge.app.loaded_tune import LoadedTune
from miles_bridge.band.choice import feel_and_style
from miles_bridge.formats.charts import bar_range
from miles_bridge.music.chart import Chart
from miles_bridge.protocol.events import Notice
from miles_bridge.protocol.timing import ChordTrack
from miles_bridge.recognition.daw_chart import DAW_TUNE

if TYPE_CHECKING:
    from miles_bridge.recognition.tracker import ChordTracker

_PATIENCE_BEATS = 16
_STYLE_BARS = 8
"""The band's style is chosen by this many bars, and then stays."""
_SILENT = "No chords have come from the DAW. Send its chord track to the port MILES Chords."


class DawChords:
    """Use from the main thread."""

    def __init__(
        self, tune: Callable[[], LoadedTune], revise: Callable[[Chart], None], notify: Callable[[Notice], None]
    ) -> None:
        self._tune, self._revise, self._notify = tune, revise, notify
        self._tracker: ChordTracker | None = None
        self._known: Chart | None = None
        """The tune's chart as this last left it. Any other means that the tune has been opened afresh."""
        self._notice = ""
        self._silent_since_beats = 0.0

    def hear(self, report: ChordTrack) -> None:
        tune = self._tune()
        if tune.settings.tune != DAW_TUNE:
            return
        if self._tracker is None or tune.chart is not self._known:
            from miles_bridge.recognition.tracker import ChordTracker

            self._tracker = ChordTracker(tune.chart)
        first, last = bar_range(tune.bars) if tune.bars else (1, 0)
        self._tracker.given_bars = last - first + 1 or None
        choosing = len(self._tracker.heard) < _STYLE_BARS
        chart = self._tracker.hear(report.events, report.beat, report.located, report.jumped)
        feel, style = tune.chart.feel, tune.chart.style
        if choosing and self._tracker.heard:
            feel, style = feel_and_style(self._tracker.feel or "", self._tracker.heard, None)
        chart, self._known = replace(chart, feel=feel, style=style), tune.chart
        if chart != tune.chart:
            self._known = chart
            self._revise(chart)
        if report.jumped:
            self._silent_since_beats = max(report.beat, 0.0)
        notice = _SILENT * (chart.key is None and report.beat > self._silent_since_beats + _PATIENCE_BEATS)
        if notice != self._notice:
            self._notice = notice
            self._notify(Notice("chords", notice))
