from dataclasses import replace

import pytest

from miles_bridge.errors import MilesError
from miles_bridge.formats.chart_writer import save_chart
from miles_bridge.formats.charts import bundled_tunes, load_chart
from miles_bridge.music.chart import Bar, Change, Key
from miles_bridge.music.chords.grammar import parse_chord
from miles_bridge.music.notes import Note
from miles_bridge.recognition.daw_chart import waiting_chart
from tests.support import chart_of

SUFFIXES = (".txt", ".musicxml")


def read_back(chart, path):
    save_chart(chart, path, "blues")
    return load_chart(str(path))


def bar(meter, section, *changes):
    return Bar(tuple(Change(beat, parse_chord(symbol)) for beat, symbol in changes), meter, section)


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_the_bundled_tunes_read_back_the_same(tmp_path, suffix):
    for name in bundled_tunes():
        chart = load_chart(name)
        assert read_back(chart, tmp_path / f"tune{suffix}") == chart


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_an_awkward_chart_reads_back_the_same(tmp_path, suffix):
    bars = (
        bar((4, 4), "Intro", (0, "N.C.")),
        bar((4, 4), "", (0, "C7alt"), (1.5, "F#m7b5/A"), (3, "Bb13sus4")),
        bar((7, 8), "Solos", (0, "Ebm(maj9)"), (2, "Ab6/9")),
        bar((3, 4), "Coda", (0, "Gdim7"), (2, "D5")),
        bar((3, 4), "", (0, "D5")),
    )
    fields = {"title": "<Ünder> & | över", "composer": "A. N. Other", "key": Key(3, True), "tempo_bpm": 97.5}
    chart = replace(chart_of(**fields, feel="straight", style="bossa"), bars=bars)
    assert read_back(chart, tmp_path / f"tune{suffix}") == chart


def test_text_keeps_doubt_and_musicxml_the_melody(tmp_path):
    chart = chart_of("C | G7", key=Key(0))
    doubtful = replace(chart, bars=(chart.bars[0], Bar((Change(0, parse_chord("G7"), doubtful=True),))))
    assert read_back(doubtful, tmp_path / "tune.txt") == doubtful
    sung = replace(chart, melody=(Note(0.5, 1.25, 61), Note(3, 2.5, 70), Note(6, 1, 70)))
    assert read_back(sung, tmp_path / "tune.musicxml") == sung


def test_the_source_is_never_replaced_under_any_name(tmp_path):
    source, link = tmp_path / "mine.txt", tmp_path / "link.txt"
    source.write_text("| C | G7 | # my remark")
    link.hardlink_to(source)
    for path in (source, link):
        with pytest.raises(MilesError, match="came from"):
            save_chart(chart_of(), path, str(source))
    assert source.read_text() == "| C | G7 | # my remark"


def test_what_cannot_be_saved_says_why(tmp_path):
    with pytest.raises(MilesError, match=r"\.txt or \.musicxml"):
        save_chart(chart_of(), tmp_path / "tune.pdf", "blues")
    with pytest.raises(MilesError, match="no chords yet"):
        save_chart(waiting_chart(), tmp_path / "tune.txt", "daw")
