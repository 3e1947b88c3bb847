"""The base of the hand-painted widgets."""

from __future__ import annotations

from typing import Generic, TypeVar

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from miles_bridge.ui import theme

State = TypeVar("State")


def box(painter: QPainter, rect: QRectF, corner_px: float, fill: str = "", edge: str = "", edge_px: float = 1) -> None:
    """A rounded rectangle whose edge lies inside `rect`."""
    painter.setBrush(QColor(fill) if fill else Qt.BrushStyle.NoBrush)
    painter.setPen(QPen(QColor(edge), edge_px) if edge else Qt.PenStyle.NoPen)
    inset = edge_px / 2 if edge else 0
    painter.drawRoundedRect(rect.adjusted(inset, inset, -inset, -inset), corner_px, corner_px)


class Canvas(QWidget, Generic[State]):
    """Draws one value, and repaints only when that value changes."""

    def __init__(self, name: str, state: State) -> None:
        super().__init__()
        self.state = state
        self.setAccessibleName(name)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    def present(self, state: State) -> None:
        if state != self.state:
            self.state = state
            self.update()

    def draw(self, painter: QPainter) -> None:
        raise NotImplementedError

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.GROUND))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self.draw(painter)
