import pytest

from miles_bridge.protocol.timing import ChordTrack
from tests.rig.bench import CONTINUE, START, STOP, Bench, position


@pytest.mark.parametrize("armed", [True, False])
def test_chords_get_their_place_in_the_song_even_if_they_come_before_the_clock(armed):
    bench = Bench(sync="auto", tune="daw", armed=armed)

    def chord(time_s, pitch):
        bench.run(time_s)
        bench.bridge.step(bench.now, [], [(bench.now, (0x90, pitch, 80))])

    bench.at(0.995, START)
    end_s = bench.clocks(1.0, 96)
    for message in (STOP, position(32), CONTINUE):
        bench.at(end_s + 0.2, message)
    bench.clocks(end_s + 0.205, 48)
    for time_s, pitch in ((0.99, 60), (2.0, 62), (end_s + 0.2, 64)):
        chord(time_s, pitch)
    bench.run(end_s + 1.1)

    tracks = [report for report in bench.reports if isinstance(report, ChordTrack)]
    heard = [(round(beat), message[1], track.jumped) for track in tracks for beat, message in track.events]
    assert heard == [(0, 60, True), (2, 62, False), (8, 64, True)]
    assert all(track.located for track in tracks) and tracks[-1].beat > 9
    assert not armed or not bench.finish().player_notes
