"""The Weimar Jazz Database: the official `wjazzd.db`, or a folder with its tables as CSV files."""

from __future__ import annotations

import csv
import gzip
import re
import sqlite3
import zlib
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import cache
from itertools import chain, groupby, islice, pairwise, repeat
from operator import itemgetter
from pathlib import Path
from statistics import median, median_low

from miles_bridge.errors import MilesError
from miles_bridge.music.chart import Bar, Change, Changes, Key
from miles_bridge.music.chords.chord import NO_CHORD, Chord
from miles_bridge.music.chords.grammar import parse_chord
from miles_bridge.music.notes import Note, shifted
from miles_bridge.music.phrase import Phrase, Solo

_COLUMNS = {
    "solo_info": ("melid", "title", "performer", "rhythmfeel", "key"),
    "melody": ("melid", "onset", "duration", "pitch", "loud_med"),
    "beats": ("melid", "onset", "bar", "chord", "chorus_id"),
    "sections": ("melid", "type", "start"),
}
_PICKUP_BEATS = 4
_MOST_UNTRACKED_BEATS = 256
_MEDIAN_VELOCITY = 82
_VELOCITY_PER_DB = 3.5

_Row = Sequence[str]


def read_weimar(path: Path) -> list[Solo]:
    """Every solo, in order of `melid`.

    A solo that begins more than four beats before its first chorus keeps that lead-in, in whole groups of four bars so
    that its fours stay the form's fours.
    """
    try:
        info, melody, beats, sections = (_by_solo(path, table) for table in _COLUMNS)
        return [
            _solo(melid, info[melid][0], melody[melid], beats[melid], sections[melid])
            for melid in sorted(info)
            if melody[melid] and len(beats[melid]) > 1
        ]
    except (sqlite3.Error, csv.Error, gzip.BadGzipFile, zlib.error, EOFError, ValueError, ArithmeticError) as error:
        raise MilesError(f"{path} cannot be read as the Weimar Jazz Database: {error}") from error


def _by_solo(path: Path, table: str) -> dict[int, list[_Row]]:
    rows: dict[int, list[_Row]] = defaultdict(list)
    for row in _csv_rows(path, table) if path.is_dir() else _database_rows(path, table):
        rows[int(row[0])].append(row[1:])
    return rows


def _database_rows(path: Path, table: str) -> Iterator[_Row]:
    columns = ", ".join(f"coalesce(cast({column} as text), '')" for column in _COLUMNS[table])
    with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as database:
        yield from database.execute(f"select {columns} from {table}")


def _csv_rows(folder: Path, table: str) -> Iterator[_Row]:
    plain, packed = folder / f"{table}.csv", folder / f"{table}.csv.gz"
    if not plain.exists() and not packed.exists():
        raise ValueError(f"it has no {plain.name} or {packed.name}")
    with gzip.open(packed, "rb") if packed.exists() else plain.open("rb") as file:
        rows = csv.DictReader(file.read().decode("utf-8-sig").splitlines(keepends=True), restval="")
    if missing := [column for column in _COLUMNS[table] if column not in (rows.fieldnames or ())]:
        raise ValueError(f"{table} has no column {missing[0]}")
    return map(itemgetter(*_COLUMNS[table]), rows)


