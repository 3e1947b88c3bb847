import pytest

from miles_bridge.errors import MilesError
from miles_bridge.formats.charts import load_chart
from miles_bridge.music.chart import Key
from tests.formats.scores import grid

CLEAN = """Title: Café Waltz
Tempo: 140
Meter: 3/4
Feel: straight
Key: Bb

[A]
|: Cm7 | F7b9 | Bbmaj7 | % :|
"""


def test_the_heading(typed):
    chart = typed(CLEAN)
    assert (chart.title, chart.tempo_bpm, chart.feel, chart.key) == ("Café Waltz", 140, "straight", Key(10))
    assert (len(chart.bars), chart.bars[0].meter, chart.bars[0].section, chart.guesses) == (8, (3, 4), "A", ())


@pytest.mark.parametrize(
    "variant",
    [
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("é", "e\u0301"),
        CLEAN.replace(" ", "\t "),
        CLEAN.replace(" ", "\u00a0"),
        CLEAN.replace(" |", "|").replace("| ", "|").replace(" :", ":").replace(": ", ":"),
        CLEAN.lower().replace("café waltz", "Café Waltz"),
        CLEAN.upper().replace("CAFÉ WALTZ", "Café Waltz").replace("CM7", "CMIN7"),
        "Café Waltz\n==========\nStraight, 3/4, ♩ = 140\nKey of B♭\nA:\n‖: C-7 | F7 (♭9)\nB♭ maj7 | % :‖ # twice",
        "# a remark\nTitle = Café Waltz\nTempo: 140 bpm, Time: 3/4, Style: Straight, Key: Bb major\n"
        "A |: Cmi7 | F7 b9 | Bb^ | x :|",
    ],
    ids=range(12),
)
def test_ways_of_typing_give_the_same_chart(typed, variant):
    assert typed(variant) == typed(CLEAN)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("| Dm7 G7 | Cmaj7 | % |", "Dm7 G7@2 | Cmaj7 | Cmaj7"),
        ("Dm7 G7 | % | C6/9\nF/G | N.C.", "Dm7 G7@2 | Dm7 G7@2 | C6/9 | F/G | N.C."),
        ("| C / / G | C . D . | C/// | / / E / |", "C G@3 | C D@2 | C | C E@2"),
        ("| C | D | %% | E | %% | % |", "C | D | C | D | E | D | E | E"),
        ("| C | D | %% | %% | E |", "C | D | C | D | E"),
        ("| C7(b9, #11) Bb 7 | Dm7, (G7) |", "C7b9#11 Bb7@2 | Dm7 G7@2"),
        ("| C | 6/8 D E | 2/2 F G |", "C | D E@1.5 | F G@2"),
        ("|:C|1.D7:|2.E7|", "C | D7 | C | E7"),
        ("|: C | [1 D :| [2 E |]", "C | D | C | E"),
        ("C7:| D |", "C7 | C7 | D"),
        ("A | B |\nA7 | Ab |", "A | B | A7 | Ab"),
        ("| dm7 g7 | bb7 a7 |", "Dm7 G7@2 | Bb7 A7@2"),
        ("| C |\n| D | E | (x2)\n| F |", "C | D | E | D | E | F"),
        ("| C | D |\n|---|:---:|\n| E | --- |", "C | D | E | E"),
        ("| F #m7 | B7 | # or | F7 |\n| E # home", "F#m7 | B7 | E"),
        ('| "soft; slow" C | D |', "C | D"),
        ("A7 |: D :|", "A7 | D | D"),
        ("C | D | E | F | G |", "C | D | E | F | G"),
    ],
)
def test_bars(typed, text, expected):
    chart = typed(text)
    assert (grid(chart), chart.guesses) == (expected, ())


@pytest.mark.parametrize(
    "heading", ["Even 8ths, 90 bpm", "Tempo: even 16ths, 90", "Tempo: 1/4 = 90\nFeel: no swing", "Tempo: 90/min\nEven"]
)
def test_note_values_are_no_tempo(typed, heading):
    chart = typed(f"{heading}\n| C |")
    assert (chart.title, chart.tempo_bpm, chart.feel, chart.guesses) == ("chart", 90, "straight", ())


def test_the_feel_is_that_of_the_first_bar(typed):
    assert typed('| "Bossa" C | "Swing" F |').feel == "straight"


def test_a_title_is_not_a_feel(typed):
    chart = typed("Rock My Swing Boat\n| C6 |")
    assert (chart.title, chart.feel) == ("Rock My Swing Boat", "swing")
    assert typed("| C |").title == "chart"


@pytest.mark.parametrize(
    ("text", "expected", "guess"),
    [
        ("| C F G |", "C F@2 G@3", "Bar 1: its chords are put on beats 1 and 3 and 4"),
        ("| C |   | D |", "C | C | D", "Bar 2: it is empty"),
        ("| C |\nfly me away\n| D |", "C | D", "Bar 2: the line 'fly me away'"),
        ("A | C | D | E | F |\nC | G | G | G | G |", "C | D | E | F | G | G | G | G", "Bar 1: the A before"),
        ("| C | D |\nx3", "C | D", "Bar 2: the count x3 stands in no repeat"),
    ],
)
def test_guesses(typed, text, expected, guess):
    assert grid(typed(text)) == expected
    assert typed(text).guesses[0].startswith(guess)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Tune\n| C | Qm7 |", "line 2: bar 2: unknown chord 'Qm7'"),
        ("Just words", "no chord symbols"),
        ("| C |\nDm7 G7", "line 2: the chords 'Dm7 G7' need bar lines"),
        ("Tempo: quick\n| C |", "line 1: the tempo 'quick'"),
        ("Meter: 4/5\n| C |", "line 1: 4/5"),
        ("Key: X\n| C |", "line 1: unknown key"),
        ("| DM7 G7 | CMAJ7 |", "bar 1: among capitals, DM7 may be major or minor"),
        ("| N.C. |", "no chord symbols"),
        ("| " + "C D " * 17 + "|", "more than 32 chords"),
        ("| C " * 2001, "more than 2000 bars"),
        ("Café\n| C |".encode("cp1252"), "line 1 is not Unicode text; save the file as UTF-8"),
    ],
    ids=range(11),
)
def test_refusals(saved, text, cause):
    with pytest.raises(MilesError, match=cause):
        load_chart(saved(text))


def test_control_characters_never_reach_the_terminal(typed):
    assert typed("Title: a\x1b[2Jb\n| C |").title == "a[2Jb"
