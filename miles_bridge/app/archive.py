"""Keeping takes: saving, recovering and listing them. Use from one thread, which may block on the disk."""

from __future__ import annotations

import contextlib
import os
import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import count
from pathlib import Path

from miles_bridge.app import journal
from miles_bridge.app.folders import spare_folders
from miles_bridge.engine.feed import Notice, TakeEvent
from miles_bridge.engine.panel import TakeEntry, Takes
from miles_bridge.engine.recording import Recording
from miles_bridge.errors import MilesError
from miles_bridge.formats.midi import read_midi
from miles_bridge.formats.take import take_bytes, take_of, turn_label
from miles_bridge.music.take import Take

LISTED_TAKES = 50


class Archive:
    """If its folder is full or read-only, a take goes to the first spare folder that will have it."""

    def __init__(self, notify: Callable[[Notice], None]) -> None:
        self._notify = notify
        self._journal: journal.Journal | None = None
        self._folders: list[Path] = []
        self._unsaved: list[tuple[Take, Path, journal.Journal | None]] = []

    def begin(self, folder: Path, private: bool = False) -> None:
        """A `private` take's journal stays in its folder, where a study's withdrawal will find it."""
        self._journal, self._folders = None, [folder, *([] if private else spare_folders())]

    def note(self, events: Sequence[TakeEvent]) -> None:
        """Add to the journal, moving it whole to the next folder if this one fails."""
        lines = journal.lines_of(events)
        while self._folders:
            try:
                self._journal = self._journal or journal.Journal(self._folders[0])
                self._journal.write(lines)
            except OSError as error:
                failed = self._folders.pop(0)
                if self._journal is not None:
                    lines = self._journal.written() + lines
                    self._journal.discard()
                    self._journal = None
                self._notify(Notice("takes", f"MILES cannot write to {failed} ({error.strerror}). It plays on."))
            else:
                return

    def save(self, recording: Recording, folder: Path) -> Path | None:
        """Save a finished take, unless the player played nothing."""
        kept, self._journal = self._journal, None
        take = recording.take()
        if take.player_notes and take.turns:
            return self._store(take, folder, kept)
        if kept is not None:
            kept.discard()
        self._notify(Notice("take", "You played nothing, so that take was not kept.", "info"))
        return None

    def retry(self) -> None:
        """Try again to save the takes that no folder would have."""
        waiting, self._unsaved = self._unsaved, []
        for take, folder, kept in waiting:
            self._store(take, folder, kept)

    def recover(self, folder: Path) -> None:
        for place in dict.fromkeys([folder, *spare_folders()]):
            for path in sorted(place.glob(f".*{journal.SUFFIX}")):
                with contextlib.suppress(OSError), journal.claimed(path) as recording:
                    if recording is not None and (take := recording.take()).player_notes and take.turns:
                        saved = _write(take, place)
                        self._notify(Notice("take", f"Recovered a take that was cut off: {saved}", "info"))

    def _store(self, take: Take, folder: Path, kept: journal.Journal | None) -> Path | None:
        trouble = ""
        for place in [folder, *spare_folders()]:
            try:
                path = _write(take, place)
            except OSError as error:
                trouble = trouble or f"MILES cannot write to {folder} ({error.strerror})"
                continue
            if kept is not None:
                kept.discard()
            self._notify(Notice("takes", trouble and f"{trouble}, so the take went to {place}."))
            self._notify(Notice("take", f"Saved {path}", "info"))
            return path
        self._unsaved.append((take, folder, kept))
        self._notify(
            Notice("takes", f"{trouble}. Free some space: it tries again after each take and on quitting.", "error")
        )
        return None


def _write(take: Take, folder: Path) -> Path:
    """Write under a name that no file has yet."""
    data = take_bytes(take)
    title = " ".join(re.sub(r"[^\w'-]", " ", take.chart.title).split())[:48].strip() or "Take"
    stem = f"{re.sub(r'[^0-9 .-]', '', take.started[:19].replace('T', ' ').replace(':', '.'))} {title}".strip()
    folder.mkdir(parents=True, exist_ok=True)
    for number in count(1):
        path = folder / (f"{stem}.mid" if number == 1 else f"{stem} ({number}).mid")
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


def listing(folder: Path) -> tuple[Takes, Notice]:
    """The latest takes, and a word about any that are damaged."""
    entries, damaged = [], []
    for path in sorted(folder.glob("*.mid"), reverse=True)[:LISTED_TAKES]:
        try:
            entries.append(_entry(path.resolve(), path.stat().st_mtime_ns))
        except (MilesError, OSError) as error:
            damaged.append(str(error))
    return Takes(tuple(entries)), Notice(
        "damaged", f"Left out of the list of takes: {damaged[0]}" if damaged else "", "info"
    )


@lru_cache(maxsize=2 * LISTED_TAKES)
def _entry(path: Path, modified_ns: int) -> TakeEntry:
    take = take_of(read_midi(path, band=False), str(path))
    labels = tuple(turn_label(take.chart, turn) for turn in take.turns)
    return TakeEntry(
        str(path), take.chart.title, take.started, take.partner, take.seconds_at(take.turns[-1].end_beats), labels
    )
