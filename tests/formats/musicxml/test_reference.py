"""Markup that the MusicXML 4.0 reference defines and few programs write."""

import pytest

from miles_bridge.errors import MilesError
from miles_bridge.formats.charts import load_chart, read_chart
from tests.formats.scores import (
    CLOSE,
    OPEN,
    bar,
    degree,
    direction,
    grid,
    harmony,
    meter,
    note,
    part,
    rest,
    roots,
    score,
)

CODA = "<symbol>coda</symbol>"


def numeral(root, kind):
    return f"<numeral><numeral-root>{root}</numeral-root></numeral><kind>{kind}</kind>"


def sound(**signs):
    return "<sound " + " ".join(f'{name.replace("_", "-")}="{value}"' for name, value in signs.items()) + "/>"


def metronome(more, count):
    return direction(f"<metronome><beat-unit>quarter</beat-unit>{more}<per-minute>{count}</per-minute></metronome>")


def ending(numbers, text):
    return f'<barline location="left"><ending number="{numbers}" type="start">{text}</ending></barline>'


@pytest.mark.parametrize(
    ("kind", "text", "degrees", "symbol"),
    [
        ("major-minor", None, degree(7, 0).replace("<degree-value>", '<degree-value symbol="major">'), "Cm(maj7)"),
        ("half-diminished", None, degree(5, 1, "alter"), "Cm7"),
        ("diminished-seventh", None, degree(7, 2, "alter"), "Cdim(maj7)"),
        ("diminished-seventh", None, degree(7, 0, "alter"), "Cdim7"),
        ("diminished", None, degree(7, -1), "Cdim7"),
        ("dominant", None, degree(9, "-1.0"), "C7b9"),
        ("dominant", None, degree(5, 1) + degree(5, 0, "subtract"), "C7#5"),
        ("other", None, degree(4, 0) + degree(7, 0), "C7sus4no5"),
        ("other", "quartal", degree(4, 0) + degree(7, 0), "C7sus4no5"),
    ],
)
def test_degrees(xml, kind, text, degrees, symbol):
    chart = xml(harmony("C", kind, text, degrees) + rest())
    assert (grid(chart), chart.guesses) == (symbol, ())


@pytest.mark.parametrize(
    ("content", "mode", "symbol"),
    [
        (numeral(5, "dominant") + numeral(2, "minor"), "major", "A7"),
        (numeral(1, "minor"), "dorian", "Dm"),
        (numeral(6, "major"), "minor", "F"),
        ("<function>b7</function><kind>dominant</kind>", "major", "Bb7"),
        ("<function>V</function><kind>major</kind><function>V</function><kind>major</kind>", "major", "D"),
    ],
)
def test_numerals(xml, content, mode, symbol):
    no_chord = '<harmony><root><root-step text="">C</root-step></root><kind>none</kind></harmony>'
    key = f"<key><fifths>0</fifths><mode>{mode}</mode></key>"
    assert roots(xml(f"<harmony>{content}</harmony>" + rest(), no_chord + rest(), attributes=key)) == f"{symbol} N.C."


def test_an_unknown_function_is_named(xml):
    with pytest.raises(MilesError, match="bar 1: unknown chord numeral 'Sp'"):
        xml("<harmony><function>Sp</function><kind>minor</kind></harmony>" + rest())


def test_the_chords_of_a_polychord_keep_their_own_degrees(xml):
    lower = "<root><root-step>C</root-step></root><kind>dominant</kind>" + degree(9, -1)
    assert xml(harmony("D", more=lower) + rest()).guesses == ("Bar 1: only D is read of two chords stacked as one.",)


@pytest.mark.parametrize("attribute", ['print-object="no"', 'type="implied"'])
def test_a_hidden_chord_is_played_only_where_no_other_is(xml, attribute):
    hidden = harmony("D").replace("<harmony", f"<harmony {attribute}")
    chart = xml(hidden + bar("C"), hidden + rest())
    assert (grid(chart), chart.guesses) == ("C | D", ("Bar 1: D is hidden or only implied, so C is played.",))


