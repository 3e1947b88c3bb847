"""Takes whose key, tempo, trade length or tune changes, and answers that are more than one line in their turn."""

import csv
import io
import json
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from pytest import approx

from miles_bridge.analysis.notation import take_musicxml
from miles_bridge.analysis.picture import picture_data
from miles_bridge.analysis.remarks import heading
from miles_bridge.analysis.summary import takes_csv, takes_json
from miles_bridge.analysis.turns import measured, phrases_of
from miles_bridge.music.chart import Key
from miles_bridge.music.midi_events import key_events
from miles_bridge.music.notes import Note, shifted
from miles_bridge.music.take import Take, Tempo, Turn, bars_over
from miles_bridge.music.transpose import transposed
from tests.analysis.builders import take_of
from tests.support import chart_of, run_of

TUNE = chart_of("C | C | C | C", key=Key(0), title="One")
TRIAD = run_of([72, 76, 79, 76])


@pytest.fixture(scope="module")
def routine():
    """Three choruses, with the key's triad in each turn. MILES ends the second and opens the third."""
    choruses = [
        (TUNE, 0, ["player"]),
        (TUNE, 5, ["player", "miles"]),
        (replace(TUNE, title="Two"), 2, ["miles", "player"] * 2),
    ]
    turns, bars, notes = [], [], {"player": [], "miles": []}
    for chorus, (chart, semitones, sides) in enumerate(choruses):
        count = 4 // len(sides)
        for index, side in enumerate(sides):
            bar = 4 * chorus + index * count
            turns.append(Turn(side, 4.0 * bar, 4.0 * count, bar, count))
            bars += bars_over(transposed(chart, semitones), turns[-1:])
            notes[side] += shifted(TRIAD, 4 * bar, semitones)
    tempos = (Tempo(0, 100), Tempo(16, 120), Tempo(32, 140))
    played = key_events(notes["player"]), tuple(notes["miles"])
    return Take(TUNE, "sideman", 1, "", tempos, tuple(turns), *played, bars=tuple(bars))


def test_each_turn_is_measured_in_its_own_key_and_tempo(routine):
    one = measured("take", routine)
    turns = json.loads(takes_json([one]))["turns"]
    wanted = [("One", "C major", 100, 1, 4)] + [("One", "F major", 120, 2, 2)] * 2 + [("Two", "D major", 140, 3, 1)] * 4
    assert [(t["title"], t["key"], t["tempo_bpm"], t["chorus"], t["bars"]) for t in turns] == wanted
    assert [t["written_bar"] for t in turns] == [1, 1, 3, 1, 2, 3, 4]
    assert {(t["note_count"], t["chord_tone_share"], t["note_share_135"]) for t in turns} == {(4, 1, 1)}
    assert [t["ioi_average_s"] for t in turns] == approx([30 / t["tempo_bpm"] for t in turns])
    assert [t["edit_distance"] is None for t in turns] == [True, True, False, True, False, False, False]
    rows = csv.DictReader(io.StringIO(takes_csv([one])))
    assert [(row["title"], row["key"], float(row["tempo_bpm"])) for row in rows] == [row[:3] for row in wanted]
    assert heading(one) == "One / Two, with sideman, 3 keys from C major, 100 to 140 bpm, 12 bars"


def test_a_turn_across_a_change_of_key_is_measured_in_both(routine):
    whole = replace(routine, turns=(Turn("player", 0, 32, 0, 8),), bars=routine.bars[:8])
    assert measured("", whole).turns[0].features.note_share_135 == 1


def test_the_score_changes_its_signature_tempo_and_title(routine):
    def found(part, path):
        return [(int(m.get("number")), one.text) for m in part.iter("measure") for one in m.findall(path)]

    player, miles = ElementTree.fromstring(take_musicxml(routine)).iter("part")
    assert found(player, ".//fifths") == found(miles, ".//fifths") == [(1, "0"), (5, "-1"), (9, "2")]
    assert found(player, ".//per-minute") == [(1, "100"), (5, "120"), (9, "140")]
    assert found(player, ".//rehearsal") == [(9, "Two")]
    assert found(player, ".//root-step") == [(1, "C"), (5, "F"), (9, "D"), (12, "D")]
    assert not found(player, ".//accidental") + found(miles, ".//accidental")


def test_the_picture_marks_each_change_but_not_the_drift_of_a_clock(routine):
    data = picture_data(routine)
    assert data["marks"] == [(16, "F major, 120 bpm"), (32, "Two, D major, 140 bpm")]
    assert [chord[1] for chord in data["chords"]] == list("CCCCFFFFDDDD")
    assert picture_data(take_of(tempos=(Tempo(0, 120), Tempo(5, 121.2), Tempo(9, 119))))["marks"] == []


def test_chords_and_a_left_hand_leave_the_measures_of_miles_line_alone():
    line = run_of([72, 76, 74, 77, 76], 16)
    plain = take_of(TRIAD, line)
    full = take_of(TRIAD, line + shifted(line, semitones=-4) + shifted(line, 0.02, -9), left_hand=(Note(16, 4, 48),))
    assert measured("", full).turns[1].values == measured("", plain).turns[1].values
    assert len(picture_data(full)["notes"]["miles"]) == 16


def test_a_pickup_and_a_landing_note_belong_to_their_answer():
    pickup, landing = run_of([66, 68], 14.25), Note(32, 1, 70)
    turns = measured("", take_of(miles=(*pickup, Note(16, 4, 74), landing), turns=4)).turns
    assert [turn.features.note_count for turn in turns] == [0, 4, 0, 0]
    assert (turns[1].features.density, turns[1].features.chord_tone_share) == (0.25, 1)


def test_between_two_turns_of_miles_a_note_just_early_opens_the_second():
    take = take_of(miles=(Note(15.5, 0.4, 70), Note(15.97, 0.5, 72), Note(17, 1, 74)))
    solo = replace(take, turns=tuple(replace(turn, side="miles") for turn in take.turns), bars=())
    assert [[note.pitch for note in phrase.notes] for phrase in phrases_of(solo)] == [[70], [72, 74]]
