"""iReal Pro links, alone or in an exported page, as a list of songs."""

from __future__ import annotations

import html
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from urllib.parse import unquote

from miles_bridge.errors import MilesError
from miles_bridge.formats.chart_titles import numbered

SCRAMBLED = "1r34LbKcu7"
"""What the music of an irealb:// song starts with."""
MAX_SONGS = 20_000

_SCHEME = re.compile(r"""(["']?)irealb(ook)?://""", re.IGNORECASE)
_PAGE = re.compile(r"(?i)(.*?\S)[ ,-]+\(?(?:(?:page|pg?|part|pt)\.? ?)?([1-9])(?: ?(?:/|of) ?[2-9])?\)?")
_SAME_START = 60
_BLOCK = 50
_BLOCK_ORDER = [_BLOCK - 1 - i if min(i, _BLOCK - 1 - i) in (*range(5), *range(10, 24)) else i for i in range(_BLOCK)]


@dataclass(frozen=True, slots=True)
class Song:
    """The fields of one song, as text."""

    title: str
    composer: str
    style: str
    key: str
    music: str
    playing_key: str = ""
    """The pitch class of the major key, or relative major, that the player has moved the song to."""
    groove: str = ""
    tempo: str = ""
    pages: tuple[Song, ...] = ()
    """The entries that it was joined from, if it is too long for one of the app's pages."""

    def cells(self) -> str:
        """The music in iReal's notation. irealb:// mirrors parts of each full block and shortens common runs."""
        if self.pages:
            return "".join(page.cells().rstrip() for page in self.pages)
        if not self.music.startswith(SCRAMBLED):
            return self.music
        music = self.music.removeprefix(SCRAMBLED)
        starts = range(0, len(music) - _BLOCK - 1, _BLOCK)
        music = "".join(music[start + i] for start in starts for i in _BLOCK_ORDER) + music[len(starts) * _BLOCK :]
        return music.replace("XyQ", "   ").replace("LZ", " |").replace("Kcl", "| x")


def songs_in(text: str) -> list[Song]:
    """Every song of every link in a text or web page, each once. Songs that share a title are numbered."""
    songs: dict[Song, None] = {}
    for link, is_old in _links(text):
        fields = unquote(link).split("=")
        for song in _old_songs(fields) if is_old else _songs(fields):
            songs[song] = None
            if len(songs) > MAX_SONGS:
                raise MilesError(f"it holds more than {MAX_SONGS} songs, which is the limit")
    if not songs:
        raise MilesError("the link holds no song; it may have been cut short")
    whole = _with_pages_joined(list(songs))
    titles = numbered([song.title for song in whole])
    return [replace(song, title=title) for song, title in zip(whole, titles, strict=True)]


def _with_pages_joined(songs: list[Song]) -> list[Song]:
    """ "Title 1" and "Title 2" are one song, unless they are copies: the app numbers those in the same way."""
    groups: dict[tuple[str, str], list[tuple[int, Song]]] = defaultdict(list)
    for song in songs:
        if page := _PAGE.fullmatch(song.title[:200]):
            groups[page[1], song.composer].append((int(page[2]), song))
    titles, joined = {song.title for song in songs}, dict[Song, Song]()
    for (title, _), entries in groups.items():
        numbers, pages = zip(*sorted(entries, key=lambda entry: entry[0]), strict=True)
        are_copies = title in titles or len({page.cells()[:_SAME_START] for page in pages}) < len(pages)
        if pages[1:] and numbers == tuple(range(1, len(pages) + 1)) and not are_copies:
            joined |= dict.fromkeys(pages, replace(pages[0], title=title, pages=pages))
    return list({id(whole := joined.get(song, song)): whole for song in songs}.values())


def _links(text: str) -> Iterator[tuple[str, bool]]:
    """A link in quotes ends with them. A bare one may have been wrapped over lines, and ends with its paragraph."""
    pieces = _SCHEME.split(text)
    for quote, old, link in zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True):
        if quote:
            link = re.split(r'"' if quote == '"' else r"'(?:\s*>|\s+\w+=|\s*$)", link, maxsplit=1)[0]
            link = html.unescape(link)
        yield "".join(re.split(r"\n[ \t]*\r?\n", link, maxsplit=1)[0].rstrip().splitlines()), bool(old)


def _songs(fields: list[str]) -> Iterator[Song]:
    """Empty fields look like the "===" between songs, so each song is found from its music."""
    for place, music in enumerate(fields):
        if music.startswith(SCRAMBLED) and place >= 6:
            title, composer, _, style, key, playing_key = fields[place - 6 : place]
            if place + 1 == len(fields):
                raise MilesError(f"the link is cut short in {title[:80]!r}")
            groove, tempo = [*fields[place + 1 : place + 3], ""][:2]
            yield Song(title.strip(), composer, style, key, music, playing_key, groove, tempo)


def _old_songs(fields: list[str]) -> Iterator[Song]:
    place = 0
    while place + 6 <= len(fields):
        title, composer, style, key, other, music = fields[place : place + 6]
        if title:
            yield Song(title.strip(), composer, style, other if key == "n" else key, music)
        place += 6 if title else 1
