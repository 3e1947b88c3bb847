import math
import random
from dataclasses import replace

import pytest

from miles_bridge.app.offline import trade
from miles_bridge.music.exchange import Answer
from miles_bridge.music.notes import Note
from miles_bridge.protocol.events import Ended
from miles_bridge.protocol.partner import Settled, Warm
from miles_bridge.protocol.window import PlayDemo
from miles_bridge.takes.file import read_take, take_bytes
from tests.rig.bench import Bench, quarters, sides
from tests.support import chart_of, run_of

CALL = run_of([60, 62, 64, 65] * 8)


def one_exchange(thinking_s=lambda ask: 0.0, **options):
    bench = Bench(**options)
    bench.thinking_s = thinking_s
    bar_one = bench.start()
    bench.play(CALL, bar_one)
    bench.run(bar_one + 16.1)
    return bench, bar_one, bench.finish()


def test_the_answer_starts_on_its_downbeat_and_the_rest_knows_the_whole_call():
    bench, bar_one, take = one_exchange()
    assert bar_one == pytest.approx(4.05, abs=0.01)
    assert bench.presses() == pytest.approx([bar_one + 8 + beat / 2 for beat in range(16)], abs=1e-6)
    assert [note.pitch - 60 for note in take.miles_notes] == [30] + [32] * 15
    assert bench.requests[1].opening == (replace(take.miles_notes[0], onset_beats=0, length_beats=pytest.approx(0.9)),)
    assert take.turns[1].misses == ()
    assert [settled.notes for settled in bench.reports if isinstance(settled, Settled)] == [take.miles_notes]


def test_if_the_replan_is_late_the_draft_plays_on():
    _, _, take = one_exchange(lambda ask: 2.0 if ask.opening else 0.0)
    assert [note.pitch - 60 for note in take.miles_notes] == [30] * 16
    assert take.turns[1].misses == ("replan",)


def test_if_the_draft_is_late_a_fallback_opens_and_the_replan_takes_over():
    _, _, take = one_exchange(lambda ask: 0.0 if ask.heard_beats > 16 else 2.0)
    assert take.turns[1].misses == ("draft",)
    assert take.miles_notes[-1].pitch == 92


@pytest.mark.parametrize("options", [{"thinking_s": lambda ask: 99.0}, {"partner": lambda request: None}])
def test_without_any_answer_a_riff_fits_the_chords(options):
    _, _, take = one_exchange(**options)
    assert (take.turns[1].device, "draft" in take.turns[1].misses) == ("fallback", True)
    assert len(take.miles_notes) > 8
    assert take.miles_notes[-1].pitch % 12 in take.changes.chord_at(take.miles_notes[-1].onset_beats + 0.4).core


def test_in_six_eight_the_riff_is_even_like_the_band():
    bench = Bench(chart_of(meter=(6, 8)), lambda request: None, feel="swing")
    bench.run(bench.start() + 12)
    take = bench.finish()
    assert take.turns[1].feel == "straight"
    assert {note.onset_beats % 1 for note in take.miles_notes} == {0, 0.5}


@pytest.mark.parametrize("bpm", [60, 150, 320])
@pytest.mark.parametrize("bars", [1, 4, 8])
def test_a_partner_has_a_fifth_of_a_second_at_any_tempo(bpm, bars):
    bench = Bench(tempo_bpm=bpm, trade_bars=bars, count_in_bars=0)
    bench.thinking_s = lambda ask: 0.2
    bench.run(bench.start() + 16 * bars * 60 / bpm)
    assert [turn.misses for turn in bench.finish().turns] == [()] * 4


def test_silence_gets_an_answer_and_comping_is_recorded_but_is_no_call():
    bench = Bench(count_in_bars=0)
    bar_one = bench.start()
    bench.play([Note(16 + beat, 1, pitch) for beat in range(0, 16, 3) for pitch in (57, 63, 67)], bar_one)
    bench.run(bar_one + 32)
    take = bench.finish()
    assert (len(take.player_notes), len(take.miles_notes)) == (18, 32)
    assert [request.call.notes for request in bench.requests] == [()] * 4


