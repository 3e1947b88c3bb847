import io
import zipfile

import pytest

from miles_bridge.errors import MilesError
from miles_bridge.formats.charts import load_chart, load_piece
from miles_bridge.music.chart import Key
from miles_bridge.music.notes import Note
from tests.formats.scores import (
    CLOSE,
    DOUBLE,
    FINAL,
    OPEN,
    bar,
    degree,
    direction,
    ending,
    grid,
    harmony,
    mark,
    meter,
    note,
    part,
    rest,
    roots,
    score,
    words,
)

BACKUP = "<backup><duration>48</duration></backup>"
SMALL = score(part(bar("C"), bar("F")))


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


@pytest.mark.parametrize(
    ("kind", "text", "more", "symbol"),
    [
        ("dominant", None, degree(5, -1, "alter"), "C7b5"),
        ("suspended-fourth", None, degree(7, 0), "C7sus4"),
        ("suspended-fourth", "7sus", degree(7, -1), "C7sus4"),
        ("suspended-fourth", "7sus", "", "C7sus4"),
        ("dominant", "7alt", "", "C7alt"),
        ("", "aug", "", "Caug"),
        ("other", "m7", "", "Cm7"),
        ("other", None, degree(3, -1) + degree(5, 0) + degree(7, 1), "Cm(maj7)"),
        ("dominant", "7", degree(5, -1, "alter") + degree(5, 1), "C7b5#5"),
        ("dominant-13th", "13sus", degree(3, 0, "subtract") + degree(4, 0) + degree(9, -1), "C13sus4b9"),
        ("major", None, degree(1, 0, "subtract"), "Cno1"),
        ("dominant-13th", None, "", "C13"),
        ("minor-seventh", "7", "", "Cm7"),
        ("augmented-seventh", "7", "", "C7#5"),
        ("half-diminished", None, degree(5, -1, "alter"), "Cm7b5"),
        ("minor-seventh", None, degree(7, 1, "alter"), "Cm(maj7)"),
        ("major", "maj9/13", "", "Cmaj13"),
        ("major-sixth", "6", degree(9, 0), "C6/9"),
        ("none", "7#11", "", "C7#11"),
        ("major", None, "<bass><bass-step>B</bass-step><bass-alter>-1</bass-alter></bass>", "C/Bb"),
        ("minor", None, "<inversion>1</inversion>", "Cm/Eb"),
    ],
)
def test_kind_text_and_degrees(xml, kind, text, more, symbol):
    chart = xml(harmony("C", kind, text, more) + rest())
    assert (grid(chart), chart.guesses) == (symbol, ())


def test_no_chord_as_a_kind_or_as_words(xml):
    chart = xml(bar("Bb"), harmony("C", "none", "N.C.") + rest(), bar("F"), rest(2) + words("N.C.") + rest(2))
    assert grid(chart) == "Bb | N.C. | F | F N.C.@2"


def test_chords_typed_as_words_count_only_where_there_are_no_others(xml):
    assert grid(xml(words("Dm7") + rest(), words("Fine") + words("G7") + rest())) == "Dm7 | G7"
    assert "Bar 2: 'G7' is plain text" in xml(bar("C"), words("G7") + rest()).guesses[0]


def test_numerals_follow_the_key(xml):
    numeral = "<harmony><numeral><numeral-root>{}</numeral-root></numeral><kind>{}</kind></harmony>" + rest()
    chart = xml(numeral.format(2, "minor"), numeral.format(4, "major"), attributes="<key><fifths>-1</fifths></key>")
    assert roots(chart) == "Gm Bb"


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (harmony("C") + harmony("G", more="<offset>24</offset>") + note("C4"), "C G@2"),
        (harmony("C") + harmony("G") + note("C4"), "C G@2"),
        (harmony("C") + note("C4") + harmony("G", more="<offset>-12</offset>"), "C G@3"),
        (harmony("C") + harmony("G", more="<offset>25</offset>") + rest(), "C G@2"),
        (harmony("C") + rest(1.5) + harmony("G") + rest(2.5), "C G@1.5"),
        (harmony("C") + rest() + BACKUP + "<forward><duration>36</duration></forward>" + harmony("G"), "C G@3"),
        (harmony("C") + rest() + BACKUP + harmony("C", more="<staff>2</staff>") + rest(), "C"),
    ],
)
def test_where_chords_fall(xml, content, expected):
    assert grid(xml(content)) == expected


def test_an_offset_can_cross_the_barline(xml):
    assert grid(xml(harmony("C") + harmony("G", more="<offset>48</offset>") + rest(), rest())) == "C | G"


