"""Repeats, jumps and the chorus, in typed charts: every format shares the unroller."""

from itertools import groupby

import pytest
from hypothesis import given
from hypothesis import strategies as st

from miles_bridge.errors import MilesError
from miles_bridge.formats.charts import load_piece, reading_of
from miles_bridge.formats.text.chart import read_text_chart
from tests.formats.scores import grid, roots


def bars(chord, count):
    return " | ".join([chord] * count)


def runs(chart):
    """Eight bars of C and four of F are "C8 F4"."""
    return " ".join(f"{name}{len(list(run))}" for name, run in groupby(roots(chart).split()))


@pytest.mark.parametrize(
    ("text", "order"),
    [
        ("| C |: D | E :| F |", "C D E D E F"),
        ("| C | D :| E |", "C D C D E"),
        ("|: C :| x3\n| D |", "C C C D"),
        ("|: C :|: D :|", "C C D D"),
        ("|: C |: D :| E :|", "C D D E C D D E"),
        ("|: C |1. D :|2. E | F |", "C D C E F"),
        ("|: C |1,2. G :|3. F |", "C G C G C F"),
        ("|: C |1.-3. G :|4. F |", "C G C G C G C F"),
        ("|: C |1. D :|2. E :|3. F |", "C D C E C F"),
        ("|: C |1,3. D :|2. E :|4. F |", "C D C E C D C F"),
        ("|: C |1. D :| E |", "C D C E"),
        ("|: C |1. D :|2. E ||: F |1. G :|2. A |", "C D C E F G F A"),
        ("| C | D Fine | E D.C. al Fine |", "C D E C D"),
        ("|: C :| D Fine | E D.C. al Fine |", "C C D E C D"),
        ('|: C :| D Fine | E "D.C. al Fine with repeats" |', "C C D E C C D"),
        ("| C | Segno D | E To Coda | F D.S. al Coda | Coda G |", "C D E F D E G"),
        ("| C | 𝄋 D 𝄌 | F D.S. al Coda | 𝄌 G |", "C D F D G"),
        ("| G |: Segno A To Coda |1. B :|2. D D.S. al Coda | Coda C |", "G A B A D A C"),
        ("|: C |1. D :|2. E Fine || F D.C. al Fine |", "C D C E F C E"),
        ("|: C |1. D :|2. E || F D.C. al 1st ending |", "C D C E F C D"),
        ("|: C |1. D :|2. E || F D.C. al 2nd ending |", "C D C E F C E"),
        ("|: C |1. D :|2. E || F D.C. al 3rd ending ||3. G |", "C D C E F C G"),
        ("|: C | D Fine :| E D.C. al Fine |", "C D C D E C D"),
        ("| Segno C |1. D D.S. al Fine |2. E Fine |", "C D C E"),
        ("| C To Coda | D Fine | E D.C. al Coda | Coda F | G D.C. al Fine |", "C D E C F G C D"),
    ],
)
def test_signs_are_followed(typed, text, order):
    chart = typed(text)
    assert (roots(chart), chart.guesses) == (order, ())


@pytest.mark.parametrize(
    ("text", "order", "guess"),
    [
        ("| C |: D | E |", "C D E", "Bar 2: the repeat that opens here is never closed"),
        ("|: C |1. D |2. E |", "C D C E", "Bar 2: this ending has no repeat sign"),
        ("|: C |1. D :|3. E |", "C D C E", "Bar 2: the endings are numbered 1, 3"),
        ("|: C |1. D :|1. E |", "C D C E", "Bar 2: the endings' numbers overlap"),
        ("|: C |1. D :|2. E :| F |", "C D C E F", "Bar 3: the repeat sign in the last ending"),
        ("|: C :| D | E :| F |", "C C D E D E F", "Bar 3: this repeat has no opening sign"),
        ("| C Fine | D D.S. al Fine |", "C D C", "Bar 2: there is no segno"),
        ("| C | D D.C. al Fine |", "C D C D", "Bar 2: no bar is marked Fine"),
        ("| C | D D.C. al Coda | Coda E |", "C D C D E", "Bar 2: no sign says where to leave"),
        ("| C To Coda | D D.C. al Coda | E |", "C D C E", "Bar 3: the coda has no sign"),
        ("| C | Coda D | E |", "C D E", "Bar 2: this coda sign has no partner"),
    ],
)
def test_sloppy_signs_load_with_a_guess_that_names_the_bar(typed, text, order, guess):
    chart = typed(text)
    assert roots(chart) == order
    assert any(sentence.startswith(guess) for sentence in chart.guesses), chart.guesses


