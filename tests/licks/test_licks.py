import io
import json
from dataclasses import replace
from pathlib import Path

import mido
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from miles_bridge.licks import store
from miles_bridge.licks.clips import licks_midi, write_clip
from miles_bridge.licks.degrees import degree_of
from miles_bridge.licks.rounds import rounds_of
from miles_bridge.licks.staff import staff_of
from miles_bridge.music.chart import Key
from miles_bridge.music.chords.grammar import parse_chord
from miles_bridge.music.lick import Lick, lick_of
from miles_bridge.music.matching import match
from miles_bridge.music.notes import Note
from miles_bridge.music.take import Turn, bars_over
from miles_bridge.protocol.practice import PlayLick
from tests.support import chart_of, run_of
from tests.takes.builders import changing_take

FORMAT_1 = Path(__file__).parent / "format_1"


def lick(notes, chords="Dm7 | G7", meter=(4, 4), feel="straight", **fields):
    chart = chart_of(chords, meter, key=Key(0))
    turn = Turn("miles", 0, chart.chorus.length_beats, 0, len(chart.bars), feel)
    return Lick("Test", "miles", tuple(notes), bars_over(chart, [turn]), 120, **fields)


def in_file(data):
    """(beat, channel, pitch) of each note, and the beat of each marker."""
    song, tick, notes, markers = mido.MidiFile(file=io.BytesIO(data)), 0, [], []
    for message in mido.merge_tracks(song.tracks):
        tick += message.time
        if message.type == "note_on" and message.velocity:
            notes.append((tick / song.ticks_per_beat, message.channel, message.note))
        elif message.type == "marker":
            markers.append(tick / song.ticks_per_beat)
    return notes, markers


def test_a_turn_is_cut_out_with_its_pickup_landing_and_left_hand():
    take = changing_take()
    first, players = (lick_of(take, turn) for turn in take.turns[:2])
    assert [(note.onset_beats, note.pitch) for note in first.notes] == [(-0.5, 64), (1, 60), (1, 67), (2, 65), (16, 69)]
    assert [note.pitch for note in first.left_hand] == [51, 57]
    assert ([n.onset_beats for n in players.notes], players.tempo_bpm, players.bars[0].key) == ([1, 2], 150, Key(7))


@pytest.mark.parametrize(
    ("first_beat", "meter", "downbeat"), [(0.5, (4, 4), 0), (-0.5, (4, 4), 4), (-1.5, (3, 4), 3), (-2, (3, 8), 3)]
)
def test_a_clip_starts_on_a_barline_and_a_pickup_gets_whole_bars(first_beat, meter, downbeat):
    notes, markers = in_file(licks_midi([lick([Note(first_beat, 0.4, 59), Note(1, 1, 60)], meter=meter)], "Clip"))
    assert (notes, markers) == ([(downbeat + first_beat, 0, 59), (downbeat + 1, 0, 60)], [downbeat])


def test_a_downbeat_that_is_a_shade_early_costs_no_bar_and_drums_keep_their_channel():
    assert in_file(licks_midi([lick([Note(-0.03, 1, 60)])], "Clip")) == ([(0, 0, 60)], [0])
    assert in_file(licks_midi([lick([], drums=(Note(1, 0.1, 38),))], "Clip")) == ([(1, 9, 38)], [0])


def test_a_clip_that_a_daw_holds_is_never_replaced_by_another_of_its_name(tmp_path):
    one, other = (replace(lick([Note(-1, 1, pitch)]), name="../a: b") for pitch in (60, 62))
    paths = [write_clip(each, tmp_path) for each in (one, other, one)]
    assert paths[0] == paths[2] != paths[1]
    assert (paths[0].name, paths[0].parent.parent) == ("a b (pickup bar).mid", tmp_path)


