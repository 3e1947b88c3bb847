from collections import Counter
from itertools import pairwise, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from miles_bridge.study.config import Design
from miles_bridge.study.creation import create_study
from miles_bridge.study.plan import sittings_of
from tests.study.studies import CONFIG, command, new_study, sit_down


def design_of(tunes, partners, seed=1, **fields):
    names = {"tunes": tuple(f"t{i}" for i in range(tunes)), "partners": tuple(f"p{i}" for i in range(partners))}
    return Design(seed=seed, **names, **fields)


def orders(design, person):
    return [[(slot.tune, slot.partner) for slot in one.slots] for one in sittings_of(design, f"P{person + 1}")]


@given(st.integers(1, 6), st.integers(1, 6), st.integers(0, 999), st.integers(0, 40))
def test_everyone_meets_every_pair_once_and_then_repeats_the_first_sitting(tunes, partners, seed, person):
    design = design_of(tunes, partners, seed, repeat_first_sitting=True)
    *sittings, last = orders(design, person)
    assert last == sittings[0]
    assert sorted(pair for sitting in sittings for pair in sitting) == list(product(design.tunes, design.partners))
    for sitting in sittings:
        assert tuple(map(set, zip(*sitting, strict=True))) == (set(design.tunes), set(design.partners))


@pytest.mark.parametrize(("tunes", "partners"), [(3, 3), (1, 4), (4, 4), (2, 4), (1, 5), (4, 2), (5, 5)])
def test_places_and_neighbours_are_balanced_across_participants(tunes, partners):
    size, design = max(tunes, partners), design_of(tunes, partners)
    for sitting in range(min(tunes, partners)):
        rows = [orders(design, person)[sitting] for person in range(2 * size)]
        for place, column in product(range(size), (0, 1)):
            met = Counter(row[place][column] for row in rows[:size])
            assert len(met) == (tunes, partners)[column] and len(set(met.values())) == 1
        longer = int(partners == size)
        neighbours = Counter((a[longer], b[longer]) for row in rows for a, b in pairwise(row))
        assert len(neighbours) == size * (size - 1) and set(neighbours.values()) == {2}


def test_the_seed_decides_the_plan_for_good():
    assert len({str(orders(design_of(3, 3, seed), 0)) for seed in range(10)}) > 5
    assert orders(design_of(3, 3, 1), 1)[0] == [("t2", "p2"), ("t1", "p1"), ("t0", "p0")]


@pytest.mark.parametrize(("experiment", "people", "sittings", "takes"), [(1, 5, 4, 3), (2, 3, 1, 4)])
def test_the_examples_are_the_thesis_experiments(tmp_path, capsys, experiment, people, sittings, takes):
    command(capsys, "new", tmp_path / "s", "--experiment", experiment)
    lines = command(capsys, "plan", tmp_path / "s").splitlines()
    assert len(lines) == people * sittings and all(line.count(" with ") == takes for line in lines)
    assert "already exists" in command(capsys, "new", tmp_path / "s", status=1)


def test_charts_hold_every_tune_and_no_partner(tmp_path, capsys):
    study = create_study(tmp_path)
    command(capsys, "charts", tmp_path)
    text = (tmp_path / "charts.html").read_text(encoding="utf-8")
    assert text.count("<section>") == 4 and "Summertime" in text and "Ornithology (warm-up)" in text
    assert not any(partner in text for partner in study.config.partners)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("seed = 7", "sede = 7", "unknown field `sede`"),
        ("seed = 7", "seed = ", "line 3"),
        ('"blues"', "“blues”", "straight quotes"),
        ("seed = 7", "seed =\u00a07", "no-break space"),
        ('"blues"', r'"C:\Users\blues.txt"', "path with /"),
        ("seed = 7", "format_version = 2", "newer MILES"),
        ("participants = 2", "participants = 100000", "<= 999"),
        ('"markov-v1"', '"markov-v9"', "no partner 'markov-v9'"),
        ('"markov-v1"', '"oracle-v1"', "listed twice"),
        ('["tune.txt"]', '["gone.txt"]', "gone.txt: no such file"),
        ('["tune.txt"]', "[]", "`tunes` is missing"),
        ('["tune.txt"]', "[{ tempo_bpm = 90 }]", "needs its sheet"),
        ('"May we record your notes?"', '" "', "`consent`"),
        ("choruses = 1", "choruses = 0", "choruses"),
        ("choruses = 1", 'in_port = "x"', "cannot set 'in_port'"),
    ],
)
def test_a_bad_config_is_refused_with_its_cause(tmp_path, capsys, old, new, message):
    new_study(tmp_path)
    (tmp_path / "study.toml").write_text(CONFIG.replace(old, new), encoding="utf-8")
    assert message in command(capsys, "plan", tmp_path, status=1)


def test_once_begun_a_study_can_gain_participants_but_keeps_its_design(tmp_path, capsys):
    sit_down(new_study(tmp_path), "P1").reply()
    before = command(capsys, "plan", tmp_path)
    new_study(tmp_path, "\ufeff" + CONFIG.replace("participants = 2", "participants = 3").replace("\n", "\r\n"))
    assert command(capsys, "plan", tmp_path).startswith(before + "P3")
    new_study(tmp_path, CONFIG.replace("seed = 7", "seed = 8"))
    assert "`seed` in study.toml changed" in command(capsys, "run", tmp_path, "P1", status=1)
