import subprocess
import sys

import pytest

from miles_bridge.errors import MilesError
from miles_bridge.formats.charts import bundled_tunes, load_chart, song_titles
from miles_bridge.music.chart import Key
from tests.formats.scores import grid
from tests.support import chart_of

LENGTHS = {"blues": 12, "minor-blues": 12, "rhythm-changes": 32, "summertime": 16, "ornithology": 32, "modal": 32}


@pytest.mark.parametrize("name", bundled_tunes())
def test_bundled_tunes_need_no_guess(name):
    chart = load_chart(name)
    assert (chart.title, chart.guesses, chart.melody) == (bundled_tunes()[name], (), ())
    assert len(chart.bars) == LENGTHS.get(name, len(chart.bars) // 4 * 4)
    assert chart.tempo_bpm


def test_the_default_tune_is_a_blues_in_f_and_loads_without_heavy_imports():
    assert load_chart("blues").bars == chart_of().bars
    code = "import sys, miles_bridge.formats.charts as c; c.load_chart('blues');"
    code += "print({'music21', 'numpy'} & {*sys.modules})"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"


def test_a_tune_is_found_by_its_title():
    assert load_chart("billie's bounce") == load_chart("billies-bounce")
    assert song_titles("Minor Blues") == ["Minor Blues in C"]


@pytest.mark.parametrize(
    ("tune", "key", "expected", "first"),
    [
        ("blues", "Bb", Key(10), "Bb7"),
        ("minor-blues", "F#", Key(6, True), "F#m7"),
        ("minor-blues", "F major", Key(2, True), "Dm7"),
    ],
)
def test_key(tune, key, expected, first):
    chart = load_chart(tune, key=key)
    assert (chart.key, grid(chart).split()[0]) == (expected, first)


def test_key_on_a_chart_that_names_none_says_where_it_started(typed):
    chart = typed("| Dm7 | G7 | Cmaj7 | % |", key="Eb")
    assert grid(chart) == "Fm7 | Bb7 | Ebmaj7 | Ebmaj7"
    assert "from C major" in chart.guesses[0]


@pytest.mark.parametrize(
    ("source", "options", "cause"),
    [
        ("bluse", {}, "did you mean 'blues'"),
        ("missing.musicxml", {}, "missing.musicxml: no such file"),
        (".", {}, "folder"),
        ("x" * 5000, {}, "not the name of a file|no such file"),
        ("blues", {"song": "Misty"}, "holds only 'Blues in F'"),
        ("blues", {"key": "H"}, "unknown key"),
        ("blues", {"key": "C", "transpose": 2}, "not both"),
        ("blues", {"transpose": 99}, "-24 to 24"),
    ],
    ids=range(8),
)
def test_refusals(source, options, cause):
    with pytest.raises(MilesError, match=cause):
        load_chart(source, **options)


def test_another_programs_file_gets_advice(saved):
    with pytest.raises(MilesError, match="export the chart as MusicXML"):
        load_chart(saved(b"PK\x03\x04", "tune.musx"))
