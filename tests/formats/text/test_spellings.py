"""Other ways of typing the same chart."""

import pytest

from miles_bridge.errors import MilesError
from miles_bridge.formats.charts import load_chart, song_titles
from tests.formats.scores import grid, roots

TURN = "Dm7 | G7 | Cmaj7 | A7"


@pytest.mark.parametrize(
    "heading",
    [
        "Title = Slow\nComposedBy = Nobody\nDBKeySig = F\nTimeSig = 3 4\nBars = 2",
        "timesig: 3/4",
        "TIME_SIGNATURE=3/4",
        "Time sig. 3/4",
        "Time: 3",
        "Meter - 3/4",
        "**Time:** 3/4",
        "- Time signature: 3/4 (jazz waltz)",
        "Takt: 3/4",
        "Time signature\n:   3/4",
        "Compasso: 3/4",
        "My Tune (3/4)",
        "My Tune\nin 3",
        "My Tune\n¾",
        "My Tune\n[3/4]",
        "My Tune\nSwing | 3/4 | 120 bpm",
        "Key: F  Time: 3/4  Tempo: 120",
        "Style: Jazz Waltz",
        "---\ntitle: Tune\nmeter: '3/4'\n---",
    ],
)
def test_meters(heading):
    assert load_chart(f"{heading}\n| F6 | C7 |").bars[0].meter == (3, 4)


@pytest.mark.parametrize(
    ("heading", "bpm"),
    [
        ("Tempo: half note = 120", 240),
        ("half = 100", 200),
        ("𝅗𝅥 = 110", 220),
        ("Tempo: h=90", 180),
        ("Tempo: 1/2=90", 180),
        ("Tempo: 100 (half notes)", 200),
        ("Tempo: dotted quarter = 80", 120),
        ("♩. = 60", 90),
        ("Tempo: ♪ = 200", 100),
        ("Tempo: 120, half-time feel", 120),
        ("♩ = ca. 132", 132),
        ("Up swing, half note = 140", 280),
    ],
)
def test_tempos(heading, bpm):
    assert load_chart(f"{heading}\n| F6 |").tempo_bpm == bpm