@pytest.mark.parametrize(
    ("text", "chorus"),
    [
        (f"[Intro] |: {bars('G', 4)} :|\n[A] | {bars('C', 8)} |", "C8"),
        (f"[Intro] | {bars('G', 4)} || {bars('C', 8)} |", "C8"),
        (f"[Verse] | {bars('G', 8)} |\n[A] | {bars('C', 8)} |", "C8"),
        (f"[Verse] | {bars('G', 8)} |\n[Chorus] | {bars('C', 8)} |", "G8 C8"),
        (f"| {bars('C', 12)} |\n[Outro] | G | G |", "C12"),
        (f"| {bars('C', 10)} To Coda | F | F ||\nCoda\n| G | G |", "C10 F2"),
        (f"|: {bars('C', 12)} :| x4", "C12"),
        (f'| {bars("C", 11)} | F "Solos" |', "C11 F1"),
        ('| C | F "Recorded in Washington, D.C." |', "C1 F1"),
        (f"| {bars('C', 14)} To Coda | G | G || {bars('F', 16)} D.C. al Coda |: Coda D <Vamp> :|", "C14 G2 F16 C14 G2"),
        (f"| G | G |: {bars('C', 31)} |1. F :|2. D | D |", "C31 F1"),
        (f"|: {bars('C', 12)} |1. {bars('F', 4)} :|2. {bars('D', 4)} |", "C12 F4 C12 D4"),
        (f"| {bars('C', 16)} D.C. |", "C16"),
        (f"| G | G | Segno {bars('C', 15)} To Coda | F D.S. al Coda | Coda D | D |", "C15 F1"),
        (f"|: {bars('C', 8)} To Coda :| {bars('F', 8)} D.C. al Coda || Coda D | D |", "C16 F8 C8"),
        (f"| {bars('C', 8)} To Coda | {bars('F', 8)} D.C. al Coda || Coda {bars('D', 8)} |", "C8 F8 C8 D8"),
        (f'| {bars("C", 8)} To Coda | {bars("F", 8)} "After solos, D.C. al Coda" || Coda D |', "C8 F8"),
        (f"| {bars('G', 12)} |\n[Solos] |: {bars('C', 12)} :|\n[Tag] | D |", "C12"),
    ],
)
def test_the_chorus_leaves_out_what_is_played_once(typed, text, chorus):
    assert runs(typed(text)) == chorus


def test_the_whole_piece_keeps_intro_and_coda(saved):
    assert roots(load_piece(saved("[Intro] | G |\n[A] |: C :|\n[Tag] | D |"))) == "G C C D"


def test_a_chord_carries_into_a_later_ending_from_the_bar_before_the_first(typed):
    assert grid(typed("|: C |1. D :|2. % | / / E / |")) == "C | D | C | C | C E@2"


@pytest.mark.parametrize(
    ("picked", "order"), [("1-1", "G"), ("2-3", "C D"), ("2-5", "C D E C D F"), ("5-6", "F A"), ("1 - 2", "G C")]
)
def test_bars_picks_written_bars(typed, picked, order):
    assert roots(typed("[Intro] | G |\n[A] |: C | D |1. E :|2. F |\n[Tag] | A |", bars=picked)) == order


@pytest.mark.parametrize(("picked", "cause"), [("2-9", "from 1 to 2"), ("2-1", "such as 5-36"), ("two", "such as")])
def test_bad_bars_are_refused(typed, picked, cause):
    with pytest.raises(MilesError, match=cause):
        typed("| C | D |", bars=picked)


def test_nested_repeats_cannot_multiply_past_the_limit(typed):
    with pytest.raises(MilesError, match="more than 2000 bars"):
        typed("|: C " * 30 + ":| D " * 30)


BARLINES = st.sampled_from(["|", "|", "||", "|:", ":|", ":|:", "|1.", ":|2.", "|3.", "|1,2.", "| [Intro]", "| [Solos]"])
SIGNS = st.sampled_from(
    ["", "", "", "Segno", "Coda", "To Coda", "Fine", "D.C.", "D.S. al Coda", "D.C. al Fine", "D.C. al 2nd ending", "3x"]
)


@given(st.lists(st.tuples(BARLINES, SIGNS), min_size=1, max_size=12))
def test_any_signs_give_a_chorus_that_accounts_for_every_bar(marks):
    reading = reading_of(read_text_chart(" ".join(f"{line} {sign} C" for line, sign in marks) + " |"))
    assert reading.chart.bars
    assert sorted({*reading.chart.written_bars, *reading.left_out}) == list(range(1, len(marks) + 1))
