"""The window: it lays out the parts, hands them the session's updates, and turns keys into commands."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable
from functools import partial

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QShowEvent
from PySide6.QtWidgets import QApplication, QVBoxLayout, QWidget

from miles_bridge.protocol.events import Began, Ended, Notice, Played, Sounded, Status, Touched
from miles_bridge.protocol.settings import Settings
from miles_bridge.protocol.sound import SoundState
from miles_bridge.protocol.window import (
    Act,
    Blind,
    Command,
    Form,
    FormReply,
    Loaded,
    LoopBars,
    Partners,
    PlayDemo,
    Ports,
    Tunes,
    Update,
    Watching,
)
from miles_bridge.ui.computer_keys import nothing_plays
from miles_bridge.ui.key_input import KeyInput
from miles_bridge.ui.panels.hint import HintPanel
from miles_bridge.ui.panels.questions import FormPage
from miles_bridge.ui.panels.settings import ROUTINE, SOUND, SettingsPanel
from miles_bridge.ui.panels.tune import TunePanel, dropped_source
from miles_bridge.ui.practice import Practice
from miles_bridge.ui.scene import Scene
from miles_bridge.ui.theme import STYLE_SHEET
from miles_bridge.ui.views.stage import Stage
from miles_bridge.ui.widgets.fields import SessionLink
from miles_bridge.ui.widgets.parts import Panel
from miles_bridge.ui.widgets.status import NoticeBar
from miles_bridge.ui.widgets.toolbars import BottomBar, TopBar

USUAL_SIZE, SMALLEST_SIZE = (720, 420), (620, 360)


class Window(QWidget):
    def __init__(self, send: Callable[[Command], None], clock: Callable[[], float] = time.perf_counter) -> None:
        super().__init__()
        self.scene, self.session = Scene(), SessionLink(send)
        self.form: FormPage | None = None
        self._ports: Ports | None = None
        self._greeted = self._hint_waits = self._built_in = self._watching = False
        self.top, self.bottom = TopBar(self.session, self.do), BottomBar(self.session, self.do, clock)
        self.stage, self.notices = Stage(self.scene, clock), NoticeBar()
        self.stage.chart_changed.connect(self.top.show_chart)
        self.practice = Practice(self.scene, self.session, self._open)
        self.tunes, self.takes, self.more = TunePanel(self.session), self.practice.takes, SettingsPanel(self.session)
        self.stage.roll.picked.connect(self.practice.pick)
        self.stage.frames.timeout.connect(self.practice.frame)
        self.hint = HintPanel(self.session, partial(self.do, "demo"))
        self.stage.with_keys.append(self.hint)
        self.stage.grid.asked.connect(send)
        self.stage.whole_tune.clicked.connect(lambda: self.do("whole-tune"))
        self.stage.keys.played.connect(send)
        for panel in (self.tunes, self.takes, self.more, self.hint, self.practice.lick, self.practice.licks):
            self.stage.below.addWidget(panel)
            panel.done.connect(partial(self._open, None))
        self.tunes.wanted.connect(partial(self._open, self.tunes, seen=False))
        self._layout = QVBoxLayout(self)
        self._layout.setContentsMargins(8, 8, 8, 8)
        self._layout.setSpacing(8)
        for widget in (self.top, self.stage, self.practice.offer, self.notices, self.bottom):
            self._layout.addWidget(widget, widget is self.stage)
        tempo = self.bottom.status.tempo
        self._actions: dict[str, Callable[[], None]] = {
            "open": self.tunes.browse,
            "save": self.tunes.save,
            "paste": self._paste,
            "correct": self.stage.grid.correct,
            "tempo": tempo.type_in,
            "tap": tempo.tap,
        }
        self.key_input = KeyInput(self, self.do, send)
        self.key_input.changed.connect(self._show_input)
        self._show_input()
        # Last, or else each widget is styled again whenever it is given a parent.
        self.setStyleSheet(STYLE_SHEET)
        self.setWindowTitle("MILES")
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setAcceptDrops(True)
        self.setMinimumSize(*SMALLEST_SIZE)
        self.resize(*USUAL_SIZE)
        self.setFocus()

    def apply(self, updates: Iterable[Update]) -> None:
        for update in updates:
            self.scene.apply(update)
            self._route(update)
            self.practice.apply(update)
        self.stage.wake()

    def _route(self, update: Update) -> None:
        match update:
            case Played() | Touched():
                self.bottom.status.input.flash()
            case Sounded():
                self.bottom.status.output.flash()
            case Status():
                self._built_in |= update.demo or update.state == "replaying"
                self.bottom.show_status(update)
                self.more.show_learning(update.learning)
            case Settings():
                self._show_settings(update)
            case Notice():
                self.notices.post(update)
            case Loaded(chart, passage, corrected):
                self.more.show_passage(passage)
                self.tunes.show_loaded(chart.title, corrected)
            case Tunes():
                self.tunes.show_tunes(update)
            case SoundState():
                self.bottom.status.show_sound(update)
                self.more.mixer.show_sound(update)
            case Partners():
                self.top.show_partners(update)
            case Ports():
                self._ports = update
                self.more.show_ports(update)
                self.hint.show_ports(update)
                self._follow_input()
            case Watching():
                self._watching = True
                self._follow_input()
            case Form():
                self._ask(FormPage(update))
            case Blind(caption):
                self.top.blind(caption)
                self.more.blind()
                self.bottom.status.tempo.blind()
                self._open(None, seen=False)
                self._show_form(self.form is not None and not self.form.isHidden())
            case Began():
                self._show_form(False)
                if self.stage.below.currentWidget() is self.hint:
                    self._hint_waits = True
                    self._open(None, seen=False)
            case Ended():
                self._resume_hint()
                self._show_form(self.form is not None)

    def _show_settings(self, settings: Settings) -> None:
        self.session.show(settings)
        if not (self._greeted or settings.hint_seen or self.scene.running or self.scene.blind):
            self._open(self.hint)
        self._greeted = True
        on_top = Qt.WindowType.WindowStaysOnTopHint
        if settings.on_top != bool(self.windowFlags() & on_top):
            visible = self.isVisible()
            self.setWindowFlag(on_top, settings.on_top)
            self.setVisible(visible)

    def _follow_input(self) -> None:
        ports = self._ports
        self.key_input.follow(ports is not None and not self._watching and nothing_plays(ports, self.scene.settings))

    def _show_input(self) -> None:
        self.stage.keys.show_letters(self.key_input.piano.letters)
        self.bottom.status.show_input(self._ports or Ports(), self.key_input.piano.on)

    def _resume_hint(self) -> None:
        """A hint that gave way to a take comes back, unless the take showed that notes arrive from the player."""
        recording = self.scene.recording
        if self._hint_waits and recording and not self.scene.blind:
            if recording.player_events and not self._built_in:
                self.session.change("hint_seen", True)
            elif self.stage.below.currentWidget() is self.stage.roll:
                self._open(self.hint)
        self._hint_waits = self._built_in = False

    def _open(self, panel: Panel | None, seen: bool = True) -> None:
        """Put a panel, or else the piano roll, in the lower half. A hint that is left has been `seen`."""
        below = self.stage.below
        if seen and below.currentWidget() is self.hint and not self.scene.settings.hint_seen:
            self.session.change("hint_seen", True)
        self.setFocus()
        below.setCurrentWidget(panel or self.stage.roll)
        (panel or self).setFocus()
        self.top.takes.setChecked(panel is self.takes)
        self.top.more.setChecked(panel is self.more)

    def _ask(self, form: FormPage | None) -> None:
        if self.form:
            self.form.hide()
            self.form.deleteLater()
        self.form = form
        if form:
            form.replied.connect(self._reply)
            self._layout.insertWidget(1, form, 1)
        self._show_form(form is not None and not self.scene.running)

    def _reply(self, reply: FormReply) -> None:
        self._ask(None)
        self.session.send(reply)

    def _show_form(self, shown: bool) -> None:
        """A form has the window and the keyboard to itself, but gives way to a take that the DAW starts."""
        if self.stage.isHidden():
            self.setFocus()
        self.top.setVisible(not shown)
        self.stage.setVisible(not shown)
        self.bottom.setVisible(not shown)
        self.key_input.enable(not shown, self.scene.blind is not None)
        if self.form:
            self.form.setVisible(shown)
            if shown:
                self.form.first_field.setFocus()

    def do(self, name: str) -> None:
        """Carry out the shortcut of that name."""
        session, below = self.session, self.stage.below
        panels = {"tune": self.tunes, "takes": self.takes, "more": self.more, "hint": self.hint}
        panels |= {"lick": self.practice.lick, "licks": self.practice.licks}
        match name:
            case "start-stop":
                session.send(Act("start" if self.scene.status.state == "waiting" else "stop"))
            case "last-chorus" | "bar-one" | "nudge-back" | "nudge-forward" | "panic" | "next-partner":
                session.send(Act(name))
                self.bottom.show_status(self.scene.status)
            case "armed" | "on_top" | "show_roll":
                session.change(name, not getattr(session.settings, name))
            case "demo":
                session.send(PlayDemo())
            case "whole-tune":
                session.send(LoopBars(None))
            case "computer-keys":
                self.key_input.toggle()
            case "routine" | "mixer":
                tab = ROUTINE if name == "routine" else SOUND
                self._open(None if below.currentWidget() is self.more and self.more.tab == tab else self.more)
                self.more.show_tab(tab)
            case _ if name in self._actions:
                self._actions[name]()
            case "chart-up" | "chart-down":
                self.stage.grid.turn_pages(1 if name == "chart-down" else -1)
            case "back" if below.currentWidget() is self.stage.roll:
                self.notices.dismiss_shown()
            case "back":
                self._open(None)
            case _ if name in panels:
                self._open(None if below.currentWidget() is panels[name] else panels[name])
            case _:
                self.top.choices[name].drop_down()

    def _paste(self) -> None:
        data = QApplication.clipboard().mimeData()
        source = dropped_source(data) if data else None
        self.notices.post(Notice("paste", "" if source else "The clipboard holds no chords, link or file.", "info"))
        if source:
            self.tunes.open_tune(source)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.source() is None and not self.scene.blind and dropped_source(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        if source := dropped_source(event.mimeData()):
            self.tunes.open_tune(source)
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def showEvent(self, event: QShowEvent) -> None:
        self.stage.wake()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.WindowStateChange:
            self.stage.wake()
