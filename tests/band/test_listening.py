from dataclasses import replace
from statistics import fmean

import pytest

from miles_bridge.app.offline import trade
from miles_bridge.band import kit
from miles_bridge.band.styles import STYLES
from miles_bridge.music.notes import Note
from tests.band.playing import backing, calls, part_of
from tests.rig.bench import Bench
from tests.support import chart_of

CHART = chart_of()


def heard(part, played, style="swing", count=48, **options):
    return part_of(CHART, backing(CHART, count, style, played=played, **{"trade_bars": 4} | options), part)


def bars_with(notes):
    return {int(note.onset_beats // 4) for note in notes}


@pytest.mark.parametrize("style", STYLES)
def test_the_drums_are_louder_and_busier_under_loud_busy_playing(style):
    soft, loud = heard("drums", calls(48, 1.5, 55), style), heard("drums", calls(48, 0.5, 100), style)
    assert fmean(note.velocity for note in loud) >= fmean(note.velocity for note in soft) + 12
    assert len(loud) >= 1.1 * len(soft)


def test_it_comes_down_within_two_bars():
    loud = calls(24, 0.5, 105, trade_bars=0)
    dropped = [replace(note, velocity=45) if note.onset_beats >= 32 else note for note in loud]
    before, after = (
        [n.velocity for n in heard("drums", one, trade_bars=0) if n.onset_beats // 4 == 10] for one in (loud, dropped)
    )
    assert fmean(after) < fmean(before) - 12


def test_with_follow_at_zero_it_plays_the_same_whatever_it_hears():
    one, other = (backing(CHART, 24, played=notes, follow=0) for notes in ((), calls(24, 0.5, 110, left_hand=True)))
    assert one == other


@pytest.mark.parametrize("style", STYLES)
def test_the_comping_lays_out_for_a_left_hand(style):
    usual, under = heard("comping", calls(48), style), heard("comping", calls(48, left_hand=True), style)
    assert len(under) <= 0.4 * len(usual)
    assert {bar for bar in bars_with(under) if bar // 4 % 2 == 0} == {0}


def test_the_comping_comes_back_when_the_left_hand_stops():
    played = [n for n in calls(24, left_hand=True, trade_bars=0) if n.pitch > 62 or n.onset_beats < 32]
    assert min(bars_with(heard("comping", played, "bossa", trade_bars=0)) - {0}) == 10


def test_the_bass_lays_out_for_a_walking_left_hand_but_not_for_a_low_solo():
    walking = sorted([*calls(48, 0.5), *calls(48, 1.0, lowest=36)])
    assert {bar % 8 for bar in bars_with(heard("bass", walking)) - {0}} == {4, 5, 6, 7}
    assert bars_with(heard("bass", calls(48, 0.5, lowest=46))) == set(range(48))


def test_the_comping_keeps_out_of_the_soloists_register():
    played = [replace(note, pitch=55 + note.pitch % 6) for note in calls(48, trade_bars=0)]
    notes = heard("comping", played, trade_bars=0)
    assert fmean(55 <= note.pitch <= 60 for note in notes) < 0.2


def test_a_long_gap_gets_one_fill():
    played = [Note(beat / 2, 0.4, 72) for beat in range(8)]
    cymbals = [n for n in heard("drums", played, "rock", trade_bars=0) if n.pitch in kit.TIME_CYMBALS]
    assert set(range(11)) - bars_with(n for n in cymbals if 1.2 < n.onset_beats % 4 < 2.8) == {2}


def test_a_take_builds():
    drums = heard("drums", (), count=96)
    first, last = ([n.velocity for n in drums if n.onset_beats // 96 == part] for part in (0, 3))
    assert len(last) > 1.1 * len(first) and fmean(last) > fmean(first) + 2


@pytest.mark.parametrize("style", STYLES)
def test_the_band_lays_out_for_drum_fours_and_comes_back_on_the_downbeat(style):
    take = backing(CHART, 24, style, trade_bars=4, voice="drums")
    assert [bool(bar) for bar in take] == [index // 4 % 2 == 0 for index in range(24)]
    assert all(note.end_beats <= 4 for _, note in take[3])
    assert {part for part, note in take[8] if note.onset_beats < 0.1} >= {"drums", "bass"}


def test_it_makes_room_for_miles_on_piano_and_accompanies_a_whole_solo_on_drums():
    assert {bar // 4 % 2 for bar in bars_with(heard("comping", (), voice="piano"))} == {0}
    assert bars_with(heard("bass", (), voice="drums", solo=True)) == set(range(48))


@pytest.mark.parametrize(("style", "voice"), [("swing", "line"), ("afro-cuban", "piano")])
def test_one_seed_and_input_give_one_band_live_or_offline(style, voice):
    played = calls(24, 0.5, 100, left_hand=True)
    bench = Bench(partner=None, band=True, choruses=2, tempo_bpm=120, band_style=style, voice=voice)
    bench.band_s = 0.03
    start_s = bench.start()
    bench.play([Note(-3, 1, 60, 120), *played], start_s)
    bench.run(start_s + 52)
    (live,) = bench.takes
    offline = trade(CHART, bench.settings, live.player_events, live.tempos, band=True)
    after_count_in = {part: tuple(n for n in notes if n.onset_beats >= 0) for part, notes in live.band_notes.items()}
    assert after_count_in == offline.band_notes and len(after_count_in) == 3
