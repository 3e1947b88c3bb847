from itertools import combinations, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from miles_bridge.music.chords.grammar import parse_chord
from miles_bridge.music.notes import Note
from miles_bridge.music.phrase import Phrase
from miles_bridge.music.swing import TRIPLET, swung
from miles_bridge.partners.thesis.tokens.bars import limited, looped
from miles_bridge.partners.thesis.tokens.diatonic import pitch_of
from miles_bridge.partners.thesis.tokens.fitted_timing import read_timing
from miles_bridge.partners.thesis.tokens.pipelines import V1, V2
from miles_bridge.partners.thesis.tokens.vocabulary import parse, speed_of, spell
from tests.support import BLUES, chart_of

BOTH = pytest.mark.parametrize("pipeline", [V1, V2], ids=["v1", "v2"])
meters = st.sampled_from([(4, 4), (3, 4), (5, 4), (6, 8), (7, 8), (2, 2)])
turns = st.builds(lambda meter, bars: chart_of(BLUES, meter).changes(3, bars), meters, st.integers(1, 8))
any_note = st.builds(Note, st.floats(-2, 34), st.floats(0, 9), st.integers(0, 127), st.integers(1, 127))


def over(text, meter=(4, 4)):
    return chart_of(text, meter).chorus


def line(*rows):
    return tuple(Note(*row) for row in rows)


def straight(notes, text="C", meter=(4, 4)):
    return Phrase(notes, over(text, meter), feel="straight")


def pitches(notes):
    return [note.pitch for note in notes]


def onsets(notes):
    return [note.onset_beats for note in notes]


def test_ids_follow_the_thesis_table():
    assert (V1.alphabet, V2.alphabet) == (".1234567pFfsSLQM", ".123456789!@#pFfsSLQM")


def test_speed_is_the_rounded_logarithm_clamped():
    assert "".join(map(speed_of, [0, 0.25, 0.35, 0.36, 0.7, 0.71, 1.42, 9])) == "FFFffsSS"


@given(st.text(V1.alphabet))
def test_spelling_keeps_what_each_note_means(tokens):
    def meaning(steps):
        return [(step.symbol, step.speed, step.loud) for step in steps if step.symbol not in "M."]

    assert meaning(parse(spell(parse(tokens)))) == meaning(parse(tokens))


@BOTH
@given(st.text(V2.alphabet + "x ", max_size=200), turns, st.sampled_from([0.5, TRIPLET]))
def test_any_string_decodes_to_a_line_inside_its_turn(pipeline, tokens, changes, offbeat):
    notes = pipeline.decode(tokens, changes, offbeat)
    assert all(note.length_beats > 0 and 21 <= note.pitch <= 108 for note in notes)
    assert all(note.onset_beats >= 0 and note.end_beats <= changes.length_beats + 1e-9 for note in notes)
    assert all(note.end_beats <= after.onset_beats + 1e-9 for note, after in pairwise(notes))


@BOTH
@pytest.mark.parametrize("tokens", ["", "MMMM", "....", "LQfSM", "pppM"])
def test_strings_without_pitches_are_silent(pipeline, tokens):
    assert pipeline.decode(tokens, over("C | C")) == ()


@BOTH
@given(st.lists(any_note, max_size=40), turns)
def test_any_playing_encodes_with_one_barline_a_bar(pipeline, notes, changes):
    tokens = pipeline.encode(Phrase(tuple(sorted(notes)), changes))
    assert set(tokens) <= set(pipeline.alphabet)
    assert tokens.count("M") == len(changes.bars)
    assert tokens.endswith("M")


@BOTH
@pytest.mark.parametrize("meter", [(4, 4), (3, 4)])
def test_a_swung_diatonic_line_survives_the_round_trip(pipeline, meter):
    bar = meter[0]
    written = line((0, 0.5, 60), (0.5, 0.5, 64), (1, 1, 65), (bar + 1, 0.5, 67), (bar + 1.5, 0.5, 64))
    changes = over("C | C", meter)
    back = pipeline.decode(pipeline.encode(Phrase(swung(written), changes)), changes, TRIPLET)
    assert [pitch % 12 for pitch in pitches(back)] == [0, 4, 5, 7, 4]
    assert onsets(back)[:4] == pytest.approx([0, 2 / 3, 1, bar + 1])


def test_v1_writes_groups_rests_and_passing_tones():
    notes = line((0, 0.4, 60), (0.5, 0.4, 62), (1, 0.4, 64), (1.5, 0.4, 65), (2, 1, 69), (5, 1, 67, 100))
    assert V1.encode(straight(notes, "C | C | C")) == "f1p34s6.Ms.L5S.MM"


def test_v1_rounds_each_group_up_to_its_own_grid():
    assert onsets(V1.decode("F1234s5S6M", over("C"))) == [0, 0.25, 0.5, 0.75, 1, 2]
    assert onsets(V1.decode("f123S5M", over("C"))) == pytest.approx([0, 2 / 3, 4 / 3, 2])


def test_v1_plays_tokens_after_the_last_barline():
    assert onsets(V1.decode("1M2", over("C | C"))) == [0, 4]


@pytest.mark.parametrize(
    ("symbol", "scale"),
    [
        ("Bb7", [60, 62, 63, 65, 67, 68, 70]),
        ("Dmaj7", [61, 62, 64, 66, 67, 69, 71]),
        ("Db7", [59, 61, 63, 65, 66, 68, 70]),
        ("C#m7", [61, 63, 64, 66, 68, 69, 71]),
        ("Bm7b5", [60, 62, 64, 65, 67, 69, 71]),
        ("G7b9", [60, 62, 64, 65, 67, 68, 71]),
        ("N.C.", [60, 62, 64, 65, 67, 69, 71]),
    ],
)
def test_v1_letters_keep_their_name_and_register_over_any_root(symbol, scale):
    assert [pitch_of(step, parse_chord(symbol)) for step in range(35, 42)] == scale