def test_going_first_in_three_four():
    bench = Bench(chart_of(meter=(3, 4)), first="miles", trade_bars=2)
    bench.run(bench.start() + 5.9)
    take = bench.finish()
    assert sides(take) == [("miles", 0, 2), ("player", 2, 2)]
    assert [note.onset_beats for note in take.miles_notes] == [1, 2, 3, 4, 5]


def test_stopping_in_mid_note_releases_it_and_shortens_it_in_the_take():
    bench = Bench(partner=lambda request: Answer((Note(0, 8, 70),)), count_in_bars=0)
    bench.run(bench.start() + 8.25)
    assert bench.sounding()
    assert bench.finish().miles_notes == (Note(16, 0.5, 70),)
    assert not bench.sounding()


def test_choruses_end_the_take_after_the_bands_last_chord():
    bench = Bench(choruses=1, band=True)
    bar_one = bench.start()
    bench.run(bar_one + 40)
    assert sides(bench.takes[0]) == [("player", 0, 4), ("miles", 4, 4), ("player", 8, 4)]
    assert [event.complete for event in bench.reports if isinstance(event, Ended)] == [True]
    assert bench.presses("band")[0] == pytest.approx(bar_one - 4)
    assert bar_one + 24 - 0.02 <= bench.presses("band")[-1] < bar_one + 26
    assert (bench.sounding(), bench.status.state) == (set(), "waiting")
    assert sum(map(len, bench.takes[0].band_notes.values())) == len(bench.presses("band"))


def test_a_muted_part_is_silent_but_the_count_in_is_not():
    bench = Bench(band=True, muted_parts=["drums", "comping"])
    bar_one = bench.start()
    bench.run(bar_one + 8)
    channels = [(time_s >= bar_one - 0.01, m[0]) for time_s, outlet, m in bench.sent if m[0] >> 4 == 9]
    assert set(channels) - {(True, 0x90)} == {(False, 0x99), (True, 0x91)}


def test_last_chorus_brings_an_ending():
    bench = Bench(count_in_bars=0)
    bar_one = bench.start()
    bench.run(bar_one + 30)
    bench.act("last-chorus")
    assert bench.status.last_chorus
    bench.run(bar_one + 60)
    assert sides(bench.takes[0])[-1] == ("miles", 20, 4)
    assert [request.final for request in bench.requests] == [False] * 4 + [True] * 2


def test_the_head_is_the_players_and_its_end_is_the_first_call():
    bench = Bench(head_choruses=1, first="miles", count_in_bars=0)
    bar_one = bench.start()
    bench.play(run_of([60] * 48, step=1), bar_one)
    bench.run(bar_one + 30)
    assert bench.finish().miles_notes[0].onset_beats == 48
    assert bench.requests[-1].call.changes.length_beats == 16


def test_changes_take_effect_at_the_next_turn():
    bench = Bench(count_in_bars=0)
    bar_one = bench.start()
    bench.run(bar_one + 10)
    bench.configure(trade_bars=2, partner="replay", density=0.9, feel="straight")
    bench.run(bar_one + 23.9)
    take = bench.finish()
    assert sides(take) == [("player", 0, 4), ("miles", 4, 4), ("player", 8, 2), ("miles", 10, 2)]
    assert [(t.partner, t.controls.density, t.feel) for t in take.turns[1::2]] == [
        ("sideman", 0.5, "swing"),
        ("replay", 0.9, "straight"),
    ]
    assert Warm("replay", bench.chart) in bench.reports


def test_latencies_move_sending_and_hearing_but_not_the_take():
    bench = Bench(input_latency_ms=30, output_latency_ms=20)
    bar_one = bench.start()
    bench.play(CALL, bar_one + 0.03)
    bench.run(bar_one + 9)
    take = bench.finish()
    assert bench.presses()[0] == pytest.approx(bar_one + 8 - 0.02)
    assert (take.player_notes[1].onset_beats, take.miles_notes[0].onset_beats) == (0.5, 16)