@pytest.mark.parametrize(
    "text",
    [
        "! Dm7 ! G7 ! Cmaj7 ! A7 !",
        "Dm7!G7!Cmaj7!A7",
        "I Dm7 I G7 I Cmaj7 I A7 I",
        "l Dm7 l G7 l Cmaj7 l A7 l",
        "┌──┬──┐\n│ Dm7 │ G7 │\n├──┼──┤\n║ Cmaj7 │ A7 ║",
        "[ Dm7 | G7 | Cmaj7 | A7 ]",
        "Dm7 / G7 / Cmaj7 / A7",
        "Dm7 - G7 - Cmaj7 - A7",
        "Dm7-G7-Cmaj7-A7",
        "Dm7, G7, Cmaj7, A7",
        "Dm7\tG7\tCmaj7\tA7",
        "Dm7 G7\nCmaj7 A7",
        "Dm7   G7\nCmaj7 A7",
        "Dm7\nG7\nCmaj7\nA7",
        "Dm7 / / / G7 / / /\nCmaj7/// A7///",
        "Verse: Dm7 G7 Cmaj7 A7",
        "Dm7        G7\nFly me up and far away\nLa la la\nCmaj7 A7\nA day or two will do",
        "1 | Dm7 | G7 |\n3 | Cmaj7 | A7 |",
        "1. | Dm7 | G7 |\n2. | Cmaj7 | A7 |",
        "1-2: | Dm7 | G7 |\n3-4: | Cmaj7 | A7 |",
        "Bars 1-2: | Dm7 | G7 |\nBar 3: | Cmaj7 | A7 |",
        "m.1 | Dm7 | G7 |\n(3) | Cmaj7 | A7 |",
        "1  Dm7 | G7\n3  Cmaj7 | A7",
        "A  1 | Dm7 | G7 |\n   3 | Cmaj7 | A7 |",
        "| 1 | 2 |\n| Dm7 | G7 |\nBar 3 | Bar 4\n| Cmaj7 | A7 |",
        "| Dm7 | G7 | (stop time)\n| Cmaj7 | A7 | a little slower",
        "| Dm7 | G7 | <- bass walks\n| Cmaj7 | A7 | // turnaround",
        "| Dm7 | G7 | -- 2 feel\n| Cmaj7 (break) | A7 | [drum fill]",
        "| Dm7 | G7 |  Bass in two\n| Cmaj7 | A7 | (Em7 A7)",
        "| Dm7 | G7 | Cmaj7 | (A7) |",
        "| Dm7 | G7 | (Cmaj7 | A7) |",
        "# Tune\n## A\n| | |\n|--|--|\n| **Dm7** | `G7` |\n| Cmaj7 | A7 |",
        "| Bar 1 | Bar 2 |\n|:-:|:-:|\n| Dm7 | G7 |\n| Cmaj7 | A7 |",
        "| Section | 1 | 2 |\n|---|---|---|\n| A | Dm7 | G7 |\n| B | Cmaj7 | A7 |",
        "| Bar | Chord |\n|---|---|\n| 1 | Dm7 |\n| 2 | G7 |\n| 3 | Cmaj7 |\n| 4 | A7 |",
        "| Bar | Harmony | Function |\n|--|--|--|\n| A1 | | |\n| 1 | Dm7 | ii |\n"
        "| 2-3 | G7 Cmaj7 | V I |\n| 4 | A7 | VI |",
        "A Section (2 bars):\n| Dm7 | G7 |\n(bridge) | Cmaj7 | A7 |",
        "Key: C\n| ii7 | V7 | IΔ | V7/ii |",
        "Key: C\n| II-7 | V7 | IM7 | VI7 |",
        "Key: C\nii7 V7 Imaj7 VI7",
        "Key: C\n| 2m7 | 57 | 1maj7 | 67 |",
        "| Rem7 | Sol7 | Do7+ | La7 |",
        "| Ré m7 | Sol 7 | Do maj7 | La 7 |",
        "Tom: C\n| Dm7 | G7 | C7+ | A7 |",
    ],
)
def test_layouts(text):
    assert grid(load_chart(text)) == TURN


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("| C . . G7 . . . . | F . . . . . . C |", "C G7@1.5 | F C@3.5"),
        ("3/4\n| C / / G / / |", "C G@1.5"),
        ("| C...G... | F/// |", "C G@2 | F"),
        (
            "| Gm7-C7 | F Gm7~C7 | (Am7 D7) | Gm7 - C7 | Dm7,G7 |",
            "Gm7 C7@2 | F Gm7@2 C7@3 | Am7 D7@2 | Gm7 C7@2 | Dm7 G7@2",
        ),
        ("| C G7?@2.5 | C . /B . |", "C G7@1.5 | C C/B@2"),
        ("Dm7 G7    C6     A7", "Dm7 G7@2 | C6 | A7"),
        ("| F7+ | Bm7(5b) E7(9b) | G7(4) | Dm7(5-) | Cadd(9) |", "Fmaj7 | Bm7b5 E7b9@2 | G7sus4 | Dm7b5 | Cadd9"),
        (
            "| C7/9- | Am7/5- | D7(9+) | C7M(11+) | G7(4/9) | Cm7+ |",
            "C7b9 | Am7b5 | D7#9 | Cmaj7#11 | G9sus4 | Cm(maj7)",
        ),
        ("| Cmaj7 | C7+ | C9+ |", "Cmaj7 | C7#5 | C9#5"),
        ("| Fis7 | Hm7 | Es7 As7 | B7 | Esus4 | D/Fis | a |", "F#7 | Bm7 | Eb7 Ab7@2 | Bb7 | Esus4 | D/F# | Am"),
        ("Key: Bb\n| iim7 | bIII7 | #ivø | I/3 | viio7 |", "Cm7 | Db7 | Em7b5 | Bb/D | Adim7"),
        ("Key: Am\n| i | VI | III | VII |", "Am | F | C | G"),
        ("Key: Cm\n| i7 | bVI7 | V7 |\nKey: D\n| I |", "Cm7 | Ab7 | G7 | D"),
    ],
)
def test_chords_and_their_beats(text, expected):
    assert grid(load_chart(text)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("{ C | D }\n| E |", "C D C D E"),
        ("{| C |\n| D |} x3", "C D C D C D"),
        ("[: C | D :] E", "C D C D E"),
        ("{ C |1. D }2. E |", "C D C E"),
        ("|: C |\n1. | D :|\n2. | E |", "C D C E"),
        ("|: C |\n1st ending: | D :|\n2nd ending\n| E |", "C D C E"),
        ("| C | D | play twice", "C D C D"),
        ("| C | D | (repeat)", "C D C D"),
        ("( C | D ) x2", "C D C D"),
        ("Form: AABA\n[A] | C |\n[B] | D |", "C C D C"),
        ("A: | C |\nBridge: | D |\nStructure: A-A-B-A (32 bars)", "C C D C"),
        ("Form: Intro, A x2, B, A\n[Intro] | G |\n[A] | C |\n[B] | D |", "C C D C"),
        ("AABA\n[A] | C |\n[B] | D |", "C C D C"),
        ("Form: A1 A2 B A2\n[A1] | C |\n[A2] | E |\n[B] | D |", "C E D E"),
        ("Form: AABA'\n[A] | C |\n[B] | D |\n[A'] | E |", "C C D E"),
        ("Form: AABA\n[A] | C |\n[A] | F |\n[B] | D |\n[A] | E |", "C F D E"),
        ("Form: AABA\n[A] |: C |1. E :|2. F |\n[B] | D |", "C E C F D C F"),
        ("Form: AABA\n[A] |: C :|\n[B] | D |\n[A] | E |", "C C D E"),
        ("Form: V C V C\nVerse: | C |\nChorus: | D |", "C D C D"),
        ("[A]\n| C |\n[A]\n[B]\n| D |\n[A]", "C C D C"),
        ("[A] x2\n| C |\nB:\n| D |\nRepeat A", "C C D C"),
        ("A (2x): | C |\n[B] | D |\nA again", "C C D C"),
        ("[A1] | C |\n[A2] same as A1\n[B] | D |\n[A3]", "C C D C"),
        ("## Section A\n| C |\n## Section B\n| D |\n## Section A (x2)", "C D C C"),
    ],
)
def test_forms(text, expected):
    assert roots(load_chart(text)) == expected


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("Tune\nPulse = 3\n| C |", "Pulse = 3"),
        ("Pulse = 3\n| C |", "Pulse = 3"),
        ("| C | D | go back to the top", "go back to the top"),
        ("Bars = 4\n| C |", "counts 4 bars"),
        ("Form: AABA\n| C | D |", "AABA"),
        ("[A] | C |\n[B]", "'B'"),
        ("Capo 2\n| C |", "+2 semitones"),
        ("| C7+ | F |", "7#5"),
        ("| I | V7 |", "count from C"),
        ("| C / / | G / / |", "3/4"),
        ('| C | "up a half step" D |', "up a half step"),
    ],
)
def test_what_could_change_the_music_is_named(text, named):
    assert named in " ".join(load_chart(text).guesses)


