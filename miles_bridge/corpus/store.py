"""The user's corpus of solos: one SQLite file, so that a change is whole or absent. See docs/corpus.md."""

from __future__ import annotations

import hashlib
import sqlite3
import zlib
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

import msgspec

from miles_bridge.errors import MilesError
from miles_bridge.music.phrase import Solo

FORMAT_VERSION = 1
WEIMAR_SOURCE, TAKE_SOURCE = "wjazzd", "take"

_TABLE = """create table solos (
    name text primary key, title text not null, performer text not null,
    bars integer not null, notes integer not null, digest text not null unique, solo blob not null
)"""


@dataclass(frozen=True, slots=True)
class Entry:
    """What is known of a solo without reading it."""

    name: str
    title: str
    performer: str
    bars: int
    notes: int

    @property
    def source(self) -> str:
        return self.name.partition("/")[0]


class Corpus:
    """Reading a corpus that does not exist finds nothing, and creates nothing."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / "corpus.db"

    def entries(self) -> list[Entry]:
        """In the order added."""
        rows = self._select("select name, title, performer, bars, notes from solos order by rowid")
        return [Entry(*row) for row in rows]

    def solo(self, name: str) -> Solo:
        rows = self._select("select name, solo from solos where name = ?", name)
        if not rows:
            raise MilesError(f"the corpus has no solo '{name}'")
        return self._decoded(*rows[0])

    def solos(self) -> list[Solo]:
        return [self._decoded(*row) for row in self._select("select name, solo from solos order by rowid")]

    def add(self, solos: Iterable[Solo]) -> list[str]:
        """Store the solos that are new, and return their names. Nothing stored is ever replaced.

        A Weimar solo is known by its name. Any other is known by its content, and numbered if its name is taken.
        """
        added = []
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self._opened(writing=True) as database:
            names = {name for (name,) in database.execute("select name from solos")}
            digests = {digest for (digest,) in database.execute("select digest from solos")}
            for solo in solos:
                if solo.name in names and solo.name.startswith(f"{WEIMAR_SOURCE}/"):
                    continue
                content = msgspec.json.encode(replace(solo, name=""))
                digest = hashlib.sha256(content).hexdigest()
                if digest in digests:
                    continue
                spellings = (f"{solo.name}-{number}" if number > 1 else solo.name for number in count(1))
                name = next(spelling for spelling in spellings if spelling not in names)
                sizes = len(solo.phrase.changes.bars), len(solo.phrase.notes)
                row = name, solo.title, solo.performer, *sizes, digest, zlib.compress(content, 1)
                database.execute("insert into solos values (?, ?, ?, ?, ?, ?, ?)", row)
                names.add(name)
                digests.add(digest)
                added.append(name)
        return added

    def remove(self, names: Iterable[str]) -> list[str]:
        """Remove solos by name, or all of a source such as `wjazzd`; none if any name is unknown."""
        entries, removed = self.entries(), dict[str, None]()
        for name in names:
            found = [entry.name for entry in entries if name in (entry.name, entry.source)]
            if not found:
                raise MilesError(f"the corpus has no solo '{name}'; 'miles corpus list' shows the names")
            removed |= dict.fromkeys(found)
        if removed:
            with self._opened(writing=True) as database:
                database.executemany("delete from solos where name = ?", zip(removed))
        return [*removed]

    def _decoded(self, name: str, packed: bytes) -> Solo:
        try:
            return replace(msgspec.json.decode(zlib.decompress(packed), type=Solo), name=name)
        except (zlib.error, msgspec.DecodeError) as error:
            raise MilesError(f"solo {name} in {self.path} is damaged; remove it and add it again") from error

    def _select(self, query: str, *values: str) -> list[sqlite3.Row]:
        if not self.path.exists():
            return []
        with self._opened(writing=False) as database:
            return database.execute(query, values).fetchall() if _version(database) else []

    @contextmanager
    def _opened(self, writing: bool) -> Iterator[sqlite3.Connection]:
        new = not self.path.exists()
        try:
            with closing(sqlite3.connect(self.path, timeout=30, isolation_level=None)) as database, database:
                if new:
                    database.execute("pragma auto_vacuum = full")
                database.execute("begin immediate" if writing else "begin")
                version = _version(database)
                if version > FORMAT_VERSION:
                    raise MilesError(f"{self.path} is from a newer MILES (corpus format {version}); update MILES")
                if writing and not version:
                    database.execute(_TABLE)
                    database.execute(f"pragma user_version = {FORMAT_VERSION}")
                yield database
        except sqlite3.Error as error:
            raise MilesError(f"the corpus {self.path} cannot be used: {error}") from error


def _version(database: sqlite3.Connection) -> int:
    """0 until the first solo is added."""
    return int(database.execute("pragma user_version").fetchone()[0])
