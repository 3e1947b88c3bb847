"""A piano's 88 keys, lit while they sound. They can be played with the mouse."""

from __future__ import annotations

from PySide6.QtCore import QPoint, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QHideEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent

from miles_bridge.music.bars import Side
from miles_bridge.music.notes import HIGHEST_KEY, LOWEST_KEY
from miles_bridge.protocol.window import KeyPress
from miles_bridge.ui import theme
from miles_bridge.ui.computer_keys import VELOCITY
from miles_bridge.ui.widgets.canvas import Canvas
from miles_bridge.ui.widgets.lettering import write

_PITCHES = range(LOWEST_KEY, HIGHEST_KEY + 1)
_BLACK = [pitch for pitch in _PITCHES if pitch % 12 in (1, 3, 6, 8, 10)]
_WHITE = {pitch: index for index, pitch in enumerate(p for p in _PITCHES if p not in _BLACK)}
_MIDDLE_C = 60
_IVORY = theme.blend(theme.TEXT, 0.27)
_LETTERED = theme.blend(theme.TEXT, 0.8)


class KeyStrip(Canvas[dict[int, Side]]):
    played = Signal(KeyPress)

    def __init__(self) -> None:
        super().__init__("Keyboard", {})
        self._dirty = QRect()
        self._rects: dict[int, QRect] = {}
        self._letters: dict[int, str] = {}
        self._held: int | None = None

    def show_letters(self, letters: dict[int, str]) -> None:
        """Mark the keys that the computer's keys play."""
        if letters != self._letters:
            self._letters = letters
            self.update()

    def _hold(self, point: QPoint | None) -> None:
        under = (key for key in (*_BLACK, *_WHITE) if point and self.key_rect(key).adjusted(0, 0, 1, 0).contains(point))
        if (pitch := next(under, None)) != self._held:
            for key, velocity in ((self._held, 0), (pitch, VELOCITY)):
                if key is not None:
                    self.played.emit(KeyPress(key, velocity))
            self._held = pitch

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._hold(event.position().toPoint() if event.buttons() & Qt.MouseButton.LeftButton else None)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._hold(None)

    def hideEvent(self, event: QHideEvent) -> None:
        self._hold(None)

    def key_rect(self, pitch: int) -> QRect:
        step = (self.width() + 1) / len(_WHITE)
        if pitch in _WHITE:
            left, right = round(_WHITE[pitch] * step), round((_WHITE[pitch] + 1) * step)
            return QRect(left, 0, right - left - 1, self.height())
        return QRect(round((_WHITE[pitch + 1] - 0.35) * step), 0, round(step * 0.62), round(self.height() * 0.56))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._rects = {pitch: self.key_rect(pitch) for pitch in (*_WHITE, *_BLACK)}

    def present(self, state: dict[int, Side]) -> None:
        for pitch, _ in state.items() ^ self.state.items():
            if pitch in _PITCHES:
                self.update(self.key_rect(pitch))
        self.state = state

    def paintEvent(self, event: QPaintEvent) -> None:
        self._dirty = event.rect()
        super().paintEvent(event)

    def draw(self, painter: QPainter) -> None:
        for pitch, rect in self._rects.items():
            if rect.intersects(self._dirty):
                letter = self._letters.get(pitch)
                unlit = theme.GROUND if pitch not in _WHITE else _LETTERED if letter else _IVORY
                painter.fillRect(rect, QColor(theme.SIDE_COLORS[self.state[pitch]] if pitch in self.state else unlit))
                if letter:
                    ink = theme.GROUND if pitch in _WHITE or pitch in self.state else theme.TEXT
                    middle = QRectF(rect).center().x()
                    write(painter, middle, rect.bottom() - 4, letter, 9, ink, anchor=0.5, room_px=rect.width())
                elif pitch == _MIDDLE_C:
                    painter.fillRect(QRectF(rect.center().x() - 1, rect.bottom() - 4, 3, 3), QColor(theme.MUTED))
