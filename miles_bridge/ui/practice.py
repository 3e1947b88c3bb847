"""The window's panels for licks and takes, and what passes between them."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from miles_bridge.music.lick import Lick
from miles_bridge.protocol.events import Began, Ended, Notice, Played, Status, Turns
from miles_bridge.protocol.practice import (
    LICK_PARTNER,
    Answered,
    Engraved,
    FindWeakPlaces,
    Licks,
    Passage,
    Rendering,
    WeakPlaces,
)
from miles_bridge.protocol.settings import Settings
from miles_bridge.protocol.window import Act, Loaded, LoopBars, OpenTune, TakeEntry, Takes, Tunes, Update
from miles_bridge.ui.panels.lick import LickPanel
from miles_bridge.ui.panels.licks import LicksPanel
from miles_bridge.ui.panels.takes import TakesPanel
from miles_bridge.ui.scene import Scene
from miles_bridge.ui.widgets.fields import SessionLink
from miles_bridge.ui.widgets.parts import Button, Panel, row
from miles_bridge.ui.widgets.weak_places import WeakPlaceButtons


class Practice:
    def __init__(self, scene: Scene, session: SessionLink, show: Callable[[Panel | None], None]) -> None:
        """`show` puts a panel, or else the roll, in the lower half."""
        self._scene, self._send, self._show = scene, session.send, show
        self._tunes: dict[str, OpenTune] = {}
        """How to open each tune that is known, by its title."""
        self._just_saved: TakeEntry | None = None
        self._demo = False
        """Whether the built-in player had the last take."""
        self._replies_before_start = 0
        self.takes, self.lick, self.licks = TakesPanel(session), LickPanel(scene, session), LicksPanel(session)
        self.takes.loop_wanted.connect(lambda title, passage: self._loop(title, passage, self.takes.places))
        self.lick.list_wanted.connect(lambda: show(self.licks))
        self.licks.opened.connect(self._open_kept)
        self.offer, self.offered = QWidget(), WeakPlaceButtons()
        self.lick.shown.connect(self.offer.hide)
        self.offered.picked.connect(self._loop_offered)
        layout = row(self.offered, Button("Dismiss", self.offer.hide, "quiet"))
        layout.setStretch(0, 1)
        self.offer.setLayout(layout)
        self.offer.hide()

    def apply(self, update: Update) -> None:
        """After the scene has."""
        match update:
            case Takes(entries, saved):
                self.takes.show_takes(entries)
                if saved and not self._demo and (entry := next((one for one in entries if one.path == saved), None)):
                    self._just_saved = entry
                    self._send(FindWeakPlaces(saved))
            case WeakPlaces(path, passages):
                self.takes.show_places(update)
                if passages and self._just_saved and self._just_saved.path == path and not self._scene.running:
                    self.offered.show_places(passages)
                    self.offer.setVisible(not any(one.isVisible() for one in (self.takes, self.lick, self.licks)))
            case Rendering(share):
                self.takes.show_progress(share)
            case Licks(kept):
                self.licks.show_licks(kept)
                self.lick.kept = tuple(lick for _, lick in kept)
                self.lick.refresh()
            case Engraved():
                self.lick.show_engraved(update)
            case Answered():
                self.lick.show_answer(update)
            case Began():
                self.offer.hide()
                self._just_saved = None
                self.lick.forget_attempt()
                if update.partner != LICK_PARTNER:
                    self.lick.take = self._scene.recording
            case Ended():
                self._restore_roll()
                self.lick.catch_up()
            case Turns():
                self.lick.catch_up()
            case Status():
                self._demo = update.demo if update.state == "playing" else self._demo
                self.lick.refresh()
            case Played():
                self.lick.refresh()
            case Loaded(chart):
                self._tunes[chart.title] = OpenTune(self._scene.settings.tune, self._scene.settings.song)
            case Tunes(entries):
                self._tunes = {one.title: OpenTune(one.source, one.song) for one in reversed(entries)} | self._tunes
            case Notice("refused", text) if text:
                self._replies_before_start = 0
            case Settings() if self._replies_before_start:
                self._start_when_looped()

    def pick(self, beat: float) -> None:
        """A click on the roll."""
        if not self._scene.blind and self.lick.pick(beat):
            self._show(self.lick)

    def frame(self) -> None:
        self.lick.refresh()

    def _open_kept(self, lick: Lick) -> None:
        self.lick.show_lick(lick)
        self._show(self.lick)

    def _restore_roll(self) -> None:
        """A lick is played as a replay, which must not take the place of the take that it came from."""
        scene = self._scene
        if scene.recording and scene.recording.began.partner == LICK_PARTNER:
            scene.recording = self.lick.take

    def _loop_offered(self, passage: Passage) -> None:
        if self._just_saved:
            self._loop(self._just_saved.title, passage, self.offered)

    def _loop(self, title: str, passage: Passage, asker: WeakPlaceButtons) -> None:
        loaded = self._scene.loaded is not None and self._scene.loaded.title == title
        if not (loaded or title in self._tunes):
            asker.remark.say(f"Open {title} first (T)")
            return
        if (self._scene.settings.tune if loaded else self._tunes[title].source) == "daw":
            asker.remark.say("These chords follow the DAW, so loop the bars there")
            return
        self._replies_before_start = 1 if loaded else 2
        if not loaded:
            self._send(self._tunes[title])
        self._send(LoopBars((passage.first_bar, passage.last_bar)))
        self.offer.hide()
        self._show(None)

    def _start_when_looped(self) -> None:
        """The session answers each change with its settings. A DAW that leads is left to start by itself."""
        self._replies_before_start -= 1
        status = self._scene.status
        if not self._replies_before_start and status.state != "playing" and status.source == "internal":
            self._send(Act("start"))
