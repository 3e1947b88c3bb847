"""A take's file name, which holds its date, its star, and its tune or the name that the user gave it."""

from __future__ import annotations

import re
import unicodedata
from itertools import count
from pathlib import Path, PurePath
from typing import NamedTuple

from miles_bridge.errors import MilesError

LONGEST_NAME = 56
"""At four bytes a character, that leaves room for the date in the 255 that a file system allows."""
_STAR = "★"
_STEM = re.compile(rf"(\d{{4}}-\d\d-\d\d \d\d\.\d\d\.\d\d)? ?({_STAR})? ?(.*)", re.DOTALL)
_FORBIDDEN = re.compile(r'[<>:"/\\|?*\x00-\x1f]')


class TakeName(NamedTuple):
    date: str
    starred: bool
    words: str

    @classmethod
    def of(cls, path: PurePath) -> TakeName:
        parts = _STEM.fullmatch(path.stem)
        assert parts is not None
        return cls(parts[1] or "", bool(parts[2]), parts[3])

    @property
    def stem(self) -> str:
        return " ".join(filter(None, (self.date, _STAR * self.starred, self.words)))

    def given(self, title: str) -> str:
        """The user's name for a take of that tune, if it has one."""
        return "" if re.fullmatch(rf"{re.escape(tune_words(title))}( \(\d+\))?", self.words) else self.words


def file_words(text: str, longest: int) -> str:
    """Many scripts spell with marks and joiners, which `\\w` leaves out."""
    spelling = "".join({c for c in text if unicodedata.category(c).startswith("M")}) + "\u200c\u200d"
    words = " ".join(re.findall(rf"[\w'-][\w'{spelling}-]*", text))[:longest]
    return words.encode()[:200].decode(errors="ignore").strip()


def tune_words(title: str) -> str:
    return file_words(title, 48) or "Take"


def first_stem(started: str, title: str) -> str:
    date = re.sub(r"[^0-9 .-]", "", started[:19].replace("T", " ").replace(":", "."))
    return TakeName(date, False, tune_words(title)).stem


def numbered(stem: str, number: int) -> str:
    return f"{stem}.mid" if number == 1 else f"{stem} ({number}).mid"


def rename(path: Path, words: str, starred: bool) -> Path:
    """No other file is ever replaced."""
    words = " ".join(words.split()).lstrip(f".{_STAR} ")
    if words != TakeName.of(path).words:
        if forbidden := _FORBIDDEN.search(words):
            raise MilesError(f"a take's name is also its file's, so it cannot hold {forbidden[0]!r}")
        if len(words) > LONGEST_NAME:
            raise MilesError(f"a take's name is limited to {LONGEST_NAME} characters")
    stem = TakeName(TakeName.of(path).date, starred, words or "Take").stem
    free = (path.with_name(numbered(stem, number)) for number in count(1))
    return path.rename(next(new for new in free if not new.exists() or new.samefile(path)))
