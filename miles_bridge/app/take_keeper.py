"""Keeping a session's takes: room for the next, the journal of this one, the file of the last, and the list of all."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from miles_bridge.app.loop import Loop
from miles_bridge.app.user_interface import UserInterface
from miles_bridge.app.worker import Worker
from miles_bridge.errors import MilesError
from miles_bridge.protocol.events import Began, Ended, Notice, TakeEvent
from miles_bridge.protocol.window import Form, FormReply, Takes
from miles_bridge.takes.library import TakeLibrary
from miles_bridge.takes.listing import listing
from miles_bridge.takes.recording import Recording

_LISTED_AT_A_TIME = 100
_RETRY_S = 2.0
_WAITING_RETRY_S = 0.2


class TakeKeeper:
    """Drives the library from a thread of its own, so that a slow disk holds up nothing. Use from the main thread.

    `private` takes are a study's, and are not listed. Room is held only if the session `records`.
    """

    def __init__(
        self, folder: Path, loop: Loop, ui: UserInterface, saved: Callable[[Path], None], private: bool, records: bool
    ) -> None:
        self._folder = self._take_folder = folder
        self._loop, self._ui, self._on_saved, self._private, self._records = loop, ui, saved, private, records
        self._disk, self._lister = Worker(loop, ui.show_error), Worker(loop, ui.show_error)
        self._library = TakeLibrary(lambda notice: loop.call_soon(partial(ui.show, notice)))
        self._recording: Recording | None = None
        self._unwritten: list[TakeEvent] = []
        self._retried_s = 0.0

    def open(self, folder: Path | None = None) -> None:
        """Recover what was cut off in the takes' folder, which this may change, and get ready for a take."""
        self._folder = folder or self._folder
        self._disk.run(partial(self._library.recover, self._folder), lambda _: self._list())
        self._reserve()

    def take_in(self, event: TakeEvent, recording: Recording) -> None:
        """`recording` already holds the event. Call `flush` after the last of a batch."""
        if recording.began.replay:
            return
        if isinstance(event, Began):
            self._recording, self._take_folder = recording, self._folder
            self._disk.run(partial(self._library.begin, self._folder, private=self._private))
        if self._recording is not None:
            self._unwritten.append(event)
        if isinstance(event, Ended):
            self._save()

    def flush(self) -> None:
        if self._unwritten:
            events, self._unwritten = self._unwritten, []
            self._disk.run(partial(self._library.note, events))

    def change(self, change_file: Callable[[], object]) -> None:
        """Rename or delete a take, and list them again even if that fails."""
        self._lister.run(change_file)
        self._list()

    def tick(self) -> None:
        """Between takes, try again whatever a full disk refused."""
        if self._recording is None and time.monotonic() - self._retried_s > _RETRY_S:
            self._retried_s = time.monotonic()
            self._disk.run(self._library.retry, lambda saved: self._list() if saved else None)
            self._reserve()

    def close(self) -> None:
        """Save a take that has not ended, and wait for the disk."""
        self._save()
        self._disk.run(self._library.retry)
        self._disk.run(self._library.close)
        self._disk.finish()
        self._lister.cancel()

    def ask_about_unsaved(self) -> None:
        """After `close`, keep a window open until every take is saved, or the user quits anyway."""
        ui, library = self._ui, self._library
        if not (library.unsaved() and self._loop.may_ask and (ui.closed or not ui.headless)):
            return
        text = f"Free some space. MILES then saves it and quits by itself.\n\nIf you quit now, {library.unsaved()}."
        form = Form("unsaved", "A take is not saved", text, (), "", "Try again", "Quit without saving")
        ui.ask(form)
        ui.say("A take is not saved, so MILES waits. Free some space, or press Ctrl-C to quit without it.")
        while library.unsaved() and self._loop.may_ask and not ui.headless:
            for reply in ui.commands(None):
                if isinstance(reply, FormReply) and reply.name == form.name:
                    if not reply.accepted:
                        return
                    ui.ask(form)
            time.sleep(_WAITING_RETRY_S)
            library.retry()
            self._loop.run_calls()

    def check_all_saved(self) -> None:
        if unsaved := self._library.unsaved():
            raise MilesError(unsaved)

    def _save(self) -> None:
        self.flush()
        recording, self._recording = self._recording, None
        if recording is not None:
            self._disk.run(partial(self._library.save, recording, self._take_folder), self._saved)
            self._reserve()

    def _saved(self, path: Path | None) -> None:
        if path is not None and not self._loop.stopping:
            self._list(str(path.resolve()))
            self._on_saved(path)

    def _reserve(self) -> None:
        if self._records and not self._loop.stopping:
            self._disk.run(partial(self._library.reserve, self._folder))

    def _list(self, saved: str = "") -> None:
        """Many takes that are new to the index come in batches, the newest first."""

        def show(result: tuple[Takes, Notice, bool]) -> None:
            takes, damaged, whole = result
            self._ui.show(replace(takes, saved=saved), damaged)
            if not whole:
                self._list()

        if not (self._private or self._ui.headless or self._loop.stopping):
            self._lister.run(partial(listing, self._folder, _LISTED_AT_A_TIME), show)
