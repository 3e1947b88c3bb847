"""The window's panels for licks and takes, and what passes between them."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from miles_bridge.protocol.window import Takes, Update
from miles_bridge.ui.panels.takes import TakesPanel
from miles_bridge.ui.scene import Scene
from miles_bridge.ui.widgets.fields import SessionLink
from miles_bridge.ui.widgets.parts import Panel


class Practice:
    def __init__(self, scene: Scene, session: SessionLink, show: Callable[[Panel | None], None]) -> None:
        self.takes, self.lick, self.licks = TakesPanel(session), Panel(), Panel()
        self.offer = QWidget()
        self.offer.hide()

    def apply(self, update: Update) -> None:
        if isinstance(update, Takes):
            self.takes.show_takes(update.entries)

    def pick(self, beat: float) -> None:
        pass

    def frame(self) -> None:
        pass
