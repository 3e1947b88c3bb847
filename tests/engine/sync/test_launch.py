"""A DAW whose Link quantum is not one bar, on a manual clock. At 120 bpm a beat is half a second."""

import math

import pytest

from tests.rig.bench import START, Bench


def pressed_at(beat, quantum, clock=False, **settings):
    """Play is pressed in the DAW. Returns the bench, and when the DAW's fifth bar falls."""
    bench = Bench(sync="auto", peers=1, **settings)
    bench.run(beat / 2)
    bench.link.set_playing(True)
    start_s = math.ceil(beat / quantum) * quantum / 2
    if clock:
        bench.at(start_s, START)
        bench.clocks(start_s, 24 * 20)
    bench.run(start_s + 9)
    return bench, start_s + 8


@pytest.mark.parametrize("quantum", [1, 4, 8, 16])
@pytest.mark.parametrize("beat", [1.3, 6.5, 17.2])
def test_told_the_quantum_it_starts_with_the_daw_and_says_nothing(quantum, beat):
    bench, fifth_bar_s = pressed_at(beat, quantum, launch_beats=quantum)
    assert bench.presses()[0] == pytest.approx(fifth_bar_s)
    assert "launch" not in bench.notices


def test_the_forms_place_in_the_project_is_still_counted_in_bars():
    bench, fifth_bar_s = pressed_at(1.3, 16, launch_beats=16, form_start_bar=2)
    bench.run(fifth_bar_s + 3)
    assert bench.presses()[0] == pytest.approx(fifth_bar_s + 2)


@pytest.mark.parametrize(("quantum", "said"), [(1, "2 beats before"), (8, "4 beats after"), (16, "12 beats after")])
def test_with_midi_clock_too_it_moves_to_the_daws_bars_and_says_how_far(quantum, said):
    bench, fifth_bar_s = pressed_at(1.3, quantum, clock=True)
    assert bench.presses()[0] == pytest.approx(fifth_bar_s)
    assert said in bench.notices["launch"]


def test_link_alone_cannot_confirm_the_downbeat_and_miles_says_so_once():
    bench, _ = pressed_at(1.3, 8)
    assert "--launch-quantum" in bench.notices.pop("launch")
    for playing in (False, True):
        bench.link.set_playing(playing)
        bench.run(bench.now + 3)
    assert bench.status.state == "playing"
    assert "launch" not in bench.notices


def test_a_clock_that_agrees_leaves_nothing_to_say():
    assert not pressed_at(1.3, 4, clock=True)[0].notices["launch"]


def test_a_daw_that_miles_starts_is_waited_for():
    bench = Bench(sync="auto", peers=1, launch_beats=16, share_transport=True, count_in_bars=0)
    bench.run(0.6)
    assert bench.start() == pytest.approx(8)
