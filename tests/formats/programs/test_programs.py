import random
from contextlib import suppress

import pytest

from miles_bridge.errors import MilesError
from miles_bridge.formats.charts import PlaylistError, load_chart, song_titles
from miles_bridge.music.chart import Key
from tests.formats.samples import ABC, CHORDPRO, IMPROVISOR, MUSESCORE, band_in_a_box, zipped
from tests.formats.scores import grid, roots


def melody(chart):
    return [(round(note.onset_beats, 2), round(note.length_beats, 2), note.pitch) for note in chart.melody]


@pytest.mark.parametrize("name", ["tune.abc", "tune.txt"])
def test_abc(saved, name):
    chart = load_chart(saved(ABC, name))
    assert grid(chart) == "G | C D7/F#@2 | G | G | C D7/F#@2 | Em"
    assert (chart.title, chart.tempo_bpm, chart.key, chart.guesses) == ("Little Tune", 150, Key(7), ())
    assert melody(chart)[:4] == [(0, 1, 67), (1, 0.75, 69), (1.75, 0.25, 71), (2, 0.33, 72)]
    assert [*melody(chart)[6:9], melody(chart)[-1]] == [(3, 3, 78), (6, 1, 73), (7, 1, 73), (15, 3, 71)]


def test_abc_parts_voices_and_tune_books(saved):
    second = 'X:2\nT:Two\nP:A2B\nL:1\nK:Ddor\nP:A\nV:1\nB|\nV:2\n"Dm"F|\nP:B\nV:1\nB|\nV:2\n"C"E|\n'
    book = saved(f"% Tunes\n{ABC}\n{second}", "book.abc")
    assert song_titles(book) == ["Little Tune", "Two"]
    assert (roots(load_chart(book, song="two")), load_chart(book, song="two").melody[0].pitch) == ("Dm Dm C", 65)
    with pytest.raises(PlaylistError):
        load_chart(book)


@pytest.mark.parametrize("name", ["tune.cho", "tune.txt"])
def test_a_chordpro_grid(saved, name):
    chart = load_chart(saved(CHORDPRO, name))
    assert grid(chart) == "Am | D7 | Am | D7 | G C@2 D7@2.5 | Am | D7 | Am | D7 | G"
    assert (chart.title, chart.tempo_bpm, chart.bars[0].section, chart.guesses) == ("Grid Tune", 90, "A", ())


def test_chordpro_chords_over_words_get_a_bar_each(saved):
    text = "{t:Song}\n{textsize: 9}\n[C]One [G]two\n{soc}\n[F]Three\nfour\n{eoc}\n{c: Verse 2}\n[Am]Five\n{chorus}"
    chart = load_chart(saved(text, "song.cho"))
    assert roots(chart) == "C G F Am F"
    assert chart.guesses == ("Bar 1: chords over words have no lengths, so each gets one bar; a grid says otherwise.",)


@pytest.mark.parametrize("name", ["tune.ls", "tune.txt"])
def test_improvisor(saved, name):
    chart = load_chart(saved(IMPROVISOR, name))
    assert grid(chart) == "Fmaj7 | Fmaj7 | Gm7 C7@2 | F6"
    assert (chart.title, chart.tempo_bpm, chart.key, chart.guesses) == ("Little Waltz (Again)", 150, Key(5), ())
    assert melody(chart) == [(0, 3, 69), (3, 2.5, 72), (6, 0.33, 70), (6.33, 0.33, 67), (6.67, 0.33, 52), (9, 3, 65)]


@pytest.mark.parametrize("content", [MUSESCORE, zipped(score_style_mss="<museScore/>", tune_mscx=MUSESCORE)], ids="xz")
def test_musescore_at_concert_pitch(saved, content):
    chart = load_chart(saved(content, "tune.mscz"))
    assert grid(chart) == "Fmaj7 C7/E@2 | " * 3 + "N.C."
    assert (chart.title, chart.tempo_bpm, chart.key, chart.style) == ("For Horn", 150, Key(5), "bossa")
    assert (chart.written_bars, chart.guesses) == ((1, 2, 1, 3), ())
    assert melody(chart)[-2:] == [(6, 0.67, 65), (7, 5, 67)]