def test_after_a_stall_stale_notes_are_dropped_and_the_miss_is_recorded():
    bench = Bench(count_in_bars=0)
    bench.run(bench.start() + 10.1)
    bench.now += 2
    bench.run(bench.now + 1)
    take = bench.finish()
    assert [note.onset_beats for note in take.miles_notes] == [16, 17, 18, 19, 20, 24, 25, 26]
    assert take.turns[1].misses == ("notes",)


def test_the_demo_plays_both_sides():
    bench = Bench()
    bench.obey(PlayDemo())
    bench.run(17)
    take = bench.finish()
    assert len(bench.requests[-1].call.notes) >= 10
    assert min(note.pitch for note in bench.requests[-1].call.notes) > min(note.pitch for note in take.player_notes)
    assert {message[0] for _, outlet, message in bench.sent if outlet == "out"} == {0x90, 0x80, 0x93, 0x83}


@pytest.mark.parametrize(("partner", "seed"), [("sideman", 1), ("sideman", 2), ("oracle-v2", 3), ("shuffle", 4)])
def test_a_live_take_and_the_offline_answer_to_it_have_the_same_notes(partner, seed, tmp_path):
    chance = random.Random(seed)
    bench = Bench(partner=None, seed=seed, sync="link", peers=1, input_latency_ms=seed * 7)
    bench.configure(partner=partner)
    bench.thinking_s = lambda ask: chance.uniform(0, 0.15)
    bench.link.set_playing(True)
    beats = sorted(chance.uniform(-1.5, 80) for _ in range(130))
    bench.play([Note(b, chance.uniform(0.05, 1.5), chance.randint(50, 84), chance.randint(30, 110)) for b in beats], 2)
    while bench.now < 50:
        bench.run(bench.now + chance.uniform(0.5, 4))
        bench.link.set_tempo(chance.uniform(90, 200))
    path = tmp_path / "take.mid"
    path.write_bytes(take_bytes(bench.finish()))
    live = read_take(path)
    again = trade(live.chart, bench.settings, live.player_events, live.tempos)
    end = min(live.turns[-1].start_beats, again.turns[-1].end_beats)
    assert not any(turn.misses for turn in live.turns)
    path.write_bytes(take_bytes(again))
    played, answered = ([n for n in take.miles_notes if n.onset_beats < end - 1] for take in (live, read_take(path)))
    assert played == answered
    assert len(played) > 15


def test_an_answer_is_cut_to_its_turn_and_a_beat_of_the_next():
    def sprawling(request):
        return Answer((Note(-3, 1, 60), Note(0, 9, 5), Note(0, 1, 2), Note(2, 99, 127, 0), Note(99, 1, 60)))

    bench = Bench(partner=sprawling)
    bench.run(bench.start() + 18)
    take = bench.finish()
    assert [(n.onset_beats, math.ceil(n.end_beats), n.pitch, n.velocity) for n in take.miles_notes] == [
        (16, 17, 26, 80),
        (16, 25, 29, 80),
        (18, 33, 103, 1),
    ]


def test_the_motif_is_recorded_in_the_takes_beats():
    def quoting(request):
        notes = quarters(request).notes
        return Answer(notes, "quote", request.call.notes[2:4], notes[5:7])

    turn = one_exchange(partner=quoting)[2].turns[1]
    assert (turn.device, [n.onset_beats for n in turn.call_motif + turn.answer_motif]) == ("quote", [1, 1.5, 21, 22])


def test_large_latencies_move_the_deadlines():
    bench = Bench(tempo_bpm=180, input_latency_ms=150, output_latency_ms=250)
    bench.thinking_s = lambda ask: 0.1
    bench.run(bench.start() + 10)
    assert bench.finish().turns[1].misses == ()
