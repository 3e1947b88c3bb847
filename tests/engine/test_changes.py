"""Changes in mid-take, which come in from a later bar and never end it."""

from dataclasses import replace

import pytest

from miles_bridge.music.chart import Key
from miles_bridge.music.exchange import Answer
from miles_bridge.music.notes import Note
from miles_bridge.music.transpose import transposed
from miles_bridge.protocol.events import Preview
from miles_bridge.protocol.settings import SOLO
from miles_bridge.protocol.timing import Configuration
from tests.rig.bench import CONTINUE, START, STOP, Bench, position, sides
from tests.support import chart_of, run_of

BLUES = chart_of(key=Key(5))
WALTZ = chart_of("Dm7 | G7 | C | C | A7 | A7", (3, 4), title="Waltz", key=Key(0), tempo_bpm=180)


def changed_in_bar_two(chart=None, seconds=24, **changes):
    bench = Bench(BLUES, band=True)
    bar_one = bench.start()
    bench.run(bar_one + 2.2)
    bench.configure(chart, **changes)
    bench.run(bar_one + seconds - 0.1)
    take = bench.finish()
    assert (len(bench.takes), bench.sounding(), {turn.misses for turn in take.turns}) == (1, set(), {()})
    return bench, take


def test_another_key_comes_with_the_next_turn_and_keeps_the_place_in_the_form():
    bench, take = changed_in_bar_two(transposed(BLUES, 2))
    assert [(bar.form_bar, bar.key.tonic) for bar in take.bars] == [(n, 5 if n < 4 else 7) for n in range(12)]
    assert bench.requests[0].changes.chord_at(0).symbol == "C7"
    assert next(note.pitch % 12 for note in take.band_notes["bass"] if note.onset_beats > 15.9) == 0


def test_another_tune_starts_from_its_top_in_its_own_meter_and_tempo():
    bench, take = changed_in_bar_two(WALTZ, seconds=16)
    assert sides(take) == [("player", 0, 4), ("miles", 4, 4), ("player", 8, 4)]
    assert [(bar.title, bar.form_bar, bar.start_beats) for bar in take.bars[3:6]] == [
        ("Test", 3, 12),
        ("Waltz", 0, 16),
        ("Waltz", 1, 19),
    ]
    assert [(tempo.beat, round(tempo.bpm)) for tempo in take.tempos] == [(0, 120), (16, 180)]
    assert bench.presses()[1] - bench.presses()[0] == pytest.approx(1 / 3)


def test_another_style_comes_with_the_bands_next_bar():
    _, take = changed_in_bar_two(band_style="bossa")
    assert [bar.style for bar in take.bars[:4]] == ["swing", "swing", "bossa", "bossa"]


def test_a_key_step_that_is_set_in_mid_take_goes_on_from_the_key_in_force():
    bench = Bench(BLUES)
    bar_one = bench.start()
    bench.run(bar_one + 50)
    bench.configure(key_step=1)
    bench.run(bar_one + 100)
    assert [bar.key.tonic for bar in bench.finish().bars[::12]] == [5, 5, 5, 6, 7]


def test_tempo_steps_go_on_from_a_tempo_that_the_user_sets_and_end_with_the_take():
    bench = Bench(chart_of("C | G7"), tempo_step_bpm=10, trade_bars=1)
    bar_one = bench.start()
    bench.run(bar_one + 5)
    bench.configure(tempo_bpm=60)
    bench.run(bar_one + 15)
    assert [round(tempo.bpm) for tempo in bench.finish().tempos] == [120, 130, 60, 70]
    bench.run(bench.now + 1)
    assert bench.status.tempo_bpm == 60


