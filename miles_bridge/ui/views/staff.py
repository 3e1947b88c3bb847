"""A lick on a staff, with its chords above, and each note's name and degree below."""

from __future__ import annotations

import math
from bisect import bisect_right
from dataclasses import dataclass
from operator import itemgetter

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPixmap, QWheelEvent
from PySide6.QtWidgets import QApplication

from miles_bridge.protocol.practice import Engraved, Staff
from miles_bridge.ui import theme
from miles_bridge.ui.widgets.canvas import Canvas
from miles_bridge.ui.widgets.files import drag_file
from miles_bridge.ui.widgets.lettering import write

_CHORDS_PX, _LABEL_PX = 17, 12
_LEAST_STAFF_PX = 34
"""With less, as under a notice in the smallest window, the degrees give up their row."""
_SMALLEST_SPACE_PX, _LARGEST_SPACE_PX = 4.7, 9.0
"""Below the first, the notes' names would touch, so the staff scrolls instead."""
_LEAD_SHARE = 0.3
"""Where the playhead stays while the staff scrolls."""


@dataclass(frozen=True)
class StaffState:
    engraved: Engraved | None = None
    words: str = ""
    """What stands in place of a staff."""
    beat: float | None = None
    marks: tuple[bool | None, ...] = ()
    """Whether each note was played back, once that is known."""


def x_at(staff: Staff, beat: float) -> float:
    index = min(max(bisect_right(staff.places, beat, key=itemgetter(0)), 1), len(staff.places) - 1)
    (start, left), (end, right) = staff.places[index - 1 : index + 1]
    return left + (right - left) * min(max((beat - start) / (end - start), 0.0), 1.0)


class StaffView(Canvas[StaffState]):
    """It can be dragged out of the window, as a clip."""

    def __init__(self) -> None:
        super().__init__("Lick", StaffState())
        self.scrolled_px = 0.0
        self._picture: tuple[tuple[object, ...], QPixmap] = ((), QPixmap())
        self._pressed_at: QPointF | None = None
        self.setCursor(Qt.CursorShape.OpenHandCursor)
        self.setMinimumHeight(60)

    def draw(self, painter: QPainter) -> None:
        painter.fillRect(self.rect(), QColor(theme.PANEL))
        engraved = self.state.engraved
        if engraved is None or (staff := engraved.staff) is None:
            middle = self.rect().center()
            write(painter, middle.x(), middle.y(), self.state.words, 13, theme.MUTED, anchor=0.5, room_px=self.width())
            return
        room = self.height() - _CHORDS_PX - 2 * _LABEL_PX - 3
        with_degrees = room >= _LEAST_STAFF_PX
        room += _LABEL_PX * (not with_degrees)
        fitting = max((self.width() - 2) / staff.width, _SMALLEST_SPACE_PX)
        space = min(room / staff.height, fitting, _LARGEST_SPACE_PX)
        width, height = staff.width * space, staff.height * space
        if self.state.beat is not None:
            self.scrolled_px = x_at(staff, self.state.beat) * space - _LEAD_SHARE * self.width()
        self.scrolled_px = max(min(self.scrolled_px, width - self.width() + 2), 0.0)
        top = round((room - height) / 2) + _CHORDS_PX
        painter.translate(-round(self.scrolled_px), 0)
        if self.state.beat is not None:
            playhead = QRectF(x_at(staff, self.state.beat) * space - 1, top, 2, height)
            painter.fillRect(playhead, QColor(theme.FAINT))
        left = int(self.scrolled_px // self.width()) * self.width()
        painter.drawPixmap(left, top, self._engraving(staff, QRectF(-left, 0, width, height)))
        self._write_chords(painter, engraved, staff, space, top - _CHORDS_PX / 2)
        self._write_notes(painter, staff, space, top + height + _LABEL_PX / 2 + 1, with_degrees)
        painter.resetTransform()
        if width > self.width():
            share = self.width() / width
            thumb = QRectF(self.scrolled_px * share, self.height() - 2, self.width() * share, 2)
            painter.fillRect(thumb, QColor(theme.FAINT))

    def _engraving(self, staff: Staff, place: QRectF) -> QPixmap:
        """As much of it as two views hold."""
        ratio = self.devicePixelRatioF()
        if self._picture[0] != (drawn := (staff.svg, place, self.width(), ratio)):
            from PySide6.QtSvg import QSvgRenderer

            picture = QPixmap(math.ceil(2 * self.width() * ratio), math.ceil(place.height() * ratio))
            picture.setDevicePixelRatio(ratio)
            picture.fill(Qt.GlobalColor.transparent)
            with QPainter(picture) as painter:
                renderer = QSvgRenderer(staff.svg.replace(b"currentColor", theme.TEXT.encode()))
                renderer.render(painter, place)
            self._picture = drawn, picture
        return self._picture[1]

    def _write_chords(self, painter: QPainter, engraved: Engraved, staff: Staff, space: float, y: float) -> None:
        starts = [start for start in engraved.lick.changes.chord_starts if start[0] < staff.places[-1][0]]
        changes = [one for index, one in enumerate(starts) if not index or one[1] != starts[index - 1][1]]
        xs = [x_at(staff, beat) * space - 4 for beat, _ in changes]
        for (_, chord), x, limit in zip(changes, xs, [*xs[1:], staff.width * space], strict=True):
            write(painter, x, y, chord, 14, theme.TEXT, bold=True, room_px=limit - x - 4)

    def _write_notes(self, painter: QPainter, staff: Staff, space: float, y: float, with_degrees: bool) -> None:
        marks = self.state.marks or (None,) * len(staff.notes)
        for note, mark in zip(staff.notes, marks, strict=True):
            x = note.x * space
            if not -20 < x - self.scrolled_px < self.width() + 20:
                continue
            if mark:
                painter.fillRect(QRectF(x - 7, y - 6, 14, 12), QColor(theme.GOOD))
            ink = theme.TEXT if mark is None else theme.GROUND if mark else theme.ALARM
            write(painter, x, y, note.name, 10, ink, bold=mark is not None, anchor=0.5)
            if with_degrees:
                ink = theme.BLUE if note.chord_tone else theme.MUTED
                write(painter, x, y + _LABEL_PX, note.degree, 9, ink, bold=note.chord_tone, anchor=0.5)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.scroll_by(-(event.angleDelta().x() or event.angleDelta().y()) / 2)

    def scroll_by(self, pixels: float) -> None:
        self.scrolled_px += pixels
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed_at = event.position() if event.button() == Qt.MouseButton.LeftButton else None

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        """A click turns the page towards that side."""
        if self._pressed_at is not None:
            self.scroll_by(math.copysign(self.width() * (1 - _LEAD_SHARE), event.position().x() - self.width() / 2))
        self._pressed_at = None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        engraved, start = self.state.engraved, self._pressed_at
        if start is None or (event.position() - start).manhattanLength() < QApplication.startDragDistance():
            return
        self._pressed_at = None
        if engraved and engraved.clip:
            drag_file(self, engraved.clip)
