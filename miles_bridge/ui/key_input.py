"""The computer's keyboard in the window: shortcuts, and letters that play notes."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QObject, Signal
from PySide6.QtGui import QKeyEvent, QShortcut
from PySide6.QtWidgets import QWidget

from miles_bridge.protocol.window import KeyPress
from miles_bridge.ui.computer_keys import ComputerKeys
from miles_bridge.ui.shortcuts import SHORTCUTS, sequences_of

_LOSING_THE_KEYS = (QEvent.Type.FocusOut, QEvent.Type.WindowDeactivate)
"""After these, a key's release may never arrive."""


class KeyInput(QObject):
    """It sees the keys that no text box or list has taken."""

    changed = Signal()
    """The letters that play, or their pitches, are others now."""

    def __init__(self, window: QWidget, do: Callable[[str], None], send: Callable[[KeyPress], None]) -> None:
        super().__init__(window)
        self.piano = ComputerKeys(send)
        self._enabled = True
        self._shortcuts = {name: QShortcut(window) for name in SHORTCUTS}
        for name, shortcut in self._shortcuts.items():
            shortcut.setAutoRepeat(name.startswith("chart"))
            shortcut.activated.connect(partial(do, name))
        self._share_letters()
        window.installEventFilter(self)

    def enable(self, enabled: bool, blind: bool) -> None:
        self._enabled = enabled
        for name, shortcut in self._shortcuts.items():
            shortcut.setEnabled(enabled and (SHORTCUTS[name].blind or not blind))

    def follow(self, needed: bool) -> None:
        self.piano.follow(needed)
        self._share_letters()

    def toggle(self) -> None:
        self.piano.switch(not self.piano.on)
        self._share_letters()

    def _share_letters(self) -> None:
        taken = "".join(self.piano.letters.values())
        for name, shortcut in self._shortcuts.items():
            shortcut.setKeys(sequences_of(name, taken))
        self.changed.emit()

    def eventFilter(self, window: QObject, event: QEvent) -> bool:
        if event.type() in _LOSING_THE_KEYS:
            self.piano.release_all()
        elif isinstance(event, QKeyEvent) and not event.isAutoRepeat() and 0 < event.key() < 128:
            # Shift, pressed while the semicolon is held, makes its release a colon's.
            letter = chr(event.key()).replace(":", ";")
            if event.type() == QEvent.Type.KeyRelease:
                self.piano.release(letter)
            elif event.type() == QEvent.Type.KeyPress and self._enabled and not event.modifiers():
                self.piano.press(letter)
                self.changed.emit()
        return False
