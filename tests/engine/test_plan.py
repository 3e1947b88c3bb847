from hypothesis import given
from hypothesis import strategies as st

from miles_bridge.engine.plan import Plan
from miles_bridge.music.chart import Key
from miles_bridge.music.notes import Note
from miles_bridge.protocol.settings import SOLO, Settings
from tests.support import chart_of


def plan(chart=None, **settings):
    return Plan.of(chart or chart_of(), Settings(**settings))


def retraded(old, from_bar, trade_bars):
    return old.changed(from_bar, chart_of(), Settings(trade_bars=trade_bars))


def layout(turn_plan, beats):
    return " ".join(f"{'H' if t.head else t.side[0].upper()}{t.bar_count}" for t in turn_plan.turns(beats))


def test_a_blues_swaps_the_lead_each_chorus():
    assert layout(plan(), 96) == "P4 M4 P4 M4 P4 M4"
    assert plan().turn_from(12).side == "miles"


def test_turns_run_over_the_top_of_a_form_that_they_do_not_divide():
    assert layout(plan(trade_bars=8, choruses=3), 1000) == "P8 M8 P8 M8 P4"


def test_whole_choruses_with_miles_first_after_a_head():
    assert layout(plan(trade_bars=0, first="miles", head_choruses=2, choruses=4), 1000) == "H12 H12 M12 P12"


def test_turns_follow_the_meter():
    assert [turn.start_beats for turn in plan(chart_of(meter=(5, 4)), trade_bars=2).turns(30)] == [0, 10, 20]


def test_a_new_trade_length_falls_back_in_with_the_form():
    assert layout(retraded(plan(), 4, 8), 96) == "P4 M4 P8 M8"
    assert layout(retraded(plan(), 4, 2), 40) == "P4 M2 P2 M2"


@given(st.integers(0, 13), st.lists(st.tuples(st.integers(0, 9), st.integers(0, 13)), max_size=3))
def test_sides_alternate_without_gaps_whatever_is_changed(trade_bars, changes):
    turn_plan = plan(trade_bars=trade_bars)
    for index, bars in changes:
        turn_plan = retraded(turn_plan, turn_plan.turns(1000)[index + 1].song_bar, bars)
    turns = turn_plan.turns(1000)
    for turn, following in zip(turns, turns[1:], strict=False):  # noqa: RUF007
        assert (following.start_beats, following.side != turn.side) == (turn.end_beats, True)
        assert turn_plan.turn_from(turn.song_bar + turn.bar_count - 1).side == turn.side


def test_each_chorus_may_have_its_own_trade_length_and_the_last_one_stays():
    assert layout(plan(trade_bars=8, later_trades=(4, 3), choruses=4), 1000) == "P8 M4 P4 M4 P4" + " M3 P3" * 4


def test_bars_carry_their_chorus_key_tempo_and_melody():
    chart = chart_of("C | G7", key=Key(0), melody=(Note(5, 1, 67),))
    bars = Plan.of(chart, Settings(key_step=5, tempo_step_bpm=10, trade_bars=1), 100).bars(0, 6)
    assert [bar.bar.chords[0].chord.symbol for bar in bars] == ["C", "G7", "F", "C7", "Bb", "F7"]
    assert [(bar.chorus, bar.key.tonic, bar.tempo_bpm) for bar in bars[::2]] == [(0, 0, 100), (1, 5, 110), (2, 10, 120)]
    assert [bar.melody for bar in bars[1::2]] == [(Note(1, 1, pitch),) for pitch in (67, 72, 65)]


def test_with_the_lead_swapped_the_other_side_opens_each_chorus():
    assert layout(plan(chart_of("C | C | C | C"), trade_bars=2, swap_lead=True), 48) == "P2 M2 M2 P2 P2 M2"
    assert layout(plan(trade_bars=8, later_trades=(6,), swap_lead=True), 144) == "P8 M4 M6 P6 P6 M6"


def test_heads_open_and_close_a_take_and_cut_the_turn_that_runs_into_them():
    assert layout(plan(trade_bars=8, head_choruses=1, head_out_choruses=1, choruses=3), 1000) == "H12 P8 M4 H12"


def test_the_last_chorus_is_followed_by_the_head_out():
    assert layout(plan(head_out_choruses=1).ending(5, last_chorus=True), 1000) == "P4 M4 P4 H12"


def test_a_solo_is_all_miless_between_the_heads():
    assert layout(plan(trade_bars=SOLO, head_choruses=1, choruses=2), 1000) == "H12 M4 M4 M4"
    assert layout(retraded(retraded(plan(), 4, SOLO), 12, 4), 80) == "P4 M4 M4 P4 M4"


def test_random_keys_visit_all_twelve_in_an_order_that_the_seed_gives():
    def keys(seed):
        return [bar.key.tonic for bar in plan(chart_of("C", key=Key(0)), random_key=True, seed=seed).bars(0, 12)]

    assert (keys(1)[0], sorted(keys(1))) == (0, list(range(12)))
    assert keys(1) == keys(1) != keys(2)