def _solo(melid: int, info: _Row, melody: list[_Row], beats: list[_Row], sections: list[_Row]) -> Solo:
    title, performer, rhythm, key = info
    beats.sort(key=lambda row: float(row[0]))
    melody.sort(key=lambda row: float(row[0]))
    beats_s = [float(row[0]) for row in beats]
    if len({row[1] for row in beats}) == len(beats):
        # Solos in free meter have a bar for each beat.
        beats = [(row[0], str((int(row[1]) - 1) // 4 + 1), *row[2:]) for row in beats]
    early = [row for row in beats if int(row[1]) < 1] if int(beats[-1][1]) >= 1 else []
    bars, early_bars = _bars(beats), len({row[1] for row in early})
    notes = _notes(melody, beats_s, len(early))
    lead_in = _lead_in(bars[:early_bars], bars[early_bars].meter, -notes[0].onset_beats)
    phrase = Phrase(
        shifted(notes, sum(bar.beats for bar in lead_in)) if lead_in else tuple(notes),
        Changes((*lead_in, *bars[early_bars:])),
        60 / median(after - before for before, after in pairwise(beats_s)),
        "straight" if rhythm.upper().startswith(("LATIN", "FUNK")) else "swing",
    )
    starts = sorted(int(start) for kind, start in sections if kind == "PHRASE")
    return Solo(f"wjazzd/{melid}", title, performer, phrase, _key(key), _chorus_bars(beats), tuple(starts))


def _lead_in(early: list[Bar], meter: tuple[int, int], played_beats: float) -> list[Bar]:
    """The bars to keep before bar 1. The beat track starts with the solo, so the first may have to be filled."""
    silent = Bar((Change(0.0, NO_CHORD),), meter)
    if early and (missing := silent.beats - early[0].beats) > 0:
        opening, *later = early[0].chords
        early = [Bar((opening, *(Change(c.beat + missing, c.chord) for c in later)), meter), *early[1:]]
    if played_beats > sum(bar.beats for bar in early) + _MOST_UNTRACKED_BEATS:
        raise ValueError("a solo's notes begin long before its beats")
    backwards, kept = chain(reversed(early), repeat(silent)), list[Bar]()
    while played_beats > _PICKUP_BEATS + sum(bar.beats for bar in kept):
        kept += islice(backwards, 4)
    return kept[::-1]


def _notes(melody: list[_Row], beats_s: list[float], early_beats: int) -> list[Note]:
    def beat_at(seconds: float) -> float:
        index = min(max(bisect_right(beats_s, seconds) - 1, 0), len(beats_s) - 2)
        return index - early_beats + (seconds - beats_s[index]) / (beats_s[index + 1] - beats_s[index])

    usual_db = median([float(row[3]) for row in melody if row[3]] or [0.0])
    notes = []
    for onset_s, length_s, pitch, loudness_db in melody:
        onset, end = beat_at(float(onset_s)), beat_at(float(onset_s) + float(length_s))
        velocity = round(_MEDIAN_VELOCITY + _VELOCITY_PER_DB * (float(loudness_db or usual_db) - usual_db))
        notes.append(Note(onset, max(end - onset, 0.01), round(float(pitch)), min(max(velocity, 25), 124)))
    return notes


def _bars(beats: list[_Row]) -> list[Bar]:
    """The beat track stops with the solo, so the last bar is filled up."""
    bars: list[Bar] = []
    chord = NO_CHORD
    for _, group in groupby(beats, key=lambda row: int(row[1])):
        changes: list[Change] = []
        rows = list(group)
        for beat, (_, _, symbol, _) in enumerate(rows):
            chord = _chord(symbol) if symbol else chord
            if not changes or chord != changes[-1].chord:
                changes.append(Change(float(beat), chord))
        least = bars[-1].meter[0] if bars and rows[-1] is beats[-1] else 0
        bars.append(Bar(tuple(changes), (max(len(rows), least), 4)))
    return bars


@cache
def _chord(symbol: str) -> Chord:
    return parse_chord(symbol)


def _key(text: str) -> Key | None:
    match = re.fullmatch(r"([A-G][b#]?)(?:-(\w+))?", text)
    if not match or match[2] == "chrom":
        return None
    return Key(_chord(match[1]).root or 0, minor=match[2] in ("min", "dor"))


def _chorus_bars(beats: list[_Row]) -> int | None:
    """The usual length of the choruses, leaving out the last one, which may be cut short."""
    bars: dict[str, set[str]] = defaultdict(set)
    for _, bar, _, chorus in beats:
        if int(bar) >= 1 and chorus and int(chorus) >= 1:
            bars[chorus].add(bar)
    lengths = [len(chorus) for chorus in bars.values()]
    return median_low(lengths[:-1] or lengths) if lengths else None
