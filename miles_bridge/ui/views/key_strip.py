"""A piano's 88 keys, lit while they sound."""

from __future__ import annotations

from PySide6.QtCore import QRect, QRectF
from PySide6.QtGui import QColor, QPainter, QPaintEvent

from miles_bridge.music.bars import Side
from miles_bridge.music.notes import HIGHEST_KEY, LOWEST_KEY
from miles_bridge.ui import theme
from miles_bridge.ui.widgets.canvas import Canvas

_PITCHES = range(LOWEST_KEY, HIGHEST_KEY + 1)
_BLACK = [pitch for pitch in _PITCHES if pitch % 12 in (1, 3, 6, 8, 10)]
_WHITE = {pitch: index for index, pitch in enumerate(p for p in _PITCHES if p not in _BLACK)}
_MIDDLE_C = 60
_IVORY = theme.blend(theme.TEXT, 0.27)


class KeyStrip(Canvas[dict[int, Side]]):
    def __init__(self) -> None:
        super().__init__("Keyboard", {})
        self._dirty = QRect()

    def key_rect(self, pitch: int) -> QRect:
        step = (self.width() + 1) / len(_WHITE)
        if pitch in _WHITE:
            left, right = round(_WHITE[pitch] * step), round((_WHITE[pitch] + 1) * step)
            return QRect(left, 0, right - left - 1, self.height())
        return QRect(round((_WHITE[pitch + 1] - 0.35) * step), 0, round(step * 0.62), round(self.height() * 0.62))

    def present(self, state: dict[int, Side]) -> None:
        for pitch, _ in state.items() ^ self.state.items():
            if pitch in _PITCHES:
                self.update(self.key_rect(pitch))
        self.state = state

    def paintEvent(self, event: QPaintEvent) -> None:
        self._dirty = event.rect()
        super().paintEvent(event)

    def draw(self, painter: QPainter) -> None:
        for pitch in (*_WHITE, *_BLACK):
            if (rect := self.key_rect(pitch)).intersects(self._dirty):
                unlit = _IVORY if pitch in _WHITE else theme.GROUND
                painter.fillRect(rect, QColor(theme.SIDE_COLORS[self.state[pitch]] if pitch in self.state else unlit))
                if pitch == _MIDDLE_C:
                    painter.fillRect(QRectF(rect.center().x() - 1, rect.bottom() - 4, 3, 3), QColor(theme.MUTED))
