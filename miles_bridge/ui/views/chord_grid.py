"""The lead sheet, four bars a line. Dragging over bars loops them, and a click on a chord corrects it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QResizeEvent, QWheelEvent

from miles_bridge.music.chart import Change
from miles_bridge.protocol.window import CorrectChord, LoopSelection
from miles_bridge.ui import theme
from miles_bridge.ui.chorus import BARS_A_LINE, Cell, Chorus, Line, choruses_from
from miles_bridge.ui.pages import lines_in_view, page_tops
from miles_bridge.ui.scene import Scene
from miles_bridge.ui.views.chart_cell import change_at, draw_cell
from miles_bridge.ui.widgets.canvas import Canvas, box
from miles_bridge.ui.widgets.inline_edit import InlineEdit
from miles_bridge.ui.widgets.lettering import write

_FEWEST_LINES = 3
_LEAST_LINE_PX = 21
_GUTTER_PX, _SCROLLBAR_PX = 26, 7


@dataclass(frozen=True, slots=True)
class Page:
    """The lines in view."""

    lines: tuple[Line, ...] = ()
    current: int | None = None
    """The song bar that is lit."""
    rows: int = _FEWEST_LINES
    turned: int = 0
    """How many lines at the top belong to the page to come."""
    number: int = 0
    pages: int = 1
    selected: range = range(0)
    """The bars of the form that are being dragged over."""


class ChordGrid(Canvas[Page]):
    asked = Signal(object)
    """A command for the session."""

    def __init__(self, scene: Scene) -> None:
        super().__init__("Lead sheet", Page())
        self._scene = scene
        self._tune: tuple[object, ...] = ()
        self._choruses: tuple[Chorus, ...] = ()
        self._laid_out: tuple[int, ...] = ()
        self._browsed_pages = 0.0
        self._shown: tuple[object, ...] = ()
        self._pressed: Cell | None = None
        self._edited_bar = 0
        self.editor = InlineEdit(self, "Chord")
        self.setToolTip("Drag over bars to loop them. Click a chord to correct it (C).")

    def _lay_out(self) -> tuple[Chorus, ...]:
        scene = self._scene
        if (chart := scene.chart) and (laid_out := (scene.bars_revision, scene.bar_index)) != self._laid_out:
            self._laid_out, self._choruses = laid_out, choruses_from(scene, chart)
            if (tune := (chart.title, len(chart.bars))) != self._tune:
                self._tune, self._browsed_pages = tune, 0.0
        return self._choruses

    def rows_in(self, height_px: int) -> int:
        """How many lines a page would have at this height."""
        count = len(self._choruses[0].starts) if self._lay_out() else 1
        return max(page_tops(count, max(height_px // _LEAST_LINE_PX, _FEWEST_LINES))[1], 2)

    def refresh(self) -> None:
        if not self._lay_out():
            return
        scene, (chorus, following), rows = self._scene, self._choruses, self.rows_in(self.height())
        playing, count = scene.bar_now(), len(chorus.starts)
        shown = (self._laid_out, rows, playing is None, scene.running, self._browsed_pages)
        if shown == self._shown:
            return
        self._shown, tops = shown, page_tops(count, rows)
        if scene.running and scene.bars:
            line = chorus.line_of(scene.bars[scene.bar_index].form_bar)
        else:
            line = tops[min(int(self._browsed_pages), len(tops) - 2)]
        numbers = lines_in_view(count, rows, line, following is not chorus)
        if count == 1 and following.bars != chorus.bars:
            numbers.append(1)
        lines = (chorus.line(n) if n < count else following.line((n - count) % len(following.starts)) for n in numbers)
        turned, page = sum(number > numbers[-1] for number in numbers), sum(top <= line for top in tops) - 1
        current = playing.song_bar if playing else None
        self.present(Page(tuple(lines), current, rows, turned, page, len(tops) - 1, self.state.selected))

    def turn_pages(self, pages: float) -> None:
        """Look through a long form while no take runs."""
        self._browsed_pages = min(max(self._browsed_pages + pages, 0), self.state.pages - 1)
        self.refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.refresh()
        for cell, rect in self.places():
            if cell.form_bar == self._edited_bar:
                self.editor.setGeometry(rect.toRect())

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.turn_pages(-event.angleDelta().y() / 120)

    def places(self) -> Iterator[tuple[Cell, QRectF]]:
        page = self.state
        gap = 3 if self.height() > 30 * page.rows else 2
        bar_width = (self.width() - _GUTTER_PX + gap - (page.pages > 1) * _SCROLLBAR_PX) / BARS_A_LINE
        line_height = min((self.height() + gap) / page.rows, bar_width * 0.55)
        for row, cells in enumerate(page.lines):
            top, bottom = round(row * line_height), round((row + 1) * line_height) - gap
            for column, cell in enumerate(cells):
                left, right = (round(_GUTTER_PX + edge * bar_width) for edge in (column, column + 1))
                yield cell, QRectF(left, top, right - left - gap, bottom - top)

    def draw(self, painter: QPainter) -> None:
        page = self.state
        firsts = [cells[0] for cells in page.lines]
        for cell, rect in self.places():
            draw_cell(painter, cell, rect, page.current, cell.form_bar in page.selected)
            if rect.left() == _GUTTER_PX:
                _draw_gutter(painter, cell, rect)
                if page.turned and cell is firsts[page.turned]:
                    box(painter, QRectF(0, rect.top() - 2, self.width(), 1), 0, theme.FAINT)
        if page.pages > 1:
            height = self.height() / page.pages
            box(painter, QRectF(self.width() - 3, page.number * height, 3, max(height, 6)), 1.5, theme.FAINT)

    def _editable(self) -> list[tuple[Cell, QRectF]]:
        """The bars in view that are the loaded chart's own, and not a replay's or a departing tune's."""
        scene, loaded = self._scene, self._scene.loaded
        if loaded is None or scene.blind or scene.replaying:
            return []
        own = {(loaded.title, *place) for place in enumerate(loaded.written_bars)}
        return [(c, rect) for c, rect in self.places() if (c.title, c.form_bar, c.written_bar) in own and c.bar.chords]

    def _nearest(self, point: QPointF) -> tuple[Cell, QRectF] | None:
        return min(self._editable(), key=lambda place: _distance(place[1], point), default=None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        place = self._nearest(event.position())
        hit = place and event.button() == Qt.MouseButton.LeftButton and _distance(place[1], event.position()) < 3
        self._pressed = place[0] if place and hit else None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed and (place := self._nearest(event.position())):
            first, last = sorted((self._pressed.form_bar, place[0].form_bar))
            if first < last or self.state.selected:
                self.present(replace(self.state, selected=range(first, last + 1)))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pressed, selected, self._pressed = self._pressed, self.state.selected, None
        self.present(replace(self.state, selected=range(0)))
        if selected:
            self.asked.emit(LoopSelection(selected[0], selected[-1]))
        elif pressed and (place := self._nearest(event.position())):
            self._edit(*place, change_at(*place, event.position().x()))

    def correct(self) -> None:
        """Start on the bar being played, or else on the first doubtful chord in view, or else on the first."""
        chords = [(cell, rect, change) for cell, rect in self._editable() for change in cell.bar.chords]
        if chords:
            self._edit(*max(chords, key=lambda one: (one[0].song_bar == self.state.current, one[2].doubtful)))

    def _edit(self, cell: Cell, rect: QRectF, change: Change) -> None:
        loaded = self._scene.loaded
        semitones = cell.key.tonic - loaded.key.tonic if cell.key and loaded and loaded.key else 0

        def commit(text: str) -> None:
            if text != change.chord.symbol or change.doubtful:
                self.asked.emit(CorrectChord(cell.form_bar, change.beat, text, semitones))

        def move_on(forwards: bool) -> None:
            chords = [(other, at, one) for other, at in self._editable() for one in other.bar.chords]
            places = [(other.form_bar, one.beat) for other, _, one in chords]
            if (here := (cell.form_bar, change.beat)) in places:
                self._edit(*chords[(places.index(here) + (1 if forwards else -1)) % len(chords)])

        self._edited_bar = cell.form_bar
        self.editor.open(rect.toRect(), change.chord.symbol, commit, move_on)


def _distance(rect: QRectF, point: QPointF) -> float:
    across = max(rect.left() - point.x(), point.x() - rect.right(), 0)
    return across + 10 * max(rect.top() - point.y(), point.y() - rect.bottom(), 0)


def _draw_gutter(painter: QPainter, cell: Cell, rect: QRectF) -> None:
    x, room, middle, height = (_GUTTER_PX - 5) / 2, _GUTTER_PX - 7, rect.center().y(), min(rect.height() - 2, 22)
    if section := cell.bar.section:
        box(painter, QRectF(0, middle - height / 2, _GUTTER_PX - 5, height), 4, theme.TEXT)
        write(painter, x, middle, section[:2], height * 0.7, theme.GROUND, bold=True, anchor=0.5, room_px=room)
    else:
        write(painter, x, middle, str(cell.written_bar), 11, theme.MUTED, anchor=0.5, room_px=room)
