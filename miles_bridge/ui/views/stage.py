"""The music's part of the window, and the frames that move it."""

from __future__ import annotations

import time
from collections.abc import Callable

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QStackedWidget, QVBoxLayout, QWidget

from miles_bridge.music.chart import Chart
from miles_bridge.ui.card_text import card_text
from miles_bridge.ui.scene import Scene
from miles_bridge.ui.views.chord_grid import ChordGrid
from miles_bridge.ui.views.key_strip import KeyStrip
from miles_bridge.ui.views.piano_roll import PianoRoll
from miles_bridge.ui.views.turn_card import TurnCard
from miles_bridge.ui.widgets.parts import row

FRAME_MS = 33
_CARD_SHARE = 0.355


class Stage(QWidget):
    """The turn and the chords stay in view whatever is opened in the piano roll's place."""

    chart_changed = Signal(Chart)
    """Another tune or key is being played, or will be by the next take."""

    def __init__(self, scene: Scene, clock: Callable[[], float] = time.perf_counter) -> None:
        super().__init__()
        self._scene, self._clock = scene, clock
        self._chart: Chart | None = None
        self.card, self.grid, self.roll, self.keys = TurnCard(), ChordGrid(scene), PianoRoll(scene), KeyStrip()
        self.below = QStackedWidget()
        self.below.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
        self.below.addWidget(self.roll)
        self.below.currentChanged.connect(lambda index: self.keys.setVisible(index == 0))
        self.frames = QTimer(self, interval=FRAME_MS, timerType=Qt.TimerType.PreciseTimer)
        self.frames.timeout.connect(self.frame)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addLayout(row(self.card, self.grid, spacing=8))
        layout.addSpacing(8)
        layout.addWidget(self.below, 1)
        layout.addWidget(self.keys)

    def resizeEvent(self, event: QResizeEvent) -> None:
        height = self.window().height()
        self.card.setMaximumWidth(round(self.width() * _CARD_SHARE))
        for widget in (self.card, self.grid):
            widget.setFixedHeight(round(height * 0.31))
        self.keys.setFixedHeight(round(height * 0.05))
        self.frame()

    def wake(self) -> None:
        """The scene has changed. While the music moves the next frame shows that; otherwise no timer runs."""
        if not (self._scene.moving and self.isVisible() and not self.window().isMinimized()):
            self.frames.stop()
        elif self.frames.isActive():
            return
        else:
            self.frames.start()
        self.frame()

    def frame(self) -> None:
        scene = self._scene
        scene.advance(self._clock())
        if (chart := scene.chart) and chart is not self._chart:
            self._chart = chart
            self.chart_changed.emit(chart)
        countdown = card_text(scene)
        if countdown != self.card.state:
            self.card.setAccessibleDescription(
                f"{countdown.headline}. {countdown.caption}. {countdown.beats_left or ''} {countdown.then}"
            )
        self.card.present(countdown)
        self.grid.refresh()
        self.roll.refresh()
        self.keys.present(scene.sounding())
