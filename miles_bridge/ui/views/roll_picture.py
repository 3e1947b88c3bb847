"""Drawing a stretch of the take: bars, chords, notes and motifs."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QPixmap

from miles_bridge.music.bars import TakeBar
from miles_bridge.music.notes import Note, shifted
from miles_bridge.music.take import Turn
from miles_bridge.protocol.events import Performer
from miles_bridge.takes.countdown import name_of
from miles_bridge.ui import theme
from miles_bridge.ui.scene import Scene
from miles_bridge.ui.widgets.canvas import box
from miles_bridge.ui.widgets.lettering import elided, width_of, write

HEADER_PX, _FOOTER_PX = 20, 11
_WIDEST_PICTURE_PX = 200
_LABELLED_PX = 120
"""In a lower roll a motif's label would cover notes."""
_USUAL_PITCHES = (57, 81)
_RANGE_MEMORY_BEATS = 48
_HELD_MELODY_BEATS = 16
LEFT_HAND_COLOR = theme.blend(theme.BLUE, 0.55)
_NOTE_COLORS: dict[Performer, str] = {
    "left-hand": LEFT_HAND_COLOR,
    "drum-solo": theme.BLUE,
    "player": theme.AMBER,
    "miles": theme.BLUE,
}
_TINTS = {side: QColor(theme.blend(color, 0.055)) for side, color in theme.SIDE_COLORS.items()}


@dataclass(frozen=True, slots=True)
class Axes:
    """Where beats and pitches lie on the picture."""

    left_beats: float
    beat_px: float
    width_px: float
    height_px: float
    lowest: int
    highest: int

    @property
    def right_beats(self) -> float:
        return self.left_beats + self.width_px / self.beat_px

    def x(self, beat: float) -> float:
        return (beat - self.left_beats) * self.beat_px

    def y(self, pitch: int) -> float:
        return HEADER_PX + (self.highest - pitch) * self._semitone_px

    @property
    def _semitone_px(self) -> float:
        return (self.height_px - HEADER_PX - _FOOTER_PX) / (self.highest - self.lowest)

    @property
    def octaves(self) -> list[int]:
        """The Cs that lie clear of the edges."""
        return [pitch for pitch in range(self.lowest + 3, self.highest - 1) if pitch % 12 == 0]

    def rects(self, notes: Iterable[Note]) -> list[QRectF]:
        step = self._semitone_px
        thick = round(min(max(step * 1.3, 4), 12))
        top = self.y(0) - thick / 2
        return [
            QRectF(
                round(self.x(note.onset_beats)),
                round(top - note.pitch * step),
                max(round(note.length_beats * self.beat_px) - 1, 5),
                thick,
            )
            for note in notes
        ]


def pitch_range(scene: Scene, left_beats: float, right_beats: float) -> tuple[int, int]:
    """Room for the notes in view and for some before them, in steps of a third so that it seldom moves."""
    since = left_beats - _RANGE_MEMORY_BEATS
    notes = [note for performer in _NOTE_COLORS for note in scene.notes(performer, since, right_beats)]
    pitches = {
        note.pitch for note in (*notes, *scene.held(), *_planned(scene), *_melody(scene, since, right_beats))
    }.union(_USUAL_PITCHES)
    return (min(pitches) - 2) // 4 * 4, math.ceil((max(pitches) + 2) / 4) * 4


def _melody(scene: Scene, left_beats: float, right_beats: float) -> list[Note]:
    """The tune as written, in the head."""
    bars = scene.bars_between(left_beats, right_beats)
    return [note for bar in bars if bar.head for note in shifted(bar.melody, bar.start_beats)]


def _planned(scene: Scene) -> Sequence[Note]:
    return scene.recording.planned if scene.recording else ()


@lru_cache(maxsize=512)
def _note_picture(width_px: float, height_px: float, color: str, hollow: bool, ratio: float) -> QPixmap:
    picture = QPixmap(math.ceil(width_px * ratio), math.ceil(height_px * ratio))
    picture.setDevicePixelRatio(ratio)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        box(painter, QRectF(0, 0, width_px, height_px), 2, theme.PANEL if hollow else color, color)
    return picture


