"""Words and chord symbols as small pictures, so that each is shaped once and not on every frame."""

from __future__ import annotations

import math
import re
from functools import lru_cache

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPixmap

from miles_bridge.music.chords.chord import Chord
from miles_bridge.music.chords.grammar import pretty

Run = tuple[str, float, float]
"""Text, its size as a share of the whole's, and how far it is raised as such a share."""

_CHORD = re.compile(r"([A-G])([♭♯]*)(m?)(.*?)(/[A-G][♭♯]*)?")
_LONGEST_TEXT = 120
_NOTE_NAMES = ("C", "D♭", "D", "E♭", "E", "F", "G♭", "G", "A♭", "A", "B♭", "B")


def note_name(pitch: int) -> str:
    """Middle C is C4."""
    return f"{_NOTE_NAMES[pitch % 12]}{pitch // 12 - 1}"


def _font(size_px: float, bold: bool) -> QFont:
    font = QFont()
    font.setPixelSize(max(round(size_px), 1))
    font.setBold(bold)
    font.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    return font


@lru_cache(maxsize=2048)
def _width(runs: tuple[Run, ...], size_px: int, bold: bool) -> float:
    return sum(QFontMetricsF(_font(size_px * share, bold)).horizontalAdvance(text) for text, share, _ in runs)


@lru_cache(maxsize=512)
def _picture(runs: tuple[Run, ...], size_px: int, bold: bool, color: str, ratio: float, narrow: float) -> QPixmap:
    """Twice `size_px` high, with capitals centred on its middle."""
    picture = QPixmap(math.ceil((_width(runs, size_px, bold) + 2) * ratio), math.ceil(2 * size_px * ratio))
    picture.setDevicePixelRatio(ratio)
    picture.fill(Qt.GlobalColor.transparent)
    x, baseline = 0.0, size_px + QFontMetricsF(_font(size_px, bold)).capHeight() / 2
    with QPainter(picture) as painter:
        painter.scale(narrow, 1)
        painter.setPen(QColor(color))
        for run in runs:
            text, share, raised = run
            painter.setFont(_font(size_px * share, bold))
            painter.drawText(QPointF(x, round(baseline - raised * size_px)), text)
            x += _width((run,), size_px, bold)
    return picture


@lru_cache(maxsize=1024)
def _chord_runs(chord: Chord) -> tuple[Run, ...]:
    symbol = pretty(chord)
    if not (parts := _CHORD.fullmatch(symbol)):
        return ((symbol, 0.75, 0.0),)
    shapes = ((1.0, 0.0), (0.85, 0.2), (0.75, 0.0), (0.75, 0.0), (0.7, 0.0))
    return tuple((text, *shape) for text, shape in zip(parts.groups(), shapes, strict=True) if text)


def _runs(words: str | Chord) -> tuple[Run, ...]:
    return _chord_runs(words) if isinstance(words, Chord) else ((words[:_LONGEST_TEXT], 1.0, 0.0),)


def width_of(words: str | Chord, size_px: float, bold: bool = False) -> float:
    return _width(_runs(words), int(size_px), bold)


def elided(text: str, size_px: float, room_px: float, bold: bool = False) -> str:
    if width_of(text, size_px, bold) <= room_px:
        return text
    return QFontMetricsF(_font(int(size_px), bold)).elidedText(text, Qt.TextElideMode.ElideRight, room_px)


def write(
    painter: QPainter,
    x: float,
    middle_y: float,
    words: str | Chord,
    size_px: float,
    color: str,
    *,
    bold: bool = False,
    anchor: float = 0.0,
    room_px: float = math.inf,
    narrow: float = 1.0,
) -> float:
    """Draw words, shrunk if need be to fit `room_px`, and return their width.

    `anchor` says where in their width `x` lies: 0 at the left, 1 at the right. `narrow` scales the width alone.
    """
    runs, size = _runs(words), int(size_px)
    while size > 6 and _width(runs, size, bold) > room_px:
        size -= 1
    width, ratio = _width(runs, size, bold) * narrow, painter.device().devicePixelRatioF()
    corner = QPointF(round((x - anchor * width) * ratio) / ratio, round((middle_y - size) * ratio) / ratio)
    painter.drawPixmap(corner, _picture(runs, size, bold, color, ratio, narrow))
    return width
