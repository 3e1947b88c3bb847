from collections import Counter
from itertools import islice
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from miles_bridge.partners.thesis.models.markov import Markov
from miles_bridge.partners.thesis.models.recall import KEPT_SYMBOLS

texts = st.text("abc", max_size=20)


def shares(model, context, temperature=1.0):
    random = Random(0)
    drawn = Counter(model.continuation(tuple(context), random, temperature) for _ in range(4000))
    return {symbol: count / 4000 for symbol, count in drawn.items()}


def test_every_order_counts_the_last_continuations_too():
    counts = Markov(3, ["abcd"]).counts
    assert counts["a", "b", "c"] == counts["b", "c"] == counts["c",] == {"d": 1}
    assert counts["b", "c", "d"] == {None: 1}
    assert counts[None,] == {"a": 1}
    assert max(map(len, counts)) == 3


def test_a_chain_keeps_to_its_order_and_begins_again_after_an_end():
    assert "".join(islice(Markov(3, ["xabcyabd"]).chain(Random(0)), 16)) == "xabcyabd" * 2


def test_draws_by_count():
    assert shares(Markov(2, ["abx"] * 3 + ["aby"]), "ab") == pytest.approx({"x": 0.75, "y": 0.25}, abs=0.03)


@pytest.mark.parametrize(("temperature", "share"), [(0.5, 16 / 17), (2, 2 / 3)])
def test_temperature_sharpens_or_evens_the_counts(temperature, share):
    assert shares(Markov(2, ["abx"] * 4 + ["aby"]), "ab", temperature)["x"] == pytest.approx(share, abs=0.03)


def test_a_context_that_could_only_copy_is_mostly_passed_over_and_its_symbol_excluded():
    assert shares(Markov(3, ["abcx", "bcy"]), "abc") == pytest.approx({"x": 1 / 4, "y": 3 / 4}, abs=0.03)


def test_order_one_excludes_nothing():
    assert shares(Markov(2, ["bcx", "cy"]), "bc") == pytest.approx({"x": 2 / 3, "y": 1 / 3}, abs=0.03)


@given(texts, texts)
def test_trying_is_learning_and_then_leaves_no_trace(text, more):
    model = Markov(3, [text])
    before = repr(model.counts)
    with model.trying(more):
        assert model.counts == Markov(3, [text, more]).counts
    assert repr(model.counts) == before


def test_the_oldest_sequences_are_forgotten_but_never_the_first_ones():
    old, newer, newest = (pair * (KEPT_SYMBOLS // 4) for pair in ("pa", "ax", "xb"))
    model = Markov(3, ["abc"])
    for sequence in (old, newer, newest):
        model.learn(sequence)
    assert model.counts == Markov(3, ["abc", newer, newest]).counts


@given(texts, st.integers())
def test_walks_never_run_dry_unless_nothing_is_known(text, seed):
    model = Markov(6, [text])
    for walk in (model.chain, model.continuator):
        symbols = list(islice(walk(Random(seed)), 50))
        assert len(symbols) == (50 if text else 0)
        assert set(symbols) <= set(text)
