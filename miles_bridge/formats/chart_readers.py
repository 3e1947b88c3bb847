"""Which reader a chart gets. Each is imported only when it is needed, as some take a second to load."""

from __future__ import annotations

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from pathlib import Path

from miles_bridge.errors import MilesError
from miles_bridge.formats.chart_sources import IREAL_LINK, MAX_FILE_BYTES, bytes_of, is_link, is_typed, path_of
from miles_bridge.formats.chart_titles import numbered
from miles_bridge.formats.programs.unread import refuse_other_programs
from miles_bridge.music.form.marks import Sheet

_MUSICXML = (".musicxml", ".xml", ".mxl")
_MUSESCORE = (".mscz", ".mscx")
_MIDI = (".mid", ".midi", ".kar", ".rmi")
_CHORDPRO = (".cho", ".chopro", ".chordpro", ".crd", ".pro")
_TEXT = (".txt", ".md", ".rtf", ".html", ".htm", ".abc", ".ls", *_CHORDPRO)
SUFFIXES = (*_MUSICXML, *_MUSESCORE, *_MIDI, ".sgu", ".mgu", *_TEXT)
"""For file dialogs. A file's content decides how it is read, wherever it can."""

MAX_RTF_BYTES = 1_000_000
_ABC = re.compile(r"(?m)^(?:X: *\d+ *|[LM]: *\S+ *)\r?$(?:\n.*){0,40}?\nK:")
_IMPROVISOR = re.compile(r"(?m)^ *\((?:meter \d+ \d+\)|part\s+\(type |section \(style)")
_CHORDPRO_LINE = re.compile(
    r"(?m)^ *\{ *(?i:(?:t|title|st|subtitle|artist|key|time|c|comment) *:|start_of_|so[cgv]\b)"
    r"|^[^|\n]*\[[A-G][b#]?m?7?\][a-z]{2}[^|\n]*\[[A-G][^|\n]*$"
)


@dataclass(frozen=True)
class Song:
    """One of the charts in a source. Its title is known without reading it only in a playlist."""

    read: Callable[[], Sheet]
    title: str = ""
    is_listed: bool = True
    """A page of a longer song is not, and opens only by its exact title."""


def songs_of(source: str, chord_track: str | None = None) -> list[Song]:
    if is_link(source) or is_typed(source):
        path, data = Path(), b""
    else:
        data = bytes_of(path := path_of(source))
    suffix = path.suffix.lower()
    if suffix in _MIDI or re.match(rb"(?s)MThd|RIFF....RMID", data):
        return [Song(partial(_midi, path, chord_track), path.stem)]
    if chord_track is not None:
        raise MilesError("--chord-track is for MIDI files")
    if not data:
        return _songs_in_text(source, "")
    refuse_other_programs(suffix, data)
    if len(data) > MAX_FILE_BYTES:
        raise MilesError(f"it is over the limit of {MAX_FILE_BYTES // 10**6} MB")
    is_zip = data.startswith(b"PK\x03\x04")
    if re.fullmatch(r"\.[sm]g[u1-9a-z]", suffix):
        return [_song("programs.band_in_a_box", "read_song", data)]
    if suffix in _MUSESCORE or b"<museScore" in data[:4096] or (is_zip and b".mscx" in data):
        return [_song("programs.musescore", "read_score", data)]
    if suffix in _MUSICXML or is_zip or b"<score-" in data[:4096]:
        return [_song("musicxml.reader", "read_musicxml", data)]
    return _songs_in_text(_text_of(data), suffix)


def titles_in(source: str) -> list[str]:
    """A playlist's titles, without reading any of its songs."""
    return [song.title for song in songs_of(source) if song.is_listed]


def _song(module: str, reader: str, content: str | bytes, title: str = "") -> Song:
    return Song(lambda: getattr(import_module(f"miles_bridge.formats.{module}"), reader)(content), title)


def _midi(path: Path, chord_track: str | None) -> Sheet:
    from miles_bridge.formats.midi_chart import read_midi_chart

    sheet = read_midi_chart(path, chord_track)
    sheet.chorus = range(len(sheet.bars))
    return sheet


def _text_of(data: bytes) -> str:
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise MilesError(f"line {line} is not Unicode text; save the file as UTF-8") from error
    if not text.startswith("{\\rtf"):
        return text
    from striprtf.striprtf import rtf_to_text

    try:
        if len(data) <= MAX_RTF_BYTES:
            return str(rtf_to_text(text))  # type: ignore[no-untyped-call]
    except (ValueError, LookupError, TypeError, OverflowError):
        pass
    raise MilesError("it is rich text that MILES cannot read; save the chart as plain text")


def _songs_in_text(text: str, suffix: str) -> list[Song]:
    if IREAL_LINK.search(text):
        from miles_bridge.formats.ireal.link import songs_in
        from miles_bridge.formats.ireal.song import read_song

        found = songs_in(text)
        pages = [Song(partial(read_song, page), page.title, False) for song in found for page in song.pages]
        return [Song(partial(read_song, song), song.title) for song in found] + pages
    opening = "\n".join(line[:200] for line in text[:20_000].splitlines())
    if suffix == ".ls" or _IMPROVISOR.search(opening):
        return [_song("programs.improvisor", "read_leadsheet", text)]
    if suffix == ".abc" or _ABC.search(opening):
        module = "programs.abc"
    elif _CHORDPRO_LINE.search(opening) or (suffix in _CHORDPRO and re.search(r"\[[A-G][^\]]*\].*\[[A-G]", opening)):
        module = "programs.chordpro"
    else:
        return [_song("text.chart", "read_text_chart", text)]
    songs = import_module(f"miles_bridge.formats.{module}").songs_in(text)
    titles = numbered([title or "Untitled" * (len(songs) > 1) for title, _ in songs])
    return [_song(module, "read_song", song, title) for title, (_, song) in zip(titles, songs, strict=True)]
