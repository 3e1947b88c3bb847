from random import Random

import pytest
from pytest import approx

from miles_bridge.evaluation.calls import calls_from_solos, riff_calls
from miles_bridge.evaluation.comparison import Round, row_of
from miles_bridge.evaluation.exchanges import exchanges_of
from miles_bridge.evaluation.limits import LIMIT_TESTS, verdict
from miles_bridge.evaluation.population import DISTRIBUTIONS, Originals, difference, reply_scores, shares_of
from miles_bridge.music.notes import Note, shifted
from miles_bridge.music.phrase import Phrase, Solo
from miles_bridge.music.swing import swung
from tests.analysis.builders import take_of
from tests.support import chart_of, run_of

RISE, FALL, ZIGZAG = [60, 62, 64, 65, 67], [79, 76, 72, 67, 64], [60, 62, 60, 62, 60]


def phrase(notes, bars=4):
    return Phrase(tuple(notes), chart_of("C7").changes(0, bars))


def test_each_distribution_counts_what_it_says():
    shares = shares_of([phrase([*swung(run_of([60, 64, 70])), Note(5, 1, 67)])])
    named = {d.key: {b: share for b, share in zip(d.bins, shares[d.key], strict=True) if share} for d in DISTRIBUTIONS}
    assert named["pitch"] == {"C4": 0.25, "E4": 0.25, "G4": 0.25, "B♭4": 0.25}
    assert named["degree"] == {"1": 0.25, "3": 0.25, "5": 0.25, "♭7": 0.25}
    assert named["interval"] == approx({"-3": 1 / 3, "4": 1 / 3, "6": 1 / 3})
    assert named["rhythm"] == approx({"½": 2 / 3, "4+": 1 / 3})
    assert named["phrase"] == {"1": 0.5, "3–4": 0.5}
    assert set(shares_of([phrase([])]).values()) == {None}


def test_difference_is_the_share_that_must_move():
    assert difference([0.5, 0.5, 0], [0.25, 0.5, 0.25]) == 0.25


def test_a_copied_run_is_found_in_any_key_and_rhythm_but_not_across_solos():
    originals = Originals([Solo(name, "", "", phrase(run_of(p))) for name, p in (("a", RISE), ("b", FALL))])
    assert originals.longest_run(run_of([40, 65, 67, 68, 70, 67, 63], step=1)) == 4
    assert originals.longest_run(run_of(RISE)) == 5
    assert originals.longest_run(run_of(RISE), but="a") == 1
    assert originals.longest_run([]) == 0


def test_reply_is_one_for_a_sequence_and_half_for_a_partner_that_always_plays_the_same():
    calls = [phrase(run_of(pitches)) for pitches in (RISE, FALL, ZIGZAG)]
    assert reply_scores(calls, [phrase(shifted(call.notes, 2, 5)) for call in calls]) == [1, 1, 1]
    assert sum(reply_scores(calls, [calls[0]] * 3)) / 3 == 0.5


def test_a_failed_turn_is_counted_and_in_no_other_figure():
    calls = [phrase(run_of(RISE))] * 2
    row = row_of("x", [Round(calls, [phrase(run_of(FALL, 8)), None])], shares_of(calls), None)
    assert (row.fours, row.values["failed"], row.values["note_count"], row.values["copied_longest"]) == (1, 1, 5, None)


@pytest.mark.parametrize(
    ("answer", "breaks"),
    [
        (run_of(RISE, 24), ()),
        (run_of(RISE, 16), ("dries up",)),
        (run_of([61, 63, 66, 68], 24), ("off the chords",)),
        (run_of([48, 72, 52, 79], 24), ("leaps",)),
        (run_of(ZIGZAG * 25, 16, step=0.125), ("floods",)),
    ],
)
def test_what_breaks_is_named(answer, breaks):
    assert verdict(exchanges_of(take_of(run_of(RISE), answer, chart=chart_of("C7")))).breaks == breaks


@pytest.mark.parametrize("meter", [(4, 4), (3, 4), (1, 4)])
def test_every_step_out_of_the_idiom_is_a_different_call_within_the_players_turn(meter):
    chart = chart_of(meter=meter)
    calls = [riff_calls(chart, 1, step).notes for test in LIMIT_TESTS for step in test.steps.values()]
    assert all(chart.bar_at(note.onset_beats) % 8 < 4 and note.length_beats > 0 for notes in calls for note in notes)
    assert len(set(calls)) >= (16 if meter[0] > 1 else 13)


def test_calls_are_the_odd_fours_and_partners_learn_another_solo():
    whole = phrase(run_of([60 + bar for bar in range(32)], step=4), 32)
    solos = [Solo(f"wjazzd/{n}", title, "", whole) for n, title in enumerate(["Tune", "Other", "Tune"])]
    drawn = calls_from_solos(solos, 2, Random(1))
    assert {(one.solo.name, one.reference) for one in drawn} == {("wjazzd/0", "wjazzd/2"), ("wjazzd/2", "wjazzd/0")}
    assert [note.pitch - 60 for note in drawn[0].notes] == [bar for bar in range(32) if bar % 8 < 4]
