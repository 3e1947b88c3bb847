"""The window's process."""

from __future__ import annotations

from PySide6.QtCore import QSocketNotifier, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QApplication, QLabel

from miles_bridge.engine.feed import Status
from miles_bridge.engine.panel import Act, Wire


def run_window(wire: Wire) -> int:
    """Show the window until it is closed or the session has gone."""
    app = QApplication.instance() or QApplication(["MILES"])
    label = QLabel("waiting", alignment=Qt.AlignmentFlag.AlignCenter)
    label.setWindowTitle("MILES")
    label.resize(720, 420)

    def read() -> None:
        try:
            for update in wire.receive():
                if isinstance(update, Status):
                    label.setText(update.state)
        except EOFError:
            app.quit()

    notifier = QSocketNotifier(wire.fileno(), QSocketNotifier.Type.Read)
    notifier.activated.connect(read)
    space = QShortcut(QKeySequence("Space"), label)
    space.activated.connect(lambda: wire.send(Act("start" if label.text() == "waiting" else "stop")))
    label.show()
    return app.exec()
