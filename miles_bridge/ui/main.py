"""The window's process."""

from __future__ import annotations

import gc

from PySide6.QtCore import QSocketNotifier

from miles_bridge.protocol.window import Command, SessionConnection
from miles_bridge.ui.display import application
from miles_bridge.ui.theme import apply_theme, icon
from miles_bridge.ui.window import Window


def connected_window(connection: SessionConnection) -> Window:
    """A window that follows the session, and closes when the session has gone."""

    def send(command: Command) -> None:
        connection.send(command)
        writable.setEnabled(connection.backlog_bytes > 0)

    def exchange() -> None:
        try:
            window.apply(connection.receive())
            writable.setEnabled(connection.backlog_bytes > 0)
        except EOFError:
            readable.setEnabled(False)
            writable.setEnabled(False)
            window.close()

    window = Window(send)
    readable = QSocketNotifier(connection.fileno(), QSocketNotifier.Type.Read, window)
    writable = QSocketNotifier(connection.fileno(), QSocketNotifier.Type.Write, window)
    for notifier in (readable, writable):
        notifier.activated.connect(exchange)
    return window


def run_window(connection: SessionConnection) -> int:
    """Show the window until it is closed or the session has gone."""
    app = application()
    apply_theme(app)
    app.setWindowIcon(icon())
    window = connected_window(connection)
    window.show()
    # Otherwise every full collection walks all of Qt's and numpy's objects, and drops a frame.
    gc.freeze()
    return app.exec()
