from fractions import Fraction
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from miles_bridge.analysis.engraving import engraved
from miles_bridge.analysis.notation import passages_musicxml, take_musicxml
from miles_bridge.formats.charts import load_chart
from miles_bridge.music.chart import Key
from miles_bridge.music.grid import quantised
from miles_bridge.music.notes import Note, shifted
from miles_bridge.music.swing import swung
from tests.analysis.builders import NASTY, take_of
from tests.support import chart_of, run_of

SEMITONES = dict(zip("CDEFGAB", (0, 2, 4, 5, 7, 9, 11), strict=True))
TYPES = {"breve": 8, "whole": 4, "half": 2, "quarter": 1, "eighth": 0.5, "16th": 0.25, "32nd": 0.125}


def parts(musicxml):
    return ElementTree.fromstring(musicxml).findall("part")


def beats(part, note):
    return Fraction(int(note.findtext("duration")), int(part.findtext(".//divisions")))


def sounded(part):
    """(onset, length, pitch) with ties joined."""
    notes, at = [], Fraction(0)
    for note in part.iter("note"):
        if note.find("tie[@type='stop']") is not None:
            notes[-1][1] += beats(part, note)
        elif (pitch := note.find("pitch")) is not None:
            key = SEMITONES[pitch.findtext("step")] + int(pitch.findtext("alter", "0"))
            notes.append([at, beats(part, note), key + 12 * int(pitch.findtext("octave")) + 12])
        at += beats(part, note)
    return [tuple(note) for note in notes]


def values(measure):
    return [
        ("rest " if note.find("rest") is not None else "") + note.findtext("type") + "." * len(note.findall("dot"))
        for note in measure.iter("note")
    ]


def names(part):
    return [p.findtext("step") + {"1": "#", "-1": "b"}.get(p.findtext("alter"), "") for p in part.iter("pitch")]


def test_swung_eighths_are_written_even_and_triplets_as_triplets():
    line = (*swung(run_of([65, 67, 69, 70])), *run_of([72, 74, 75], 2, step=1 / 3), Note(3, 1, 77))
    player, miles = parts(take_musicxml(take_of(line, shifted(line, 16))))
    assert values(player[0]) == ["eighth"] * 7 + ["quarter"]
    assert [beam.text for beam in player.iter("beam")] == ["begin", "end"] * 2 + ["begin", "continue", "end"]
    assert [tuplet.get("type") for tuplet in player.iter("tuplet")] == ["start", "stop"]
    assert [onset for onset, _, _ in sounded(miles)] == [16, 16.5, 17, 17.5, 18, Fraction(55, 3), Fraction(56, 3), 19]


def test_values_show_the_middle_of_the_bar():
    line = swung([Note(0, 0.5, 65), Note(0.5, 1, 67), Note(1.5, 1.5, 69), Note(7, 1, 70)])
    player, _ = parts(take_musicxml(take_of(line)))
    assert values(player[0]) == ["eighth", "quarter", "eighth", "quarter", "rest quarter"]
    assert values(player[1]) == ["rest half", "rest quarter", "quarter"]


def test_notes_are_spelled_by_chord_and_direction():
    chart = chart_of("F7 | D7 | Bdim7 | C", key=Key(5))
    line = run_of([63, 65, 68, 69, 66, 62, 66, 69, 68, 65, 62, 59, 69, 68, 67, 60], step=1)
    assert names(parts(take_musicxml(take_of(line, chart=chart)))[0]) == "Eb F G# A F# D F# A Ab F D B A Ab G C".split()  # noqa: SIM905


def test_a_pickup_and_a_last_landing_get_bars_of_their_own():
    take = take_of(run_of([65, 67, 69], -1) + run_of([72, 74], 15.5), turns=1, feel="straight")
    player, miles = parts(take_musicxml(take))
    assert player[0].get("implicit") == "yes"
    assert [pitch for _, _, pitch in sounded(player)] == [65, 67, 69, 72, 74]
    assert len(player.findall("measure")) == len(miles.findall("measure")) == 6


def test_chord_symbols_read_back_the_same(tmp_path):
    chart = chart_of(
        "C7b9 F7alt | Bbmaj7#11/D | G7sus4 C6/9 | NC Dm(maj7) | F#m7b5 B7#5#9 | Ebdim7 | A13b9 Cadd9 | Db9sus4 Abaug"
    )
    (path := tmp_path / "take.musicxml").write_bytes(take_musicxml(take_of(run_of([60], step=16), chart=chart)))
    assert [bar.chords for bar in load_chart(str(path)).bars] == [bar.chords for bar in chart.bars]


def test_titles_and_labels_stay_text():
    take = take_of(run_of([60]), chart=chart_of(title=NASTY + "\x07"))
    musicxml = passages_musicxml(take.chart.title, [(NASTY, take), ("2", take)])
    score = ElementTree.fromstring(musicxml)
    assert score.findtext("work/work-title").strip() == NASTY
    assert [mark.text for mark in score.iter("rehearsal")] == [NASTY, "2"]
    assert engraved(musicxml).count("<") == 1


GAPS = st.lists(st.tuples(st.floats(0.1, 3), st.floats(0.3, 1), st.integers(21, 108)), max_size=14)


def line_from(gaps, start, end):
    notes, at = [], start
    for gap, share, pitch in gaps:
        notes.append(Note(at, gap * share, pitch))
        at += gap
    return tuple(note for note in notes if note.end_beats < end)


@settings(max_examples=15)
@pytest.mark.parametrize("meter", [(4, 4), (3, 4), (5, 4), (2, 2), (6, 8), (7, 8)])
@given(call=GAPS, answer=GAPS)
def test_every_bar_adds_up_and_every_value_is_what_it_looks_like(meter, call, answer):
    chart = chart_of(meter=meter)
    turn = chart.beat_of(2)
    miles = line_from(answer, turn, 2 * turn - 0.3)
    take = take_of(line_from(call, 0, turn + 1), miles, chart=chart, bars=2)
    staves = parts(take_musicxml(take))
    for part in staves + parts(passages_musicxml("", [("", take)])):
        for measure in part.findall("measure[@implicit='no']"):
            assert sum(beats(part, note) for note in measure.iter("note")) == chart.bars[0].beats
        for note in part.iter("note"):
            if note.find("rest[@measure='yes']") is None:
                dotted = Fraction(TYPES[note.findtext("type")]) * Fraction(3, 2) ** len(note.findall("dot"))
                assert beats(part, note) == dotted * (Fraction(2, 3) if note.findall("time-modification") else 1)
        marks = [tuplet.get("type") for tuplet in part.iter("tuplet")]
        assert marks == ["start", "stop"] * (len(marks) // 2)
    if meter[1] <= 4:
        assert [pitch for _, _, pitch in sounded(staves[1])] == [n.pitch for n in quantised(shifted(miles, -turn), 120)]
