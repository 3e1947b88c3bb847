"""The kept licks: open one, rename it, delete it, or export them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QVBoxLayout

from miles_bridge.music.chords.grammar import pretty
from miles_bridge.music.chords.key import key_name
from miles_bridge.music.lick import Lick
from miles_bridge.protocol.practice import DeleteLick, ExportLicks, KeepLick, ListLicks
from miles_bridge.ui.key_names import short_key
from miles_bridge.ui.widgets.fields import SessionLink
from miles_bridge.ui.widgets.files import FileListing, ask_where
from miles_bridge.ui.widgets.parts import Button, Panel, Picker, row, tooltip
from miles_bridge.ui.widgets.remark import Remark

_KINDS = {".musicxml": "MusicXML", ".mid": "MIDI"}
_CHORDS_SHOWN = 4
_LONGEST_NAME = 120


def _chords(lick: Lick) -> list[str]:
    symbols = [pretty(change.chord) for one in lick.bars for change in one.bar.chords]
    return [symbol for index, symbol in enumerate(symbols) if not index or symbol != symbols[index - 1]]


def _row(lick: Lick) -> list[str]:
    chords, key, count = _chords(lick), lick.bars[0].key, len(lick.bars)
    shown = " ".join(chords[:_CHORDS_SHOWN]) + " …" * (len(chords) > _CHORDS_SHOWN)
    return [lick.name, shown, short_key(key_name(key)) if key else "", f"{count} bar{'s' * (count > 1)}"]


class LicksPanel(Panel):
    opened = Signal(Lick)

    def __init__(self, session: SessionLink) -> None:
        super().__init__()
        self._send = session.send
        self._kept: Sequence[tuple[str, Lick]] = ()
        self.listing = FileListing("Licks", 4)
        self.listing.setDragEnabled(False)
        self.listing.itemActivated.connect(self._open)
        self.listing.currentItemChanged.connect(self._show_chosen)
        self.listing.renamed.connect(self._rename)
        self.listing.deleted.connect(lambda index: self._send(DeleteLick(self._kept[index][0])))
        self.open = Button("Open", self._open, "primary", "See it and practise it (Enter)")
        self.export = Picker("Export")
        self.export.options = {suffix: f"As {kind}…" for suffix, kind in _KINDS.items()}
        self.export.set_caption("Export")
        self.export.setToolTip(tooltip("Put all the licks that are listed into one file"))
        self.export.picked.connect(self._export)
        self.rename = Button("Rename", self.listing.rename, "quiet", "Give it a name (F2)")
        self.delete = Button("Delete", self.listing.delete, "quiet", "Move it to the trash (Delete)")
        self.remark = Remark()
        self.setFocusProxy(self.listing)
        bottom = row(self.remark, self.rename, self.delete, spacing=2)
        bottom.setStretch(0, 1)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(8, 6, 6, 4)
        layout.setSpacing(3)
        layout.addLayout(row(self.listing.search, self.open, self.export, self.close_button(), spacing=4))
        layout.addWidget(self.listing, 1)
        layout.addLayout(bottom)
        self._show_chosen()

    def show_licks(self, kept: Sequence[tuple[str, Lick]]) -> None:
        chosen = 0 if len(kept) > len(self._kept) else self.listing.chosen or 0
        self._kept = kept
        found_by = [" ".join((lick.bars[0].title, *_chords(lick))) for _, lick in kept]
        self.listing.show_rows([_row(lick) for _, lick in kept], found_by, chosen)
        self._show_chosen()

    def showEvent(self, event: QShowEvent) -> None:
        self.listing.search.clear()
        self._send(ListLicks())

    def _show_chosen(self) -> None:
        chosen = self.listing.chosen is not None
        for button in (self.open, self.export, self.rename, self.delete):
            button.setEnabled(chosen)
        none = "No lick matches that" if self._kept else "No licks yet. Click a turn in the roll, and then Keep."
        self.remark.say("" if chosen else none)

    def _open(self) -> None:
        if (index := self.listing.chosen) is not None:
            self.opened.emit(self._kept[index][1])

    def _rename(self, index: int, name: str) -> None:
        path, lick = self._kept[index]
        self._send(KeepLick(replace(lick, name=" ".join(name.split())[:_LONGEST_NAME] or lick.name), path))

    def _export(self, suffix: str) -> None:
        listed = tuple(self._kept[index][1] for index in reversed(self.listing.found))
        ask_where(
            self, "Export licks", "Licks", {suffix: _KINDS[suffix]}, lambda to: self._send(ExportLicks(listed, to))
        )
