"""Pages and reports hold copies of people's data, so the study lists each one that it writes, wherever it lies."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable
from pathlib import Path

from msgspec import Struct

from miles_bridge.formats.files import write_whole
from miles_bridge.study.folder import Study
from miles_bridge.study.records import Record, read_record, write_record


class Export(Struct, frozen=True):
    sha256: str
    people: frozenset[str]


class Exports(Record, frozen=True, kw_only=True):
    files: dict[str, Export]
    """By path: from the study's folder if inside it, so that the folder can be moved."""


def _listed(study: Study) -> dict[str, Export]:
    path = study.root / "exports.json"
    return read_record(path, Exports).files if path.exists() else {}


def _store(study: Study, files: dict[str, Export]) -> None:
    write_record(study.root / "exports.json", Exports(files=files))


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def export(study: Study | None, path: Path, data: bytes, people: Iterable[str]) -> None:
    """Write a file that holds data of `people`."""
    path = path.resolve()
    if study:
        name = path.relative_to(study.root).as_posix() if path.is_relative_to(study.root) else str(path)
        _store(study, _listed(study) | {name: Export(_digest(data), frozenset(people))})
    write_whole(path, data)


def holds_only_others(study: Study, path: Path, person: str) -> bool:
    """Whether the study wrote these very bytes, with no data of `person`."""
    digest = _digest(path.read_bytes())
    return any(entry.sha256 == digest and person not in entry.people for entry in _listed(study).values())


def delete_exports(study: Study, person: str) -> tuple[list[Path], list[Path]]:
    """The files deleted, and those that were moved since, or lie outside the study and were edited."""
    files, deleted, left = _listed(study), [], []
    for name in [name for name, entry in files.items() if person in entry.people]:
        path, entry = (study.root / name).resolve(), files.pop(name)
        inside = path.is_relative_to(study.root)
        if path.is_file() and (inside or _digest(path.read_bytes()) == entry.sha256):
            path.unlink()
            deleted.append(path)
        else:
            left.append(path)
    _store(study, files)
    return deleted, left
