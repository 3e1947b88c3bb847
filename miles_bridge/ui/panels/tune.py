"""Finding a tune: recent files, bundled tunes and the songs of playlists."""

from __future__ import annotations

import unicodedata
from collections.abc import Sequence
from pathlib import PurePath
from urllib.parse import unquote

from PySide6.QtCore import QMimeData, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QShowEvent
from PySide6.QtWidgets import QFileDialog, QLineEdit, QTreeWidgetItem, QVBoxLayout

from miles_bridge.protocol.window import OpenTune, TuneEntry
from miles_bridge.ui import theme
from miles_bridge.ui.widgets.fields import SessionLink
from miles_bridge.ui.widgets.parts import Button, Listing, Panel, row

_LINK_SCHEMES = ("irealb://", "irealbook://")
_FILE_KINDS = "Lead sheets (*.musicxml *.mxl *.xml *.html *.htm *.txt);;All files (*)"
_MOST_ROWS = 200
_LIST_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down)


def dropped_source(data: QMimeData) -> str | None:
    """The file or iReal link that is being dragged in."""
    for url in data.urls():
        if url.isLocalFile():
            return url.toLocalFile()
    text = data.text().strip()
    return text if text.startswith(_LINK_SCHEMES) else None


def _folded(text: str) -> str:
    """Without case, accents and punctuation, so that "dont" finds "Don’t"."""
    return "".join(c for c in unicodedata.normalize("NFKD", text).casefold() if c.isalnum() or c.isspace())


def _name(source: str) -> str:
    """A file's name, or the first title in a link."""
    if source.startswith(_LINK_SCHEMES):
        return unquote(source[:400].partition("://")[2]).partition("=")[0]
    return PurePath(source).name


def _origin(entry: TuneEntry) -> str:
    if entry.source.startswith(_LINK_SCHEMES):
        return "iReal link"
    return PurePath(entry.source).stem[:30] if entry.song else "bundled"


class TunePanel(Panel):
    wanted = Signal()
    """The file that was opened is a playlist, so a song must be chosen."""

    def __init__(self, session: SessionLink) -> None:
        super().__init__()
        self._session = session
        self._tunes: list[tuple[TuneEntry, str, str]] = []
        self._found: list[TuneEntry] = []
        self._asked = ""
        self._songs_first = False
        self.search = QLineEdit(placeholderText="Search, or paste an iReal link", maxLength=2**24)
        self.search.setAccessibleName("Search tunes")
        self.search.textChanged.connect(self._filter)
        self.search.returnPressed.connect(self._open_chosen)
        self.listing = Listing("Tunes", 2)
        self.listing.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.listing.itemClicked.connect(self._open_chosen)
        self.setFocusProxy(self.search)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(8, 6, 6, 4)
        layout.setSpacing(4)
        layout.addLayout(row(self.search, Button("Open a file…", self.browse), self.close_button()))
        layout.addWidget(self.listing)

    def show_tunes(self, entries: Sequence[TuneEntry]) -> None:
        asked, self._asked = _name(self._asked), ""
        sources = {source for source in {entry.source for entry in entries} if _name(source) == asked}
        songs = [entry for entry in entries if entry.song and entry.source in sources]
        self._songs_first = len(songs) > 1
        if self._songs_first:
            entries = [*songs, *(entry for entry in entries if entry.source not in sources)]
        self._tunes = [(entry, _origin(entry), _folded(entry.title)) for entry in entries]
        if self.isVisible():
            self._filter()
        elif self._songs_first:
            self.wanted.emit()

    def showEvent(self, event: QShowEvent) -> None:
        self.search.clear()
        self._filter()

    def _filter(self) -> None:
        text = self.search.text().strip()
        if text.startswith(_LINK_SCHEMES):
            rows = [(TuneEntry("Open this link", text), "iReal link")]
        else:
            files = [TuneEntry(_name(source), source) for source in self._session.settings.recent_files]
            recent = [(entry, "recent", _folded(entry.title)) for entry in files]
            everything = self._tunes + recent if self._songs_first else recent + self._tunes
            words = _folded(text[:200]).split()
            matches = [found for found in everything if all(word in found[2] for word in words)]
            matches.sort(key=lambda found: not found[2].startswith(" ".join(words)))
            rows = [(entry, origin) for entry, origin, _ in matches]
        self._found = [entry for entry, _ in rows[:_MOST_ROWS]]
        self.listing.clear()
        for entry, origin in rows[:_MOST_ROWS]:
            QTreeWidgetItem(self.listing, [entry.title, origin]).setForeground(1, QColor(theme.MUTED))
        if len(rows) > _MOST_ROWS or not rows:
            remark = f"{len(rows) - _MOST_ROWS} more: type to narrow the list" if rows else "No tune has that name"
            QTreeWidgetItem(self.listing, [remark]).setFlags(Qt.ItemFlag.NoItemFlags)
        if rows:
            self.listing.setCurrentIndex(self.listing.model().index(0, 0))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _LIST_KEYS and self._found:
            step = 1 if event.key() == Qt.Key.Key_Down else -1
            chosen = (self.listing.currentIndex().row() + step) % len(self._found)
            self.listing.setCurrentIndex(self.listing.model().index(chosen, 0))
        else:
            super().keyPressEvent(event)

    def _open_chosen(self) -> None:
        if 0 <= (chosen := self.listing.currentIndex().row()) < len(self._found):
            self.open_tune(self._found[chosen].source, self._found[chosen].song)

    def open_tune(self, source: str, song: str | None = None) -> None:
        self._asked, self._songs_first = "" if song else source, False
        self.done.emit()
        self._session.send(OpenTune(source, song))

    def browse(self) -> None:
        recent = [source for source in self._session.settings.recent_files if not source.startswith(_LINK_SCHEMES)]
        folder = str(PurePath(recent[0]).parent) if recent else ""
        dialog = QFileDialog(self.window(), "Open a lead sheet", folder, _FILE_KINDS)
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.fileSelected.connect(self.open_tune)
        dialog.open()
