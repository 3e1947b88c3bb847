"""The small JSON files in which a study keeps what people said."""

from __future__ import annotations

from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, TypeVar

import msgspec
from msgspec import Meta, Struct, field

from miles_bridge.errors import MilesError
from miles_bridge.formats.files import write_whole
from miles_bridge.formats.versions import check_version, version_in

FORMAT_VERSION = 1
MAX_RECORD_BYTES = 20_000_000
RATINGS_SUFFIX = ".ratings.json"

Score = Annotated[int, Meta(ge=1, le=5)]
Scores = tuple[Score | None, Score | None, Score | None, Score | None]
"""In the order of `QUESTIONS`; None is unanswered."""
Moment = Annotated[datetime, Meta(tz=True)]
_R = TypeVar("_R", bound=Struct)


def _now() -> datetime:
    return datetime.now(UTC).astimezone().replace(microsecond=0)


class Record(Struct, frozen=True, kw_only=True):
    format_version: int = FORMAT_VERSION
    saved: Moment = field(default_factory=_now)


class Consent(Record, frozen=True, kw_only=True):
    text: str
    """What was agreed to."""


class SelfRating(Record, frozen=True, kw_only=True):
    """Stands beside its take. With no `scores`, the take was set aside to be played again."""

    scores: Scores | None = None
    comment: str = ""


class Thoughts(Record, frozen=True, kw_only=True):
    """Closes a sitting."""

    text: str


class Opinion(Struct, frozen=True):
    scores: Scores
    comment: str = ""


class Answers(Record, frozen=True, kw_only=True):
    """A rater's answers. Takes go by code on the page and in the file sent back, and by name once imported."""

    rater: str
    page: str = ""
    """A code that ties the file to one study and rater."""
    ratings: dict[str, Opinion] = {}
    later: dict[str, str] = {}
    """For each pair, the take that was judged to be the later."""
    dates: dict[str, dict[str, Moment]] = {}
    """By take and part, when each imported answer that is older than `saved` was given."""

    @property
    def takes_rated(self) -> int:
        """A comment alone is no rating."""
        return sum(any(opinion.scores) for opinion in self.ratings.values())


def ratings_path(take: Path) -> Path:
    return take.with_suffix(RATINGS_SUFFIX)


def plain_reason(error: Exception) -> str:
    return "it is nested too deeply" if isinstance(error, RecursionError) else str(error).replace("$.", "")


def read_limited(path: Path, max_bytes: int) -> bytes:
    with path.open("rb") as file:
        data = file.read(max_bytes + 1)
    if len(data) > max_bytes:
        raise MilesError(f"{path.name} is larger than {max_bytes // 1000:,} kB, the most that MILES reads")
    return data


def read_record(path: Path, kind: type[_R]) -> _R:
    try:
        text = read_limited(path, MAX_RECORD_BYTES).decode("utf-8-sig")
        check_version(version_in(text), FORMAT_VERSION, str(path), "study")
        return msgspec.json.decode(text, type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise MilesError(f"{path} is not a readable file of {kind.__name__.lower()}: {plain_reason(error)}") from None


def write_record(path: Path, record: Struct) -> None:
    write_whole(path, msgspec.json.format(msgspec.json.encode(record), indent=2) + b"\n")