def test_musescore_shown_at_concert_pitch_is_not_moved(saved):
    content = zipped(score_style_mss="<Style><concertPitch>1</concertPitch></Style>", tune_mscx=MUSESCORE)
    assert roots(load_chart(saved(content, "tune.mscz"))).startswith("Gmaj7")


def test_band_in_a_box(saved):
    chart = load_chart(saved(band_in_a_box(), "TUNE.SGU"))
    assert grid(chart) == "Fm7 | Gm7b5 C7b9/E@2 | C7b9/E"
    assert (chart.title, chart.key, chart.tempo_bpm, chart.style) == ("Tune", Key(5, True), 260, "bossa")
    assert load_chart(saved(band_in_a_box(style=17), "tune.mgu")).bars[0].meter == (3, 4)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.ly", "{ c d e }", "a LilyPond file.*MIDI"),
        ("a.txt", '\\version "2.24"\n\\chordmode { c1 | g:7 }', "a LilyPond file"),
        ("a.txt", "Tempo 120\nGroove Swing\n1 C\n2 G7 / F\n", "an MMA file"),
        ("a.sib", "x", "a Sibelius score.*MusicXML"),
        ("a.musx", "x", "a Finale score.*MusicXML"),
        ("chart", b"%PDF-1.4\n\xff", "a PDF.*type its chords"),
        ("a.txt", b"\x89PNG\r\n", "an image"),
        ("a.docx", b"PK\x03\x04", "plain text"),
        ("a.sgu", b"\xbbold", "Band-in-a-Box as MusicXML"),
        ("a.sgu", band_in_a_box()[:30], "cut short"),
        ("a.mscx", '<museScore version="2.06"><Score/></museScore>', "MuseScore 3 or 4"),
        ("a.mscx", "<museScore>" + "<a>" * 99 + "</a>" * 99 + "</museScore>", "nested deeper"),
        ("a.ls", "(" * 99, "nested deeper"),
        ("a.abc", "X:1\nK:C\n" + "C" * 200_000, "over the limit"),
        ("a.abc", 'X:1\nK:C\n"G8"C', "line 3: unknown chord 'G8'"),
    ],
    ids=range(15),
)
def test_refusals_say_what_the_file_is(saved, name, content, cause):
    with pytest.raises(MilesError, match=cause):
        load_chart(saved(content, name))


TYPED = """Tune (3/4)
Key: Bb, Tempo: half = 90
Form: A x2 B A'
[A] { ii7 V7/ii | Fis7-Hm7 |1. C7(9b) . /E }2. %% | (twice)
| Bar | B |
|---|---|
5 | G7@2.5 (Am7 D7) | ! C ! D.C. al Fine
[A]"""
SAMPLES = {
    "a.txt": TYPED,
    "b.txt": "Verse: Am F - C, G / / / x2\nLa la\nDo Re-7\n| 1 | 6m |",
    "a.rtf": "{\\rtf1\\ansi\\ansicpg1252{\\fonttbl\\f0\\fcharset0 H;}\\uc0\\u9837 \\'e9\\\n| C |}",
    "a.abc": ABC,
    "a.cho": CHORDPRO,
    "a.ls": IMPROVISOR,
    "a.mscx": MUSESCORE,
    "a.mscz": zipped(tune_mscx=MUSESCORE),
    "a.sgu": band_in_a_box(),
}


@pytest.mark.parametrize("name", SAMPLES)
def test_any_bytes_give_a_chart_or_one_error(saved, name, runs=150):
    sample = SAMPLES[name].encode() if isinstance(SAMPLES[name], str) else SAMPLES[name]
    for seed in range(runs):
        chance, data = random.Random(seed), bytearray(sample)
        for _ in range(chance.randint(1, 6)):
            at, other = chance.randrange(len(data) + 1), chance.randrange(len(sample))
            pieces = (b"", bytes([chance.choice(b"09-/ \n|:([\xff")]), sample[other : other + chance.randint(1, 30)])
            data[at : at + chance.choice((0, 1, 1, 9))] = chance.choice(pieces)
        with suppress(MilesError):
            for bar in load_chart(saved(bytes(data), name)).bars:
                beats = [change.beat for change in bar.chords]
                assert beats[0] == 0 and beats == sorted(set(beats)) and beats[-1] < bar.beats, seed
