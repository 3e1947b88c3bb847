"""The window's icon as a file, for a launcher."""

from __future__ import annotations

from pathlib import Path

from PySide6.QtGui import QGuiApplication

from miles_bridge.errors import MilesError
from miles_bridge.ui.theme import icon


def save_icon(path: Path) -> None:
    """The suffix picks the format: .png, .ico or .icns. No display is needed."""
    _application = QGuiApplication.instance() or QGuiApplication(["miles", "-platform", "offscreen"])
    picture = icon()
    path.parent.mkdir(parents=True, exist_ok=True)
    if not picture.pixmap(picture.availableSizes()[0]).save(str(path)):
        raise MilesError(f"the icon could not be written to {path}")
