"""The version that a stored file carries, which is read before the rest so that a newer file is not called damaged."""

from __future__ import annotations

from dataclasses import dataclass

import msgspec

from miles_bridge.errors import MilesError


@dataclass(frozen=True)
class Versioned:
    format_version: int


def version_in(json: bytes | str) -> int:
    return msgspec.json.decode(json, type=Versioned).format_version


def check_version(version: object, newest: int, name: str, kind: str) -> None:
    if isinstance(version, int) and version > newest:
        raise MilesError(f"{name} was saved by a newer MILES ({kind} format {version}); update MILES to open it")
