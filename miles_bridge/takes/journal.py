"""A take's feed, written to disk as it is played, so that a crash loses nothing."""

from __future__ import annotations

import contextlib
import os
import time
import uuid
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import get_args

import msgspec
from filelock import FileLock, Timeout

from miles_bridge.music.notes import Note
from miles_bridge.protocol.events import Began, Performer, Planned, Sounded, TakeEvent
from miles_bridge.takes.recording import Recording

SUFFIX = ".journal2"
"""The digit is the format's version."""
PATTERN = ".*.journal[12]"
"""The journals that can be read. Format 1 has no `Bars`, and calls a note's performer its voice."""
_KINDS = {kind.__name__: kind for kind in get_args(TakeEvent)}
_SYNC_S = 0.5


class _SoundedInFormat1(msgspec.Struct):
    voice: Performer
    note: Note


def _lock_for(path: Path) -> FileLock:
    return FileLock(path.with_suffix(".lock"), timeout=0, thread_local=False)


def _remove(path: Path, lock: FileLock) -> None:
    with contextlib.suppress(OSError):
        path.unlink(missing_ok=True)
        lock.release()
        Path(lock.lock_file).unlink()


def lines_of(events: Iterable[TakeEvent]) -> bytes:
    """One JSON line an event."""
    kept = (event for event in events if not isinstance(event, Planned))
    return b"".join(msgspec.json.encode((type(event).__name__, event)) + b"\n" for event in kept)


class Journal:
    """It is locked while in use, so that a second MILES leaves it alone."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.path = folder / f".{uuid.uuid4().hex}{SUFFIX}"
        self._lock = _lock_for(self.path)
        try:
            self._lock.acquire()
            self._file = self.path.open("xb", buffering=0)
        except OSError:
            _remove(self.path, self._lock)
            raise
        self._synced_s, self.size_bytes = 0.0, 0

    def write(self, lines: bytearray) -> None:
        """What is written is taken out of `lines`, so after a failure the same call carries on."""
        while lines:
            written = self._file.write(lines)
            self.size_bytes += written
            del lines[:written]
        if time.monotonic() - self._synced_s > _SYNC_S:
            os.fsync(self._file.fileno())
            self._synced_s = time.monotonic()

    def copy(self, folder: Path, lines: bytearray) -> Journal:
        """A journal in that folder with all of this one, and then `lines`. If that fails, nothing has changed."""
        whole = bytearray(self.path.read_bytes()) + lines
        copy = Journal(folder)
        try:
            copy.write(whole)
        except OSError:
            copy.discard()
            raise
        lines.clear()
        return copy

    def discard(self) -> None:
        with contextlib.suppress(OSError):
            self._file.close()
        _remove(self.path, self._lock)


@contextlib.contextmanager
def claimed(path: Path) -> Iterator[Recording | None]:
    """The take in an abandoned journal, which is removed unless the block raises. None if it is in use or empty."""
    lock = _lock_for(path)
    try:
        lock.acquire()
    except Timeout:
        yield None
        return
    try:
        yield _read(path)
        _remove(path, lock)
    finally:
        lock.release()


def _read(path: Path) -> Recording | None:
    """Lines that a crash cut short or garbled are passed over."""
    recording = None
    kinds = _KINDS if path.suffix == SUFFIX else {**_KINDS, "Sounded": _SoundedInFormat1}
    for line in path.read_bytes().splitlines():
        try:
            kind, fields = msgspec.json.decode(line, type=tuple[str, msgspec.Raw])
            event = msgspec.json.decode(fields, type=kinds[kind])
        except (ValueError, KeyError):
            continue
        if isinstance(event, _SoundedInFormat1):
            event = Sounded(event.voice, event.note)
        if isinstance(event, Began):
            recording = Recording(event)
        elif recording is not None:
            recording.apply(event)
    return recording
