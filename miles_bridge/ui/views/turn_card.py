"""The turn. The player's is a bright, solid card and MILES's a dark, outlined one, so it reads without colour."""

from __future__ import annotations

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from miles_bridge.takes.countdown import Countdown
from miles_bridge.ui import theme
from miles_bridge.ui.card_text import CardText
from miles_bridge.ui.widgets.canvas import Canvas, box
from miles_bridge.ui.widgets.lettering import elided, write

_WIDTH, _HEIGHT = 238, 130
"""The size at which the measures below are pixels."""
_MOST_PIPS = 32
_LEAST_PX = 9


class TurnCard(Canvas[CardText]):
    def __init__(self) -> None:
        super().__init__("Turn", CardText(Countdown("")))

    def present(self, state: CardText) -> None:
        if state != self.state:
            said = state.countdown
            words = (said.headline, said.caption, f"{said.beats_left or ''} {said.then}", state.coming or state.remark)
            self.setAccessibleDescription(". ".join(words))
            super().present(state)

    def draw(self, painter: QPainter) -> None:
        countdown, card = self.state.countdown, QRectF(self.rect())
        unit = min(card.width() / _WIDTH, card.height() / _HEIGHT)
        fill, ink, edge = {
            "player": (theme.AMBER, theme.GROUND, ""),
            "miles": (theme.blend(theme.BLUE, 0.08, theme.GROUND), theme.BLUE, theme.BLUE),
            None: (theme.PANEL, theme.TEXT, ""),
        }[countdown.side]
        box(painter, card, theme.CORNER_PX, fill, edge, 2)
        left, right, middle = 14 * unit, card.width() - 14 * unit, card.height() / 2 - 8 * unit
        small, soft = max(13 * unit, 11), theme.blend(ink, 0.8, fill)
        top, bottom = middle - 41 * unit, middle + 39 * unit
        self._draw_footer(painter, QRectF(left, middle + 49 * unit, right - left, 19 * unit), small, fill, ink)
        write(painter, left, top, elided(countdown.caption, small, right - left), small, soft)
        if not countdown.beats_left:
            write(painter, left, middle, countdown.headline, 44 * unit, ink, bold=True, room_px=right - left)
            write(painter, left, bottom - 3 * unit, countdown.then, small, soft, room_px=right - left)
            return
        badge = QRectF(right - 66 * unit, middle - 31 * unit, 70 * unit, 64 * unit)
        write(
            painter, left, middle, countdown.headline, 56 * unit, ink, bold=True, room_px=badge.left() - left - 6 * unit
        )
        self._draw_countdown(painter, badge, unit, ink)
        self._draw_pips(painter, QRectF(left, bottom - 3 * unit, right - left, 8 * unit), ink, fill)

    def _draw_footer(self, painter: QPainter, rect: QRectF, size_px: float, fill: str, ink: str) -> None:
        """What is coming stands out, in the card's colours reversed."""
        x, y, room = rect.left(), rect.center().y(), rect.width()
        if coming := self.state.coming:
            box(painter, rect, 4, ink)
            words = elided(coming, _LEAST_PX, room - 8, bold=True)
            write(painter, rect.center().x(), y, words, size_px, fill, bold=True, anchor=0.5, room_px=room - 8)
        else:
            words = elided(self.state.remark, _LEAST_PX, room)
            write(painter, x, y, words, size_px - 1, theme.blend(ink, 0.8, fill), room_px=room)

    def _draw_countdown(self, painter: QPainter, badge: QRectF, unit: float, ink: str) -> None:
        """In the last bar the number takes on the look of the turn to come."""
        countdown = self.state.countdown
        if countdown.closing:
            fill, ink = {
                "player": (theme.AMBER, theme.GROUND),
                "miles": (theme.GROUND, theme.BLUE),
                None: (theme.GROUND, theme.TEXT),
            }[countdown.next_side]
            box(painter, badge, 7 * unit, fill, ink if countdown.side == countdown.next_side else "", 2)
        x, room = badge.center().x(), badge.width() - 6 * unit
        size = (44 if countdown.closing else 34) * unit
        write(
            painter,
            x,
            badge.top() + 24 * unit,
            str(countdown.beats_left),
            size,
            ink,
            bold=True,
            anchor=0.5,
            room_px=room,
        )
        write(painter, x, badge.bottom() - 11 * unit, countdown.then, 11 * unit, ink, anchor=0.5, room_px=room)

    def _draw_pips(self, painter: QPainter, row: QRectF, ink: str, ground: str) -> None:
        """A pip for each beat, grouped in bars; in a long turn, one for each bar."""
        bars = self.state.countdown.bars_beats
        by_beat = sum(bars) <= _MOST_PIPS
        gap = min(row.height() * 0.8, row.width() / len(bars) / 4)
        bar_width = (row.width() + gap) / len(bars)
        to_come, unlit = sum(bars), theme.blend(ink, 0.22, ground)
        for index, beats in enumerate(bars):
            pips = beats if by_beat else 1
            between = gap / 4 if by_beat else 0
            step = (bar_width - gap + between) / pips
            for pip in range(pips):
                rect = QRectF(row.left() + index * bar_width + pip * step, row.top(), step - between, row.height())
                box(painter, rect, 2, ink if to_come - pip >= self.state.countdown.beats_left else unlit)
            to_come -= beats
