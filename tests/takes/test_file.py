import io
from dataclasses import replace

import mido
import pytest
from hypothesis import given
from hypothesis import strategies as st

from miles_bridge.errors import MilesError
from miles_bridge.formats.midi import read_midi
from miles_bridge.music.notes import Note
from miles_bridge.music.take import Take, Tempo, Turn
from miles_bridge.takes.file import read_take, take_bytes, take_of
from tests.support import chart_of
from tests.takes.builders import changing_take


def saved(take, folder):
    (folder / "take.mid").write_bytes(take_bytes(take))
    return folder / "take.mid"


def test_a_take_that_changes_key_tempo_and_tune_reads_back_whole(tmp_path):
    assert read_take(saved(changing_take(), tmp_path)) == changing_take()


def test_another_program_sees_its_tracks_meters_keys_and_markers():
    conductor, *tracks = mido.MidiFile(file=io.BytesIO(take_bytes(changing_take()))).tracks
    assert [(track.name, {m.channel for m in track if not m.is_meta}) for track in tracks] == [
        ("Player", {0}),
        ("MILES", {0}),
        ("MILES left hand", {0}),
        ("Bass", {1}),
        ("Drums", {9}),
    ]
    assert [m.key for m in conductor if m.type == "key_signature"] == ["F", "G", "Cm"]
    assert [m.numerator for m in conductor if m.type == "time_signature"] == [4, 3]
    assert [m.text for m in conductor if m.type == "marker"][1:3] == [
        "Player: chorus 2, bar 1",
        "MILES: chorus 5, bar 1 of Waltz",
    ]


def test_the_band_can_be_left_unread(tmp_path):
    take = changing_take()
    assert read_take(saved(take, tmp_path), band=False) == replace(take, band_notes={})


def test_bars_that_differ_only_in_their_written_number_keep_it(tmp_path):
    take = changing_take()
    bars = [replace(take.bars[0], bar=replace(take.bars[0].bar, number=number)) for number in (5, 9)]
    bars[1] = replace(bars[1], start_beats=4)
    take = replace(take, turns=(Turn("miles", 0, 4, 0, 1), Turn("miles", 4, 4, 0, 1)), bars=tuple(bars))
    assert [bar.written_bar for bar in read_take(saved(take, tmp_path)).bars] == [5, 9]


def test_a_key_that_is_struck_again_while_held_is_stored_as_it_sounded(tmp_path):
    take = replace(changing_take(), left_hand=(Note(0, 2, 50), Note(1, 3, 50)))
    assert read_take(saved(take, tmp_path)).left_hand == (Note(0, 1, 50), Note(1, 3, 50))


def test_a_bar_costs_a_few_bytes_each_time_that_it_comes_round(tmp_path):
    turns = tuple(Turn("player", 16 * n, 16, 4 * n, 4) for n in range(500))
    take = Take(chart_of(), "sideman", 1, "", (Tempo(0, 120),), turns, (), ())
    private = read_midi(saved(take, tmp_path)).private
    assert len(private) - private.index(b'"form_bars"') < 20 * len(take.bars)


@pytest.fixture(scope="module")
def song(tmp_path_factory):
    return read_midi(saved(changing_take(), tmp_path_factory.mktemp("take")))


@given(data=st.data())
def test_damaged_bars_are_refused_or_still_fit_the_turns(song, data):
    damaged = bytearray(song.private)
    digits = [at for at in range(damaged.index(b'"turns"'), len(damaged)) if chr(damaged[at]).isdigit()]
    damaged[data.draw(st.sampled_from(digits))] = data.draw(st.sampled_from(b"0179"))
    try:
        take = take_of(replace(song, private=bytes(damaged)), "take")
    except MilesError as error:
        assert "damaged take" in str(error)
    else:
        assert all(take.phrase(turn).changes.length_beats == turn.length_beats for turn in take.turns)
