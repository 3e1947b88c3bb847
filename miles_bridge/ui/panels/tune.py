"""Finding a tune: recent files, bundled tunes, the songs of playlists, or chords typed on the spot."""

from __future__ import annotations

import re
from pathlib import PurePath
from urllib.parse import unquote

from PySide6.QtCore import QMimeData, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QShowEvent
from PySide6.QtWidgets import QFileDialog, QLineEdit, QTreeWidgetItem, QVBoxLayout

from miles_bridge.music.chords.grammar import chord_or_none
from miles_bridge.protocol.window import OpenTune, SaveChart, TuneEntry, Tunes, UndoCorrections
from miles_bridge.ui import theme
from miles_bridge.ui.shortcuts import tip_for
from miles_bridge.ui.widgets.fields import SessionLink
from miles_bridge.ui.widgets.files import ask_where, folded
from miles_bridge.ui.widgets.parts import Button, Listing, Panel, row

_LINK_SCHEMES = ("irealb://", "irealbook://")
_SAVED_KINDS = {".txt": "Text", ".musicxml": "MusicXML"}
_MOST_ROWS = 200
_LIST_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down)


def dropped_source(data: QMimeData) -> str | None:
    """The file, iReal link or chords that are dragged or pasted in."""
    for url in data.urls():
        if url.isLocalFile():
            return url.toLocalFile()
    text = data.text().strip()
    return text if text.startswith(_LINK_SCHEMES) or _has_chords(text) else None


def _has_chords(text: str) -> bool:
    """Whether it has bar lines or lines, or is mostly chords."""
    words = re.findall(r"[^\s,]+", text[:400])
    return bool(re.search(r"[|\n]", text)) or 2 * sum(chord_or_none(word) is not None for word in words) > len(words)


def _name(source: str) -> str:
    """A file's name, the first title in a link, or the start of a typed chart."""
    if source.startswith(_LINK_SCHEMES):
        return unquote(source[:400].partition("://")[2]).partition("=")[0]
    return PurePath(source).name if PurePath(source).is_absolute() else " ".join(source[:80].split())


def _origin(entry: TuneEntry) -> str:
    if entry.source.startswith(_LINK_SCHEMES):
        return "iReal link"
    return PurePath(entry.source).stem[:30] if entry.song else "live" if entry.source == "daw" else "bundled"


class TunePanel(Panel):
    wanted = Signal()
    """The file that was opened is a playlist, so a song must be chosen."""

    def __init__(self, session: SessionLink) -> None:
        super().__init__()
        self._session = session
        self._tunes: list[tuple[TuneEntry, str, str]] = []
        self._found: list[TuneEntry] = []
        self._suffixes: tuple[str, ...] = ()
        self._title = ""
        self._songs_first = False
        self.search = QLineEdit(placeholderText="Search, or type chords: Am7 | D7 | G", maxLength=2**24)
        self.search.setAccessibleName("Search tunes")
        self.search.textChanged.connect(self._filter)
        self.search.returnPressed.connect(self._open_chosen)
        self.listing = Listing("Tunes", 2)
        self.listing.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.listing.itemClicked.connect(self._open_chosen)
        self.setFocusProxy(self.search)
        self.undo = Button("Undo corrections", lambda: session.send(UndoCorrections()))
        self.undo.hide()
        browse = Button("Open…", self.browse, tip=tip_for("open", "Open a chart or a MIDI clip"))
        save = Button("Save…", self.save, tip=tip_for("save", "Save the chart as text or MusicXML"))
        layout = QVBoxLayout(self)
        layout.setContentsMargins(8, 6, 6, 4)
        layout.setSpacing(4)
        layout.addLayout(row(self.search, browse, save, self.undo, self.close_button()))
        layout.addWidget(self.listing)

    def show_loaded(self, title: str, corrected: bool) -> None:
        self._title = title
        self.undo.setVisible(corrected)

    def show_tunes(self, tunes: Tunes) -> None:
        entries = sorted(tunes.entries, key=lambda entry: entry.source != tunes.playlist)
        self._songs_first, self._suffixes = bool(tunes.playlist), tunes.suffixes
        self._tunes = [(entry, _origin(entry), folded(entry.title)) for entry in entries]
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
            recent = [(entry, "recent", folded(entry.title)) for entry in files]
            everything = self._tunes + recent if self._songs_first else recent + self._tunes
            words = folded(text[:200]).split()
            matches = [found for found in everything if all(word in found[2] for word in words)]
            matches.sort(key=lambda found: not found[2].startswith(" ".join(words)))
            rows = [(entry, origin) for entry, origin, _ in matches]
            if _has_chords(text):
                typed = (TuneEntry(f"Play {_name(text)}", text), "chords")
                rows = [typed] if re.search(r"[|\n]", text) else [typed, *rows] if " " in text else [*rows, typed]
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
        self._songs_first = False
        self.done.emit()
        self._session.send(OpenTune(source, song))

    def browse(self) -> None:
        recent = (PurePath(source) for source in self._session.settings.recent_files)
        folder = next((str(path.parent) for path in recent if path.is_absolute()), "")
        kinds = f"Charts and MIDI clips ({' '.join(f'*{suffix}' for suffix in self._suffixes) or '*'});;All files (*)"
        dialog = QFileDialog(self.window(), "Open a chart", folder, kinds)
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.fileSelected.connect(self.open_tune)
        dialog.open()

    def save(self) -> None:
        name = re.sub(r"[^\w #'()-]", "", self._title)[:80] + " chords"
        ask_where(self, "Save the chart", name, _SAVED_KINDS, lambda path: self._session.send(SaveChart(path)))
