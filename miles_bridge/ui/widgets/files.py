"""Handing files to other programs, and a list of files that can be searched, renamed and deleted."""

from __future__ import annotations

import unicodedata
from collections.abc import Callable, Mapping, Sequence
from pathlib import PurePath

from PySide6.QtCore import QMimeData, QSignalBlocker, QStandardPaths, Qt, QUrl, Signal
from PySide6.QtGui import QColor, QDrag, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractItemView, QFileDialog, QHeaderView, QLineEdit, QTreeWidgetItem, QWidget

from miles_bridge.ui import theme
from miles_bridge.ui.widgets.parts import ENTER_KEYS, Listing

_COLUMN_PADDING_PX = 18
_DELETE_KEYS = (Qt.Key.Key_Delete, Qt.Key.Key_Backspace)


def drag_file(source: QWidget, path: str) -> None:
    """Only ever as a copy: a file manager must not move it out of its folder."""
    data, drag = QMimeData(), QDrag(source)
    data.setUrls([QUrl.fromLocalFile(path)])
    drag.setMimeData(data)
    drag.exec(Qt.DropAction.CopyAction)


def ask_where(parent: QWidget, title: str, name: str, kinds: Mapping[str, str], save: Callable[[str], None]) -> None:
    """Ask for a file to write. `kinds` names each suffix, the usual one first. The dialog asks before replacing."""
    filters = {f"{kind} (*{suffix})": suffix for suffix, kind in kinds.items()}
    folder = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.MusicLocation)
    dialog = QFileDialog(parent.window(), title, folder, ";;".join(filters))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setDefaultSuffix(next(iter(kinds)))
    dialog.selectFile(PurePath(name + next(iter(kinds))).name)
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(filters[chosen]))
    dialog.fileSelected.connect(save)
    dialog.open()


def folded(text: str) -> str:
    """Without case, accents and punctuation, so that "dont" finds "Don’t" and "Bb" finds "B♭"."""
    plain = unicodedata.normalize("NFKD", text).casefold().replace("♭", "b").replace("♯", "#")
    return "".join(c for c in plain if c.isalnum() or c.isspace() or c in "#★")


class FileListing(Listing):
    """Rows are known by their index in what was last shown. The name in column `named` can be edited."""

    renamed = Signal(int, str)
    deleted = Signal(int)
    dragged = Signal(int)

    def __init__(self, name: str, columns: int, named: int = 0) -> None:
        super().__init__(name, columns)
        self._named = named
        self._rows: list[tuple[QTreeWidgetItem, str]] = []
        self.search = _Search(self)
        self.search.textChanged.connect(self._filter)
        self.setDragEnabled(True)
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.header().setMinimumSectionSize(8)
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.header().setSectionResizeMode(named, QHeaderView.ResizeMode.Stretch)
        self.itemChanged.connect(self._changed)

    @property
    def chosen(self) -> int | None:
        index = self.currentIndex().row()
        return index if 0 <= index < len(self._rows) and not self._rows[index][0].isHidden() else None

    @property
    def found(self) -> list[int]:
        """The rows that the search leaves."""
        return [index for index, (item, _) in enumerate(self._rows) if not item.isHidden()]

    def show_rows(self, rows: Sequence[Sequence[str]], also_found_by: Sequence[str], chosen: int) -> None:
        scrolled, muted = self.verticalScrollBar().value(), QColor(theme.MUTED)
        others = [column for column in range(self.columnCount()) if column != self._named]
        self._rows = []
        for texts, more in zip(rows, also_found_by, strict=True):
            item = QTreeWidgetItem(list(texts))
            item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
            for column in others:
                item.setForeground(column, muted)
            self._rows.append((item, folded(" ".join((*texts, more)))))
        with QSignalBlocker(self):
            self.clear()
            self.addTopLevelItems([item for item, _ in self._rows])
        self.ensurePolished()
        for column in others:
            widths = map(self.fontMetrics().horizontalAdvance, {texts[column] for texts in rows})
            self.setColumnWidth(column, max(widths, default=0) + _COLUMN_PADDING_PX)
        self.doItemsLayout()
        self.verticalScrollBar().setValue(scrolled)
        self.setCurrentIndex(self.model().index(min(chosen, len(rows) - 1), self._named))
        self._filter()

    def tint(self, index: int, column: int, color: str) -> None:
        self._rows[index][0].setForeground(column, QColor(color))

    def _filter(self) -> None:
        words = folded(self.search.text().replace("*", "★")).split()
        for item, text in self._rows:
            item.setHidden(not all(word in text for word in words))
        if self.chosen is None:
            self.setCurrentIndex(self.model().index(next(iter(self.found), -1), self._named))

    def _changed(self, item: QTreeWidgetItem, column: int) -> None:
        if column == self._named:
            self.renamed.emit(self.indexOfTopLevelItem(item), item.text(column))

    def rename(self) -> None:
        if (index := self.chosen) is not None:
            self.editItem(self._rows[index][0], self._named)

    def delete(self) -> None:
        if (index := self.chosen) is not None:
            self.deleted.emit(index)

    def startDrag(self, actions: Qt.DropAction) -> None:
        if (index := self.chosen) is not None:
            self.dragged.emit(index)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.state() == QAbstractItemView.State.EditingState:
            event.accept()
        elif event.key() == Qt.Key.Key_F2:
            self.rename()
        elif event.key() in _DELETE_KEYS:
            if not event.isAutoRepeat():
                self.delete()
        elif event.text() == "/" or event.matches(QKeySequence.StandardKey.Find):
            self.search.setFocus(Qt.FocusReason.ShortcutFocusReason)
        elif event.text() == "*":
            event.ignore()
        else:
            super().keyPressEvent(event)


class _Search(QLineEdit):
    """Enter and Down go on to the list."""

    def __init__(self, listing: FileListing) -> None:
        super().__init__(placeholderText="Search (/)", maxLength=200)
        self._listing = listing
        self.setAccessibleName(f"Search {listing.accessibleName().lower()}")
        self.setMinimumWidth(70)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (*ENTER_KEYS, Qt.Key.Key_Down):
            self._listing.setFocus()
        else:
            super().keyPressEvent(event)
