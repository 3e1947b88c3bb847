"""The hooks through which a study, or the rating prompt, steers a session. All calls are on the session's thread."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Protocol

from miles_bridge.protocol.events import Notice, Status
from miles_bridge.protocol.window import Blind, Form, FormReply


class GuidedSession(Protocol):
    def show(self, update: Form | Blind | Notice) -> None: ...

    def prepare(self, changes: Mapping[str, object], folder: Path) -> None:
        """Set up the next take, without storing the settings, and say where to save it."""

    def finish(self) -> None: ...


class Guide(Protocol):
    def begin(self, session: GuidedSession) -> None:
        """MILES is ready."""

    def status_changed(self, status: Status) -> None: ...
    def take_saved(self, path: Path) -> None: ...
    def replied(self, reply: FormReply) -> None: ...
