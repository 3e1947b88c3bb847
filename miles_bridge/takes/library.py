"""Keeping takes: saving and recovering them. Use from one thread, which may block on the disk."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import count
from pathlib import Path
from typing import TypeVar

from miles_bridge.folders import spare_folders
from miles_bridge.music.take import Take
from miles_bridge.protocol.events import Notice, TakeEvent
from miles_bridge.takes import journal
from miles_bridge.takes.file import take_bytes
from miles_bridge.takes.names import first_stem, numbered
from miles_bridge.takes.recording import Recording
from miles_bridge.takes.reserve import Reserve, first_reserve

RESERVE_BYTES = 4_000_000
_Result = TypeVar("_Result")


@dataclass
class _Finished:
    """A take on its way to a file."""

    stem: str
    data: bytes
    folder: Path
    journal: journal.Journal | None
    journal_whole: bool
    cause: str = ""
    """Why its folder would not have it."""


class TakeLibrary:
    """A take may use the reserve, and then the spare folders. Its journal goes only once a copy is safe."""

    def __init__(self, notify: Callable[[Notice], None]) -> None:
        self._notify = notify
        self._reserve: Reserve | None = None
        self._reserved_for: Path | None = None
        self._journal: journal.Journal | None = None
        self._lines = bytearray()
        """What the journal has not taken yet."""
        self._folders: list[Path] = []
        """Those that have not failed the journal yet."""
        self._unsaved: list[_Finished] = []

    def reserve(self, folder: Path) -> None:
        """Hold room for the next take in the first folder that has any, and warn if it is short."""
        if self._unsaved:
            return
        if folder != self._reserved_for or not (self._reserve and self._reserve.held_bytes):
            self.close()
            self._reserved_for, self._reserve = folder, first_reserve([folder, *spare_folders()], RESERVE_BYTES)
        if self._reserve is None:
            text = f"There is no room for a take in {folder}. Free some space before you play."
        else:
            self._reserve.fill(RESERVE_BYTES)
            short = self._reserve.held_bytes < RESERVE_BYTES
            text = f"The disk of {self._reserve.folder} is nearly full." if short else ""
        self._notify(Notice("room", text))

    def close(self) -> None:
        if self._reserve is not None:
            self._reserve.close()
        self._reserve = None

    def begin(self, folder: Path, private: bool = False) -> None:
        """A `private` take's journal stays in its folder, where a study's withdrawal will find it."""
        self.reserve(folder)
        self._journal, self._lines = None, bytearray()
        self._folders = list(dict.fromkeys([folder, *([] if private else spare_folders())]))

    def note(self, events: Sequence[TakeEvent]) -> None:
        """Add to the journal, moving it if its folder fails. If all do, it stays and catches up when it can."""
        self._lines += journal.lines_of(events)
        while self._folders:
            try:
                self._with_room(self._folders[0], partial(self._journal_in, self._folders[0]), saving=False)
            except OSError as error:
                text = f"MILES cannot write to {self._folders.pop(0)} ({error.strerror}). It plays on."
                self._notify(Notice("takes", text))
            else:
                self._grow_reserve()
                return
        if self._journal is not None:
            with contextlib.suppress(OSError):
                self._journal.write(self._lines)

    def save(self, recording: Recording, folder: Path) -> Path | None:
        """Save a finished take, unless the player played nothing and MILES had no solo."""
        kept, self._journal = self._journal, None
        take = recording.take()
        if not _worth_keeping(take):
            if kept is not None:
                kept.discard()
            self._notify(Notice("take", "You played nothing, so that take was not kept.", "info"))
            return None
        finished = _Finished(_stem(take), take_bytes(take), folder, kept, not self._lines)
        self._unsaved.append(finished)
        return self._store(finished)

    def retry(self) -> bool:
        """Try again to save the takes that no folder would have. True if any is now saved."""
        return bool([finished for finished in self._unsaved[:] if self._store(finished)])

    def unsaved(self) -> str:
        """What quitting would cost, as a clause. Empty if every take is saved."""
        return "; ".join(map(_fate, self._unsaved))

    def recover(self, folder: Path) -> None:
        for place in dict.fromkeys([folder, *spare_folders()]):
            for path in sorted(place.glob(journal.PATTERN)):
                try:
                    with journal.claimed(path) as recording:
                        if recording is not None and _worth_keeping(take := recording.take()):
                            saved = self._write(_stem(take), take_bytes(take), place)
                            self._notify(Notice("saved", f"Recovered a take that was cut off: {saved}", "info"))
                except FileNotFoundError:
                    pass  # Another MILES has just finished with it.
                except OSError as error:
                    text = f"A take that was cut off waits in {place} for a later start ({error.strerror})."
                    self._notify(Notice("recovery", text))

    def _journal_in(self, folder: Path) -> None:
        if self._journal is None:
            self._journal = journal.Journal(folder)
        elif (old := self._journal).path.parent != folder:
            self._journal = old.copy(folder, self._lines)
            old.discard()
        self._journal.write(self._lines)

    def _grow_reserve(self) -> None:
        """A take's file is under an eighth of its journal."""
        if self._reserve and self._journal and self._journal.size_bytes > 4 * self._reserve.wanted_bytes:
            self._reserve.fill(2 * self._reserve.wanted_bytes)

    def _with_room(self, folder: Path, write: Callable[[], _Result], saving: bool) -> _Result:
        return self._reserve.spend(write, saving) if self._reserve and self._reserve.folder == folder else write()

    def _write(self, stem: str, data: bytes, folder: Path) -> Path:
        return self._with_room(folder, partial(_write_new, stem, data, folder), saving=True)

    def _store(self, finished: _Finished) -> Path | None:
        trouble = ""
        for place in dict.fromkeys([finished.folder, *spare_folders()]):
            try:
                path = self._write(finished.stem, finished.data, place)
            except OSError as error:
                finished.cause = finished.cause or str(error.strerror)
                trouble = trouble or f"MILES cannot write to {place} ({error.strerror})"
                continue
            self._unsaved.remove(finished)
            if finished.journal is not None:
                finished.journal.discard()
            self._notify(Notice("takes", trouble and f"{trouble}, so the take went to {place}."))
            self._notify(Notice("saved", f"Saved {path}", "info"))
            return path
        self._notify(Notice("takes", f"{trouble}. Free some space, and MILES saves the take.", "error"))
        return None


def _fate(finished: _Finished) -> str:
    take = f"the take {finished.stem}, which could not be saved ({finished.cause}),"
    if finished.journal is None or not finished.journal.size_bytes:
        return f"{take} is lost"
    if finished.journal_whole:
        return f"{take} comes back when MILES next starts with room on the disk"
    return f"{take} loses its end, and the rest comes back when MILES next starts with room on the disk"


def _worth_keeping(take: Take) -> bool:
    """Whether the player played, or MILES had a solo."""
    trading = [turn for turn in take.turns if not turn.head and turn.song_bar >= 0]
    solo = len(trading) > 1 and all(turn.side == "miles" for turn in trading) and (take.miles_notes or take.drum_solo)
    return bool(take.turns and (take.player_notes or solo))


def _stem(take: Take) -> str:
    return first_stem(take.started, take.chart.title)


def _write_new(stem: str, data: bytes, folder: Path) -> Path:
    """Write under a name that no file has yet."""
    folder.mkdir(parents=True, exist_ok=True)
    for number in count(1):
        path = folder / numbered(stem, number)
        try:
            with path.open("xb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
        except FileExistsError:
            continue
        except OSError:
            with contextlib.suppress(OSError):
                path.unlink()
            raise
        break
    return path
