from statistics import fmean

import pytest

from miles_bridge.partners.sideman.idiom import idiom_of
from tests.partners.sideman.test_sideman import CALL, CHART, notes_of, request, sideman
from tests.support import chart_of

WHITE_KEYS = {0, 2, 4, 5, 7, 9, 11}


def played_over(chart, calls=((), CALL), stage=None, **options):
    asked = (request(call, seed, chart, **options) for seed in range(6) for call in calls)
    return notes_of(sideman(stage or chart).answer(one) for one in asked)


@pytest.mark.parametrize("feel", ["straight", "swing"])
@pytest.mark.parametrize("chords", ["Am | F | C | G", "C | G/B | Am | Fsus2", "Dm | Dm | G | G"])
def test_over_a_song_it_keeps_to_the_key_whatever_the_player_does(chords, feel):
    assert {note.pitch % 12 for note in played_over(chart_of(chords), feel=feel)} <= WHITE_KEYS


def test_it_takes_the_key_from_the_bars_in_view_while_the_chart_is_still_empty():
    played = played_over(chart_of("Am | F | C | G"), stage=chart_of("N.C."), feel="straight")
    assert {note.pitch % 12 for note in played} <= WHITE_KEYS


def test_a_borrowed_chord_bends_the_key():
    chart = chart_of("Am | G | F | E")
    assert set(idiom_of(chart.bars, "straight").scale_over(chart.bars[3].chords[0].chord)) == WHITE_KEYS - {7} | {8}


def test_a_song_in_straight_time_gets_syncopated_sixteenths_and_no_triplets():
    played = played_over(chart_of("Am | F | C | G"), [()], feel="straight", tempo_bpm=96)
    onsets = {note.onset_beats for note in played}
    assert {onset % 1 for onset in onsets} == {0, 0.25, 0.5, 0.75}


def test_swinging_over_sevenths_in_one_key_it_seldom_leaves_that_key():
    assert fmean(n.pitch % 12 in WHITE_KEYS for n in played_over(chart_of("Cmaj7 | Am7 | Dm7 | G7"), [()])) >= 0.95


def test_jazz_changes_are_neither_a_song_nor_a_blues():
    idiom = idiom_of(chart_of("Dm7 | G7 | Cmaj7 | A7").bars * 3, "swing")
    assert not idiom.key_scale and not idiom.blues_scale


def test_over_a_blues_it_plays_the_blues_scale():
    scale = idiom_of(CHART.bars, "swing").blues_scale
    assert scale == {5, 8, 10, 11, 0, 3}
    unrecognised = chart_of(" | ".join(" ".join(c.chord.symbol for c in bar.chords) for bar in CHART.bars[:11]))
    blues, plain = (fmean(n.pitch % 12 in scale for n in played_over(c, [()])) for c in (CHART, unrecognised))
    assert blues > plain + 0.05