def test_chords_in_another_part_and_a_melody_in_b_flat(saved):
    in_b_flat = "<key><fifths>2</fifths><mode>major</mode></key><transpose><diatonic>-1</diatonic>"
    in_b_flat += "<chromatic>-2</chromatic><octave-change>-1</octave-change></transpose>"
    tenor = part(harmony("D") + note("D5"), note("E5"), attributes=in_b_flat)
    chart = load_chart(saved(score(tenor, part(bar("C"), bar("F"), name="P2")), "a.xml"))
    assert (roots(chart), chart.key, chart.guesses) == ("C F", Key(0), ())
    assert [n.pitch for n in chart.melody] == [60, 62]


def test_an_e_flat_part_is_spelled_at_concert_pitch(xml):
    alto = "<transpose><diatonic>-5</diatonic><chromatic>-9</chromatic></transpose>"
    assert roots(xml(bar("G"), bar("C"), bar("F#"), attributes=alto)) == "Bb Eb A"


def test_the_melody_is_unrolled_with_its_ties(xml):
    tied = harmony("C") + note("C4", 2) + note("E4", 2, '<tie type="start"/>')
    triplet = note("E4", 3, '<tie type="stop"/>') + "".join(note(name, 1 / 3) for name in ("F4", "G4", "A4"))
    chart = xml(OPEN + tied, triplet + CLOSE)
    assert chart.melody[:2] == (Note(0, 2, 60), Note(2, 5, 64))
    assert [n.onset_beats for n in chart.melody] == pytest.approx([0, 2, 7, 22 / 3, 23 / 3, 8, 10, 15, 46 / 3, 47 / 3])


def test_the_melody_is_the_top_line(xml):
    stacked = note("C4", 2) + note("G4", 2).replace("<pitch>", "<chord/><pitch>") + note("A4", 2)
    chart = xml(harmony("C") + stacked + BACKUP + note("C3", 4, "<voice>2</voice>"))
    assert chart.melody == (Note(0, 2, 67), Note(2, 2, 69))


@pytest.mark.parametrize("names", [("B4", "B4", ""), ("B4", "C5", "<notehead>slash</notehead>")])
def test_slashes_and_dummy_notes_are_no_melody(xml, names):
    assert xml(*(harmony("C") + note(name, 4, names[2]) for name in names[:2])).melody == ()


def test_a_short_pickup_is_left_out_but_its_chord_carries_on(saved):
    source = saved(score(part(harmony("G") + note("G4", 1), note("C5"), bar("F"))), "a.xml")
    assert (roots(load_chart(source)), load_chart(source).melody) == ("G F", (Note(0, 4, 72),))
    assert (grid(load_piece(source)), load_piece(source).melody[0]) == ("N.C. G@3 | G | F", Note(3, 1, 67))


@pytest.mark.parametrize("chord", ["", harmony("G")])
def test_a_pickup_padded_with_rests_is_left_out(xml, chord):
    chart = xml(rest(3) + chord + note("G4", 1), harmony("C") + note("C5"), bar("D"), bar("E"), bar("F"))
    assert roots(chart) == "C D E F"
    assert chart.guesses == ("Bar 1: this is read as a pickup, and left out of the chorus.",)


def test_a_bar_numbered_0_is_a_pickup(saved):
    text = score(part(harmony("G") + rest(1) + note("G4", 3), bar("C"), harmony("F") + note("A4")))
    for number in (1, 2, 3):
        text = text.replace(f'number="{number}"', f'number="{number - 1}"')
    assert roots(load_chart(saved(text, "a.xml"))) == "C F"


def test_a_first_bar_that_only_starts_with_a_rest_stays(xml):
    assert roots(xml(harmony("C") + rest(2) + note("G4", 2), note("C5"), bar("E"), bar("F"))) == "C C E F"


def test_a_bar_split_by_a_repeat_sign_is_one_bar(xml):
    chart = xml(note("G4", 1), bar("C"), bar("F", beats=3) + CLOSE, bar("G", beats=1), bar("D"))
    assert grid(chart) == "C | F | C | F G@3 | D"


