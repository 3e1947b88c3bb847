import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from miles_bridge.corpus.store import Corpus, Entry
from miles_bridge.errors import MilesError
from miles_bridge.music.chart import Key
from miles_bridge.music.notes import Note
from tests.corpus.builders import solo_over
from tests.support import chart_of

SOLO = solo_over(chart_of(key=Key(5)))


@pytest.fixture
def corpus(tmp_path):
    return Corpus(tmp_path / "a folder #1?")


def run_sql(corpus, statement):
    with closing(sqlite3.connect(corpus.path)) as database, database:
        database.execute(statement)


def test_a_missing_corpus_is_empty_and_stays_missing(corpus):
    assert corpus.entries() == corpus.solos() == []
    assert not corpus.path.parent.exists()


def test_a_solo_comes_back_whole(corpus):
    assert corpus.add([SOLO]) == ["midi/one"]
    assert corpus.solos() == [SOLO]
    assert corpus.entries() == [Entry("midi/one", "Test", "Ada Reed", 24, 96)]


def test_adding_never_replaces(corpus):
    other, weimar = replace(SOLO, title="Other"), replace(SOLO, name="wjazzd/1", title="Weimar")
    assert corpus.add([SOLO, replace(SOLO, name="midi/copy"), other, weimar]) == ["midi/one", "midi/one-2", "wjazzd/1"]
    assert corpus.add([SOLO, other, replace(weimar, title="Another export")]) == []
    assert [solo.title for solo in corpus.solos()] == ["Test", "Other", "Weimar"]


def test_an_interrupted_addition_adds_nothing(corpus):
    def interrupted():
        yield SOLO
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        corpus.add(interrupted())
    assert corpus.entries() == []
    assert corpus.add([SOLO]) == ["midi/one"]


def test_additions_at_the_same_time_are_all_kept(corpus):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda title: corpus.add([replace(SOLO, title=title)]), "ABCDEFGH"))
    assert sorted(entry.title for entry in corpus.entries()) == list("ABCDEFGH")


def test_removing_is_by_name_or_source_and_all_or_nothing(corpus):
    corpus.add(replace(SOLO, name=name, title=name) for name in ["wjazzd/1", "wjazzd/12", "midi/a", "midi/b"])
    with pytest.raises(MilesError, match="no solo 'wj'"):
        corpus.remove(["midi/a", "wj"])
    assert corpus.remove(["wjazzd/1", "midi"]) == ["wjazzd/1", "midi/a", "midi/b"]
    assert [entry.name for entry in corpus.entries()] == ["wjazzd/12"]


def test_a_newer_format_is_refused_and_left_alone(corpus):
    corpus.add([SOLO])
    run_sql(corpus, "pragma user_version = 2")
    before = corpus.path.read_bytes()
    for action in (corpus.entries, lambda: corpus.add([replace(SOLO, title="New")])):
        with pytest.raises(MilesError, match="newer MILES"):
            action()
    assert corpus.path.read_bytes() == before


def test_damage_is_named(corpus):
    corpus.add([SOLO])
    run_sql(corpus, "update solos set solo = x'00'")
    with pytest.raises(MilesError, match=r"solo midi/one .* is damaged"):
        corpus.solos()
    corpus.path.write_bytes(b"not a database" * 99)
    with pytest.raises(MilesError, match=r"corpus\.db cannot be used"):
        corpus.add([SOLO])


def test_version_1_still_opens(tmp_path):
    shutil.copy(Path(__file__).with_name("corpus_v1.db"), tmp_path / "corpus.db")
    [solo] = Corpus(tmp_path).solos()
    assert (solo.name, solo.title, solo.performer, solo.key) == ("midi/one", "Valse à deux", "Ada Reed", Key(2, True))
    assert (solo.chorus_bars, solo.phrase_starts, solo.phrase.tempo_bpm, solo.phrase.feel) == (
        2,
        (0, 3),
        96,
        "straight",
    )
    assert solo.phrase.notes[:2] == (Note(0, 0.75, 62, 1), Note(1, 0.75, 65, 1))
    assert [bar.meter for bar in solo.phrase.changes.bars] == [(3, 4)] * 2
    chord = solo.phrase.changes.chord_at(3)
    assert (chord.symbol, chord.root, chord.tones, chord.bass) == ("A7/E", 9, (9, 1, 4, 7), 4)
