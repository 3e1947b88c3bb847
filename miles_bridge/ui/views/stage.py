"""The music's part of the window, and the frames that move it."""

from __future__ import annotations

import time
from collections.abc import Callable

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from miles_bridge.music.chart import Chart
from miles_bridge.ui.card_text import card_text
from miles_bridge.ui.routine_words import passage_words
from miles_bridge.ui.scene import Scene
from miles_bridge.ui.shortcuts import tip_for
from miles_bridge.ui.views.chord_grid import ChordGrid
from miles_bridge.ui.views.key_strip import KeyStrip
from miles_bridge.ui.views.piano_roll import PianoRoll
from miles_bridge.ui.views.turn_card import TurnCard
from miles_bridge.ui.widgets.parts import Button, label, row

FRAME_MS = 33
_GAP_PX, _LEAST_ROLL_PX, _PASSAGE_PX = 8, 70, 30
_CARD_SHARE = 0.33
"""Of the width. The next are shares of the window's height."""
_LEAST_CHART_SHARE, _MOST_CHART_SHARE, _LINE_SHARE, _KEYS_SHARE = 0.31, 0.53, 0.062, 0.055


class Stage(QWidget):
    """A long chart takes room from the roll, and gives it back to whatever is opened in the roll's place."""

    chart_changed = Signal(Chart)
    """Another tune or key is being played, or will be by the next take."""

    def __init__(self, scene: Scene, clock: Callable[[], float] = time.perf_counter) -> None:
        super().__init__()
        self._scene, self._clock = scene, clock
        self._chart: Chart | None = None
        self._arranged: tuple[object, ...] = ()
        self.card, self.grid, self.roll, self.keys = TurnCard(), ChordGrid(scene), PianoRoll(scene), KeyStrip()
        self.below = QStackedWidget()
        self.below.addWidget(self.roll)
        self.below.currentChanged.connect(self.frame)
        self.looping, self.whole_tune = label(role="muted"), Button("Back to the whole tune", tip=tip_for("whole-tune"))
        self._passage = QWidget()
        self._passage.setLayout(row(None, self.looping, self.whole_tune, spacing=10))
        for widget in (self.card, self.grid, self._passage, self.below, self.keys):
            widget.setParent(self)
        self.with_keys: list[QWidget] = [self.roll]
        """What the keys stay in view under."""
        self.frames = QTimer(self, interval=FRAME_MS, timerType=Qt.TimerType.PreciseTimer)
        self.frames.timeout.connect(self.frame)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.frame()

    def _arrange(self) -> None:
        below, show_roll = self.below.currentWidget(), self._scene.settings.show_roll
        passage = None if self._scene.blind or self._scene.replaying else self._scene.passage
        if (arranged := (self.size(), below, show_roll, self._chart, passage)) == self._arranged:
            return
        self._arranged, width, scale = arranged, self.width(), self.window().height()
        keys = round(scale * _KEYS_SHARE) * (below in self.with_keys)
        room, top = self.height() - keys - _GAP_PX, round(scale * _LEAST_CHART_SHARE)
        strip = _PASSAGE_PX * bool(passage)
        if below is self.roll and not show_roll:
            top = room
        elif below is self.roll:
            most = min(round(scale * _MOST_CHART_SHARE), room - _LEAST_ROLL_PX)
            top = max(min(round(self.grid.rows_in(most - strip) * scale * _LINE_SHARE) + strip, most), top)
        card = round(width * _CARD_SHARE)
        self.card.setGeometry(0, 0, card, top)
        self.grid.setGeometry(card + _GAP_PX, 0, width - card - _GAP_PX, top - strip)
        self.looping.setText(passage_words(passage))
        self._passage.setGeometry(card + _GAP_PX, top - strip + 3, width - card - _GAP_PX, strip - 3)
        self._passage.setVisible(bool(passage))
        self.below.setGeometry(0, top + _GAP_PX, width, room - top)
        self.below.setVisible(room > top)
        self.keys.setGeometry(0, self.height() - keys, width, keys)
        self.keys.setVisible(keys > 0)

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
        self._arrange()
        self.card.present(card_text(scene))
        self.grid.refresh()
        self.roll.refresh()
        self.keys.present(scene.sounding())
