"""The band under a DAW's loop."""

import pytest

from miles_bridge.music.midi_events import is_press
from tests.rig.bench import CONTINUE, START, STOP, Bench, position

BASS = 0x91


def bass_at_wraps(bench, beats, late_s):
    """The bass notes that are struck round each of three wraps."""
    bench.run(3.9)
    if bench.link.peers:
        bench.link.set_playing(True)
    bench.at(4.0 + late_s, START)
    for index in range(4):
        time_s = 4.0 + late_s + index * beats / 2
        for message in (STOP, position(0), CONTINUE) * bool(index):
            bench.at(time_s + 0.002, message)
        bench.at(time_s + 0.002 * bool(index), (0xF8,))
        bench.clocks(time_s + 2.5 / 120, beats * 24 - 1)
    bench.run(4.0 + 2 * beats - 0.2, poll_s=0.003)
    bass = [(time_s, m[1] % 12) for time_s, _, m in bench.sent if m[0] == BASS and is_press(m)]
    return [[tone for time_s, tone in bass if abs(time_s - 4.0 - wrap * beats / 2) < 0.1] for wrap in (1, 2, 3)]


@pytest.mark.parametrize("beats", [16, 32, 48])
def test_under_midi_clock_each_wrap_has_one_downbeat_on_the_loops_first_chord(beats):
    assert bass_at_wraps(Bench(sync="auto", band=True), beats, 0.0) == [[5]] * 3


@pytest.mark.parametrize("beats", [16, 32, 48])
@pytest.mark.parametrize("rig", [{"peers": 1}, {"output_latency_ms": 20}])
def test_a_downbeat_that_left_before_the_first_wrap_was_known_is_not_struck_again(beats, rig):
    first, *later = bass_at_wraps(Bench(sync="auto", band=True, **rig), beats, 0.004)
    assert (len(first), later) == (1, [[5]] * 2)
