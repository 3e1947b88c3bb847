"""The list of a folder's takes. An index in the cache saves opening each of them at every start."""

from __future__ import annotations

import contextlib
import hashlib
import os
from pathlib import Path

import msgspec

from miles_bridge.errors import MilesError, reason_for
from miles_bridge.folders import cache_folder
from miles_bridge.formats.files import write_whole
from miles_bridge.formats.midi import read_midi
from miles_bridge.music.chords.key import key_name
from miles_bridge.protocol.events import Notice
from miles_bridge.protocol.window import TakeEntry, Takes
from miles_bridge.takes.file import take_of, turn_label
from miles_bridge.takes.names import TakeName

_Index = dict[str, TakeEntry]
"""By a file's name, size and time."""


def listing(folder: Path, most_opened: int | None = None) -> tuple[Takes, Notice, bool]:
    """The takes, a word about any that are damaged, and whether that is all of them.

    It is not if more than `most_opened` were new to the index. The next call goes on from there.
    """
    folder = folder.resolve()
    index_path = cache_folder() / "take-index" / f"{hashlib.sha256(os.fsencode(folder)).hexdigest()[:16]}.json"
    old, index = _read_index(index_path), _Index()
    damaged, opened, whole = [], 0, True
    for path in sorted(folder.glob("[!.]*.mid"), key=lambda path: path.name, reverse=True):
        try:
            status = path.stat()
            mark = f"{path.name} {status.st_size} {status.st_mtime_ns}"
            if mark in old:
                index[mark] = old[mark]
            elif opened == most_opened:
                whole = False
            else:
                index[mark] = _entry(path)
                opened += 1
        except (MilesError, OSError) as error:
            damaged.append(reason_for(error))
    if index.keys() != old.keys():
        with contextlib.suppress(OSError, UnicodeError):
            write_whole(index_path, msgspec.json.encode(index))
    entries = sorted(index.values(), key=lambda entry: entry.started[:19], reverse=True)
    text = f"Left out of the list of takes: {damaged[0]}" if damaged else ""
    return Takes(tuple(entries)), Notice("damaged", text, "info"), whole


def _read_index(path: Path) -> _Index:
    try:
        return msgspec.json.decode(path.read_bytes(), type=_Index)
    except (OSError, msgspec.DecodeError, ValueError):
        return {}


def _entry(path: Path) -> TakeEntry:
    take, name = take_of(read_midi(path, sides=False), str(path)), TakeName.of(path)
    key = take.bars[0].key
    return TakeEntry(
        str(path),
        take.chart.title,
        take.started,
        take.partner,
        take.seconds_at(take.turns[-1].end_beats),
        tuple(turn_label(take, turn) for turn in take.turns),
        key_name(key) if key else "",
        take.tempos[0].bpm,
        name.given(take.chart.title),
        name.starred,
    )
