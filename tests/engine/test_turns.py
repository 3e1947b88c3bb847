from hypothesis import given
from hypothesis import strategies as st

from miles_bridge.engine.turns import TurnPlan
from miles_bridge.protocol.settings import Settings
from tests.support import chart_of


def plan(chart=None, **settings):
    return TurnPlan.of(chart or chart_of(), Settings(**settings))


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
    assert layout(plan().retraded(4, 8), 96) == "P4 M4 P8 M8"
    assert layout(plan().retraded(4, 2), 40) == "P4 M2 P2 M2"


@given(st.integers(0, 13), st.lists(st.tuples(st.integers(0, 9), st.integers(0, 13)), max_size=4))
def test_sides_alternate_without_gaps_whatever_is_changed(trade_bars, changes):
    turn_plan = plan(trade_bars=trade_bars)
    for index, bars in changes:
        turn_plan = turn_plan.retraded(turn_plan.turns(1000)[index].song_bar, bars)
    turns = turn_plan.turns(1000)
    for turn, following in zip(turns, turns[1:], strict=False):  # noqa: RUF007
        assert (following.start_beats, following.side != turn.side) == (turn.end_beats, True)
        assert turn_plan.turn_from(turn.song_bar + turn.bar_count - 1).side == turn.side
