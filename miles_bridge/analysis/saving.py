"""Keeping a report from taking the place of a user's own file."""

from __future__ import annotations

from pathlib import Path

from miles_bridge.errors import MilesError

_MARK_WITHIN_BYTES = 4000


def check_replaceable(path: Path, command: str, mark: bytes) -> None:
    """Only an empty file is written over, or an earlier report of that command, which has `mark` near its start."""
    if not path.exists():
        return
    if not path.is_file():
        raise MilesError(f"a report needs the name of a file, and {path} is not one")
    with path.open("rb") as file:
        start = file.read(_MARK_WITHIN_BYTES)
    if start and mark not in start:
        raise MilesError(f"{path} exists and is not such a report of '{command}'; choose another name")