def test_a_section_that_comes_back_keeps_its_bar_numbers():
    text = "Form: ABA\n[A] | C | D |\n[B] | E |"
    assert load_chart(text).written_bars == (1, 2, 3, 1, 2)
    assert roots(load_chart(text, bars="2-3")) == "D E"


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("Am7 | D7 G7 | Cmaj7", "Am7 D7 G7 Cmaj7"),
        ("Am F C G E7", "Am F C G…"),
        ("Cm7", "Cm7"),
        ("Song\nC/E G/B", "Song"),
    ],
)
def test_chords_typed_on_the_spot_get_a_title(text, title):
    assert song_titles(text) == [title]


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("A Foggy Day", "no such file or bundled tune"),
        ("Am I Blue", "no such file or bundled tune"),
        ("go", "no such file or bundled tune"),
        ("Am7.txt", "Am7.txt: no such file"),
        ("Am F Xyz G", "typed chart: line 1: unknown chord 'Xyz'"),
    ],
)
def test_a_mistyped_name_is_not_a_chart(source, cause):
    with pytest.raises(MilesError, match=cause):
        load_chart(source)


def test_rich_text(saved):
    text = "{\\rtf1\\ansi{\\fonttbl\\f0\\fswiss Helvetica;}\\f0\\fs24 Caf\\'e9\\\n| Dm7 | G7 |\\\n| Cmaj7 | A7 |}"
    chart = load_chart(saved(text, "tune.rtf"))
    assert (chart.title, grid(chart)) == ("Café", TURN)
