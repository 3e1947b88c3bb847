"""Everything that the user is shown, in the window and in the terminal."""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from miles_bridge.app.processes.channel import Channel
from miles_bridge.app.processes.window import WindowProcess, missing_display, retold
from miles_bridge.app.terminal import Terminal, status_lines
from miles_bridge.errors import MilesError, reason_for
from miles_bridge.protocol.events import Began, Notice, Position, Status, TakeEvent, Touched
from miles_bridge.protocol.window import Blind, Command, Form, Loaded, Update
from miles_bridge.takes.recording import Recording

_Kind = TypeVar("_Kind")
_PASSING_TOPICS = ("sync", "late", "partner", "take", "armed", "timing", "refused")
"""Notices that a new take makes stale."""
_REVEALING_TOPICS = ("partner", "partner-start", "reference")


class Screen:
    """Remembers the latest of each update, so that a reopened window can be brought up to date."""

    def __init__(self, window: bool) -> None:
        self._no_display = missing_display() if window else None
        self.wants_window = window and self._no_display is None
        self._terminal = Terminal()
        self._window: WindowProcess | None = None
        self._latest: dict[object, Update] = {}

    @property
    def channel(self) -> Channel | None:
        return self._window.channel if self._window else None

    @property
    def headless(self) -> bool:
        return self.channel is None

    @property
    def visible(self) -> bool:
        """False while the window is still opening."""
        return self._window is None or self._window.shown or self.headless

    @property
    def closed(self) -> bool:
        return self._window is not None and self._window.closed_by_user

    @property
    def blind(self) -> bool:
        return Blind in self._latest

    def latest(self, kind: type[_Kind]) -> _Kind | None:
        update = self._latest.get(kind)
        return update if isinstance(update, kind) else None

    def open_window(self) -> None:
        if self.wants_window:
            self._window = WindowProcess()
        elif self._no_display is not None:
            self.show(self._no_display)

    def show(self, *updates: Update) -> None:
        shown: list[Update] = []
        for update in updates:
            if isinstance(update, Notice):
                shown += self._news(update)
                continue
            if isinstance(update, Loaded):
                shown += self._news(Notice("quantum"))
            if isinstance(update, Began):
                shown += [cleared for topic in _PASSING_TOPICS for cleared in self._news(Notice(topic))]
            elif not isinstance(update, TakeEvent | Touched):
                self._latest[type(update)] = update
            shown.append(update)
        if self._window is not None and shown:
            self._window.show(*shown)

    def say(self, text: str) -> None:
        self._terminal.say(text)

    def failed(self, error: Exception) -> None:
        text = reason_for(error) if isinstance(error, MilesError | OSError) else repr(error)
        self.show(Notice("refused"), Notice("refused", text, "error"))

    def ask(self, form: Form) -> None:
        """Show a form, in a new window if the user has closed it."""
        if self.closed:
            self.open_window()
        self.show(form)

    def form_closed(self) -> None:
        self._latest.pop(Form, None)

    def commands(self, recording: Recording | None) -> list[Command]:
        if self._window is None:
            return []
        try:
            return self._window.commands()
        except EOFError:
            if notice := self._window.lost():
                self._window.show(*(u for u in self._latest.values() if isinstance(u, Blind)))
                self._window.show(*(retold(recording) if recording else ()), *self._latest.values())
                self.show(Notice("window"), notice)
            return []

    def offer_enter(self, pressed: Callable[[], None]) -> None:
        if self._terminal.on_enter(pressed):
            self.say("Enter starts and stops; Ctrl-C quits.")

    def tick(self, recording: Recording | None) -> None:
        if self.headless and (status := self.latest(Status)):
            self._terminal.status(*status_lines(status, recording, self.latest(Position)))

    def close(self) -> None:
        if self._window is not None:
            self._window.end()
        self._terminal.close()

    def _news(self, notice: Notice) -> list[Notice]:
        """The notice, unless it is already showing. In a blind study it names no partner, nor the study's folder."""
        if self.blind and notice.topic in _REVEALING_TOPICS and notice.text:
            notice = replace(notice, text="" if notice.level == "info" else "The partner had trouble with a turn.")
        if self.blind and notice.topic == "take" and os.sep in notice.text:
            notice = replace(notice, text="")
        showing = self._latest.pop(notice.topic, None)
        if notice.text:
            self._latest[notice.topic] = notice
        if notice == showing or not (notice.text or showing):
            return []
        if notice.text:
            self._terminal.say(notice.text, warning=notice.level != "info")
        return [notice]
