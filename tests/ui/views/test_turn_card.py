"""Whose turn it is, and for how long."""

import pytest
from PySide6.QtGui import QColor

from miles_bridge.protocol.events import (
    Position,
)
from tests.support import chart_of
from tests.ui.script import color_at, countdown


@pytest.mark.parametrize(
    ("beat", "expected"),
    [
        (-8, ("Count-in", 8, "then YOU", False)),
        (-0.5, ("Count-in", 1, "then YOU", True)),
        (0, ("YOU", 16, "then MILES", False)),
        (11.9, ("YOU", 5, "then MILES", False)),
        (12, ("YOU", 4, "then MILES", True)),
        (16, ("MILES", 16, "then YOU", False)),
    ],
)
def test_beats_count_down_to_the_handover(session, beat, expected):
    session.begin()
    session.play_to(beat)
    assert countdown(session) == expected


def test_a_waltz_counts_in_threes(opened):
    session = opened(chart_of(meter=(3, 4)))
    session.begin()
    session.play_to(9)
    assert countdown(session) == ("YOU", 3, "then MILES", True)
    assert session.window.stage.grid.state.current == 3


def test_the_turns_differ_in_brightness_and_not_only_in_hue(session):
    card, lightness = session.window.stage.card, []
    session.begin()
    for beat in (1, 17):
        session.play_to(beat)
        lightness.append(QColor(color_at(card, card.width() - 20, 10)).valueF())
    assert lightness[0] > 0.9 and lightness[1] < 0.2


def test_the_head_the_last_turn_and_the_end_are_named(opened):
    session = opened(head_choruses=1, choruses=2, trade_bars=0, first="miles")
    assert session.window.stage.card.state.countdown.caption == "You play the head first"
    session.begin()
    session.play_to(40)
    assert countdown(session) == ("HEAD", 8, "then MILES", False)
    session.play_to(90)
    assert countdown(session) == ("MILES", 6, "to the end", False)
    session.tell(Position(97, session.now_s, 120))
    assert countdown(session)[0] == "The end"


def test_a_pause_is_named(session):
    session.begin()
    session.tell(Position(5, session.now_s, 0))
    assert session.window.stage.card.state.countdown.caption == "Paused · Chorus 1"


def test_the_count_goes_on_from_the_bars_while_the_next_turn_is_not_yet_announced(session):
    session.begin()
    session.tell(Position(31, session.now_s, 120))
    assert countdown(session) == ("MILES", 1, "then YOU", True)
