import pytest
from hypothesis import given
from hypothesis import strategies as st

from miles_bridge.errors import MilesError
from miles_bridge.music.chart import Key
from miles_bridge.music.chords.chord import NO_CHORD
from miles_bridge.music.chords.grammar import chord_of, parse_chord, pretty
from miles_bridge.music.chords.key import likely_key, parse_key
from miles_bridge.music.chords.steps import read_steps, spelled_steps, suffix_of
from miles_bridge.music.transpose import transposed
from tests.formats.scores import grid
from tests.support import BLUES, chart_of, run_of

STEPS = st.sets(
    st.sampled_from(sorted(spelled_steps("1 2 b3 3 4 #4 b5 5 #5 b6 6 b7 7 b9 9 #9 11 #11 b13 13"))), min_size=1
)
ROOTS = st.sampled_from([letter + sign for letter in "ABCDEFG" for sign in ("", "b", "#")])


@pytest.mark.parametrize(
    ("spellings", "tones"),
    [
        ("C CM Cmaj c", {0, 4, 7}),
        ("Cm C- Cmi Cmin cm", {0, 3, 7}),
        ("Bb7 B♭7 bb7 BB7 Bbdom7 B♭⁷", {10, 2, 5, 8}),
        ("F#m7 F♯-7 F#mi7 F#min7 F#MIN7 F#–7 F#−7", {6, 9, 1, 4}),
        ("Cmaj7 CΔ7 C∆ C△7 C^7 C^ CM7 CMa7 CMAJ7 Cj7 C7M", {0, 4, 7, 11}),
        ("Cm7b5 Cø Cø7 CØ7 Ch7 C-7(b5) Cm7-5 Cmi7♭5", {0, 3, 6, 10}),
        ("Cdim7 C°7 Co7 Cº7 C07", {0, 3, 6, 9}),
        ("Cdim C° Co Cm(b5)", {0, 3, 6}),
        ("Caug C+ C(#5)", {0, 4, 8}),
        ("C7#5 C+7 C7+ Caug7 C7+5", {0, 4, 8, 10}),
        ("C7alt Calt C7(alt) C7alt.", {0, 4, 6, 8, 10, 1, 3}),
        ("C6/9 C69 C6add9 C6(9)", {0, 4, 7, 9, 2}),
        ("C7#9 C7(#9) C7+9 C79#", {0, 4, 7, 10, 3}),
        ("C7b9b13 C7(b9,b13) C79b13b C7(♭9)(♭13)", {0, 4, 7, 10, 1, 8}),
        ("C13 C7913", {0, 4, 7, 10, 2, 9}),
        ("C13b9 C79b13", {0, 4, 7, 10, 1, 9}),
        ("C13sus4 C13sus Csus7913", {0, 5, 7, 10, 2, 9}),
        ("C7sus4 C7sus Csus7", {0, 5, 7, 10}),
        ("Cm(maj7) C-^7 CmM7 C-Δ CmiMa7 C-j7 Cm/M7", {0, 3, 7, 11}),
        ("Cmadd9 Cm(add9) C-add9", {0, 3, 7, 2}),
        ("Cm11 C-7911", {0, 3, 7, 10, 2, 5}),
        ("Cmaj9#11 Cj7911#", {0, 4, 7, 11, 2, 6}),
        ("C5 Cno3", {0, 7}),
        ("F/G f/g", {5, 9, 0, 7}),
    ],
)
def test_spellings_of_one_chord_agree(spellings, tones):
    usual = spellings.split()[0]
    for spelling in spellings.split():
        chord = parse_chord(spelling)
        assert (chord.symbol, set(chord.tones)) == (usual, tones), spelling
        assert chord.tones[0] == chord.root


def test_a_slash_chord_keeps_its_bass():
    assert (parse_chord("Ebm6/9/Bb").root, parse_chord("Ebm6/9/Bb").bass) == (3, 10)


@pytest.mark.parametrize("text", ["N.C.", "NC", "n.c", "N.C", "no chord"])
def test_no_chord(text):
    assert parse_chord(text) == NO_CHORD


@pytest.mark.parametrize("text", ["", "H7", "Cxyz", "C77", "C8", "Cmdim", "C/H", "7", "Cmajmaj", "C7#", "C" + " " * 99])
def test_an_unknown_chord_is_refused(text):
    with pytest.raises(MilesError, match="unknown chord"):
        parse_chord(text)


def test_pretty():
    shown = [pretty(parse_chord(text)) for text in ["Bbmaj7", "F#m7b5", "Cdim7", "Ab7b9/Gb", "N.C."]]
    assert shown == ["B♭Δ7", "F♯ø7", "C°7", "A♭7♭9/G♭", "N.C."]


@given(STEPS, ROOTS, ROOTS)
def test_any_chord_reads_back_from_its_symbol(steps, root, bass):
    assert read_steps(suffix_of(frozenset(steps))) == steps
    chord = chord_of(root, frozenset(steps), bass)
    assert parse_chord(chord.symbol) == chord
    assert parse_chord(pretty(chord)) == chord


@pytest.mark.parametrize(
    ("semitones", "expected"),
    [
        (1, "Ebm7 Ab7/C@2 | Dbmaj7"),
        (4, "F#m7 B7/D#@2 | Emaj7"),
        (-2, "Cm7 F7/A@2 | Bbmaj7"),
        (12, "Dm7 G7/B@2 | Cmaj7"),
    ],
)
def test_transposing_spells_for_the_new_key(semitones, expected):
    assert grid(transposed(chart_of("Dm7 G7/B | Cmaj7"), semitones)) == expected


@given(st.integers(-24, 24))
def test_transposing_moves_everything_alike(semitones):
    chart = chart_of(BLUES + " | N.C. | Gb7#9/Db", key=Key(5), melody=run_of([60, 62]))
    moved = transposed(chart, semitones)
    assert moved.key == Key((5 + semitones) % 12)
    assert [note.pitch for note in moved.melody] == [60 + semitones, 62 + semitones]
    for (_, before), (_, after) in zip(chart.chorus.chord_starts, moved.chorus.chord_starts, strict=True):
        assert after.tones == tuple((tone + semitones) % 12 for tone in before.tones)
        assert parse_chord(after.symbol) == after


def test_key_names():
    names = ["Bb", "b", "A-", "E♭ minor", "f#m", "B flat", "CM"]
    keys = [Key(10), Key(11), Key(9, True), Key(3, True), Key(6, True), Key(10), Key(0)]
    assert list(map(parse_key, names)) == keys


@pytest.mark.parametrize(
    ("text", "key"),
    [
        (BLUES, Key(5)),
        ("C7 | F7 | C7 | C7 | F7 | F7 | C7 | C7 | G7 | F7 | C7 | G7", Key(0)),
        ("Dm7 | G7 | Cmaj7 | Cmaj7", Key(0)),
        ("Am7b5 | D7 | Gm | Gm", Key(7, True)),
    ],
)
def test_the_chords_suggest_a_key(text, key):
    assert likely_key(chart_of(text).bars) == key
