"""Answers that are more than one line inside the turn."""

import pytest

from miles_bridge.music.exchange import Answer
from miles_bridge.music.notes import Note
from miles_bridge.protocol.events import Sounded
from tests.rig.bench import Bench
from tests.support import chart_of

PICKUP, LANDING = Note(-0.5, 0.4, 71), Note(16, 1, 72)
LINE = (PICKUP, Note(0, 1, 72), Note(8, 1, 72), Note(8, 1, 76), LANDING)
LEFT_HAND = (Note(0, 0.5, 52), Note(0, 0.5, 58), Note(8, 2, 52))


def played(*keys, thinking_s=0.0):
    bench = Bench(partner=lambda request: Answer(LINE, left_hand=LEFT_HAND))
    bench.thinking_s = lambda ask: thinking_s * (not ask.opening)
    bar_one = bench.start()
    bench.play(keys, bar_one)
    bench.run(bar_one + 18)
    take = bench.finish()
    assert not bench.sounding()
    return bench, take


def onsets(notes):
    return [note.onset_beats - 16 for note in notes]


def test_chords_a_left_hand_a_pickup_and_a_landing_note_all_sound():
    bench, take = played()
    assert (onsets(take.miles_notes), onsets(take.left_hand)) == ([-0.5, 0, 8, 8, 16], [0, 0, 8])
    assert {message[0] for _, outlet, message in bench.sent if outlet == "out"} == {0x90, 0x80}
    assert [request.pickup_beats for request in bench.requests] == [pytest.approx(0.76), 0]


@pytest.mark.parametrize(("beat", "left"), [(14.9, [0, 8, 8, 16]), (15.3, [0, 8, 8, 16]), (31.5, [-0.5, 0, 8, 8])])
def test_a_pickup_or_landing_note_is_left_out_where_the_player_is_playing(beat, left):
    assert onsets(played(Note(beat, 0.3, 60))[1].miles_notes) == left


def test_a_landing_note_ends_when_the_player_comes_in():
    assert played(Note(32.25, 1, 60, 95))[1].miles_notes[-1].end_beats == pytest.approx(32.25, abs=0.01)


def test_a_pickup_that_comes_too_late_is_left_out_and_is_no_miss():
    _, take = played(thinking_s=0.35)
    assert (onsets(take.miles_notes)[0], take.turns[1].misses) == (0, ())


def test_the_partner_is_given_the_melody():
    bench = Bench(chart_of(melody=(Note(17, 2, 65),)))
    bench.run(bench.start() + 9)
    assert [bar.melody for bar in bench.requests[0].bars] == [(Note(1, 2, 65),), (), (), ()]


@pytest.mark.parametrize("partner", ["sideman", "retrieval"])
def test_a_partner_plays_in_each_key_of_a_routine(partner):
    bench = Bench(chart_of("Cmaj7 | Cmaj7 | Cmaj7 | Cmaj7"), None, trade_bars=2, key_step=6)
    bench.configure(partner=partner, adventure=0.0)
    bench.run(bench.start() + 32)
    notes = [report.note for report in bench.reports if isinstance(report, Sounded)]
    in_key = [(note.pitch - 6 * (note.onset_beats // 16)) % 12 in (0, 2, 4, 5, 7, 9, 11) for note in notes]
    assert sum(in_key) > 0.75 * len(in_key) > 10
