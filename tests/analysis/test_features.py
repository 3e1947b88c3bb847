import json
from dataclasses import asdict, replace
from itertools import accumulate, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from miles_bridge.analysis.features import features_of, observations_of
from miles_bridge.analysis.turns import measured, phrases_of
from miles_bridge.music.chart import Key
from miles_bridge.music.line import LANDING_BEATS, PICKUP_BEATS
from miles_bridge.music.notes import Note, shifted
from miles_bridge.music.phrase import Phrase
from miles_bridge.music.swing import swung
from miles_bridge.music.take import Tempo
from miles_bridge.music.transpose import transposed
from tests.analysis.builders import take_of
from tests.support import chart_of, run_of

C, D, E, F, G = 60, 62, 64, 65, 67
C_MAJOR = Key(0)


def features(notes, chords="C | C | C | C", key=C_MAJOR, bpm=120.0, meter=(4, 4)):
    phrase = Phrase(tuple(notes), chart_of(chords, meter).chorus, bpm)
    return features_of(phrase, observations_of(phrase, [key] * len(phrase.changes.bars)))


def at(onsets):
    return [Note(onset, 0.1, C) for onset in onsets]


@pytest.mark.parametrize(
    ("pitches", "ratio"),
    [([C, D, E, F], 0), ([C, E, D, F, E], 0.6), ([C, D, D, E], 0), ([C, D, D, C], 0.25), ([C, C, C], 0), ([C], 0)],
)
def test_extrema_are_reversals_of_direction(pitches, ratio):
    assert features(run_of(pitches)).extrema_ratio == approx(ratio)


def test_npvi():
    assert features(at(accumulate([0, 2, 1, 2, 1]))).npvi == approx(66.7, abs=0.05)
    assert features(at([0, 1, 2, 3])).npvi == 0
    assert features(at([0, 2, 2.01, 3.01])).npvi == approx(66.7, abs=0.05)


def test_a_line_worked_out_by_hand():
    # At 120 bpm a beat is half a second. The arcs are C E G, from beat 0 to 4, and G D, from 2 to 5.
    found = features([Note(0, 1, C, 70), Note(1, 1, E, 90), Note(2, 2, G, 70), Note(4, 1, D, 90)])
    assert found.note_range == 7
    assert found.pitch_deviation == approx(((3.25**2 + 0.75**2 + 3.75**2 + 1.25**2) / 4) ** 0.5)
    assert found.interval_average == approx((4 + 3 + 5) / 3)
    assert found.interval_deviation == approx(((16 + 9 + 25) / 3 - (2 / 3) ** 2) ** 0.5)
    assert found.length_deviation_bars == approx(3**0.5 / 16)
    assert found.density == approx(5 / 16)
    assert found.note_shares == (0.25, 0, 0.25, 0, 0.25, 0, 0, 0.25, 0, 0, 0, 0)
    assert found.note_share_135 == found.chord_tone_share == 0.75
    assert found.arc_duration_s == approx((2 + 1.5) / 2)
    assert found.arc_height == 6
    assert found.ioi_average_s == approx(2 / 3)
    assert found.npvi == approx((0 + 200 / 3) / 2)
    assert found.velocity_deviation == 10


def test_the_third_of_a_minor_key_is_minor():
    assert features(run_of([57, 60, 61, 60]), key=Key(9, minor=True)).note_share_135 == 0.75
    assert features(run_of([57]), key=None).note_share_135 is None


def test_a_push_belongs_to_the_coming_chord_and_a_passing_eighth_does_not():
    assert features([Note(3.6, 2, F)], "C | F").chord_tone_share == 1
    assert features([Note(3.6, 0.35, F)], "C | F").chord_tone_share == 0
    assert features([Note(0, 1, F)], "NC | F").chord_tone_share is None


@pytest.mark.parametrize(("offbeat", "ratio"), [(0.5, 1), (0.6, 1.5), (2 / 3, 2), (0.75, 3)])
@pytest.mark.parametrize("late_beats", [-0.08, 0, 0.1])
def test_lateness_and_swing_are_told_apart(offbeat, ratio, late_beats):
    found = features(shifted(swung(run_of([C, D] * 7 + [C], start=1), offbeat), late_beats))
    assert found.swing_ratio == approx(ratio)
    assert found.timing_ms == approx(late_beats * 500)
    assert found.timing_spread_ms == approx(0, abs=1e-6)


@pytest.mark.parametrize("step", [1, 1 / 3, 1 / 4])
def test_quarters_triplets_and_sixteenths_have_no_swing_ratio(step):
    found = features(run_of([C, D] * 6, step=step))
    assert found.swing_ratio is None
    assert found.timing_spread_ms == approx(0, abs=1e-6)


