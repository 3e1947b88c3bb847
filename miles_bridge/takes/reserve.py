"""Room on a disk, held for a take in case something else fills that disk."""

from __future__ import annotations

import contextlib
import errno
import os
import shutil
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TypeVar

_Result = TypeVar("_Result")
_STEP_BYTES = 16_384
_FULL = (errno.ENOSPC, errno.EDQUOT)


class Reserve:
    """A file without a name, so the room comes back however MILES ends."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.wanted_bytes, self.held_bytes = folder, 0, 0
        self._existing = next(place for place in (folder, *folder.absolute().parents) if place.exists())
        self._file = tempfile.TemporaryFile(buffering=0, prefix=".", dir=self._existing)  # noqa: SIM115
        self._for_saving_bytes = 0

    def fill(self, wanted_bytes: int) -> None:
        """Hold that much, or else half of the room that there is."""
        self.wanted_bytes = wanted_bytes
        with contextlib.suppress(OSError):
            size = min(wanted_bytes, (shutil.disk_usage(self._existing).free + self.held_bytes) // 2)
            self._file.seek(self.held_bytes)
            while self.held_bytes < size:
                # Zeros would hold no room on a disk that compresses.
                self.held_bytes += self._file.write(os.urandom(_STEP_BYTES))
        self._for_saving_bytes = self.held_bytes // 2

    def spend(self, write: Callable[[], _Result], saving: bool) -> _Result:
        """Give up room until `write` succeeds. Half of it is only for `saving` a take."""
        floor_bytes, step_bytes = 0 if saving else self._for_saving_bytes, _STEP_BYTES
        while True:
            try:
                return write()
            except OSError as error:
                if error.errno not in _FULL or self.held_bytes <= floor_bytes:
                    raise
            self.held_bytes = self._file.truncate(max(self.held_bytes - step_bytes, floor_bytes))
            step_bytes *= 2

    def close(self) -> None:
        self._file.close()


def first_reserve(folders: Iterable[Path], wanted_bytes: int) -> Reserve | None:
    """A reserve in the first folder that has any room."""
    for folder in folders:
        with contextlib.suppress(OSError):
            reserve = Reserve(folder)
            reserve.fill(wanted_bytes)
            if reserve.held_bytes:
                return reserve
            reserve.close()
    return None