def test_under_a_daws_loop_a_change_holds_on_every_later_pass():
    bench = Bench(BLUES, sync="auto")
    bench.at(0.1, START)
    wrap_s = bench.clocks(0.1, 32 * 24)
    for message in (STOP, position(0), CONTINUE):
        bench.at(wrap_s, message)
    end_s = bench.clocks(wrap_s, 30 * 24)
    bench.run(3)
    bench.configure(transposed(BLUES, 2))
    bench.run(end_s)
    assert [bar.key.tonic for bar in bench.finish().bars] == [5] * 4 + [7] * 12


def test_while_waiting_the_next_takes_bars_are_published():
    bench = Bench(BLUES)
    bench.configure(first="miles", trade_bars=8, choruses=1)
    *_, preview = (report for report in bench.reports if isinstance(report, Preview))
    assert [bar.side for bar in preview.bars] == ["miles"] * 8 + ["player"] * 4


def test_a_written_pattern_covers_for_a_late_band():
    bench = Bench(BLUES, band=True, count_in_bars=0)
    bench.band_s = 5.0
    bench.run(bench.start() + 3.9)
    assert [note.pitch % 12 for note in bench.finish().band_notes["bass"]] == [5] * 4 + [10] * 4


def test_another_passage_of_the_same_length_starts_from_its_top():
    first, second = (
        replace(BLUES, bars=tuple(replace(BLUES.bars[n], number=n + 1) for n in part))
        for part in (range(6), range(6, 12))
    )
    bench = Bench(first)
    bench.run(bench.start() + 2)
    bench.configure(second)
    bench.run(bench.now + 10)
    assert [bar.written_bar for bar in bench.finish().bars] == [1, 2, 3, 4, 7, 8, 9, 10]


def test_revised_chords_hold_at_once_and_a_longer_chart_keeps_the_place():
    bench = Bench(chart_of("C | C"))
    bench.run(bench.start() + 2.2)
    bench.obey(Configuration(bench.settings, chart_of("C | D | E | F | G | A"), revised=True))
    bench.run(bench.now + 12)
    assert "".join(bar.bar.chords[0].chord.symbol for bar in bench.finish().bars) == "CDEFGACD"


def test_a_tempo_step_is_refused_when_the_daw_sets_the_tempo():
    bench = Bench(chart_of("C | G7"), sync="auto", peers=1, tempo_step_bpm=10)
    bench.link.playing = True
    bench.run(10)
    assert "The DAW sets the tempo" in bench.notices["tempo-step"]
    assert (bench.link.session.tempo_bpm, len(bench.finish().tempos)) == (120, 1)


def test_the_melody_can_be_played_in_both_heads():
    chart = chart_of("C | G7", melody=(Note(0.5, 1, 64),))
    bench = Bench(chart, head_choruses=1, head_out_choruses=1, choruses=3, trade_bars=1, play_melody=True, key_step=1)
    bench.run(bench.start() + 16)
    assert [(round(note.onset_beats, 2), note.pitch) for note in bench.takes[0].melody] == [(0.67, 64), (16.67, 66)]


def test_a_solo_runs_on_from_turn_to_turn_and_knows_how_much_is_left():
    bench = Bench(trade_bars=SOLO, choruses=1)
    bench.run(bench.start() + 30)
    assert [note.onset_beats for note in bench.takes[0].miles_notes] == list(range(1, 48))
    assert {(request.bars_left, request.final) for request in bench.requests} == {(8, False), (4, False), (0, True)}


def test_notes_that_are_not_yet_sent_bend_to_a_revised_chord():
    bench = Bench(chart_of("Cmaj7"), lambda request: Answer(run_of([60] * 16, step=1)), band=True)
    bar_one = bench.start()
    bench.run(bar_one + 10.1)
    bench.obey(Configuration(bench.settings, chart_of("Bmaj7"), revised=True))
    bench.run(bar_one + 15.9)
    take = bench.finish()
    assert [note.pitch for note in take.miles_notes] == [60] * 5 + [59] * 11
    assert {note.pitch % 12 for note in take.band_notes["bass"] if 20.3 < note.onset_beats < 23.8} <= {11, 6}
