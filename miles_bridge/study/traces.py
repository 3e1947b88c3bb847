"""Finding a person's data among the files that were put into a study's folder, whoever put them there."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path

from miles_bridge.study.config import CONFIG_NAME
from miles_bridge.study.folder import Study
from miles_bridge.study.records import MAX_RECORD_BYTES

REPORT_MARK = b": results</title>"
_START_BYTES = 4000
_REPORT_SUFFIXES = (".html", ".htm", ".json", ".csv")
"""A script or a notebook that quotes a report is not one."""
_RECORDS = (CONFIG_NAME, "design.json", "exports.json", "withdrawn", "partner-copies")
_METHOD = b"Scores run from 1 (strongly disagree) to 5"
_OF_EVERYONE = (
    (REPORT_MARK, _METHOD),
    (b'"studies":', b'"self_vs_third_party":'),
    (b"<title>Rate trading fours</title>", b'id="setup"'),
)
"""Reports and raters' pages hold people's data without naming them. Each has a mark near its start, and one more."""
_OF_TAKES = re.compile(rb'content="miles analyze"|\A\{"turns": \[\{"take": |take,title,started,tempo_bpm,turn,')
"""What `miles analyze` writes. It names its takes."""


class Traces:
    """Make it while the person's takes are still there."""

    def __init__(self, study: Study, person: str) -> None:
        self._study = study
        self._records = {study.folder_of(person), *(study.root / name for name in _RECORDS)}
        takes = list(study.folder_of(person).rglob("*.mid"))
        self._takes = {path.read_bytes() for path in takes}
        self._take_names = [os.fsencode(path.name) for path in takes]
        self._name = re.compile(rb"(?<![A-Za-z0-9])%b(?![A-Za-z0-9])" % person.encode())
        self._own_answers = re.compile(rb'\A\s*\{\s*"format_version": \d+,\s*"rater": "%b"' % person.encode())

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
        start = data[:_START_BYTES]
        if _OF_TAKES.search(start) and path.suffix.lower() in _REPORT_SUFFIXES:
            return any(name in data for name in self._take_names)
        if data in self._takes:
            return not path.is_relative_to(self._study.root / "participants")
        marked = path.suffix.lower() in _REPORT_SUFFIXES and any(
            first in start and second in data for first, second in _OF_EVERYONE
        )
        return marked or bool(self._own_answers.match(start))

    def is_mentioned(self, path: Path, data: bytes) -> bool:
        """A printed report counts too. Unlike the others, it may stand among the researcher's own notes."""
        text = b"" if b"\0" in data else data
        named = self._name.search(os.fsencode(path.name) + b" " + text)
        return bool(named) or _METHOD in text or any(name in text for name in self._take_names)
