"""Everything that the user is shown, in the window and in the terminal."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TypeVar

from miles_bridge.app.processes.channel import Channel
from miles_bridge.app.processes.window import WindowProcess, missing_display
from miles_bridge.app.terminal import Terminal, status_lines
from miles_bridge.errors import MilesError, reason_for
from miles_bridge.music.backing import CHANNELS
from miles_bridge.protocol.events import (
    Bars,
    Began,
    Notice,
    Planned,
    Played,
    Position,
    Preview,
    Sounded,
    Status,
    TakeEvent,
    Touched,
    Turns,
)
from miles_bridge.protocol.window import Blind, Command, Form, KeyPress, Loaded, Update
from miles_bridge.takes.recording import Recording

_Kind = TypeVar("_Kind")
_PASSING_TOPICS = ("sync", "late", "partner", "take", "saved", "armed", "timing", "refused")
"""Notices that a new take makes stale."""
_REVEALING_TOPICS = ("partner", "partner-start", "reference")
"""Notices that may name the partner."""


class UserInterface:
    """Remembers the latest of each update, so that a reopened window can be brought up to date."""

    def __init__(self, window: bool) -> None:
        self._no_display = missing_display() if window else None
        self.wants_window = window and self._no_display is None
        self._terminal = Terminal()
        self._window: WindowProcess | None = None
        self._latest: dict[object, Update] = {}
        self._pressed: set[int] = set()
        """The window's keys that are down, to be lifted if it dies."""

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
            if isinstance(update, Sounded) and update.performer in CHANNELS:
                continue  # Nothing draws the band.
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

    def show_missed_deadline(self, turns: Turns, recording: Recording) -> None:
        if late := next((turn for turn in turns.turns if turn.misses), None):
            bar = next((bar for bar in reversed(recording.bars) if bar.start_beats <= late.start_beats), None)
            answer = f"The answer at {bar.place}" if bar else "An answer"
            self.show(Notice("late", f"{answer} missed a deadline, so a draft or fallback played.", "info"))

    def show_error(self, error: Exception) -> None:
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
            commands = self._window.commands()
        except EOFError:
            if notice := self._window.lost():
                self._window.show(*self.state(recording))
                self.show(Notice("window"), notice)
            commands = [KeyPress(pitch, 0) for pitch in self._pressed]
        for command in commands:
            if isinstance(command, KeyPress):
                (self._pressed.add if command.velocity else self._pressed.discard)(command.pitch)
        return commands

    def state(self, recording: Recording | None) -> list[Update]:
        """All that a new window has missed. It is blinded before it hears of anything else."""
        first = [self._latest[kind] for kind in (Blind, Preview) if kind in self._latest]
        rest = [update for update in self._latest.values() if not isinstance(update, Blind | Preview)]
        return [*first, *(_events_of(recording) if recording else ()), *rest]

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
        if self.blind and notice.topic == "saved":
            notice = replace(notice, text="")
        showing = self._latest.pop(notice.topic, None)
        if notice.text:
            self._latest[notice.topic] = notice
        if notice == showing or not (notice.text or showing):
            return []
        if notice.text:
            self._terminal.say(notice.text, warning=notice.level != "info")
        return [notice]


def _events_of(recording: Recording) -> Iterator[Update]:
    """A take so far, with only its later notes."""
    yield recording.began
    yield from recording.tempos
    if recording.bars:
        yield Bars(tuple(recording.bars))
    if recording.turns:
        yield Turns(tuple(recording.turns))
    yield from (Played(*event) for event in recording.player_events[-4000:])
    for performer, notes in recording.sounded.items():
        if performer not in CHANNELS:
            yield from (Sounded(performer, note) for note in notes[-2000:])
    yield Planned(recording.planned)
