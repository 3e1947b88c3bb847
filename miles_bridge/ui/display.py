"""Connecting Qt to the display. Run as a module, its exit status says whether that works."""

from __future__ import annotations

import os

from PySide6.QtCore import QMessageLogContext, QtMsgType, qInstallMessageHandler
from PySide6.QtWidgets import QApplication


def application() -> QApplication:
    """If there is no way to show a window, the process exits with 1. Qt would dump core and advise reinstalling."""

    def heard(kind: QtMsgType, context: QMessageLogContext, text: str) -> None:
        if kind == QtMsgType.QtFatalMsg:
            os._exit(1)

    qInstallMessageHandler(heard)
    app = QApplication(["MILES"])
    qInstallMessageHandler(None)
    return app


if __name__ == "__main__":
    application()
