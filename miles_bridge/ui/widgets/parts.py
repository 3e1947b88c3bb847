"""Small widgets that every page uses. Text always stays plain text in them."""

from __future__ import annotations

import html
from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtCore import QPointF, QSize, Qt, Signal
from PySide6.QtGui import QActionGroup, QColor, QKeyEvent, QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import (
    QFrame,
    QHBoxLayout,
    QHeaderView,
    QLabel,
    QMenu,
    QPushButton,
    QScrollArea,
    QTreeWidget,
    QWidget,
)

from miles_bridge.ui import theme

ENTER_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
_CHOICE_PADDING_PX = 28


def tooltip(text: str) -> str:
    return f"<qt>{html.escape(text)}</qt>" if text else ""


def literal(text: str) -> str:
    """For a button or menu, where "&" would mark a mnemonic."""
    return " ".join(text.split()).replace("&", "&&")


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    widget = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    widget.setProperty("role", role)
    return widget


def row(*widgets: QWidget | None, spacing: int = 6) -> QHBoxLayout:
    """Widgets side by side; None is a stretch."""
    layout = QHBoxLayout()
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(spacing)
    for widget in widgets:
        if widget is None:
            layout.addStretch()
        else:
            layout.addWidget(widget)
    return layout


def scrolling(content: QWidget) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setWidget(content)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setMinimumHeight(24)
    return area


class Panel(QFrame):
    """A page that takes the piano roll's place until it is `done`."""

    done = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("panel")

    def close_button(self) -> Button:
        return Button("Close", self.done.emit, "quiet", "Back to the music (Esc)")


class Button(QPushButton):
    """Enter presses it, since Space starts and stops the music."""

    def __init__(self, text: str, pressed: Callable[[], object] | None = None, role: str = "", tip: str = "") -> None:
        super().__init__(literal(text))
        self.setProperty("role", role)
        self.setToolTip(tooltip(tip))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        if pressed:
            self.clicked.connect(lambda: pressed())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER_KEYS and not event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.click()
        else:
            super().keyPressEvent(event)


class Opener(Button):
    """A button with a chevron, whose caption is cut short where there is no room."""

    def __init__(self, name: str, pressed: Callable[[], object] | None = None) -> None:
        super().__init__("", pressed, "choice")
        self.setAccessibleName(name)
        self.caption = ""
        self.least_px = 76

    def set_caption(self, caption: str) -> None:
        self.caption = " ".join(caption.split())
        self.updateGeometry()
        self._fit()

    def _fit(self) -> None:
        room = self.width() - _CHOICE_PADDING_PX + 2
        self.setText(literal(self.fontMetrics().elidedText(self.caption, Qt.TextElideMode.ElideRight, room)))

    def sizeHint(self) -> QSize:
        width = min(self.fontMetrics().horizontalAdvance(self.caption), 150) + _CHOICE_PADDING_PX
        return QSize(width, super().sizeHint().height())

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint().boundedTo(QSize(self.least_px, 1000))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        tip = QPointF(self.width() - 10, self.height() / 2 + 2)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(theme.MUTED), 1.4))
            painter.drawPolyline([tip + QPointF(-3, -3), tip, tip + QPointF(3, -3)])


def add_choices(menu: QMenu, options: Mapping[Any, str], chosen: object, pick: Callable[[Any], object]) -> None:
    """A line for each value. What follows a tab in its text stands in a column of its own."""
    group = QActionGroup(menu)
    for value, text in options.items():
        action = menu.addAction("\t".join(map(literal, text.split("\t", 1))) + "      " * ("\t" in text))
        action.setCheckable(True)
        action.setChecked(value == chosen)
        action.setActionGroup(group)
        action.triggered.connect(lambda _=False, value=value: pick(value))


class Picker(Opener):
    """One of several values, from a menu."""

    picked = Signal(object)

    def __init__(self, name: str) -> None:
        super().__init__(name, self.drop_down)
        self.options: Mapping[object, str] = {}
        self.fill: Callable[[QMenu], object] = self.add_options
        self.value: object = None

    def add_options(self, menu: QMenu) -> None:
        add_choices(menu, self.options, self.value, self.picked.emit)

    def drop_down(self) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.fill(menu)
        menu.popup(self.mapToGlobal(self.rect().bottomLeft()))
        for action in menu.actions():
            if action.isChecked():
                menu.setActiveAction(action)


class Listing(QTreeWidget):
    """Rows without a header. The first column takes the spare room."""

    def __init__(self, name: str, columns: int) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setColumnCount(columns)
        self.setHeaderHidden(True)
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setMinimumHeight(24)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
