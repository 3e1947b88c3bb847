"""Which reader a chart gets. Each is imported only when it is needed, as some take a second to load."""

from __future__ import annotations

import json
from dataclasses import replace
from pathlib import Path

from miles_bridge.errors import MilesError
from miles_bridge.formats.chart_sources import IREAL_LINK, MAX_FILE_BYTES, bytes_of, is_link, is_typed, path_of
from miles_bridge.music.form.marks import Sheet

_MUSICXML = (".musicxml", ".xml", ".mxl")
_MIDI = (".mid", ".midi", ".kar", ".rmi")
SUFFIXES = (*_MUSICXML, *_MIDI, ".txt", ".html", ".htm")
"""For file dialogs. A file's content decides how it is read."""

_OTHER_PROGRAMS = (".mscz", ".mscx", ".sib", ".mus", ".musx", ".dorico", ".pdf", ".png", ".jpg")
_WORD_PROCESSORS = (".rtf", ".doc", ".docx", ".odt", ".pages")


def titles_in(source: str) -> list[str] | None:
    """The titles of a source that can hold several songs."""
    if path := _midi_path(source):
        return [path.stem]
    content = _content(source)
    if isinstance(content, str) and IREAL_LINK.search(content):
        from miles_bridge.formats.ireal.link import songs_in

        return [song.title for song in songs_in(content)]
    return None


def read_sheet(source: str, song: str | None, chord_track: str | None) -> tuple[Sheet, bool]:
    """The sheet, and whether `song` was used to pick it."""
    if path := _midi_path(source):
        from miles_bridge.formats.midi_chart import read_midi_chart

        return replace(read_midi_chart(path, chord_track), is_chorus=True), False
    if chord_track is not None:
        raise MilesError("--chord-track is for MIDI files")
    content = _content(source)
    if isinstance(content, bytes):
        from miles_bridge.formats.musicxml.reader import read_musicxml

        return read_musicxml(content), False
    if IREAL_LINK.search(content):
        from miles_bridge.formats.ireal.link import pick_song, songs_in
        from miles_bridge.formats.ireal.song import read_song

        return read_song(pick_song(songs_in(content), song)), True
    from miles_bridge.formats.text.chart import read_text_chart

    return read_text_chart(content), False


def _midi_path(source: str) -> Path | None:
    if is_link(source) or is_typed(source):
        return None
    path = path_of(source)
    return path if path.suffix.lower() in _MIDI or bytes_of(path).startswith(b"MThd") else None


def _content(source: str) -> str | bytes:
    """Bytes for MusicXML, which names its own encoding, and text for the rest."""
    if is_link(source) or is_typed(source):
        return source
    path = path_of(source)
    suffix = path.suffix.lower()
    if suffix in _OTHER_PROGRAMS + _WORD_PROCESSORS:
        remedy = "export the chart as MusicXML" if suffix in _OTHER_PROGRAMS else "save the chart as plain text"
        raise MilesError(f"MILES does not read {suffix} files; {remedy}")
    data = bytes_of(path)
    if len(data) > MAX_FILE_BYTES:
        raise MilesError(f"it is over the limit of {MAX_FILE_BYTES // 10**6} MB")
    if suffix in _MUSICXML or data.startswith(b"PK\x03\x04") or b"<score-" in data[:4096]:
        return data
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise MilesError(f"line {line} is not Unicode text; save the file as UTF-8") from error
