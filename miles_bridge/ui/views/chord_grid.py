"""The lead sheet, four bars a line."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QWheelEvent

from miles_bridge.music.chart import Bar, Change, Chart
from miles_bridge.takes.countdown import SIDE_NAMES
from miles_bridge.ui import theme
from miles_bridge.ui.chorus import BARS_A_LINE, Cell, Chorus, Line, choruses_around
from miles_bridge.ui.scene import Scene
from miles_bridge.ui.widgets.canvas import Canvas, box
from miles_bridge.ui.widgets.lettering import width_of, write

_FEWEST_LINES = 3
_GUTTER_PX, _GAP_PX, _SCROLLBAR_PX = 26, 3, 7
_CHORD_GAP_PX = 6
_CROWDED = 0.6
"""The share of their usual size below which chords go on two rows."""
_GLIDE_BEATS = 0.5


@dataclass(frozen=True, slots=True)
class Page:
    """The lines in view."""

    lines: tuple[Line, ...] = ()
    current: int | None = None
    """The song bar that is lit."""
    glide: float = 0.0
    """The share of the first line that has scrolled out of view."""
    first_line: int = 0


class ChordGrid(Canvas[Page]):
    """A long form scrolls on into its next chorus, so that the line to come is always in view."""

    def __init__(self, scene: Scene) -> None:
        super().__init__("Lead sheet", Page())
        self._scene = scene
        self._chart: Chart | None = None
        self._choruses: tuple[Chorus, ...] = ()
        self._laid_out: tuple[int, ...] = ()
        self._line_count = 1
        self._browsed_lines = 0.0
        self._shown: tuple[object, ...] = ()

    @property
    def _lines_in_view(self) -> int:
        fitting = self.height() // max(self.width() // 13, 36)
        return max(min(fitting, self._line_count), _FEWEST_LINES)

    def refresh(self) -> None:
        scene, chart = self._scene, self._scene.chart
        if chart is None:
            return
        if chart is not self._chart:
            self._chart, self._browsed_lines = chart, 0.0
        if (laid_out := (scene.bars_revision, scene.bar_index)) != self._laid_out:
            self._laid_out, self._choruses = laid_out, choruses_around(scene, chart)
        _, chorus, following = self._choruses
        count = self._line_count = len(chorus.starts)
        playing, in_view = scene.bar_now(), self._lines_in_view
        line = chorus.line_of(scene.bars[scene.bar_index].form_bar) if scene.bars else 0
        glide = 0.0
        if count <= in_view:
            numbers = list(range(count))
            if line == count - 1 > 0 and following.played:
                numbers[0] = count
        else:
            highest = 0 if chorus.first_song_bar <= 0 else -2
            top = max(line - (in_view > _FEWEST_LINES), highest) if scene.running else int(self._browsed_lines)
            if playing and top > highest and scene.moving and playing.form_bar == chorus.starts[line]:
                progress = (scene.beat - playing.start_beats) / _GLIDE_BEATS
                if progress < 1:
                    top, glide = top - 1, max(math.sin(progress * math.pi / 2), 0.0)
            numbers = list(range(top, top + in_view + (glide > 0)))
        current = playing.song_bar if playing else None
        shown = (numbers, current, glide, laid_out)
        if shown != self._shown:
            self._shown = shown
            self.present(Page(tuple(map(self._line, numbers)), current, glide, numbers[0] % count))

    def _line(self, number: int) -> Line:
        """Lines count from the top of the present chorus, and run on into its neighbours."""
        before, chorus, following = self._choruses
        if number < 0:
            return before.line(number % len(before.starts))
        if number < self._line_count:
            return chorus.line(number)
        return following.line((number - self._line_count) % len(following.starts))

    def scroll_lines(self, lines: float) -> None:
        """Look through a long form while no take runs."""
        last = max(self._line_count - self._lines_in_view, 0)
        self._browsed_lines = min(max(self._browsed_lines + lines, 0), last)
        self.refresh()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.scroll_lines(-event.angleDelta().y() / 120)

    def draw(self, painter: QPainter) -> None:
        page, in_view, count = self.state, self._lines_in_view, self._line_count
        scrolls = count > in_view
        line_height = (self.height() + _GAP_PX) / in_view
        bar_width = (self.width() - _GUTTER_PX + _GAP_PX - scrolls * _SCROLLBAR_PX) / BARS_A_LINE
        for row, cells in enumerate(page.lines):
            top, height = round((row - page.glide) * line_height), round(line_height) - _GAP_PX
            self._draw_gutter(painter, cells[0], top + height / 2)
            for column, cell in enumerate(cells):
                rect = QRectF(round(_GUTTER_PX + column * bar_width), top, round(bar_width) - _GAP_PX, height)
                self._draw_cell(painter, cell, rect)
        if scrolls:
            per_line = self.height() / count
            for first in (page.first_line, page.first_line - count):
                thumb = QRectF(self.width() - 3, (first + page.glide) * per_line, 3, max(in_view * per_line, 6))
                box(painter, thumb, 1.5, theme.FAINT)

    def _draw_gutter(self, painter: QPainter, cell: Cell, middle: float) -> None:
        x, room = (_GUTTER_PX - 5) / 2, _GUTTER_PX - 7
        if section := cell.bar.section:
            box(painter, QRectF(0, middle - 11, _GUTTER_PX - 5, 22), 4, theme.TEXT)
            write(painter, x, middle, section[:2], 15, theme.GROUND, bold=True, anchor=0.5, room_px=room)
        else:
            write(painter, x, middle, str(cell.written_bar), 11, theme.MUTED, anchor=0.5, room_px=room)

    def _draw_cell(self, painter: QPainter, cell: Cell, rect: QRectF) -> None:
        current = self.state.current
        color = theme.SIDE_COLORS[cell.owner] if cell.owner else theme.FAINT
        if cell.song_bar == current:
            fill, ink, tag = color, theme.GROUND, theme.GROUND
        elif current is not None and cell.song_bar < current:
            fill, ink, tag = theme.blend(color, 0.06), theme.MUTED, theme.blend(color, 0.6)
        else:
            fill, ink, tag = theme.blend(color, 0.14), theme.TEXT, color
        box(painter, rect, 5, fill)
        unit = min(rect.height() / 41, rect.width() / 100)
        small, tag_y = max(9 * unit, 8), rect.top() + max(8 * unit, 7)
        if cell.owner and cell.opens_turn:
            write(painter, rect.left() + 7, tag_y, SIDE_NAMES[cell.owner], small, tag, bold=True)
        if cell.new_meter:
            write(painter, rect.right() - 5, tag_y, "{}/{}".format(*cell.bar.meter), small, ink, bold=True, anchor=1)
        if cell.bar.chords:
            _draw_chords(painter, cell.bar, rect.adjusted(6, 9 * unit, -4, 0), int(24 * unit), ink)


def _widths(changes: Sequence[Change], size_px: int) -> list[float]:
    return [width_of(change.chord, size_px, bold=True) + _CHORD_GAP_PX for change in changes]


def _fitting_size(changes: Sequence[Change], room_px: float, largest_px: int) -> int:
    sizes = range(largest_px, 6, -1)
    return next((size for size in sizes if sum(_widths(changes, size)) - _CHORD_GAP_PX <= room_px), 6)


def _draw_chords(painter: QPainter, bar: Bar, rect: QRectF, largest_px: int, ink: str) -> None:
    """All at one size, each as near to its beat as its neighbours allow. A crowded bar takes two rows."""
    size = _fitting_size(bar.chords, rect.width(), largest_px)
    rows = [(bar.chords, bar.beats, rect.center().y())]
    if len(bar.chords) > 2 and size < largest_px * _CROWDED:
        half = math.ceil(len(bar.chords) / 2)
        rows = [
            (bar.chords[:half], bar.chords[half].beat, rect.top() + rect.height() * 0.3),
            (bar.chords[half:], bar.beats, rect.top() + rect.height() * 0.74),
        ]
        size = min(_fitting_size(changes, rect.width(), int(largest_px * _CROWDED)) for changes, _, _ in rows)
    for changes, end_beat, y in rows:
        widths, first_beat = _widths(changes, size), changes[0].beat
        x, needed = rect.left(), sum(widths) - _CHORD_GAP_PX
        for change, width in zip(changes, widths, strict=True):
            on_beat = rect.left() + rect.width() * (change.beat - first_beat) / (end_beat - first_beat)
            x = max(x, min(on_beat, rect.right() - needed))
            write(painter, x, y, change.chord, size, ink, bold=True)
            x, needed = x + width, needed - width
