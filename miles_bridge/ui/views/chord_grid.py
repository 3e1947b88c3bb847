"""The lead sheet, four bars a line."""

from __future__ import annotations

import math
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QWheelEvent

from miles_bridge.music.bars import Side
from miles_bridge.music.chart import Bar, Change, Chart
from miles_bridge.ui import theme
from miles_bridge.ui.scene import Scene
from miles_bridge.ui.widgets.canvas import Canvas, box
from miles_bridge.ui.widgets.lettering import width_of, write

BARS_A_LINE = 4
_FEWEST_LINES = 3
_GUTTER_PX, _GAP_PX, _SCROLLBAR_PX = 26, 3, 7
_CHORD_GAP_PX = 6
_CROWDED = 0.6
"""The share of their usual size below which chords go on two rows."""
_GLIDE_BEATS = 0.5


@dataclass(frozen=True, slots=True)
class Cell:
    song_bar: int
    bar: Bar
    owner: Side | None
    opens_turn: bool
    new_meter: bool


@dataclass(frozen=True, slots=True)
class Page:
    """The lines in view."""

    lines: tuple[tuple[Cell, ...], ...] = ()
    current: int | None = None
    """The song bar that is lit."""
    glide: float = 0.0
    """The share of the first line that has scrolled out of view."""
    first_line: int = 0


def line_starts(chart: Chart) -> list[int]:
    """The first bar of each line. A section starts a new one."""
    starts: list[int] = []
    for index, bar in enumerate(chart.bars):
        if not starts or bar.section or index - starts[-1] == BARS_A_LINE:
            starts.append(index)
    return starts


def _nearest_bar(scene: Scene) -> int:
    """The bar to keep in view when none is being played."""
    if not (scene.running and scene.turns):
        return 0
    first, last = scene.turns[0], scene.turns[-1]
    return first.song_bar if scene.beat < first.end_beats else last.song_bar + last.bar_count - 1


class ChordGrid(Canvas[Page]):
    """A long form scrolls on into its next chorus, so that the line to come is always in view."""

    def __init__(self, scene: Scene) -> None:
        super().__init__("Lead sheet", Page())
        self._scene = scene
        self._chart: Chart | None = None
        self._starts = [0]
        self._browsed_lines = 0.0
        self._shown: tuple[object, ...] = ()

    @property
    def _lines_in_view(self) -> int:
        fitting = self.height() // max(self.width() // 13, 36)
        return max(min(fitting, len(self._starts)), _FEWEST_LINES)

    def refresh(self) -> None:
        scene, chart = self._scene, self._scene.chart
        if chart is None:
            return
        if chart is not self._chart:
            self._chart, self._starts, self._browsed_lines = chart, line_starts(chart), 0.0
        placed, count, in_view = scene.bar_now(), len(self._starts), self._lines_in_view
        song_bar = placed.song_bar if placed else _nearest_bar(scene)
        chorus, bar = divmod(song_bar, len(chart.bars))
        line = chorus * count + bisect_right(self._starts, bar) - 1
        glide = 0.0
        if count <= in_view:
            numbers = [chorus * count + i for i in range(count)]
            if line == numbers[-1] and count > 1 and scene.owner((chorus + 1) * len(chart.bars)):
                numbers[0] += count
        else:
            top = max(line - (in_view > _FEWEST_LINES), 0) if scene.running else int(self._browsed_lines)
            if placed and top and scene.moving and bar == self._starts[line % count]:
                progress = (scene.beat - placed.start_beats) / _GLIDE_BEATS
                if progress < 1:
                    top, glide = top - 1, max(math.sin(progress * math.pi / 2), 0.0)
            numbers = list(range(top, top + in_view + (glide > 0)))
        current = placed.song_bar if placed else None
        shown = (numbers, current, glide, scene.revision)
        if shown != self._shown:
            self._shown = shown
            self.present(Page(tuple(self._line(chart, n) for n in numbers), current, glide, numbers[0] % count))

    def _line(self, chart: Chart, number: int) -> tuple[Cell, ...]:
        chorus, line = divmod(number, len(self._starts))
        end = self._starts[line + 1] if line + 1 < len(self._starts) else len(chart.bars)
        cells: list[Cell] = []
        for index in range(self._starts[line], end):
            song_bar, bar = chorus * len(chart.bars) + index, chart.bars[index]
            owner = self._scene.owner(song_bar)
            new_meter = bar.meter != (chart.bars[index - 1].meter if index else (4, 4))
            cells.append(Cell(song_bar, bar, owner, not cells or owner != cells[-1].owner, new_meter))
        return tuple(cells)

    def scroll_lines(self, lines: float) -> None:
        """Look through a long form while no take runs."""
        last = max(len(self._starts) - self._lines_in_view, 0)
        self._browsed_lines = min(max(self._browsed_lines + lines, 0), last)
        self.refresh()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.scroll_lines(-event.angleDelta().y() / 120)

    def draw(self, painter: QPainter) -> None:
        page, in_view, count = self.state, self._lines_in_view, len(self._starts)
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
        elif self._chart:
            number = self._chart.written_bar(cell.song_bar)
            write(painter, x, middle, str(number), 11, theme.MUTED, anchor=0.5, room_px=room)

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
            write(painter, rect.left() + 7, tag_y, theme.SIDE_NAMES[cell.owner], small, tag, bold=True)
        if cell.new_meter:
            write(painter, rect.right() - 5, tag_y, "{}/{}".format(*cell.bar.meter), small, ink, bold=True, anchor=1)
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
