"""What sideman brings back, and the shape of a solo."""

from dataclasses import replace
from itertools import pairwise
from statistics import fmean

import pytest

from miles_bridge.music.bars import TakeBar
from miles_bridge.music.notes import Note, shifted
from miles_bridge.music.phrase import Phrase
from tests.partners.sideman.test_sideman import CALL, CHART, answers, moves, notes_of, of_device, request, sideman


def taken(asked):
    partner, played = sideman(), []
    for one in asked:
        played.append(partner.answer(one))
        partner.learn(one.call, Phrase(played[-1].notes, one.changes, one.tempo_bpm))
    return played


def solo(seed, bars=36):
    turns = [
        replace(request((), 100 * seed + bar), changes=CHART.changes(bar, 4), song_bar=bar, bars_left=bars - bar - 4)
        for bar in range(0, bars, 4)
    ]
    return taken([*turns[:-1], replace(turns[-1], final=True)])


@pytest.fixture(scope="module")
def solos():
    return [solo(seed) for seed in range(4)]


def test_it_brings_back_an_earlier_call_and_says_which():
    calls = [shifted(CALL, semitones=turn - 20) for turn in range(40)]
    played = taken(request(call, seed) for seed, call in enumerate(calls))
    recalled = [(turn, answer) for turn, answer in enumerate(played) if answer.recalls]
    assert recalled
    for turn, answer in recalled:
        assert answer.device == "recall" and set(answer.call_motif) <= set(calls[turn - answer.recalls])
        assert (
            fmean(abs(a - b) <= 1 for a, b in zip(moves(answer.call_motif), moves(answer.answer_motif), strict=True))
            > 0.7
        )


def test_it_quotes_the_melody_in_its_key():
    tune = (Note(0, 1, 70), Note(1, 1, 74), Note(2, 1.5, 77), Note(3.5, 0.5, 74))
    bars = tuple(TakeBar(4 * i, CHART.bar(4 + i), 4 + i, 0, 4 + i, 12, melody=tune * (i < 2)) for i in range(4))
    played = [sideman().answer(replace(request(seed=seed, response=0.35), bars=bars)) for seed in range(40)]
    for answer in of_device(played, "melody"):
        assert (answer.source, answer.call_motif) == ("the melody", ())
        assert [note.pitch % 12 for note in answer.answer_motif[:4]] == [note.pitch % 12 for note in tune]
    assert "melody" not in {answer.device for answer in answers(20, response=0.35)}


def test_a_solo_starts_simply_builds_and_comes_down(solos):
    opening, peak, ending = (notes_of(one[turn] for one in solos) for turn in (0, 6, 8))
    assert len(peak) > 1.7 * len(opening) and len(peak) > len(ending)
    assert fmean(note.velocity for note in peak) > fmean(note.velocity for note in opening) + 15
    assert fmean(note.pitch for note in peak) > fmean(note.pitch for note in opening) + 3


def test_a_solo_develops_its_own_ideas_and_ends_on_its_first(solos):
    for played in solos:
        assert played[1].source == played[-1].source == "its opening idea"
        assert sum(bool(answer.source) for answer in played) >= 6
        assert played[-1].notes[-1].end_beats == pytest.approx(16, abs=0.01)


def test_one_four_of_a_solo_does_not_run_into_the_next(solos):
    for before, after in (pair for played in solos for pair in pairwise(played)):
        assert before.notes[-1].end_beats - 16 <= after.notes[0].onset_beats