@pytest.mark.parametrize(
    ("bars", "order"),
    [
        ([bar("C", '<sound fine="yes"/>'), bar("D", '<sound dacapo="yes"/>')], "C D C"),
        ([bar("G"), bar("C", '<sound segno="a" fine="yes"/>'), bar("D", '<sound dalsegno="a"/>')], "G C D C"),
        (
            [bar("C", '<sound tocoda="a"/>'), bar("D", '<sound dacapo="yes"/>'), bar("E", '<sound coda="a"/>')],
            "C D C E",
        ),
        ([bar("C", direction("<coda/>")), bar("D", words("D.C. al Coda")), bar("E", direction("<coda/>"))], "C D C E"),
        ([bar("C"), bar("G", ending("1, 2")) + CLOSE, bar("F", ending("3"))], "C G C G C F"),
        ([bar("C"), bar("D", ending("1")), bar("E") + CLOSE, bar("F", ending("2"))], "C D E C F"),
        ([bar("C", OPEN) + CLOSE.replace("/>", ' times="3"/>'), bar("D")], "C C C D"),
        ([bar("C") + OPEN.replace("left", "right"), bar("D"), bar("E", CLOSE.replace("right", "left"))], "C D D E"),
        ([bar("G", mark("Intro")) + DOUBLE, bar("C", mark("A")) + DOUBLE, bar("D", mark("Coda"))], "C"),
        (
            [bar("G"), bar("C", words("$"), words("To Ø")), bar("D", words("D.S. al Ø")), bar("E", words("Ø"))],
            "G C D C E",
        ),
        ([bar("G", words("Intro")), bar("C", direction('<words enclosure="square">A</words>')), bar("D")], "C D"),
        ([bar("C"), bar("F") + FINAL, rest(), rest()], "C F"),
        ([bar("C"), bar("F"), bar("G"), *[rest()] * 29], "C F G G"),
        ([bar("D"), *[rest()] * 7, bar("E"), *[rest()] * 7], " ".join("D" * 8 + "E" * 8)),
    ],
)
def test_signs(xml, bars, order):
    assert roots(xml(*bars)) == order


def test_meter_changes_bar_repeats_and_tempo(xml):
    sign = '<attributes><measure-style><measure-repeat type="{}">{}</measure-repeat></measure-style></attributes>'
    tempo = direction("<metronome><beat-unit>half</beat-unit><per-minute>c. 66</per-minute></metronome>")
    chart = xml(
        tempo + bar("C", beats=2) + bar("D", beats=2),
        meter(6) + sign.format("start", 1) + rest(6),
        meter(4) + sign.format("stop", "") + bar("E"),
        bar("F"),
        sign.format("start", 2) + rest(),
        rest(),
    )
    assert grid(chart) == "C D@2 | C D@2 | E | F | E | F"
    assert ([b.beats for b in chart.bars], chart.tempo_bpm) == ([4, 6, 4, 4, 4, 4], 132)


def test_bars_that_an_exporter_made_half_as_long(xml):
    chart = xml(meter(2, 2) + bar("C", beats=2), bar("D", beats=1) + bar("E", beats=1), bar("F", beats=2))
    assert (grid(chart), chart.chorus.length_beats) == ("C | D E@2 | F", 12)
    assert chart.guesses[0].startswith("Bar 1: this and most other bars hold 2 beats")


def test_an_irregular_bar_keeps_its_length(xml):
    chart = xml(bar("C"), bar("D", beats=2), bar("E"), meter("3+2", 8) + bar("F", beats=2.5))
    assert [b.meter for b in chart.bars] == [(4, 4), (2, 4), (4, 4), (5, 8)]
    assert chart.guesses[0].startswith("Bar 2: it holds only 2")


@pytest.mark.parametrize(
    ("text", "feel", "style"),
    [
        ("Medium Swing", "swing", "swing"),
        ("BOSSA", "straight", "bossa"),
        ("Ballad", "swing", "ballad"),
        ("Even 8ths", "straight", "bossa"),
        ("evenly, rit.", "swing", "swing"),
    ],
)
def test_feel_from_words(xml, text, feel, style):
    chart = xml(harmony("C", "major-sixth") + words(text) + mark("A") + rest())
    assert (chart.feel, chart.style, chart.bars[0].section) == (feel, style, "A")


def test_a_signature_without_a_mode_may_be_minor(xml):
    chart = xml(
        harmony("G", "minor") + rest(), harmony("D", "dominant") + rest(), attributes="<key><fifths>-2</fifths></key>"
    )
    assert chart.key == Key(7, minor=True)


@pytest.mark.parametrize(
    ("mode", "key"), [("minor", Key(2, True)), ("dorian", Key(7, True)), ("mixolydian", Key(0)), ("none", Key(5))]
)
def test_modes(xml, mode, key):
    assert xml(bar("F"), attributes=f"<key><fifths>-1</fifths><mode>{mode}</mode></key>").key == key