def draw_notes(painter: QPainter, rects: Iterable[QRectF], color: str, hollow: bool = False) -> None:
    """From pictures of each size, since rounding corners is slow."""
    ratio = painter.device().devicePixelRatioF()
    for rect in rects:
        if rect.width() > _WIDEST_PICTURE_PX:
            box(painter, rect, 2, theme.PANEL if hollow else color, color)
        else:
            painter.drawPixmap(rect.topLeft(), _note_picture(rect.width(), rect.height(), color, hollow, ratio))


def draw_roll(painter: QPainter, scene: Scene, axes: Axes) -> None:
    """All but the notes that have been played."""
    left, right = axes.left_beats, axes.right_beats
    painter.fillRect(QRectF(0, 0, axes.width_px, axes.height_px), QColor(theme.PANEL))
    for bar in scene.bars_between(left, right):
        _draw_bar(painter, bar, axes)
    for pitch in axes.octaves:
        painter.fillRect(QRectF(0, round(axes.y(pitch)), axes.width_px, 1), QColor(255, 255, 255, 12))
    if not scene.blind:
        for turn in scene.turns_between(left, right):
            _draw_motif(painter, turn, axes)
    draw_notes(painter, axes.rects(_melody(scene, left - _HELD_MELODY_BEATS, right)), theme.MUTED, hollow=True)
    planned = axes.rects(note for note in _planned(scene) if note.onset_beats < right)
    draw_notes(painter, planned, theme.BLUE, hollow=True)


def draw_played(painter: QPainter, scene: Scene, axes: Axes, drawn: dict[Performer, int]) -> None:
    """Add the notes that are new. `drawn` keeps count of each performer's that are on the picture."""
    for performer, color in _NOTE_COLORS.items():
        notes = scene.notes(performer, axes.left_beats, axes.right_beats)
        draw_notes(painter, axes.rects(notes[drawn.get(performer, 0) :]), color)
        drawn[performer] = len(notes)


def _draw_bar(painter: QPainter, placed: TakeBar, axes: Axes) -> None:
    bar, opens_turn = placed.bar, placed.opens_turn
    x, width = round(axes.x(placed.start_beats)), math.ceil(bar.beats * axes.beat_px)
    color = theme.SIDE_COLORS[placed.side]
    painter.fillRect(QRectF(x, 0, width, axes.height_px), _TINTS[placed.side])
    painter.fillRect(QRectF(x, 0, width, 2), QColor(color))
    painter.fillRect(QRectF(x, 0, 1, axes.height_px), QColor(color if opens_turn else theme.LINE))
    if opens_turn:
        write(painter, x + 5, axes.height_px - 8, name_of(placed), 10, color, bold=True)
    for stride in (1, 2, len(bar.chords)):
        changes = bar.chords[::stride]
        starts = [x + change.beat * axes.beat_px + 4 for change in changes]
        rooms = [end - start - 4 for start, end in pairwise([*starts, x + width + 4])]
        if all(width_of(change.chord, 8) <= room for change, room in zip(changes, rooms, strict=True)):
            for change, start, room in zip(changes, starts, rooms, strict=True):
                write(painter, start, 12, change.chord, 14, theme.TEXT, room_px=room)
            return


def _draw_motif(painter: QPainter, turn: Turn, axes: Axes) -> None:
    """A frame round the motif in each phrase, and a thread from the one to the other."""
    if not turn.call_motif or not turn.answer_motif:
        return
    call, answer = _frame(turn.call_motif, axes), _frame(turn.answer_motif, axes)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    start, end = QPointF(call.right(), call.center().y()), QPointF(answer.left(), answer.center().y())
    reach = QPointF((end.x() - start.x()) / 2, 0)
    thread = QPainterPath(start)
    thread.cubicTo(start + reach, end - reach, end)
    painter.strokePath(thread, QPen(QColor(theme.FAINT), 1, Qt.PenStyle.DashLine))
    for frame, color, label in ((call, theme.AMBER, "motif"), (answer, theme.BLUE, turn.device or "motif")):
        box(painter, frame, 5, theme.blend(color, 0.17), theme.blend(color, 0.7))
        y = frame.top() - 7 if frame.top() > HEADER_PX + 14 else frame.bottom() + 8
        if axes.height_px >= _LABELLED_PX:
            write(painter, frame.left() + 4, y, elided(label, 11, 160), 11, color)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)


def _frame(notes: Sequence[Note], axes: Axes) -> QRectF:
    frame = QRectF()
    for rect in axes.rects(notes):
        frame |= rect
    return frame.adjusted(-4, -4, 4, 4)
