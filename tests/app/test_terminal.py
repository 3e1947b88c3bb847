"""The status line that stands in for the window."""

import pytest

from miles_bridge.app.terminal import status_lines
from miles_bridge.protocol.events import Position, Status
from tests.rig.bench import Bench
from tests.support import chart_of


@pytest.mark.parametrize(
    ("beat", "line", "brief"),
    [
        (-2.5, "count-in 3", "count-in"),
        (6.5, "YOU    2 beats left | chorus 1, bar 2  | A7      ", "YOU from bar 1"),
        (9, "MILES  7 beats left | chorus 1, bar 3  | Dm7     ", "MILES from bar 3"),
        (16, "YOU    4 beats left | chorus 2, bar 1  | D       ", "YOU from bar 1"),
        (33, "the end", "the end"),
    ],
)
def test_the_line_follows_the_bars_through_a_change_of_key_and_trade_length(beat, line, brief):
    bench = Bench(chart_of("C | Em7 A7 | Dm7 | G7"), choruses=2, trade_bars=2, later_trades=(1,), key_step=2)
    bench.run(bench.start() + 15.9)
    lines = status_lines(Status("playing"), bench.recording, Position(beat, 0, 0))
    assert lines == (f"{line} | 120 bpm, own clock", f"{brief} (own clock)")
