"""What real iReal Pro songs, scores and MIDI files hold, and simple readers get wrong."""

import struct

import pytest

from miles_bridge.app.recorded_calls import RecordedCalls
from miles_bridge.formats.chart_titles import best_title
from miles_bridge.formats.charts import load_chart, song_titles
from miles_bridge.formats.midi import read_midi
from miles_bridge.formats.midi_tracks import track_chunk
from miles_bridge.protocol.settings import Settings
from tests.formats.scores import (
    CLOSE,
    bar,
    direction,
    harmony,
    ireal_link,
    ireal_song,
    note,
    part,
    rest,
    roots,
    score,
    words,
)


@pytest.mark.parametrize(
    "music",
    [
        "[*AC |C ][*BD |<*66  Fine>D ][*CE |<D.C. al Fine>E Z",
        "[*AC |C ][*BD |<*-5Fine>D ][*CE |<D.C. al Fine>E Z",
        "[*AC |C ][*BD |D <  Fine -->>][*CE |<D.C. al Fine>E Z",
        "[*AC |C ][*BD |D ][*C<*74Fine>E |<D.C. al Fine>E Z",
        "[*AC |C |*BD |<Fine>D |*CE |<D.C. al Fine>E Z",
        "[*AC |<soft < loud>C ][*BD |<Fine>D ][*CE |<D.C. al Fine>E Z",
    ],
)
def test_ireal_words(music):
    assert roots(load_chart(ireal_link(ireal_song(music)))) == "C C D D E E C C D D"


def test_ireal_words_in_a_chords_quality_are_named():
    chart = load_chart(ireal_link(ireal_song("[A*m7 - Vamp* |F*x2* |C Z")))
    assert (roots(chart), len(chart.guesses)) == ("Am7 F C", 2)


@pytest.mark.parametrize("title", ["Long {}", "Long (Page {})", "Long - p.{}", "Long {}/2"])
def test_ireal_pages_are_one_song(title):
    link = ireal_link(ireal_song("[C |D Z", title.format(1)), ireal_song("[E |F Z", title.format(2)))
    assert (song_titles(link), roots(load_chart(link))) == (["Long"], "C D E F")
    assert roots(load_chart(link, song=title.format(2))) == "E F"


def test_ireal_copies_are_not_pages():
    link = ireal_link(ireal_song("[C |D Z", "Tune 1"), ireal_song("[C |D Z", "Tune 2"))
    assert song_titles(link) == ["Tune 1", "Tune 2"]


def test_titles_that_differ_in_a_vowel_sign():
    assert best_title("दिल ", ["दाल", "दिल"]) == 1


@pytest.mark.parametrize(
    "jump",
    [
        words("Head out: D.S. al Coda"),
        words("D.S. al Coda (last time only)"),
        words("D.S. al Coda") + words("last time"),
        words("Out head only, D.S. al Coda"),
    ],
)
def test_a_jump_for_the_head_out_stays_out_of_the_chorus(xml, jump):
    bars = bar("C", direction("<segno/>")), bar("D", words("To Coda")), bar("E"), bar("F", jump)
    assert roots(xml(*bars, bar("G", direction("<coda/>")))) == "C D E F"


@pytest.mark.parametrize("count", [1, 2, 4])
def test_lead_in_bars_without_chords_are_left_out(xml, count):
    assert roots(xml(*[note("C4")] * count, *map(bar, "CDEF"))) == "C D E F"


def test_an_empty_implicit_bar_takes_no_time_and_keeps_its_signs(saved):
    text = score(part(bar("C"), CLOSE, bar("D"))).replace('number="2"', 'number="X1" implicit="yes"')
    assert roots(load_chart(saved(text, "a.xml"))) == "C C D"


def test_a_part_missing_from_a_timewise_bar_rests(saved):
    start = "<attributes><divisions>12</divisions></attributes>"
    bars = [{"A": start + rest(), "B": start + bar("C")}, {"A": rest()}, {"A": rest(), "B": bar("D")}]
    measures = ("".join(f'<part id="{name}">{music}</part>' for name, music in parts.items()) for parts in bars)
    text = f"<score-timewise><measure>{'</measure><measure>'.join(measures)}</measure></score-timewise>"
    assert roots(load_chart(saved(text, "a.xml"))) == "C C D"


@pytest.mark.parametrize("implicit", ["yes", "no"])
@pytest.mark.parametrize("bar_rest", [rest(), rest().replace("<rest/>", '<rest measure="yes"/>')], ids=["4", "bar"])
def test_a_pickup_against_a_bar_rest(saved, bar_rest, implicit):
    tune = part(harmony("G") + note("G4", 1), harmony("C") + note("C5"), bar("D"), bar("E"))
    text = score(tune, part(bar_rest, rest(), rest(), rest(), name="P2"))
    assert roots(load_chart(saved(text.replace('number="1"', f'number="1" implicit="{implicit}"'), "a.xml"))) == "C D E"


def test_slashes_over_part_of_a_bar(xml):
    start, stop = (
        f'<attributes><measure-style><slash type="{t}"/></measure-style></attributes>' for t in ("start", "stop")
    )
    chart = xml(harmony("C") + note("C4", 2) + start + note("B4", 2), note("B4", 2) + stop + note("E4", 2))
    assert [(n.onset_beats, n.pitch) for n in chart.melody] == [(0, 60), (6, 64)]


def midi(*tracks):
    return b"MThd" + struct.pack(">L3H", 6, 1, len(tracks), 96) + b"".join(tracks)


def pitches(path, tracks=None):
    events = RecordedCalls.read(path, tracks, load_chart("blues"), Settings()).events
    return [(event.beat, event.message[1]) for event in events if event.message[0] & 0xF0 == 0x90]


@pytest.mark.parametrize("name", [[], [(0, b"\x03Seaboard")]])
def test_every_note_of_an_mpe_keyboard_is_heard(tmp_path, name):
    notes = [(96 * n + 90 * off, (0x91 - 16 * off + n, 60 + n, 80)) for n in range(15) for off in (0, 1)]
    (path := tmp_path / "a.mid").write_bytes(midi(track_chunk([]), track_chunk(name + notes)))
    assert pitches(path) == [(n, 60 + n) for n in range(15)]


def test_a_latin_1_track_name_in_a_riff_wrapper(tmp_path):
    data = midi(track_chunk([(0, b"\x03Fl\xfcgel"), (0, (0x90, 60, 80))]), track_chunk([(0, (0x90, 40, 80))]))
    (path := tmp_path / "a.rmi").write_bytes(b"RIFF\0\0\0\0RMIDdata" + struct.pack("<L", len(data)) + data)
    assert pitches(path, ["Flügel"]) == [(0, 60)]


@pytest.mark.parametrize("back", ["ffffff50", "8fffffff50", "ffffffff50", "81ffffffffffffffff50"])
def test_a_negative_delta_steps_back(tmp_path, back):
    data = bytes.fromhex(f"60903c50{back}903e5060904050")
    (path := tmp_path / "a.mid").write_bytes(midi(b"MTrk" + len(data).to_bytes(4) + data))
    assert [(e.beat, e.message[1]) for e in read_midi(path).tracks[0].events] == [(0.5, 62), (1, 60), (1.5, 64)]
