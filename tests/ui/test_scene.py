"""What the window knows of a take."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support import chart_of


@pytest.mark.parametrize(("bars", "meter"), [(4, (4, 4)), (1, (3, 4)), (9, (5, 4)), (5, (7, 8))])
def test_a_stretch_holds_exactly_its_notes_and_bars(opened, bars, meter):
    chart = chart_of(meter=meter)
    session = opened(chart, trade_bars=bars)
    session.begin(tempo_bpm=300)
    session.play_to(220)
    scene = session.window.scene
    played = {"player": scene.recording.player_notes, "miles": scene.recording.sounded["miles"]}
    assert all(played.values())

    @given(st.floats(0, 150), st.floats(1, 60))
    def holds(left, span):
        right = left + span
        for side, notes in played.items():
            assert scene.notes(side, left, right) == [n for n in notes if n.onset_beats <= right and n.end_beats > left]
        shown = scene.bars_between(left, right)
        assert [bar.start_beats for bar in shown] == [chart.beat_of(chart.bar_at(left) + i) for i in range(len(shown))]
        assert shown[-1].start_beats < right <= shown[-1].end_beats

    holds()