def test_a_transposition_without_steps(xml):
    assert roots(xml(bar("C"), attributes="<transpose><chromatic>-2</chromatic></transpose>")) == "Bb"


def test_a_symbol_between_the_notes_of_a_chord_takes_no_time(xml):
    upper = note("G4", 2).replace("<pitch>", "<chord/><pitch>")
    assert grid(xml(harmony("C") + note("C4", 2) + words("soft") + upper + harmony("F") + note("A4", 2))) == "C F@2"


def test_a_piece_needs_no_chords(saved):
    piece = load_piece(saved(score(part(note("C4"), note("D4"))), "solo.xml"))
    assert (grid(piece), [n.pitch for n in piece.melody]) == ("N.C. | N.C.", [60, 62])


def test_short_bars_with_a_late_chord_are_not_joined(xml):
    late = harmony("G", more="<offset>42</offset>")
    assert grid(xml(bar("C"), late + rest(2), late + rest(2), bar("F"))) == "C | C G@3.5 | G | F"


TIMEWISE = (
    "<score-timewise><work><work-title>Étude</work-title></work>"
    f'<measure number="1"><part id="a"><attributes><divisions>12</divisions></attributes>{bar("C")}</part></measure>'
    f'<measure number="2"><part id="a">{bar("F")}</part></measure></score-timewise>'
)
CONTAINER = "<container><rootfiles><rootfile full-path='{}'/></rootfiles></container>"


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.xml", SMALL.encode("utf-8-sig")),
        ("a.xml", ('<?xml version="1.0" encoding="UTF-16"?>' + SMALL).encode("utf-16")),
        ("a.xml", ('\n <?xml version="1.0" encoding="ISO-8859-1"?>' + SMALL).encode("latin-1")),
        ("a.xml", SMALL.replace("><", ">\r\n\t<").encode()),
        ("a.xml", TIMEWISE.encode()),
        ("A.MUSICXML", b'<!DOCTYPE score-partwise PUBLIC "-//Recordare//DTD" "partwise.dtd">' + SMALL.encode()),
        ("no suffix", SMALL.encode()),
        ("a.mxl", zipped({"META-INF/container.xml": CONTAINER.format("b.xml"), "a.xml": "<a/>", "b.xml": SMALL})),
        ("a.mxl", zipped({"META-INF/container.xml": CONTAINER.format("it's.xml"), "it's.xml": SMALL.encode("utf-16")})),
        ("a.xml", zipped({"a.musicxml": SMALL})),
    ],
    ids=range(10),
)
def test_ways_of_saving_give_the_same_chart(saved, name, data):
    assert load_chart(saved(data, name)) == load_chart(saved(SMALL, "clean.musicxml"))


LAUGHS = '<!DOCTYPE a [<!ENTITY a "ha"><!ENTITY b "&a;&a;&a;">]><score-partwise>&b;</score-partwise>'


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: b"", "empty"),
        (lambda: SMALL[:-30], "XML is broken"),
        (lambda: "<html/>", "not a MusicXML score"),
        (lambda: score(part(note("C4"))), "no chord symbols"),
        (lambda: score(), "no chord symbols"),
        (lambda: LAUGHS, "entities"),
        (lambda: zipped({"a.xml": SMALL})[:-40], "damaged"),
        (lambda: zipped({"a.txt": "x"}), "no MusicXML score"),
        (lambda: zipped({"a.xml": b" " * 16_000_001}), "unzipped, it is over the limit of 16 MB"),
        (lambda: b" " * 8_000_001, "limit of 8 MB"),
        (lambda: score(part(*[bar("C")] * 2001)), "2000 bars"),
        (lambda: score(part(bar("C") + CLOSE.replace("/>", ' times="99999999"/>'))), "2000 bars"),
        (lambda: score(part(bar("C"), harmony("C", "mystic"))), "bar 2: unknown chord kind 'mystic'"),
        (lambda: score(part(harmony("C", "other", "xyz"))), "bar 1: unknown chord 'Cxyz'"),
        (lambda: score(part(bar("H"))), "bar 1: unknown chord root"),
        (lambda: SMALL.replace(">12<", ">0<"), "bar 1: <divisions>"),
        (lambda: SMALL.replace(">48<", ">nan<"), "bar 1: <duration> holds 'nan'"),
        (lambda: score(part(meter(4, 0) + bar("C"))), "bar 1: 4/0"),
    ],
)
def test_bad_files_are_refused_by_name_and_cause(saved, make, cause):
    with pytest.raises(MilesError, match=rf"bad\.musicxml: .*{cause}"):
        load_chart(saved(make(), "bad.musicxml"))
