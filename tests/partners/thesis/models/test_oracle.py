from copy import deepcopy
from dataclasses import dataclass, field
from itertools import islice
from random import Random

from hypothesis import given
from hypothesis import strategies as st

from miles_bridge.partners.thesis.models.oracle import FactorOracle
from miles_bridge.partners.thesis.models.recall import KEPT_SYMBOLS

texts = st.text("abc", max_size=30)


def accepts(oracle, word):
    state = 0
    for symbol in word:
        if symbol not in oracle.transitions[state]:
            return False
        state = oracle.transitions[state][symbol]
    return True


def structure(oracle):
    return deepcopy((oracle.text, oracle.transitions, oracle.suffix_links, oracle.latest, oracle._recall.kept))


def test_adding_a_to_abbb_gives_the_thesis_figure_2_1():
    oracle = FactorOracle("abbb")
    assert oracle.transitions == [{"a": 1, "b": 2}, {"b": 2}, {"b": 3}, {"b": 4}, {}]
    assert oracle.suffix_links == [-1, 0, 0, 2, 3]
    oracle.learn("a")
    assert oracle.transitions == [{"a": 1, "b": 2}, {"b": 2}, {"b": 3, "a": 5}, {"b": 4, "a": 5}, {"a": 5}, {}]
    assert oracle.suffix_links == [-1, 0, 0, 2, 3, 1]


@given(texts)
def test_accepts_every_factor_with_a_linear_number_of_transitions(text):
    oracle = FactorOracle(text)
    assert all(accepts(oracle, text[start:end]) for end in range(len(text) + 1) for start in range(end + 1))
    assert not accepts(oracle, text + "a")
    assert len(text) <= sum(map(len, oracle.transitions)) <= max(2 * len(text) - 1, 0)


@given(texts, texts)
def test_trying_is_learning_and_then_leaves_no_trace(text, more):
    oracle = FactorOracle(text)
    before = structure(oracle)
    with oracle.trying(more):
        assert oracle.transitions == FactorOracle(text + more).transitions
    assert structure(oracle) == before


def test_a_walk_starts_in_the_latest_phrase_and_restarts_at_a_dead_end():
    oracle = FactorOracle("abc")
    oracle.learn("xyz")
    oracle.learn("")
    walks = {"".join(islice(oracle.walk(Random(seed), continuity=1.0), 4)) for seed in range(30)}
    assert walks == {"xyza", "yzab", "zabc"}
    assert list(FactorOracle().walk(Random(0))) == []


def test_the_oldest_phrases_are_forgotten_but_never_the_first_text():
    old, newer, newest = (pair * (KEPT_SYMBOLS // 4) for pair in ("pq", "ax", "xb"))
    oracle, fresh = FactorOracle("abc"), FactorOracle("abc")
    for phrase in (old, newer, "", newest):
        oracle.learn(phrase)
    for phrase in (newer, newest):
        fresh.learn(phrase)
    assert "".join(oracle.text) == "abc" + newer + newest
    assert structure(oracle) == structure(fresh)
    oracle.learn(old * 3)
    assert "".join(oracle.text) == "abc" + old * 3


def test_equal_symbols_keep_their_own_data():
    @dataclass(frozen=True)
    class Tagged:
        key: str
        tag: int = field(compare=False)

    oracle = FactorOracle([Tagged("a", tag) for tag in range(3)])
    assert {symbol.tag for symbol in islice(oracle.walk(Random(0)), 9)} == {0, 1, 2}
