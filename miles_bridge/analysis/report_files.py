"""Telling MILES's own reports from a user's files, by parsing them."""

from __future__ import annotations

import csv
import io
from collections.abc import Callable
from enum import Enum
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import msgspec

from miles_bridge.errors import MilesError

SCORE_SOFTWARE = "MILES notation"
_GENERATOR = "miles analyze"
_FIRST_COLUMNS = ["take", "title", "started", "tempo_bpm", "turn"]
_MAX_BYTES = 200_000_000


class Format(Enum):
    """What `miles analyze` writes. Each value is its option."""

    JSON = "json"
    CSV = "csv"
    HTML = "html"
    MUSICXML = "musicxml"


class Page(HTMLParser):
    """What an HTML page says about itself. It is read only as far as its generator, if it names one."""

    def __init__(self, text: str) -> None:
        super().__init__()
        self.generator = self.title = ""
        self.ids: set[str | None] = set()
        self.texts: list[str] = []
        for line in io.StringIO(text if text.lstrip().startswith("<") else ""):
            self.feed(line)
            if self.generator:
                break

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        values = dict(attrs)
        self.ids.add(values.get("id"))
        if tag == "meta" and values.get("name") == "generator":
            self.generator = values.get("content") or ""

    def handle_data(self, data: str) -> None:
        self.texts.append(data)
        if self.lasttag == "title" and not self.title:
            self.title = data

    def parse_marked_section(self, i: int, report: int = 1) -> int:
        """As browsers do: the base class raises on `<![` with a keyword that it does not know."""
        return self.parse_bogus_comment(i)


class _Turn(msgspec.Struct):
    take: str
    side: str


class _Takes(msgspec.Struct):
    turns: list[_Turn]
    takes: list[msgspec.Raw]


def text_of(data: bytes) -> str:
    return data.decode("utf-8-sig", "replace")


def is_json_of(shape: type, text: str) -> bool:
    try:
        msgspec.json.decode(text, type=shape)
    except (msgspec.DecodeError, RecursionError):
        return False
    return True


def _is_table(text: str) -> bool:
    try:
        return next(csv.reader(io.StringIO(text)), [])[: len(_FIRST_COLUMNS)] == _FIRST_COLUMNS
    except csv.Error:
        return False


def _is_score(text: str) -> bool:
    try:
        elements = (element for _, element in ElementTree.iterparse(io.StringIO(text)))
        return any(element.tag == "software" and element.text == SCORE_SOFTWARE for element in elements)
    except ElementTree.ParseError:
        return False


def format_of(text: str) -> Format | None:
    """None unless `miles analyze` wrote it."""
    if is_json_of(_Takes, text):
        return Format.JSON
    if _is_table(text):
        return Format.CSV
    if _is_score(text):
        return Format.MUSICXML
    return Format.HTML if Page(text).generator == _GENERATOR else None


def check_replaceable(path: Path, command: str, is_report: Callable[[str], bool]) -> None:
    """Only an empty file is written over, or an earlier report of that command."""
    if not path.exists():
        return
    if not path.is_file():
        raise MilesError(f"a report needs the name of a file, and {path} is not one")
    size = path.stat().st_size
    if size and (size > _MAX_BYTES or not is_report(text_of(path.read_bytes()))):
        raise MilesError(f"{path} exists and is not such a report of '{command}'; choose another name")
