"""A box for typing over something that is on show, such as a chord or the tempo."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtCore import QEvent, QRect, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from miles_bridge.ui.widgets.parts import ENTER_KEYS


class InlineEdit(QLineEdit):
    """Enter accepts and Esc gives up. Leaving the box accepts whatever has been typed."""

    def __init__(self, parent: QWidget, name: str) -> None:
        super().__init__(parent, maxLength=120)
        self.setAccessibleName(name)
        self.setStyleSheet("font-size: 14px; font-weight: bold; padding: 0 3px")
        self._commit: Callable[[str], object] | None = None
        self._move_on: Callable[[bool], object] | None = None
        self.hide()

    def open(
        self, rect: QRect, text: str, commit: Callable[[str], object], move_on: Callable[[bool], object] | None = None
    ) -> None:
        """`move_on` is called after Tab, with True, and after Shift+Tab."""
        self._leave(self.isModified())
        self._commit, self._move_on = commit, move_on
        self.setGeometry(rect)
        self.setText(text)
        self.selectAll()
        self.show()
        self.setFocus()

    def _leave(self, accepted: bool) -> None:
        commit, self._commit = self._commit, None
        if commit:
            if self.hasFocus():
                self.window().setFocus()
            self.hide()
            if accepted:
                commit(self.text().strip())

    def event(self, event: QEvent) -> bool:
        """Space goes on starting and stopping the music until something is typed."""
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            if event.key() == Qt.Key.Key_Space and not self.isModified() and self.hasSelectedText():
                self._leave(False)
                return False
            if event.key() == Qt.Key.Key_Escape:
                event.accept()
                return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (*ENTER_KEYS, Qt.Key.Key_Escape):
            self._leave(event.key() in ENTER_KEYS)
        else:
            super().keyPressEvent(event)
            event.accept()

    def focusNextPrevChild(self, forwards: bool) -> bool:
        self._leave(self.isModified())
        if self._move_on:
            self._move_on(forwards)
        return True

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() != Qt.FocusReason.PopupFocusReason:
            self._leave(self.isModified())
