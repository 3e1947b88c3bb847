"""Running the guide that puts forms between takes: a study's, or the one that asks for ratings."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from pathlib import Path

from miles_bridge.app.commands import Commands
from miles_bridge.app.take_keeper import TakeKeeper
from miles_bridge.app.user_interface import UserInterface
from miles_bridge.protocol.events import Notice, Status
from miles_bridge.protocol.guide import Guide
from miles_bridge.protocol.window import Blind, Form, FormReply


class GuideRunner:
    """Tells the guide what happens, and is the `GuidedSession` that it steers."""

    def __init__(
        self, study: Guide | None, ui: UserInterface, commands: Commands, takes: TakeKeeper, stop: Callable[[], None]
    ) -> None:
        self._study = self._guide = study
        self._ui, self._commands, self._takes, self._stop = ui, commands, takes, stop

    def status_changed(self, status: Status) -> None:
        if self._guide is not None:
            self._guide.status_changed(status)

    def take_saved(self, path: Path) -> None:
        self._guide = self._study or self._rating_guide()
        if self._guide is not None:
            self._guide.take_saved(path)

    def replied(self, reply: FormReply) -> None:
        self._ui.form_closed()
        self._commands.hold(False)
        if self._guide is not None:
            self._guide.replied(reply)

    def show(self, update: Form | Blind | Notice) -> None:
        self._ui.show(update)
        if isinstance(update, Form) and self._study is not None:
            self._commands.hold(True)

    def prepare(self, changes: Mapping[str, object], folder: Path) -> None:
        self._commands.change_for_now(changes)
        self._takes.open(folder)

    def finish(self) -> None:
        self._stop()

    def _rating_guide(self) -> Guide | None:
        if not self._commands.settings.ask_ratings or self._ui.headless:
            return None
        from miles_bridge.study.guide import RatingGuide

        guide = RatingGuide()
        guide.begin(self)
        return guide