@pytest.mark.parametrize(
    ("bars", "order"),
    [
        (
            [bar("C", sound(fine="yes")) + CLOSE.replace("/>", ' after-jump="yes"/>'), bar("D", sound(dacapo="yes"))],
            "C C D C C",
        ),
        (
            [
                bar("G"),
                bar("C", sound(segno="a")),
                bar("D", sound(segno="b", fine="yes")),
                bar("E", sound(dalsegno="a")),
            ],
            "G C D E C D",
        ),
        (
            [
                bar("C", sound(tocoda="b")),
                bar("D", sound(tocoda="a")),
                bar("E", sound(dacapo="yes")),
                bar("F", sound(coda="a")),
            ],
            "C D E C D F",
        ),
        ([bar("G") + sound(forward_repeat="yes"), bar("C") + CLOSE], "G C C"),
        (
            [
                bar("G", beats=3) + OPEN.replace("left", "middle") + rest(1),
                bar("C", beats=3) + CLOSE.replace("right", "middle") + rest(1),
            ],
            "G C C",
        ),
        (
            [
                bar("C"),
                ending("1, 3", "1.") + bar("D") + CLOSE,
                ending("2, 4", "2.") + bar("E", sound(fine="yes")),
                bar("F", sound(dacapo="yes")),
            ],
            "C D C E F C E",
        ),
        (
            [
                bar("C", direction(f"<words>To </words>{CODA}")),
                bar("D", direction(f"<symbol>daCapo</symbol><words> al </words>{CODA}")),
                bar("E", direction(CODA)),
            ],
            "C D C E",
        ),
    ],
    ids=["after-jump", "two segnos", "two codas", "implied repeat", "mid-bar repeat", "endings", "symbols"],
)
def test_signs(xml, bars, order):
    assert roots(xml(*bars)) == order


def test_an_ending_is_played_as_often_as_its_number_says(xml):
    assert roots(xml(bar("C"), ending("1, 2", "1.") + bar("D") + CLOSE, ending("3", "2.") + bar("E"))) == "C D C D C E"


def test_a_jump_is_taken_on_the_passes_that_it_names(xml):
    chart = xml(bar("C", sound(fine="yes", time_only="3")), bar("D", sound(dacapo="yes", time_only="1,2")))
    assert (roots(chart), chart.guesses) == ("C D C D C", ())


def test_attributes_after_the_last_note_are_the_next_bars(xml):
    in_b_flat = "<attributes><transpose><chromatic>-2</chromatic></transpose></attributes>"
    chart = xml(bar("C") + meter(3) + in_b_flat, bar("C", beats=3))
    assert (roots(chart), [b.beats for b in chart.bars], chart.guesses) == ("C Bb", [4, 3], ())


def test_the_attributes_of_a_lower_staff_stay_there(xml):
    lower = (
        '<attributes><transpose number="2"><chromatic>-2</chromatic></transpose>'
        '<measure-style number="2"><measure-repeat type="start">1</measure-repeat></measure-style>'
        '<measure-style number="2"><slash type="start"/></measure-style></attributes>'
    )
    chart = xml(bar("C", beats=2) + harmony("D") + note("C4", 2), lower + note("D4"))
    assert (grid(chart), [n.pitch for n in chart.melody]) == ("C D@2 | D", [60, 62])


def test_a_meter_of_two_units(xml):
    time = "<time><beats>2</beats><beat-type>4</beat-type><beats>3</beats><beat-type>8</beat-type></time>"
    assert xml(f"<attributes>{time}</attributes>" + bar("C", beats=3.5)).bars[0].meter == (7, 8)


@pytest.mark.parametrize(
    "mark",
    [
        metronome("<beat-unit-tied><beat-unit>eighth</beat-unit></beat-unit-tied>", 140),
        metronome("<beat-unit-dot/><beat-unit-dot/>", 120),
        direction("<symbol>metNoteHalfUp</symbol><words> = 105</words>", 'tempo="210"'),
    ],
    ids=["tied", "dots", "symbol"],
)
def test_tempos_count_quarter_notes(xml, mark):
    assert xml(bar("C", mark)).tempo_bpm == 210


@pytest.mark.parametrize(
    ("swing", "feel"),
    [
        ("<straight/>", "straight"),
        ("<first>1</first><second>1</second>", "straight"),
        ("<first>2</first><second>1</second><swing-type>16th</swing-type>", "straight"),
        ("<first>2</first><second>1</second>", "swing"),
    ],
)
def test_only_uneven_eighths_swing(xml, swing, feel):
    assert xml(bar("C", f"<sound><swing>{swing}</swing></sound>")).feel == feel


def test_bars_have_their_printed_numbers(saved):
    text = score(part(bar("C"), bar("D"))).replace('number="1"', 'number="1" text="9"')
    assert read_chart(saved(text.replace('number="2"', 'number="2" text="10"'), "a.xml")).chart.written_bars == (9, 10)


def test_letters_that_the_dtd_names_are_kept(saved):
    text = '<!DOCTYPE score-partwise SYSTEM "partwise.dtd">' + score(part(bar("C")), title="&Eacute;tude")
    assert load_chart(saved(text, "a.xml")).title == "Étude"
