"""The latest takes: replay one from any turn, open its report, or drag it into a DAW."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import datetime

from PySide6.QtCore import QMimeData, Qt, QUrl
from PySide6.QtGui import QColor, QDrag
from PySide6.QtWidgets import QSizePolicy, QTreeWidgetItem, QVBoxLayout

from miles_bridge.protocol.window import OpenReport, PlayTake, TakeEntry
from miles_bridge.ui import theme
from miles_bridge.ui.widgets.fields import SessionLink
from miles_bridge.ui.widgets.parts import Button, Listing, Panel, Picker, label, row


def _when(started: str) -> str:
    try:
        moment = datetime.fromisoformat(started)
    except ValueError:
        return ""
    return f"{moment.day} {moment:%b %H:%M}"


class TakeListing(Listing):
    def __init__(self) -> None:
        super().__init__("Takes", 4)
        self.entries: Sequence[TakeEntry] = ()
        self.setDragEnabled(True)

    @property
    def chosen(self) -> TakeEntry | None:
        index = self.currentIndex().row()
        return self.entries[index] if 0 <= index < len(self.entries) else None

    def dragged(self) -> QMimeData:
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(self.chosen.path)] if self.chosen else [])
        return data

    def startDrag(self, actions: Qt.DropAction) -> None:
        """Only ever a copy: a file manager must not move the take out of its folder."""
        drag = QDrag(self)
        drag.setMimeData(self.dragged())
        drag.exec(Qt.DropAction.CopyAction)


class TakesPanel(Panel):
    def __init__(self, session: SessionLink) -> None:
        super().__init__()
        self._session = session
        self.listing = TakeListing()
        self.listing.itemActivated.connect(self._replay)
        self.listing.currentItemChanged.connect(self._show_chosen)
        self.replay = Button("Replay", self._replay, "primary", "Play it through the ports (Enter)")
        self.turn = Picker("Turn to replay from")
        self.turn.picked.connect(self._show_turn)
        self.report = Button("Open report", self._report)
        self._remark = label(role="muted")
        self._remark.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.setFocusProxy(self.listing)
        buttons = row(self.replay, label("from", "muted"), self.turn, self.report, self._remark, self.close_button())
        buttons.setStretch(4, 1)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(8, 6, 6, 4)
        layout.setSpacing(4)
        layout.addLayout(buttons)
        layout.addWidget(self.listing)
        self._show_chosen()

    def show_takes(self, entries: Sequence[TakeEntry]) -> None:
        self.listing.clear()
        self.listing.entries = entries
        for entry in entries:
            length = "{}:{:02}".format(*divmod(round(entry.length_s), 60))
            item = QTreeWidgetItem(self.listing, [entry.title, entry.partner[:30], length, _when(entry.started)])
            for column in (1, 2, 3):
                item.setForeground(column, QColor(theme.MUTED))
        self.listing.setCurrentIndex(self.listing.model().index(0, 0))
        self._show_chosen()

    def _show_chosen(self) -> None:
        chosen = self.listing.chosen
        for button in (self.replay, self.turn, self.report):
            button.setEnabled(chosen is not None)
        self._remark.setText("Drag a take into your DAW" if chosen else "No takes yet")
        self.turn.options = dict(enumerate(chosen.turns if chosen and chosen.turns else ("the top",)))
        self._show_turn(0)

    def _show_turn(self, index: int) -> None:
        self.turn.value = self._turn_index = index
        self.turn.set_caption(self.turn.options[index])

    def _replay(self) -> None:
        if chosen := self.listing.chosen:
            self._session.send(PlayTake(chosen.path, self._turn_index))
            self.done.emit()

    def _report(self) -> None:
        if chosen := self.listing.chosen:
            self._session.send(OpenReport(chosen.path))
