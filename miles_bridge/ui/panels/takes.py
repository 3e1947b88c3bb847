"""Every take: find one, replay it, see where it went wrong, turn it into audio, or drag it into a DAW."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import datetime
from pathlib import PurePath

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QKeyEvent, QShowEvent
from PySide6.QtWidgets import QTreeWidgetItem, QVBoxLayout

from miles_bridge.protocol.practice import (
    CancelRender,
    DeleteTake,
    FindWeakPlaces,
    MarkTake,
    Passage,
    RenderTake,
    WeakPlaces,
)
from miles_bridge.protocol.window import OpenReport, PlayTake, TakeEntry
from miles_bridge.takes.names import TakeName, tune_words
from miles_bridge.ui import theme
from miles_bridge.ui.key_names import short_key
from miles_bridge.ui.widgets.fields import SessionLink
from miles_bridge.ui.widgets.files import FileListing, ask_where, drag_file
from miles_bridge.ui.widgets.parts import Button, Panel, Picker, row, tooltip
from miles_bridge.ui.widgets.weak_places import WeakPlaceButtons

_AUDIO_KINDS = {".wav": "WAV", ".flac": "FLAC", ".ogg": "Ogg Vorbis", ".mp3": "MP3"}
_SETTLE_MS = 200
"""A take is examined once the choice has rested on it this long."""


def _when(started: str) -> str:
    try:
        moment = datetime.fromisoformat(started)
    except ValueError:
        return ""
    return f"{moment.day} {moment:%b %H:%M}" if moment.year == datetime.now().year else f"{moment.day} {moment:%b %Y}"


def _row(entry: TakeEntry) -> list[str]:
    return [
        "★" if entry.starred else "☆",
        entry.name or entry.title,
        entry.title[:24] if entry.name else "",
        short_key(entry.key),
        f"{entry.tempo_bpm:.0f} bpm",
        "{}:{:02}".format(*divmod(round(entry.length_s), 60)),
        _when(entry.started),
    ]


def _identity(entry: TakeEntry) -> tuple[object, ...]:
    """What outlasts a renaming."""
    return entry.started, entry.title, entry.length_s


class TakesPanel(Panel):
    loop_wanted = Signal(str, Passage)
    """With the title of the take's tune."""

    def __init__(self, session: SessionLink) -> None:
        super().__init__()
        self._session = session
        self._entries: Sequence[TakeEntry] = ()
        self._waiting: Sequence[TakeEntry] | None = None
        """A list that came while the panel was closed."""
        self._places: dict[str, WeakPlaces] = {}
        self._turn_index = 0
        self.listing = FileListing("Takes", 7, named=1)
        self.listing.setToolTip("Drag a take into your DAW")
        self.listing.itemActivated.connect(lambda item, column: self._replay() if column else None)
        self.listing.itemClicked.connect(self._clicked)
        self.listing.currentItemChanged.connect(self._show_chosen)
        self.listing.renamed.connect(self._rename)
        self.listing.deleted.connect(lambda index: session.send(DeleteTake(self._entries[index].path)))
        self.listing.dragged.connect(lambda index: drag_file(self.listing, self._entries[index].path))
        self.replay = Button("Replay", self._replay, "primary", "Play it from the turn beside (Enter)")
        self.turn = Picker("Turn to replay from")
        self.turn.picked.connect(self._show_turn)
        self.report = Button("Report", self._report, tip="Open its report in the browser")
        self.audio = Picker("Save as audio")
        self.audio.options = {False: "The whole take…", True: "A play-along, without you…"}
        self.audio.set_caption("Audio")
        self.audio.setToolTip(tooltip("Save it as an audio file"))
        self.audio.picked.connect(self._render)
        self.cancel = Button("", lambda: session.send(CancelRender()), tip="Stop making the audio file")
        self.cancel.hide()
        self.places = WeakPlaceButtons()
        self.places.picked.connect(self._loop)
        self.rename = Button("Rename", self.listing.rename, "quiet", "Give it a name (F2)")
        self.delete = Button("Delete", self.listing.delete, "quiet", "Move it to the trash (Delete)")
        self.examining = QTimer(self, singleShot=True, interval=_SETTLE_MS)
        self.examining.timeout.connect(self._examine)
        self.setFocusProxy(self.listing)
        top = (self.listing.search, self.replay, self.turn, self.report, self.audio, self.cancel, self.close_button())
        bottom = row(self.places, self.rename, self.delete, spacing=2)
        bottom.setStretch(0, 1)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(8, 6, 6, 4)
        layout.setSpacing(3)
        layout.addLayout(row(*top, spacing=4))
        layout.addWidget(self.listing, 1)
        layout.addLayout(bottom)
        self._show_chosen()

    @property
    def chosen(self) -> TakeEntry | None:
        return None if (index := self.listing.chosen) is None else self._entries[index]

    def show_takes(self, entries: Sequence[TakeEntry]) -> None:
        if not self.isVisible():
            self._waiting = entries
            return
        was, place = self.chosen, self.listing.chosen or 0
        same = (index for index, entry in enumerate(entries) if was and _identity(entry) == _identity(was))
        chosen = 0 if self._waiting is not None else next(same, place)
        self._entries, self._waiting = entries, None
        found_by = [f"{entry.title} {entry.key} {entry.partner}" for entry in entries]
        self.listing.show_rows([_row(entry) for entry in entries], found_by, chosen)
        for index in (index for index, entry in enumerate(entries) if entry.starred):
            self.listing.tint(index, 0, theme.AMBER)
        self._show_chosen()

    def show_places(self, found: WeakPlaces) -> None:
        self._places[found.path] = found
        self._show_places()

    def show_progress(self, share: float | None) -> None:
        self.audio.setVisible(share is None)
        self.cancel.setVisible(share is not None)
        self.cancel.setText(f"Audio {share or 0:.0%} · Cancel")

    def showEvent(self, event: QShowEvent) -> None:
        self.listing.search.clear()
        if self._waiting is not None:
            self.show_takes(self._waiting)
        self._show_places()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.text() == "*":
            self._star()
        else:
            super().keyPressEvent(event)

    def _show_chosen(self) -> None:
        chosen = self.chosen
        for button in (self.replay, self.turn, self.report, self.audio, self.rename, self.delete):
            button.setEnabled(chosen is not None)
        self.turn.options = dict(enumerate(chosen.turns if chosen and chosen.turns else ("",)))
        self._show_turn(0)
        self._show_places()

    def _show_turn(self, index: int) -> None:
        self.turn.value = self._turn_index = index
        self.turn.set_caption(self.turn.options[index] if index else "from the top")

    def _show_places(self) -> None:
        if (chosen := self.chosen) is None:
            self.places.show_places((), "No take matches that" if self._entries else "No takes yet")
        elif found := self._places.get(chosen.path):
            self.places.show_places(found.passages, found.trouble or "No bar stands out as weak")
        else:
            self.places.show_places((), "Looking for weak bars…")
            self.examining.start()

    def _examine(self) -> None:
        if self.isVisible() and (chosen := self.chosen) and chosen.path not in self._places:
            self._session.send(FindWeakPlaces(chosen.path))

    def _loop(self, passage: Passage) -> None:
        if chosen := self.chosen:
            self.loop_wanted.emit(chosen.title, passage)

    def _clicked(self, item: QTreeWidgetItem, column: int) -> None:
        if column == 0:
            self._star()

    def _star(self) -> None:
        if chosen := self.chosen:
            self._session.send(MarkTake(chosen.path, TakeName.of(PurePath(chosen.path)).words, not chosen.starred))

    def _rename(self, index: int, name: str) -> None:
        entry = self._entries[index]
        words = tune_words(entry.title) if name.strip() in ("", entry.title) else name
        self._session.send(MarkTake(entry.path, words, entry.starred))

    def _replay(self) -> None:
        if chosen := self.chosen:
            self._session.send(PlayTake(chosen.path, self._turn_index))
            self.done.emit()

    def _report(self) -> None:
        if chosen := self.chosen:
            self._session.send(OpenReport(chosen.path))

    def _render(self, play_along: bool) -> None:
        if chosen := self.chosen:
            name, send = TakeName.of(PurePath(chosen.path)).words + " play-along" * play_along, self._session.send
            ask_where(
                self, "Save as audio", name, _AUDIO_KINDS, lambda to: send(RenderTake(chosen.path, to, play_along))
            )
