"""Release 0.1.1 wrote the files in `0.1.1/`, and beside each what it read back from it."""

import json
import shutil
from dataclasses import astuple
from pathlib import Path

import msgspec
import pytest

from miles_bridge.corpus.store import Corpus
from miles_bridge.music.bars import melody_of
from miles_bridge.music.notes import Note
from miles_bridge.takes.file import read_take, take_bytes, turn_label
from miles_bridge.takes.library import TakeLibrary
from tests.support import miles

STORED = Path(__file__).parent / "0.1.1"


def check_holds(found, stored):
    """A later release may add fields."""
    if isinstance(stored, dict):
        for name, value in stored.items():
            check_holds(found[name], value)
    elif isinstance(stored, list):
        for one, value in zip(found, stored, strict=True):
            check_holds(one, value)
    else:
        assert found == pytest.approx(stored)


def check_take(take, name):
    found = {
        "turns": take.turns,
        "tempos": take.tempos,
        "player_events": take.player_events,
        "miles": [astuple(note) for note in take.miles_notes],
        "band": {part: [astuple(note) for note in notes] for part, notes in take.band_notes.items()},
        "labels": [turn_label(take, turn) for turn in take.turns],
        "chords": [[change.chord.symbol for change in one.bar.chords] for one in take.bars],
        "lines": [[note.pitch for note in take.phrase(turn).notes] for turn in take.turns],
    }
    check_holds(json.loads(msgspec.json.encode(found)), json.loads((STORED / f"{name}.json").read_bytes()))


@pytest.mark.parametrize("name", ["jump", "band"])
def test_a_take_opens_whole_and_is_the_same_in_todays_format(tmp_path, name):
    take = read_take(STORED / f"{name}.mid")
    check_take(take, name)
    (tmp_path / "again.mid").write_bytes(take_bytes(take))
    assert read_take(tmp_path / "again.mid") == take


def test_the_bars_of_a_take_follow_its_jump():
    take = read_take(STORED / "jump.mid")
    jump = take.bars_of(take.turns[2])
    assert [(bar.start_beats, bar.place) for bar in jump] == [(28, "chorus 1, bar 11"), (32, "chorus 1, bar 12")]
    assert melody_of(jump) == (Note(7, 1, 72),)
    assert take.changes_of(take.turns[-1]).following == take.chart.bars[8:10]


def test_a_journal_is_recovered_as_the_take_that_it_would_have_been(tmp_path):
    shutil.copy(STORED / "jump.journal1", tmp_path / ".cut.journal1")
    TakeLibrary(lambda notice: None).recover(tmp_path)
    (path,) = tmp_path.iterdir()
    assert read_take(path) == read_take(STORED / "jump.mid")


def test_a_corpus_opens_with_the_solo_that_was_added(home):
    (home / "corpus").mkdir()
    shutil.copy(STORED / "corpus.db", home / "corpus")
    assert miles("corpus", "list").stdout == (STORED / "corpus.txt").read_text()
    (solo,) = Corpus(home / "corpus").solos()
    assert [note.pitch for note in solo.phrase.notes[:10]] == [72, 70, 69, 65, 67, 68, 69, 72, 75, 74]
    assert solo.phrase.changes.bars == read_take(STORED / "jump.mid").changes.bars


def test_a_study_gives_the_same_report(tmp_path):
    study = shutil.copytree(STORED / "study", tmp_path / "study")
    found = json.loads(miles("study", "report", study, "--json").stdout)
    check_holds(found, json.loads((STORED / "study.json").read_bytes()))
