from importlib.resources import files

import numpy as np
import pytest

from miles_bridge.music.phrase import Phrase
from miles_bridge.partners.sideman.network import LineNetwork, Sight, sideman_weights
from miles_bridge.partners.sideman.network_input import WAIT_STEPS
from tests.support import chart_of, run_of
from training.examples import countdowns, example_of

MODELS = files("miles_bridge.partners.sideman")


@pytest.fixture
def probe():
    """A made-up input, and what PyTorch made of it when the weights were trained."""
    with np.load(MODELS / "sideman_probe.npz") as arrays:
        return dict(arrays)


def test_numpy_agrees_with_pytorch(probe):
    network, sight = LineNetwork(sideman_weights()), Sight(*(probe[name] for name in Sight._fields))
    states = network.feed_line(network.start(), sight)
    assert network.wait_logits(states) == pytest.approx(probe["wait_logits"], abs=1e-3)
    assert network.move_logits(states, sight, probe["waits"]) == pytest.approx(probe["move_logits"], abs=1e-3)


def test_a_batch_steps_as_single_lines_do(probe):
    network, sight = LineNetwork(sideman_weights()), Sight(*(probe[name] for name in Sight._fields))
    states = network.feed_line(network.start(), sight)
    before = np.concatenate([network.start(), states[:-1]])
    assert network.feed(before, sight) == pytest.approx(states, abs=1e-5)


def test_the_weights_are_small_and_hold_no_pickle():
    assert len((MODELS / "sideman.npz").read_bytes()) < 5_000_000
    with np.load(MODELS / "sideman.npz", allow_pickle=False) as weights:
        assert {array.dtype for array in weights.values()} == {np.dtype(np.float16)}


def test_a_line_looks_the_same_to_the_network_in_every_key():
    line = (62, 65, 69, 72, 71, 67, 65, 62, 64)
    in_c = example_of(Phrase(run_of(line, 2), chart_of("Dm7 | G7 | Cmaj7").chorus))
    in_e_flat = example_of(Phrase(run_of([pitch + 3 for pitch in line], 2), chart_of("Fm7 | Bb7 | Ebmaj7").chorus))
    assert all(np.array_equal(one, other) for one, other in zip(in_c.sight, in_e_flat.sight, strict=True))
    assert np.array_equal(in_c.surroundings, in_e_flat.surroundings)
    assert WAIT_STEPS[in_c.waits[:2]].tolist() == [6, 12]


def test_a_solo_that_fits_its_chords_only_in_another_key_is_not_learned():
    assert example_of(Phrase(run_of((61, 65, 68, 72) * 4), chart_of("Cmaj7 | Cmaj7").chorus)) is None


def test_a_countdown_runs_out_only_at_the_end_of_a_phrase():
    steps = np.array([bar * 48 + eighth * 6 for bar in range(40) for eighth in range(5)])
    landings = np.flatnonzero(countdowns(steps, np.random.default_rng(0))[:, 1] == 0)
    assert set(landings % 5) == {4} and 8 <= len(landings) <= 25 and landings[-1] == len(steps) - 1
