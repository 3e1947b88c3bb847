from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from miles_bridge.music.chart import Changes
from miles_bridge.music.grid import Timing, feel_over, placed, played_beats, quantised, timing_of
from miles_bridge.music.notes import Note, shifted
from miles_bridge.music.swing import swung
from tests.support import chart_of, run_of

FIGURES = [(), (0,), (6,), (0, 6), (0, 4, 8), (0, 3, 6, 9), (0, 2, 4, 6, 8, 10)]


def at(*onsets):
    return [Note(onset, 0.1, 60) for onset in onsets]


@given(st.lists(st.sampled_from(FIGURES), max_size=12), st.floats(0.5, 0.7), st.randoms(use_true_random=False))
def test_a_rhythm_played_nearly_in_time_is_written_as_it_was_meant(figures, offbeat, random):
    meant = [(12 * beat + step, max(len(figure), 2)) for beat, figure in enumerate(figures) for step in figure]
    notes = at(*(played_beats(step, division, offbeat) + random.uniform(-0.02, 0.02) for step, division in meant))
    assert [place.step for place in placed(notes, 110, Timing(0, offbeat))] == [step for step, _ in meant]


@given(st.lists(st.floats(-2, 8), max_size=40), st.integers(30, 320))
def test_any_line_is_written_one_note_at_a_time_with_one_division_a_beat(onsets, tempo_bpm):
    notes = at(*sorted(onsets))
    line = placed(notes, tempo_bpm, timing_of(notes, tempo_bpm))
    assert bool(line) == bool(notes)
    assert all(place.step * place.division % 12 == 0 for place in line)
    assert all(a.division == b.division for a, b in pairwise(line) if a.step // 12 == b.step // 12)
    written = quantised(notes, tempo_bpm)
    assert all(a.onset_beats < a.end_beats <= b.onset_beats + 1e-9 for a, b in pairwise(written))


def test_a_players_lag_and_swing_are_measured_and_taken_out():
    played = shifted(swung(run_of(range(60, 84)), 0.6), 0.12)
    timing = timing_of(played, 160)
    assert (timing.lag_beats, timing.offbeat) == pytest.approx((0.12, 0.6))
    assert [(n.onset_beats, n.length_beats) for n in quantised(played, 160)] == [(i / 2, 0.5) for i in range(24)]


def test_a_real_rest_is_kept_and_a_lifted_finger_is_not():
    written = quantised([Note(0, 0.8, 60), Note(1, 1.05, 62), Note(4, 0.4, 64)], 120)
    assert [note.length_beats for note in written] == [1, 1, 0.5]


def test_a_crushed_grace_note_makes_no_rhythm_of_its_own():
    assert [place.step for place in placed(at(0, 0.97, 0.99, 1.01, 2), 60, Timing())] == [0, 12, 24]


def test_a_stretch_swings_only_if_its_downbeats_fall_on_beats():
    four, seven = (chart_of("C", meter).bars for meter in ((4, 4), (7, 8)))
    stretches = (four + four, four + seven, seven + four, seven)
    assert [feel_over(Changes(bars), "swing") for bars in stretches] == ["swing", "swing", "straight", "straight"]
