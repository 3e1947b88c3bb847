"""Drawing one bar of the lead sheet."""

from __future__ import annotations

from typing import NamedTuple

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from miles_bridge.music.chart import Change
from miles_bridge.takes.countdown import SIDE_NAMES
from miles_bridge.ui import theme
from miles_bridge.ui.chorus import Cell
from miles_bridge.ui.widgets.canvas import box
from miles_bridge.ui.widgets.lettering import width_of, write

_TALL_PX = 34
"""From this height a bar has a row for its labels, above the chords."""
_NARROWEST = 0.66
"""Crowded chords are narrowed to this share of their width before they are made smaller."""
_GAP, _DOUBT = 0.4, 0.35
"""The room after a chord, and that of a question mark, as shares of the chords' size."""
_METER_PX = 20


class Setting(NamedTuple):
    """How a bar's chords are set: all at one size and on one line, each as near to its beat as the others allow."""

    size_px: int
    narrow: float
    lefts: list[float]


def _unit(rect: QRectF) -> float:
    return min(rect.height() / 41, rect.width() / 100)


def _width(change: Change, size_px: int) -> float:
    return width_of(change.chord, size_px, bold=True) + size_px * (_GAP + _DOUBT * change.doubtful)


def setting_of(cell: Cell, rect: QRectF) -> Setting:
    tall, bar = rect.height() >= _TALL_PX, cell.bar
    size = int(min(24 * rect.width() / 100, rect.height() * (0.585 if tall else 0.72), 40))
    left, right = rect.left() + 5, rect.right() - _METER_PX * (cell.new_meter and not tall)
    while (needed := sum(_width(change, size) for change in bar.chords)) * _NARROWEST > right - left and size > 6:
        size -= 1
    narrow = min(int(20 * (right - left) / max(needed, 1)) / 20, 1) or 0.05
    x, needed, lefts = left, needed * narrow, []
    for change in bar.chords:
        lefts.append(x := max(x, min(left + (right - left) * change.beat / bar.beats, right - needed)))
        width = _width(change, size) * narrow
        x, needed = x + width, needed - width
    return Setting(size, narrow, lefts)


def change_at(cell: Cell, rect: QRectF, x: float) -> Change:
    started = sum(left - 2 <= x for left in setting_of(cell, rect).lefts)
    return cell.bar.chords[max(started - 1, 0)]


def draw_cell(painter: QPainter, cell: Cell, rect: QRectF, current: int | None, selected: bool) -> None:
    color = theme.SIDE_COLORS[cell.owner] if cell.owner else theme.FAINT
    if cell.song_bar == current:
        fill, ink, tag = color, theme.GROUND, theme.GROUND
    elif current is not None and cell.song_bar < current:
        fill, ink, tag = theme.blend(color, 0.06), theme.MUTED, theme.blend(color, 0.6)
    else:
        fill, ink, tag = theme.blend(color, 0.14), theme.TEXT, color
    box(painter, rect, 5, fill, theme.TEXT if selected else "", 2)
    tall, unit, (size, narrow, lefts) = rect.height() >= _TALL_PX, _unit(rect), setting_of(cell, rect)
    small, y = max(9 * unit, 8), rect.center().y() + 4.5 * unit * tall
    label_y, end = rect.top() + max(8 * unit, 7) if tall else y, rect.left()
    for change, left in zip(cell.bar.chords, lefts, strict=True):
        end = left + write(painter, left, y, change.chord, size, ink, bold=True, narrow=narrow)
        if change.doubtful:
            doubt = ink if cell.song_bar == current else theme.ALARM
            end += write(painter, end + 1, y - size / 6, "?", size * 0.7, doubt, bold=True, narrow=narrow)
    if cell.new_meter:
        write(painter, rect.right() - 3, label_y, "{}/{}".format(*cell.bar.meter), small, ink, bold=True, anchor=1)
    if cell.owner and cell.opens_turn:
        name = SIDE_NAMES[cell.owner]
        if tall:
            write(painter, rect.left() + 6, label_y, name, small, tag, bold=True)
        elif not cell.new_meter and end + width_of(name, small, bold=True) + 10 < rect.right():
            write(painter, rect.right() - 5, label_y, name, small, tag, bold=True, anchor=1)
