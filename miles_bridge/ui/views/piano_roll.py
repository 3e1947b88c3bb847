"""The piano roll. It follows a running take; a finished one can be dragged and zoomed."""

from __future__ import annotations

import math
from dataclasses import replace

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPixmap, QWheelEvent
from PySide6.QtWidgets import QApplication, QWidget

from miles_bridge.protocol.events import Performer
from miles_bridge.takes.recording import Recording
from miles_bridge.ui import theme
from miles_bridge.ui.scene import Scene
from miles_bridge.ui.shortcuts import tip_for
from miles_bridge.ui.views.roll_picture import HEADER_PX, Axes, draw_notes, draw_played, draw_roll, pitch_range
from miles_bridge.ui.widgets.lettering import note_name, write

_BARS_IN_VIEW = 10
_PLAYHEAD_SHARE = 0.62
"""Far enough right to keep a call in view during its answer, and far enough left to show the plan."""
_EDGE_SHARE = 0.04
_MARGIN_PX = 96
_ZOOM_BEATS = (4, 256)
_ZOOM_A_NOTCH = 0.8


class PianoRoll(QWidget):
    """The music is drawn on a picture a little wider than the view, so that most frames only slide that picture."""

    picked = Signal(float)
    """The take's beat under a click."""

    def __init__(self, music: Scene) -> None:
        super().__init__()
        self._music = music
        self._shown: tuple[object, ...] = ()
        self._drawn: tuple[object, ...] = ()
        self._backdrop: tuple[object, ...] = ()
        self._notes_drawn: dict[Performer, int] = {}
        self._picture = QPixmap()
        self._finished: Recording | None = None
        self._browsed = self._limits = (0.0, 1.0)
        """The beats of a finished take that are in view, and those that may be."""
        self._held_x: float | None = None
        self._dragged = False
        self.axes = Axes(0, 1, 0, 1, 0, 1)
        self.setAccessibleName("Piano roll")
        self.setToolTip(tip_for("lick", "Click a turn to see it as a lick"))
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    def span_beats(self) -> tuple[float, float]:
        """The stretch of the take that is in view."""
        if self._finished:
            return self._browsed
        return self._following(_PLAYHEAD_SHARE if self._music.recording else _EDGE_SHARE)

    def _following(self, share: float) -> tuple[float, float]:
        music = self._music
        chart = music.recording.began.chart if music.recording else music.loaded
        span = _BARS_IN_VIEW * min(max(chart.bars[0].beats if chart else 4, 3), 6)
        left = music.beat - span * share
        return left, left + span

    def refresh(self) -> None:
        music = self._music
        finished = music.recording if not music.running else None
        if finished is not self._finished:
            self._finished = finished
            self.setCursor(Qt.CursorShape.OpenHandCursor if finished else Qt.CursorShape.ArrowCursor)
            if finished:
                left, right = self._browsed = self._following(1 - _EDGE_SHARE)
                self._limits = min(left, (finished.turns[0].start_beats if finished.turns else 0) - 4), right
        shown = (finished, music.beat, music.revision)
        if shown != self._shown:
            self._shown = shown
            self.update()

    def _beat_at(self, x: float) -> float:
        left, right = self.span_beats()
        return left + (right - left) * x / self.width()

    def _browse(self, beat: float, x: float, zoom: float = 1.0) -> None:
        """Bring a beat of a finished take under `x`."""
        if self._finished:
            (left, right), (first, last) = self._browsed, self._limits
            span = min(max((right - left) * zoom, _ZOOM_BEATS[0]), _ZOOM_BEATS[1], last - first)
            left = min(max(beat - span * x / self.width(), first), last - span)
            self._browsed = left, left + span
            self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._held_x, self._dragged = event.position().x(), False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        x = event.position().x()
        if self._held_x is not None and (self._dragged or abs(x - self._held_x) >= QApplication.startDragDistance()):
            self._browse(self._beat_at(self._held_x), x)
            self._held_x, self._dragged = x, True

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        held_x, self._held_x = self._held_x, None
        if held_x is not None and not self._dragged and self._music.recording and not self._music.blind:
            self.picked.emit(self._beat_at(held_x))

    def wheelEvent(self, event: QWheelEvent) -> None:
        x, turned = event.position().x(), event.angleDelta()
        self._browse(self._beat_at(x), x + turned.x() / 2, _ZOOM_A_NOTCH ** (turned.y() / 120))

    def _redraw(self, left_beats: float, beat_px: float, ratio: float) -> None:
        """Bring the picture up to date, if the music has changed or the view has left it."""
        width, height = self.width() + _MARGIN_PX, self.height()
        page = math.floor(left_beats * beat_px / _MARGIN_PX)
        drawn = (self._music.revision, page, round(beat_px, 6), width, height, ratio)
        if drawn == self._drawn:
            return
        if drawn[3:] != self._drawn[3:]:
            self._picture = QPixmap(math.ceil(width * ratio), math.ceil(height * ratio))
            self._picture.setDevicePixelRatio(ratio)
        self._drawn, left = drawn, page * _MARGIN_PX / beat_px
        pitches = pitch_range(self._music, left, left + width / beat_px)
        self.axes = Axes(left, beat_px, width, height, *pitches)
        with QPainter(self._picture) as painter:
            if (backdrop := (self._music.redrawing_revision, pitches, *drawn[1:])) != self._backdrop:
                self._backdrop, self._notes_drawn = backdrop, {}
                draw_roll(painter, self._music, self.axes)
            draw_played(painter, self._music, self.axes, self._notes_drawn)

    def paintEvent(self, event: QPaintEvent) -> None:
        music, ratio = self._music, self.devicePixelRatioF()
        left, right = self.span_beats()
        self._redraw(left, max(self.width(), 1) / (right - left), ratio)
        slid = round(self.axes.x(left) * ratio) / ratio
        axes = replace(self.axes, left_beats=self.axes.left_beats + slid / self.axes.beat_px)
        with QPainter(self) as painter:
            painter.drawPixmap(QPointF(-slid, 0), self._picture)
            draw_notes(painter, axes.rects(music.held()), theme.AMBER)
            for pitch in axes.octaves:
                write(painter, self.width() - 4, axes.y(pitch), note_name(pitch), 9, theme.FAINT, anchor=1)
            if music.recording:
                playhead = QRectF(round((music.beat - left) * axes.beat_px), HEADER_PX + 1, 2, self.height())
                painter.fillRect(playhead, QColor(theme.TEXT if music.running else theme.FAINT))
