"""Whose MIDI clock counts, two clocks on one port, and stalls."""

import math
import random

import pytest

from miles_bridge.engine.sync.midi_clock import ClockFollower
from tests.rig.bench import CLOCK, CONTINUE, START, STOP, Bench, position
from tests.support import chart_of


def clock_times(bpm, start_s, end_s):
    return [start_s + index * 2.5 / bpm for index in range(int((end_s - start_s) * bpm / 2.5))]


def send(bench, bpm, start_s, end_s):
    for time_s in clock_times(bpm, start_s, end_s):
        bench.at(time_s, CLOCK)


@pytest.mark.parametrize(("sync", "bpm"), [("auto", 66), ("midi-clock", 120)])
def test_clock_with_no_start_counts_only_when_asked_for(sync, bpm):
    bench = Bench(chart_of(tempo_bpm=66), sync=sync)
    send(bench, 120, 0, 9)
    bench.run(3)
    bench.start()
    bench.run(8)
    assert (bench.status.state, bench.status.tempo_bpm) == ("playing", bpm)


@pytest.mark.parametrize("sync", ["auto", "midi-clock"])
@pytest.mark.parametrize(("piano", "daw"), [(120, 160), (120, 120), (120, 60), (70, 240), (100, 101)])
@pytest.mark.parametrize("start_s", [3.001, 3.0104])
def test_a_daw_that_starts_over_a_pianos_clock_is_refused_until_that_is_off(sync, piano, daw, start_s):
    bench = Bench(sync=sync)
    send(bench, piano, 0, 20)
    bench.at(start_s, START)
    send(bench, daw, start_s, 20)
    bench.at(10, STOP)
    bench.at(10, CONTINUE)
    bench.run(3.4)
    assert bench.status.state == "waiting"
    bench.run(19)
    assert {round(tempo.bpm) for take in bench.takes for tempo in take.tempos} <= {piano, daw}
    assert (bench.status.state, bench.status.tempo_bpm, bench.presses()) == ("waiting", 120, [])
    assert "Two devices" in bench.notices["clock"]
    bench.at(22, START)
    send(bench, daw, 22, 30)
    bench.run(29)
    assert (bench.status.state, bench.status.tempo_bpm, bench.notices["clock"]) == (
        "playing",
        pytest.approx(daw, rel=0.002),
        "",
    )


@pytest.mark.parametrize(("piano_s", "daw_s"), [(0, 0.003), (5.003, 3)])
def test_two_clocks_are_noticed_whichever_came_first(piano_s, daw_s):
    bench = Bench(sync="auto")
    send(bench, 120, piano_s, 20)
    bench.at(3, START)
    send(bench, 160, daw_s, 20)
    bench.run(6.3)
    assert bench.status.state == "waiting"
    bench.run(19)
    assert ("Two devices" in bench.notices["clock"], bench.presses()) == (True, [])


@pytest.mark.parametrize("frames", [1, 256, 512, 1024, 2048])
def test_one_clock_is_never_taken_for_two_however_uneven(frames):
    chance, buffer_s = random.Random(frames), frames / 48000
    for _ in range(12):
        bpm, jitter_s, follower = chance.uniform(40, 360), chance.choice([0, 0.001, 0.004]), ClockFollower()
        times = clock_times(bpm, 0, 500 / bpm) + clock_times(bpm * chance.choice([0.5, 1, 1.3]), 500 / bpm, 1000 / bpm)
        arrivals = (math.ceil((t + chance.uniform(0, jitter_s)) / buffer_s) * buffer_s for t in times)
        for index, time_s in enumerate(sorted(arrivals)):
            if index == 60:
                follower.feed(time_s, START)
            follower.feed(time_s, CLOCK)
            assert not follower.doubled, (bpm, jitter_s, index)


def stalled(fate, *messages):
    """A DAW at 120 from 1 s on, while MILES stands still from 6 s to 26 s."""
    bench, chance = Bench(sync="auto"), random.Random(1)
    bench.at(1, START)
    for time_s, message in sorted([*messages, *((t, CLOCK) for t in clock_times(120, 1, 60))], key=lambda m: m[0]):
        held = 6 < time_s < 26
        if not held or fate in ("queued", "heaped") or (fate == "overflowed" and time_s < 16):
            bench.at(
                26 if held and fate == "heaped" else time_s + chance.uniform(0, 0.001) * (message == CLOCK), message
            )
    bench.run(6)
    bench.now = 26
    return bench


@pytest.mark.parametrize("fate", ["lost", "queued", "heaped", "overflowed"])
def test_after_a_stall_it_rejoins_at_the_daws_bar(fate):
    bench = stalled(fate)
    bench.run(49)
    assert [t for t in bench.presses() if t > 34] == pytest.approx([41 + beat / 2 for beat in range(16)], abs=0.003)
    bench.finish()
    assert (len(bench.takes), bench.sounding()) == (1, set())


@pytest.mark.parametrize("seed", range(10))
def test_lost_clocks_are_counted_through_jitter_hold_ups_and_an_earlier_tempo(seed):
    chance, follower = random.Random(seed), ClockFollower()
    follower.feed(0, START)
    times = clock_times(200, 0, 5) + clock_times(240, 5, 31)
    for index, time_s in enumerate(times):
        if not 8 < time_s < 28:
            late_s = chance.uniform(0, 0.005) + 0.009 * (index % 97 > 93)
            follower.feed(time_s + late_s, CLOCK)
        elif time_s > 27.9:
            follower.stalled(time_s)
    assert (follower.timeline.beat - follower.song_offset_beats) * 24 == pytest.approx(len(times) - 1, abs=1.01)


def test_a_locate_or_a_stop_during_a_stall_holds():
    bench = stalled("queued", (19, STOP), (19, position(0)), (19, CONTINUE))
    bench.run(44)
    assert bench.presses()[-2:] == pytest.approx([43, 43.5], abs=0.003)
    bench = stalled("queued", (19, STOP))
    bench.run(44)
    assert (bench.status.state, bench.presses()) == ("waiting", [])


def test_with_a_keyboard_named_the_hint_is_about_that_keyboard():
    bench = Bench(count_in_bars=0, in_port="Grand")
    bench.run(bench.start() + 9)
    assert "'Grand'" in bench.notices["input"]
    assert "MILES In" not in bench.notices["input"]
