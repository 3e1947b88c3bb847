"""Deleting a file so that the user can get it back."""

from __future__ import annotations

from pathlib import Path

from miles_bridge.errors import MilesError


def move_to_trash(path: Path) -> None:
    from send2trash import send2trash

    try:
        send2trash(path)
    except OSError as error:
        raise MilesError(f"{path} could not be moved to the trash ({error.strerror or error}), so it stays") from None