@pytest.mark.parametrize(
    ("tokens", "expected"), [("1pp5", [60, 62, 64, 67]), ("pp3", [62, 63, 64]), ("3p.p", [64, 65, 66])]
)
def test_v1_passing_tones_join_their_neighbours(tokens, expected):
    assert pitches(V1.decode(tokens, over("C"))) == expected


def test_v1_crosses_the_octave_once_a_bar_at_the_closest_move():
    assert pitches(V1.decode("3712", over("C"))) == [64, 71, 72, 74]
    assert pitches(V1.decode("17M65", over("C | C"))) == [60, 59, 57, 55]


def test_velocity_has_each_pipelines_own_threshold_and_levels():
    phrase = straight(line((0, 2, 60, 93), (2, 2, 64, 97)))
    assert [note.velocity for note in V1.decode(V1.encode(phrase), phrase.changes)] == [100, 100]
    assert [note.velocity for note in V2.decode(V2.encode(phrase), phrase.changes)] == [96, 127]


def test_v2_keeps_rest_lengths_and_puts_barlines_before_their_notes():
    notes = line((1, 0.5, 60), (1.5, 0.3, 61), (2, 1, 71), (4, 2, 67))
    assert V2.encode(straight(notes, "C | C | C")) == "s.f12s#.MS8.M..M"


def test_v2_hears_the_top_of_a_chord():
    assert V2.encode(straight(line((0, 4, 60), (0, 4, 67)))) == "S8M"


def test_v2_moves_by_the_shorter_way():
    assert pitches(V2.decode("1#1815", over("N.C."))) == [72, 71, 72, 67, 72, 76]


@pytest.mark.parametrize(
    ("symbol", "expected"),
    [
        ("Cmaj7", [1, 4, 4, 5, 7, 11, 11]),
        ("C7", [1, 4, 4, 5, 7, 10, 10]),
        ("Cm7", [1, 3, 3, 5, 7, 10, 10]),
        ("Cm7b5", [1, 3, 3, 6, 6, 10, 10]),
        ("C7#9", [1, 3, 4, 5, 7, 10, 10]),
    ],
)
def test_v2_substitutes_what_clashes(symbol, expected):
    assert [pitch % 12 for pitch in pitches(V2.decode("24578@#", over(symbol)))] == expected


def test_v2_uses_both_chords_of_a_bar_and_anticipates_the_second():
    assert [pitch % 12 for pitch in pitches(V2.decode("s4444", over("Cm7 C7")))] == [3, 3, 4, 4]
    notes = V2.decode("F" + "4" * 16, over("Cm7 C7"))
    assert next(note.onset_beats for note in notes if note.pitch % 12 == 4) == 1.75


def objective(steps, edges):
    """The thesis's sum, in bars of 4/4; its fourth term is zero when the total is exact."""
    rows = [(step, start / 4, (end - start) / 4) for step, (start, end) in zip(steps, pairwise(edges), strict=True)]
    notes = [(start, length) for step, start, length in rows if step.symbol != "."]
    off_grid = sum(abs(start - round(start * 8) / 8) for start, _ in notes) / len(notes)
    departure = sum(abs(length - step.nominal_beats / 4) for step, _, length in rows) / len(rows)
    return off_grid + 0.1 * departure + sum(length < 1 / 16 for _, length in notes) / len(notes)


@given(st.lists(st.sampled_from([speed + symbol for speed in "FfsS" for symbol in "1."]), max_size=7), st.booleans())
def test_v2_timing_is_the_exact_minimum(words, short):
    steps, beats = parse("f1" + "".join(words)), 1 if short else 3
    cell = 0.25 if len(steps) <= 4 * beats else 0.125
    slots = read_timing(steps, over("C", (beats, 4)))
    edges = [*(slot.start_beats for slot in slots), slots[-1].end_beats]
    cuts = combinations([index * cell for index in range(1, int(beats / cell))], len(steps) - 1)
    assert (edges[0], edges[-1]) == (0, beats)
    assert objective(steps, edges) == pytest.approx(min(objective(steps, [0, *cut, beats]) for cut in cuts))


def test_v2_stretches_evenly():
    assert onsets(V2.decode("1358", over("C | C"))) == [0, 2, 4, 6]


def through_limiter(tokens, text, limit, meter=(4, 4)):
    stream = iter(tokens)
    return limited(lambda _: next(stream, "M"), over(text, meter).bars, limit)


def test_the_limiter_admits_one_more_than_its_limit_and_resets_at_any_barline():
    assert through_limiter("1" * 99, "C | C", 10) == ("1" * 11 + "M") * 2
    assert through_limiter("12Mf3456L7", "C | C | C", 2) == "12Mf34M56LM"
    assert through_limiter("1" * 99, "C", 8, (3, 4)) == "1" * 7 + "M"


def test_the_limiter_wastes_no_bar_on_a_leading_or_doubled_barline():
    assert through_limiter("MM123M45MM6", "C | C | C | C", 2) == "123M45MM6M"
    assert through_limiter("", "C | C", 2) == "MM"


def test_looping_fills_a_turn_of_another_length():
    assert (looped("1M2M", 1), looped("1MM", 3)) == ("1M", "1MM1M")
