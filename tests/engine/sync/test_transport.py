"""Link and MIDI clock on a manual clock. tests/live has the same against real peers."""

import random
from statistics import quantiles

import pytest

from miles_bridge.engine.sync.midi_clock import ClockFollower
from miles_bridge.music.exchange import Answer
from miles_bridge.music.notes import Note
from tests.rig.bench import CLOCK, CONTINUE, START, STOP, Bench, following_errors_ms, position, sides
from tests.support import chart_of, run_of


def linked(**settings):
    return Bench(**{"sync": "auto", "peers": 1, **settings})


def clocked(**settings):
    return Bench(**{"sync": "auto", **settings})


def test_a_link_start_at_any_local_beat_makes_the_next_downbeat_bar_one():
    bench = linked()
    bench.run(37.3 / 2)
    bench.link.set_playing(True)
    bench.run(30)
    assert bench.presses()[0] == pytest.approx(20 + 8)
    assert (bench.status.source, bench.status.peers) == ("link", 1)


def test_a_link_start_that_is_handled_late_keeps_its_downbeat_and_its_first_note():
    bench = linked()
    bench.play([Note(0, 1, 60)], 4.0)
    bench.run(4.03)
    bench.link.playing, bench.link.started_s = True, 4.0
    bench.run(13)
    assert bench.presses()[0] == pytest.approx(12)
    assert bench.finish().player_notes == (Note(0, 1, 60),)


def test_joining_a_session_that_is_playing_starts_nothing_and_names_the_daws_setting():
    bench = linked()
    bench.run(20)
    bench.link.playing, bench.link.started_s = True, 1.0
    bench.run(30)
    assert bench.status.state == "waiting"
    assert "Start Stop Sync" in bench.notices["link-start"]


def test_a_tempo_change_in_mid_answer_moves_the_notes_and_enters_the_tempo_map():
    bench = linked()
    bench.link.playing = True
    bench.run(9.25)
    bench.link.set_tempo(60)
    bench.run(13)
    assert bench.presses() == pytest.approx([8, 8.5, 9, 9.75, 10.75, 11.75, 12.75])
    assert [(round(tempo.beat, 1), tempo.bpm) for tempo in bench.finish().tempos] == [(0, 120), (18.5, 60)]


def test_only_a_tempo_that_the_user_sets_reaches_the_peers():
    bench = linked(tempo_bpm=90)
    bench.configure(chart_of(tempo_bpm=200), tempo_bpm=None)
    assert bench.link.session.tempo_bpm == 120
    bench.configure(tempo_bpm=140)
    assert bench.link.session.tempo_bpm == 140


@pytest.mark.parametrize(("chart", "conditions"), [(chart_of(tempo_bpm=200), {}), (None, {"seed": 71, "choruses": 3})])
def test_a_tempo_that_comes_with_a_tune_or_a_study_leaves_the_peers_alone(chart, conditions):
    bench = linked()
    bench.run(1)
    bench.configure(chart, tempo_bpm=240, **conditions)
    assert bench.link.session.tempo_bpm == 120


@pytest.mark.parametrize("share", [False, True])
def test_stopping_miles_stops_the_daw_only_if_asked(share):
    bench = linked(share_transport=share)
    bench.link.playing = True
    bench.run(3)
    bench.act("stop")
    bench.run(20)
    assert (bench.link.playing, len(bench.takes), bench.presses()) == (not share, 1, [])


@pytest.mark.parametrize(("before", "after"), [("internal", "link"), ("link", "internal")])
def test_switching_link_on_or_off_alone_moves_nothing(before, after):
    bench = Bench(sync=before, tempo_bpm=100)
    bar_one = bench.start()
    bench.run(bar_one + 10.3)
    bench.configure(sync=after)
    bench.run(bar_one + 19)
    assert bench.presses() == pytest.approx([bar_one + 0.6 * beat for beat in range(16, 32)])


