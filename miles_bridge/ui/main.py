"""The window's process."""

from __future__ import annotations

import gc
from contextlib import suppress

from PySide6.QtCore import QSocketNotifier
from PySide6.QtWidgets import QApplication

from miles_bridge.engine.panel import Command, Wire
from miles_bridge.ui.theme import apply_theme, icon
from miles_bridge.ui.window import Window


def connected_window(wire: Wire) -> Window:
    """A window that follows the session, and closes when the session has gone."""

    def send(command: Command) -> None:
        with suppress(EOFError, ConnectionError):
            wire.send(command)

    def read() -> None:
        try:
            window.apply(wire.receive())
        except EOFError:
            notifier.setEnabled(False)
            window.close()

    window = Window(send)
    notifier = QSocketNotifier(wire.fileno(), QSocketNotifier.Type.Read, window)
    notifier.activated.connect(read)
    return window


def run_window(wire: Wire) -> int:
    """Show the window until it is closed or the session has gone."""
    app = QApplication(["MILES"])
    apply_theme(app)
    app.setWindowIcon(icon())
    window = connected_window(wire)
    window.show()
    # Otherwise every full collection walks all of Qt's and numpy's objects, and drops a frame.
    gc.freeze()
    return app.exec()