def test_in_seven_eight_the_pulse_is_the_eighth():
    found = features(shifted(run_of([C] * 14), 0.02), meter=(7, 8))
    assert (found.timing_ms, found.swing_ratio) == (approx(10), None)


def test_silence_defines_only_its_count_and_density():
    assert {key: value for key, value in asdict(features([])).items() if value is not None} == {
        "note_count": 0,
        "density": 0,
    }


def test_two_notes_define_no_npvi_and_one_no_interval():
    assert features(run_of([C, D])).npvi is None
    assert features(run_of([C])).interval_average is None


def test_edit_distance_runs_both_ways_and_not_across_silence():
    call = run_of([C, D, G, F], step=1)
    reply = shifted(run_of([C, D, 69, F], step=1), 32)
    turns = measured("", take_of(call + reply, shifted(call, 16), turns=4)).turns
    assert [turn.edit_distance for turn in turns] == [None, 0, 1, None]
    assert turns[2].edit_share == 1 / len(turns[2].tokens)


def test_the_left_hand_and_comping_are_not_measured():
    comping = [Note(beat, 2, pitch) for beat in (0, 4, 20, 24) for pitch in (45, 51, 55)]
    player, miles = measured("", take_of([*run_of([72, 74, 76, 77]), *comping])).turns
    assert (player.features.note_count, player.features.note_range, miles.features.note_count) == (4, 5, 0)


def test_seconds_follow_the_tempo_map():
    take = take_of(run_of([C, D], step=1), run_of([C, D], 16, step=1), tempos=(Tempo(0, 120), Tempo(16, 60)))
    assert [turn.features.ioi_average_s for turn in measured("", take).turns] == [0.5, 1]


def test_the_head_is_in_no_mean_and_shares_no_note_with_the_next_turn():
    take = take_of(run_of([C, D] * 17), turns=3)
    head, first, last = take.turns
    take = replace(take, turns=(replace(head, head=True), replace(first, side="player"), replace(last, side="miles")))
    assert [len(phrase.notes) for phrase in phrases_of(take)] == [32, 2, 0]
    assert measured("", take).means["player"]["note_count"] == 2


NOTES = st.lists(
    st.builds(Note, st.floats(-2, 34), st.floats(0.001, 20), st.integers(0, 127), st.integers(1, 127)), max_size=30
)


@given(NOTES, NOTES, st.sampled_from([(4, 4), (3, 4), (7, 8), (2, 2)]), st.floats(20, 999))
def test_any_playing_gives_finite_values_within_their_ranges(player, miles, meter, bpm):
    take = take_of(player, miles, chart=chart_of(meter=meter, key=Key(5)), bpm=bpm)
    turns = measured("", take).turns
    start, end = take.turns[1].start_beats, take.turns[1].end_beats
    own = sorted(note for note in miles if start - PICKUP_BEATS <= note.onset_beats < end + LANDING_BEATS)
    apart = sum(after.onset_beats - note.onset_beats > bpm / 600 for note, after in pairwise(own))
    assert apart + bool(own) <= turns[1].features.note_count <= len({note.onset_beats for note in own})
    assert (turns[1].edit_share is not None) == all(turn.features.note_count for turn in turns)
    if turns[1].edit_share is not None:
        assert (turns[1].edit_share == 0) == (turns[0].tokens == turns[1].tokens)
    for turn in turns:
        values = turn.values
        json.dumps(values, allow_nan=False)
        for key in ("density", "extrema_ratio", "note_share_135", "chord_tone_share", "edit_share"):
            assert values[key] is None or 0 <= values[key] <= 1 + 1e-9
        for key in ("extrema_ratio", "note_share_135", "note_range", "velocity_deviation"):
            assert (values[key] is not None) == (values["note_count"] > 0)
        assert values["density"] == 0 or values["note_count"] > 0
        assert values["npvi"] is None or (values["note_count"] >= 3 and 0 <= values["npvi"] <= 200)
        assert values["swing_ratio"] is None or values["swing_ratio"] > 0


@given(NOTES, st.integers(1, 11), st.floats(40, 300))
def test_a_line_measures_the_same_in_every_key(miles, semitones, bpm):
    chart, line = chart_of(key=Key(5)), [replace(note, pitch=40 + note.pitch % 48) for note in miles]
    here = measured("", take_of(miles=line, chart=chart, bpm=bpm)).turns[1]
    moved = take_of(miles=shifted(line, semitones=semitones), chart=transposed(chart, semitones), bpm=bpm)
    there = measured("", moved).turns[1]
    assert there.values == approx(here.values)
    if shares := here.features.note_shares:
        assert there.features.note_shares == shares[-semitones:] + shares[:-semitones]
        assert sum(shares) == approx(1)
