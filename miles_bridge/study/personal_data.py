"""Finding a person's data among the files that were put into a study's folder, whoever put them there."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

import msgspec

from miles_bridge.analysis.report_files import format_of, is_json_of, text_of
from miles_bridge.study.config import CONFIG_NAME
from miles_bridge.study.folder import Study
from miles_bridge.study.records import MAX_RECORD_BYTES
from miles_bridge.study.report_files import METHOD_OPENING, kind_of

_REPORT_SUFFIXES = (".html", ".htm", ".json", ".csv")
"""A script or a notebook that quotes a report is not one."""
_RECORDS = (CONFIG_NAME, "design.json", "exports.json", "withdrawn", "partner-copies")


class PersonalData:
    """Make it while the person's takes are still there."""

    def __init__(self, study: Study, person: str) -> None:
        self._study = study
        self._records = {study.folder_of(person), *(study.root / name for name in _RECORDS)}
        takes = list(study.folder_of(person).rglob("*.mid"))
        self._takes = {path.read_bytes() for path in takes}
        self._take_names = [os.fsencode(path.name) for path in takes]
        self._name = re.compile(rb"(?<![A-Za-z0-9])%b(?![A-Za-z0-9])" % person.encode())
        self._own_answers = msgspec.defstruct("OwnAnswers", [("format_version", int), ("rater", Literal[person])])

    def files(self) -> Iterator[tuple[Path, bytes]]:
        """With their contents. Links, hidden files, other studies and the study's own records are passed over."""
        for top, folders, names in os.walk(self._study.root):
            folder = Path(top)
            passed = {name for name in folders + names if name[0] == "." or folder / name in self._records}
            folders[:] = sorted(name for name in set(folders) - passed if not (folder / name / CONFIG_NAME).exists())
            for path in (folder / name for name in sorted(set(names) - passed)):
                if path.is_file() and not path.is_symlink():
                    with path.open("rb") as file:
                        data = file.read(MAX_RECORD_BYTES)
                    yield path, data

    def is_copy(self, path: Path, data: bytes) -> bool:
        """Whether MILES made this file, and it can hold their data."""
        if data in self._takes:
            return not path.is_relative_to(self._study.root / "participants")
        text = text_of(data)
        if path.suffix.lower() in _REPORT_SUFFIXES:
            if format_of(text):
                return any(name in data for name in self._take_names)
            if kind_of(text):
                return True
        return is_json_of(self._own_answers, text)

    def is_mentioned(self, path: Path, data: bytes) -> bool:
        """A printed report counts too. Unlike the others, it may stand among the researcher's own notes."""
        text = b"" if b"\0" in data else data
        named = self._name.search(os.fsencode(path.name) + b" " + text)
        return bool(named) or METHOD_OPENING.encode() in text or any(name in text for name in self._take_names)
