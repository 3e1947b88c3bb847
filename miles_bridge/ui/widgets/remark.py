"""A line of muted text that gives way to the controls beside it."""

from __future__ import annotations

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLabel, QSizePolicy

from miles_bridge.ui.widgets.parts import tooltip


class Remark(QLabel):
    def __init__(self) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.words = ""
        self.setProperty("role", "muted")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def say(self, words: str) -> None:
        if words != self.words:
            self.words = words
            self.setToolTip(tooltip(words))
            self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        room = self.width() - max(self.indent(), 0)
        self.setText(self.fontMetrics().elidedText(self.words, Qt.TextElideMode.ElideRight, room))
