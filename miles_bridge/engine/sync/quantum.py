"""The DAW's bar and the grid on which it starts, with what MILES says when they seem not to be as it assumes."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal

from miles_bridge.engine.sync.launch import UNCONFIRMED
from miles_bridge.music.chart import Chart
from miles_bridge.protocol.events import Notice
from miles_bridge.protocol.settings import Settings

_USUAL_BAR_BEATS = 4


class Quantum:
    def __init__(self, chart: Chart, settings: Settings, notify: Callable[[Notice], None]) -> None:
        self.bar_beats = self.launch_beats = _bar_beats(chart, settings)
        """The second is what Link calls the quantum."""
        self._notify = notify
        self._launch_told = False

    def update(self, chart: Chart, settings: Settings) -> bool:
        """Return whether the launch grid has changed."""
        self.bar_beats, old = _bar_beats(chart, settings), self.launch_beats
        self.launch_beats = settings.launch_beats or self.bar_beats
        return self.launch_beats != old

    def check_start(self, settings: Settings, clocked: bool) -> None:
        """A Link peer has started. Say what had to be assumed."""
        if settings.quantum_beats is None and self.bar_beats != _USUAL_BAR_BEATS:
            self.report("Link does not say whether the DAW is in this chart's meter", "info")
        elif settings.launch_beats is None and not self._launch_told and not clocked:
            self._notify(Notice("launch", UNCONFIRMED, "info"))
            self._launch_told = True

    def check_loop(self, length_beats: float) -> None:
        whole, bar = round(length_beats), self.bar_beats
        if abs(length_beats - whole) < 0.1 and whole % bar and whole > 4 and (whole % 4 == 0 or whole % 3 == 0):
            self.report(f"The DAW jumped back {whole} beats, which is not a whole number of bars")

    def report(self, evidence: str, level: Literal["info", "warning"] = "warning") -> None:
        advice = "Set the DAW to the chart's meter, or give its bar length with --quantum."
        self._notify(Notice("quantum", f"{evidence} (MILES counts {self.bar_beats:g} beats a bar). {advice}", level))


def _bar_beats(chart: Chart, settings: Settings) -> float:
    return settings.quantum_beats or chart.bars[0].beats
