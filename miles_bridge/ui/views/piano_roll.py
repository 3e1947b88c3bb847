"""The piano roll. It follows a running take; a finished one can be dragged and zoomed."""

from __future__ import annotations

import math
from dataclasses import replace

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPixmap, QResizeEvent

from miles_bridge.ui import theme
from miles_bridge.ui.scene import Scene
from miles_bridge.ui.views.roll_picture import HEADER_PX, Axes, draw_notes, draw_roll, pitch_range
from miles_bridge.ui.widgets.lettering import note_name, write

_BARS_IN_VIEW = 10
_PLAYHEAD_SHARE = 0.62
"""Far enough right to keep a call in view during its answer, and far enough left to show the plan."""
_EDGE_SHARE = 0.04
_MARGIN_PX = 96
_ZOOM_BEATS = (4, 256)


class PianoRoll(pg.GraphicsView):  # type: ignore[misc]
    """The music is drawn on a picture a little wider than the view, so that most frames only slide that picture."""

    def __init__(self, music: Scene) -> None:
        self._music = music
        self._shown: tuple[object, ...] = ()
        self._drawn: tuple[object, ...] = ()
        self._picture = QPixmap()
        self.axes = Axes(0, 1, 0, 1, 0, 1)
        super().__init__(background=theme.PANEL)
        self.setAccessibleName("Piano roll")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setCacheMode(self.CacheModeFlag.CacheNone)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setAcceptDrops(False)
        self.view = pg.ViewBox(enableMenu=False, enableMouse=False, defaultPadding=0)
        self.view.disableAutoRange()
        self.view.sigRangeChangedManually.connect(self._repaint)
        self.setCentralItem(self.view)

    def span_beats(self) -> tuple[float, float]:
        """The stretch of the take that is in view."""
        music = self._music
        if music.recording and music.recording.ended:
            left, right = self.view.viewRange()[0]
            return float(left), float(right)
        return self._following(_PLAYHEAD_SHARE if music.recording else _EDGE_SHARE)

    def _following(self, share: float) -> tuple[float, float]:
        music = self._music
        chart = music.recording.began.chart if music.recording else music.loaded
        span = _BARS_IN_VIEW * min(max(chart.bars[0].beats if chart else 4, 3), 6)
        left = music.beat - span * share
        return left, left + span

    def refresh(self) -> None:
        music = self._music
        finished = music.recording if not music.running else None
        if not self._shown or finished is not self._shown[0]:
            self.view.setMouseEnabled(x=finished is not None, y=False)
            self.viewport().setCursor(Qt.CursorShape.OpenHandCursor if finished else Qt.CursorShape.ArrowCursor)
            if finished:
                left, right = self._following(1 - _EDGE_SHARE)
                first = min(left, (finished.turns[0].start_beats if finished.turns else 0) - 4)
                self.view.setLimits(xMin=first, xMax=right, minXRange=_ZOOM_BEATS[0], maxXRange=_ZOOM_BEATS[1])
                self.view.setXRange(left, right)
        shown = (finished, music.beat, music.revision)
        if shown != self._shown:
            self._shown = shown
            self._repaint()

    def _repaint(self) -> None:
        self.viewport().update()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        self._repaint()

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
        self.axes = Axes(left, beat_px, width, height, *pitch_range(self._music, left, left + width / beat_px))
        with QPainter(self._picture) as painter:
            draw_roll(painter, self._music, self.axes)

    def drawBackground(self, painter: QPainter, rect: QRectF) -> None:
        music, ratio = self._music, self.devicePixelRatioF()
        left, right = self.span_beats()
        self._redraw(left, max(self.width(), 1) / (right - left), ratio)
        slid = round(self.axes.x(left) * ratio) / ratio
        axes = replace(self.axes, left_beats=self.axes.left_beats + slid / self.axes.beat_px)
        painter.save()
        painter.resetTransform()
        painter.drawPixmap(QPointF(-slid, 0), self._picture)
        draw_notes(painter, axes.rects(music.held()), theme.AMBER)
        for pitch in axes.octaves:
            write(painter, self.width() - 4, axes.y(pitch), note_name(pitch), 9, theme.FAINT, anchor=1)
        if music.recording:
            playhead = QRectF(round((music.beat - left) * axes.beat_px), HEADER_PX + 1, 2, self.height())
            painter.fillRect(playhead, QColor(theme.TEXT if music.running else theme.FAINT))
        painter.restore()
