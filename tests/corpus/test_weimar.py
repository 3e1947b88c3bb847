import csv
import gzip
import sqlite3
from contextlib import closing

import pytest

from miles_bridge.corpus.weimar import read_weimar
from miles_bridge.errors import MilesError
from miles_bridge.music.chart import Key
from training.split import TEST_MELIDS, split

CHORDS = {(0, 1): "C7", (1, 1): "F-7", (1, 3): "Bb79b", (3, 1): "NC"}
BEATS = [(bar, beat) for bar in range(5) for beat in (1, 2, 3)][:-1]
TABLES = {
    "solo_info": [("melid", "title", "performer", "rhythmfeel", "key"), (7, "Été, 1", "Nobody", "LATIN", "Eb-min")],
    "melody": [
        ("melid", "onset", "duration", "pitch", "loud_med"),
        (7, 11.25, 0.25, 60.0, 60.0),
        (7, 11.5, 0.5, 62.0, None),
        (7, 13.0, 0.25, 63.0, 66.0),
    ],
    "beats": [
        ("melid", "onset", "bar", "chord", "chorus_id"),
        *((7, 10 + i / 2, bar, CHORDS.get((bar, beat), ""), (bar + 1) // 2) for i, (bar, beat) in enumerate(BEATS)),
    ],
    "sections": [("melid", "type", "start"), (7, "PHRASE", 0), (7, "IDEA", 1), (7, "PHRASE", 2)],
}


def database_of(path, tables=TABLES):
    with closing(sqlite3.connect(path)) as database, database:
        for table, (columns, *rows) in tables.items():
            database.execute(f"create table {table} ({', '.join(columns)})")
            database.executemany(f"insert into {table} values ({', '.join('?' * len(columns))})", rows)
    return path


def test_the_database_is_read_in_beats_from_bar_one(tmp_path):
    (solo,) = read_weimar(database_of(tmp_path / "my #1 wjazzd.db"))
    phrase = solo.phrase
    assert (solo.name, solo.title, solo.key, solo.chorus_bars) == ("wjazzd/7", "Été, 1", Key(3, minor=True), 2)
    assert (phrase.tempo_bpm, phrase.feel, solo.phrase_starts) == (120, "straight", (0, 2))
    assert [(n.onset_beats, n.length_beats, n.pitch) for n in phrase.notes] == [
        (-0.5, 0.5, 60),
        (0, 1, 62),
        (3, 0.5, 63),
    ]
    assert phrase.notes[0].velocity < phrase.notes[1].velocity < phrase.notes[2].velocity
    assert [bar.beats for bar in phrase.changes.bars] == [3, 3, 3, 3]
    assert [phrase.changes.chord_at(beat).root for beat in (0, 2, 3, 6)] == [5, 10, 10, None]


def test_csv_files_give_the_same_solos(tmp_path):
    for table, rows in TABLES.items():
        with (tmp_path / f"{table}.csv").open("w", encoding="utf-8-sig", newline="") as file:
            csv.writer(file).writerows(rows)
    assert read_weimar(tmp_path) == read_weimar(database_of(tmp_path / "wjazzd.db"))


def solo_with_beats(folder, rows):
    (solo,) = read_weimar(database_of(folder / "wjazzd.db", {**TABLES, "beats": [TABLES["beats"][0], *rows]}))
    return solo.phrase


def test_a_lead_in_keeps_its_notes_and_chords_in_whole_fours(tmp_path):
    phrase = solo_with_beats(tmp_path, [(7, onset, bar - 2, *rest) for _, onset, bar, *rest in TABLES["beats"][2:]])
    assert [note.onset_beats for note in phrase.notes] == [5.5, 6, 9]
    assert [bar.beats for bar in phrase.changes.bars] == [3] * 6
    assert [phrase.changes.chord_at(beat).root for beat in (0, 6, 9)] == [None, 5, 10]


def test_a_solo_in_free_meter_is_counted_in_fours(tmp_path):
    phrase = solo_with_beats(tmp_path, [(7, 10 + beat / 2, beat - 2, "", 1) for beat in range(10)])
    assert [note.onset_beats for note in phrase.notes] == [-0.5, 0, 3]
    assert [bar.meter for bar in phrase.changes.bars] == [(4, 4)] * 2


def test_anything_else_is_refused_with_the_cause(tmp_path):
    (tmp_path / "text.db").write_text("not a database at all", encoding="utf-8")
    database_of(tmp_path / "other.db", {"solo_info": TABLES["solo_info"]})
    causes = {"text.db": "not a database", "other.db": "no such table: melody", "": "no solo_info.csv", "gone": "open"}
    for name, cause in causes.items():
        with pytest.raises(MilesError, match=cause):
            read_weimar(tmp_path / name)
    assert not (tmp_path / "gone").exists()


def test_the_real_solos_are_whole_fit_their_chords_and_split_without_overlap(data):
    solos = read_weimar(data / "wjazzd")
    with gzip.open(data / "wjazzd" / "melody.csv.gz") as melody:
        assert sum(len(solo.phrase.notes) for solo in solos) == len(melody.readlines()) - 1
    fits = [n.pitch % 12 in s.phrase.changes.chord_at(n.onset_beats).core for s in solos[:60] for n in s.phrase.notes]
    assert 0.44 < sum(fits) / len(fits) < 0.56
    trained, held_out = ({solo.name for solo in part} for part in split(solos))
    assert len(trained) > 350 and len(held_out) > 20 and not trained & held_out
    assert not (trained | held_out) & {f"wjazzd/{melid}" for melid in TEST_MELIDS}