@pytest.mark.parametrize(
    ("symbol", "degrees"),
    [
        ("C7", "1 ♭9 9 ♯9 3 11 ♯11 5 ♭13 13 ♭7 7"),
        ("Cm7b5", "1 ♭9 9 ♭3 3 11 ♭5 5 ♭13 13 ♭7 7"),
        ("Cmaj7#5", "1 ♭9 9 ♭3 3 11 ♯11 5 ♯5 6 ♭7 7"),
        ("Cdim7", "1 ♭9 9 ♭3 3 11 ♭5 5 ♭13 °7 ♭7 7"),
    ],
)
def test_degrees_are_named_as_that_kind_of_chord_has_them(symbol, degrees):
    assert [degree_of(60 + step, parse_chord(symbol)) for step in range(12)] == degrees.split()


def test_a_tied_note_is_named_once_a_push_belongs_to_the_next_chord_and_a_pickup_has_no_degree():
    staff = staff_of(lick([Note(-1, 0.5, 61), Note(0, 1, 62), Note(3.5, 2.5, 71)]))
    assert [(one.beat, one.pitch, one.degree) for one in staff.notes] == [(-1, 61, ""), (0, 62, "1"), (3.5, 71, "3")]


@settings(max_examples=12)
@given(
    st.lists(st.tuples(st.integers(-4, 11), st.integers(21, 108)), max_size=14, unique_by=lambda note: note[0]),
    st.sampled_from([(4, 4), (3, 4), (6, 8), (5, 4)]),
)
def test_every_note_stands_on_the_staff_at_its_pitch_and_in_order(steps, meter):
    notes = sorted(Note(step / 2, 0.5, pitch) for step, pitch in steps)
    staff = staff_of(lick(notes, meter=meter))
    assert [(one.beat, one.pitch) for one in staff.notes] == [(note.onset_beats, note.pitch) for note in notes]
    assert [one.x for one in staff.notes] == sorted({one.x for one in staff.notes})


def test_rounds_visit_every_key_within_half_an_octave():
    take = rounds_of(PlayLick(lick([Note(0, 1, 62)]), "play-back", 0.5, 5))
    assert sorted(note.pitch for note in take.miles_notes[:12]) == list(range(57, 69))
    assert [one.bar.chords[0].chord.symbol for one in take.bars[:8]] == ["Dm7", "G7"] * 2 + ["Gm7", "C7"] * 2
    assert ([turn.side for turn in take.turns[:3]], take.tempos[0].bpm) == (["miles", "player", "miles"], 60)


def test_a_note_matches_once_in_its_order_and_near_its_time():
    wanted = [(0, 60), (0.5, 60), (1, 64), (3, 67)]
    assert match(wanted, run_of([60, 64], step=1)) == ((True, False, True, False), 0)
    assert match(wanted, [*run_of([72, 72, 76]), Note(2, 1, 79)]) == ((True, True, True, False), 1)
    assert match(wanted, []) == ((False,) * 4, 0)


def test_the_first_format_still_opens():
    ((_, kept),), faults = store.kept_in(FORMAT_1)
    assert (kept, faults) == (lick_of(take := changing_take(), take.turns[0]), [])


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda stored: stored.update(format_version=2), "newer MILES"),
        (lambda stored: stored["lick"].update(bars=[]), "no bars"),
        (lambda stored: stored["lick"]["notes"][0].update(pitch=300), "impossible note"),
        (lambda stored: stored["lick"].update(tempo_bpm=0), "impossible tempo"),
        (lambda stored: stored.pop("lick"), "damaged lick"),
    ],
)
def test_a_file_that_cannot_be_read_is_named_and_left_alone_and_the_rest_open(tmp_path, spoil, cause):
    good = lick(run_of([60, 62]))
    store.keep(good, tmp_path)
    stored = json.loads(next(tmp_path.iterdir()).read_text("utf-8"))
    spoil(stored)
    (tmp_path / "odd.json").write_text(json.dumps(stored))
    licks, (fault,) = store.kept_in(tmp_path)
    assert [one for _, one in licks] == [good]
    assert cause in fault and "odd.json" in fault