@pytest.mark.parametrize("leap", [-1.7, 1.7])
def test_a_leap_of_the_beat_on_joining_is_survived(leap):
    bench = Bench(sync="auto")
    bar_one = bench.start()
    bench.run(bar_one + 10.2)
    bench.link.peers, bench.link.session = 1, bench.link.session.shifted(leap)
    bench.run(bar_one + 26)
    assert bench.presses()[-1] + leap / 2 - bar_one == pytest.approx(round((26 + leap / 2) // 0.5) * 0.5)
    assert bench.finish().turns[3].misses == ()
    assert not bench.sounding()


def test_start_among_peers_counts_in_to_their_downbeat():
    bench = linked()
    bench.run(2.7)
    assert bench.start() == pytest.approx(8)


def test_the_count_in_and_the_forms_place_in_the_project_are_in_the_daws_bars():
    bench = linked(chart=chart_of(meter=(3, 4)), quantum_beats=4, count_in_bars=1, form_start_bar=3)
    bench.run(0.5)
    bench.link.set_playing(True)
    bench.run(15)
    assert bench.presses()[0] == pytest.approx(2 + 3 * 2 + 6)


def test_when_the_peer_vanishes_the_take_goes_on_until_the_player_stops():
    bench = linked()
    bench.link.playing = True
    bench.play(run_of([60] * 60), 0)
    bench.run(9)
    bench.link.peers = 0
    bench.run(20)
    assert (len(bench.presses()), bench.status.state) == (16, "playing")
    assert "peer has gone" in bench.notices["sync"]
    bench.run(40)
    assert (len(bench.takes), bench.sounding()) == (1, set())


def test_after_start_the_first_clock_is_beat_zero():
    follower = ClockFollower()
    for index, message in enumerate([*[CLOCK] * 10, STOP, START, CLOCK]):
        follower.feed(index / 48, message)
    assert follower.timeline.beat - follower.song_offset_beats == 0
    for index in range(24):
        follower.feed((13 + index) / 48, CLOCK)
    assert follower.timeline.beat - follower.song_offset_beats == pytest.approx(1)


def roll(bench, time_s, beats, *messages, bpm=120):
    for message in messages:
        bench.at(time_s, message)
    return bench.clocks(time_s, round(beats * 24), bpm)


def test_continuing_from_position_16_is_bar_two():
    bench = clocked()
    bench.run(roll(bench, 1, 13, STOP, position(16), CONTINUE))
    assert bench.presses()[0] == pytest.approx(1 + 6, abs=1e-4)
    assert (bench.status.source, sides(bench.finish())) == ("midi-clock", [("player", 1, 3), ("miles", 4, 4)])


@pytest.mark.parametrize("gap_s", [0, 0.007, 0.3])
def test_a_loop_is_one_take_unrolled_with_a_marker_at_each_wrap(gap_s):
    bench = clocked()
    time_s = roll(bench, 1, 32, START)
    for _ in range(2):
        bench.at(time_s - 0.005, STOP)
        time_s = roll(bench, time_s + gap_s, 32, position(0), CONTINUE)
    bench.at(time_s - 0.005, STOP)
    bench.run(time_s + 2)
    (take,) = bench.takes
    assert sides(take) == [("player", 0, 4), ("miles", 4, 4)] * 3
    assert [turn.start_beats for turn in take.turns if turn.jump] == [32, 64]
    assert [note.onset_beats for note in take.miles_notes] == [b for b in range(96) if b % 32 >= 16]


@pytest.mark.parametrize("messages", [(STOP, position(4 * 90), CONTINUE), (position(4 * 90),)])
def test_a_locate_into_miless_turn_lands_on_the_right_chords(messages):
    bench = clocked()
    located_s = roll(bench, 0.1, 5, START)
    bench.run(roll(bench, located_s, 7, *messages))
    take = bench.finish()
    assert sides(take) == [("player", 0, 2), ("miles", 22, 2), ("player", 24, 4)]
    assert bench.requests[-1].changes.bars == bench.chart.bars[10:12]
    assert [note.onset_beats for note in take.miles_notes] == [11, 12, 13, 14, 15]
    assert bench.presses()[0] == pytest.approx(located_s + 0.5, abs=1e-3)


def test_stop_in_a_long_note_releases_it_at_once_and_ends_the_take_a_second_later():
    bench = clocked(partner=lambda request: Answer((Note(0, 8, 70),)))
    bench.play([Note(3, 99, 50)], 0)
    stop_s = roll(bench, 0.1, 16.5, START)
    for message in ((0xB0, 123, 0), STOP):
        bench.at(stop_s, message)
    bench.run(stop_s + 0.001)
    assert (len(bench.presses()), bench.sounding(), bench.takes) == (1, set(), [])
    bench.run(stop_s + 1.1)
    assert bench.takes[0].player_notes[0].end_beats == pytest.approx(16.5)


def test_a_clock_that_vanishes_ends_the_take_and_says_so():
    bench = clocked()
    bench.run(roll(bench, 0.1, 18, START) + 2)
    assert (len(bench.takes), bench.sounding()) == (1, set())
    assert "MIDI clock stopped" in bench.notices["sync"]


def test_with_both_link_gives_the_time_and_song_position_the_bar():
    bench = linked()
    bench.run(3.9)
    bench.link.set_playing(True)
    bench.run(roll(bench, 4.012, 6, position(4 * 12), CONTINUE))
    assert bench.status.source == "link+position"
    assert bench.presses()[0] == pytest.approx(6)
    assert sides(bench.finish()) == [("player", 3, 1), ("miles", 4, 4)]


def test_a_link_peer_that_is_not_the_daw_loses_to_the_clock():
    bench = linked()
    bench.run(roll(bench, 4.0, 20, START, bpm=100))
    assert bench.status.source == "midi-clock"
    assert bench.presses()[0] == pytest.approx(4 + 9.6, abs=1e-3)


def test_a_loop_that_is_no_whole_number_of_bars_is_reported():
    bench = clocked(chart=chart_of(meter=(3, 4)))
    bench.run(roll(bench, roll(bench, 0.1, 16, START), 2, STOP, START))
    assert "--quantum" in bench.notices["quantum"]


def test_bar_one_takes_the_nearest_link_downbeat_and_nudges_move_by_bars():
    bench = linked()
    bench.run(6.2)
    bench.act("bar-one")
    bench.run(9)
    bench.act("nudge-forward")
    bench.run(12.1)
    assert bench.presses() == [pytest.approx(12)]
    assert sides(bench.finish()) == [("player", 0, 1), ("player", 2, 2), ("miles", 4, 4)]


def test_bar_one_under_song_position_holds_through_a_locate():
    bench = clocked()
    time_s = roll(bench, 0, 12, START)
    bench.run(4.1)
    bench.act("bar-one")
    bench.run(roll(bench, time_s, 3, STOP, position(4 * 24), CONTINUE))
    assert sides(bench.finish())[-1] == ("miles", 4, 4)


def test_the_first_note_can_be_bar_one():
    bench = Bench(start_on_note=True)
    bench.play(run_of([60, 62]), 3.21)
    bench.run(11.3)
    assert bench.presses() == [pytest.approx(11.21)]
    assert bench.finish().player_notes[0].onset_beats == 0


def test_disarmed_it_lets_the_daw_play_back_and_armed_again_it_joins_in():
    bench = clocked(armed=False)
    bench.play(run_of([60] * 30), 0)
    end_s = roll(bench, 0, 50, START)
    bench.run(18)
    assert (bench.sent, bench.takes) == ([], [])
    bench.configure(armed=True)
    bench.run(end_s)
    assert bench.presses()[0] == pytest.approx(24, abs=1e-3)


def test_a_silent_first_turn_brings_a_hint_that_the_first_note_clears():
    bench = Bench(count_in_bars=0)
    bench.run(bench.start() + 9)
    assert "MILES In" in bench.notices["input"]
    bench.play([Note(0, 1, 60)], 9.5)
    bench.run(10)
    assert bench.notices["input"] == ""


def jitter(seconds, seed):
    chance = random.Random(seed)
    return lambda: chance.uniform(-seconds, seconds)


@pytest.mark.parametrize("bpm", [60, 120, 300])
def test_jitter_is_smoothed(bpm):
    assert quantiles(following_errors_ms(lambda beat: bpm, jitter(0.002, bpm)), n=20)[-1] < 0.6


def test_a_ramp_is_followed_through_jitter():
    assert quantiles(following_errors_ms(lambda beat: 100 + beat / 2, jitter(0.002, 1)), n=20)[-1] < 1.5


@pytest.mark.parametrize("bpm", [20, 110, 240, 999])
def test_a_tempo_step_is_caught_within_a_beat(bpm):
    errors = following_errors_ms(lambda beat: 120 if beat < 40 else bpm, jitter(0.0005, 2))
    assert max(errors[24 * 33 :]) < 1.5


def test_a_clock_that_is_held_up_moves_nothing():
    assert max(following_errors_ms(lambda beat: 120, jitter(0.0005, 3), held_up=(500, 900))) < 1


def looped(bench, beats, times, late_s=0.0):
    time_s = roll(bench, 0.1, beats, START)
    for _ in range(times - 1):
        time_s = roll(bench, time_s + late_s, beats, STOP, position(0), CONTINUE)
    return time_s


def test_a_wrap_that_comes_a_moment_late_lets_no_note_into_the_players_bar():
    bench = clocked()
    bench.run(looped(bench, 48, 2, late_s=0.004))
    assert [note.onset_beats for note in bench.finish().miles_notes] == [*range(16, 32), *range(64, 80)]


@pytest.mark.parametrize(
    ("settings", "answered"),
    [({"head_choruses": 1}, [64, 112]), ({"trade_bars": 0}, [48]), ({"choruses": 2}, [16, 64])],
)
def test_a_loop_of_one_chorus_still_gets_past_the_head_swaps_whole_choruses_and_ends(settings, answered):
    bench = clocked(**settings)
    bench.run(looped(bench, 48, 3) - 0.1)
    bench.act("stop")
    (take,) = bench.takes
    assert [turn.start_beats for turn in take.turns if turn.side == "miles"] == answered
    assert (take.miles_notes[0].onset_beats, take.turns[1].jump) == (answered[0], "choruses" not in settings)


@pytest.mark.parametrize(("action", "beats"), [("last-chorus", 48), ("last-chorus", 32), ("stop", 32)])
def test_last_chorus_and_stop_hold_while_the_daw_loops(action, beats):
    bench = clocked()
    end_s = looped(bench, beats, 3)
    bench.run(10)
    bench.act(action)
    bench.run(end_s)
    assert (len(bench.takes), bench.status.state, max(bench.presses()) < 16.1) == (1, "waiting", True)
    bench.at(end_s, STOP)
    bench.run(roll(bench, end_s + 1.5, 1, START))
    assert bench.status.state == "playing"


def test_a_short_pause_in_place_leaves_the_call_whole():
    bench = clocked()
    bench.play(run_of([60] * 12, step=1), 0.1)
    paused_s = roll(bench, 0.1, 13, START)
    bench.at(paused_s, STOP)
    bench.run(roll(bench, paused_s + 0.5, 5, CONTINUE))
    assert (len(bench.requests[-1].call.notes), len(bench.finish().turns)) == (12, 2)


def test_arming_again_on_its_own_clock_starts_nothing():
    bench = Bench()
    bench.run(bench.start() + 3)
    bench.configure(armed=False)
    bench.configure(armed=True)
    bench.run(30)
    assert (len(bench.takes), bench.status.state) == (1, "waiting")


def test_starting_past_the_last_chorus_is_explained():
    bench = clocked(choruses=1)
    bench.run(roll(bench, 0, 2, position(400), CONTINUE))
    assert "--form-start" in bench.notices["sync"]


@pytest.mark.parametrize("bpm", [60, 240])
def test_a_note_held_back_as_a_possible_echo_keeps_its_beat_through_a_tempo_change(bpm):
    bench = linked()
    bench.link.playing = True
    bench.play([Note(16.25, 3, 60)], 0.0)
    bench.run(8.3)
    bench.link.set_tempo(bpm)
    bench.run(12)
    assert [note.onset_beats for note in bench.finish().player_notes] == [16.25]
