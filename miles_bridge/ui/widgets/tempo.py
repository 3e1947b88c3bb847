"""The tempo, which is set by clicking it, turning the wheel over it, or tapping."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QWidget

from miles_bridge.music.notes import FASTEST_BPM, SLOWEST_BPM
from miles_bridge.protocol.events import Status
from miles_bridge.ui.shortcuts import tip_for
from miles_bridge.ui.widgets.fields import SessionLink
from miles_bridge.ui.widgets.inline_edit import InlineEdit
from miles_bridge.ui.widgets.parts import Button, label, row, tooltip

_FEWEST_TAPS, _MOST_TAPS = 3, 9
_FRESH_START = 1.6
"""A tap this many times later or sooner than the last gap starts a new count."""
_WHEEL_BPM = 2


class TempoControl(QWidget):
    def __init__(self, session: SessionLink, clock: Callable[[], float]) -> None:
        super().__init__()
        self._session, self._clock = session, clock
        self._taps_s: list[float] = []
        self._bpm = 0.0
        self._own = self._free = True
        self.tapper, self.reading = Button("Tap", role="quiet", tip=tip_for("tap")), Button("", self.type_in, "tempo")
        self.tapper.pressed.connect(self.tap)
        self.reading.setAccessibleName("Tempo")
        self.editor = InlineEdit(self, "Tempo")
        self.setLayout(row(self.tapper, self.reading, label("bpm", "muted"), spacing=0))

    def show_status(self, status: Status) -> None:
        self._bpm, self._own = status.tempo_bpm, status.source == "internal" and status.state != "replaying"
        self.reading.setText(f"{round(status.tempo_bpm, 1):g}")
        self.reading.setToolTip(tooltip(tip_for("tempo") if self._own else "The DAW or the replay sets the tempo"))
        self.tapper.setVisible(self._own and self._free)

    def blind(self) -> None:
        self._free = False
        self.tapper.hide()

    def _set(self, bpm: float) -> None:
        if self._own and self._free:
            self._bpm = min(max(bpm, SLOWEST_BPM), FASTEST_BPM)
            self._session.change("tempo_bpm", round(self._bpm))

    def type_in(self) -> None:
        if self._own and self._free:
            self.editor.raise_()
            self.editor.open(self.rect(), self.reading.text(), lambda text: self._session.type_in("tempo_bpm", text))

    def tap(self) -> None:
        taps = self._taps_s = [*self._taps_s, self._clock()][-_MOST_TAPS:]
        if len(taps) < _FEWEST_TAPS:
            return
        gap_s, earlier_s = taps[-1] - taps[-2], taps[-2] - taps[-3]
        if earlier_s / _FRESH_START < gap_s < earlier_s * _FRESH_START and gap_s < 60 / SLOWEST_BPM:
            self._set(60 * (len(taps) - 1) / (taps[-1] - taps[0]))
        else:
            del taps[:-2]

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.angleDelta().y():
            self._set(self._bpm + _WHEEL_BPM * event.angleDelta().y() / 120)
