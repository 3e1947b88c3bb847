"""Storing the settings that the user changes during a session."""

from __future__ import annotations

import time
from collections.abc import Mapping
from functools import partial

from miles_bridge.app.loop import Loop
from miles_bridge.app.settings_file import store_settings
from miles_bridge.app.user_interface import UserInterface
from miles_bridge.app.worker import Worker
from miles_bridge.errors import MilesError, reason_for
from miles_bridge.folders import settings_file
from miles_bridge.protocol.events import Notice

_PAUSE_S = 1.0
"""The least time between writes, as a slider sends many changes."""


class SettingsSaver:
    """Writes from a thread of its own. Use from the main thread."""

    def __init__(self, loop: Loop, ui: UserInterface) -> None:
        self._ui, self._disk = ui, Worker(loop, ui.show_error)
        self._changes: dict[str, object] = {}
        self._unwritten: dict[str, object] = {}
        """Changes that the file has not taken yet. Only the writing thread uses them."""
        self._stored_s = 0.0

    def add(self, changes: Mapping[str, object]) -> None:
        self._changes |= changes

    def tick(self) -> None:
        if self._changes and time.monotonic() - self._stored_s > _PAUSE_S:
            self._store()

    def flush(self) -> None:
        """Store what is left, and wait for the disk."""
        self._store()
        self._disk.finish()

    def _store(self) -> None:
        changes, self._changes, self._stored_s = self._changes, {}, time.monotonic()
        self._disk.run(partial(self._write, changes), self._ui.show)

    def _write(self, changes: Mapping[str, object]) -> Notice:
        self._unwritten |= changes
        try:
            if self._unwritten:
                store_settings(settings_file(), self._unwritten)
        except (MilesError, OSError) as error:
            return Notice("unstored", f"Your changes apply, but are not stored yet: {reason_for(error)}.")
        self._unwritten = {}
        return Notice("unstored")
