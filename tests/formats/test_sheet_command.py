import json
import subprocess
import sys
from pathlib import Path

import pytest

from miles_bridge.errors import MilesError
from miles_bridge.formats.charts import bundled_tunes, load_chart, song_titles
from miles_bridge.music.chart import Key
from tests.formats.scores import grid, harmony, ireal_link, ireal_song, note, part, score
from tests.support import chart_of, miles

LEADSHEETS = Path(__file__).parents[2] / "leadsheets"
LENGTHS = {"blues": 12, "minor-blues": 12, "rhythm-changes": 32, "summertime": 16, "ornithology": 32, "modal": 32}


@pytest.mark.parametrize("name", bundled_tunes())
def test_bundled_tunes_need_no_guess_and_equal_their_musicxml(name):
    chart = load_chart(name)
    assert (chart.title, chart.guesses, chart.melody) == (bundled_tunes()[name], (), ())
    assert len(chart.bars) == LENGTHS.get(name, len(chart.bars) // 4 * 4)
    assert chart.tempo_bpm
    assert chart == load_chart(str(LEADSHEETS / f"{name}.musicxml"))


def test_the_default_tune_is_a_blues_in_f_and_loads_without_heavy_imports():
    assert {path.stem for path in LEADSHEETS.glob("*.musicxml")} == set(bundled_tunes())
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
        load_chart(saved(b"PK\x03\x04", "tune.mscz"))


def test_the_grid(saved):
    text = "Tune\n[Intro] | G7 |\n[A] |: C / / A7 | Dm7 G7 |1. C |2. 3/4 F |"
    assert miles("sheet", saved(text)).stdout.splitlines() == [
        "Tune",
        "6 bars, 4/4, C major, swing",
        "",
        "A   2 | C / / A7 | Dm7  G7  | C        |",
        "A   2 | C / / A7 | Dm7  G7  | 3/4 F    |",
        "",
        "Written bars as played: 2-4, 2-3, 5",
        "Not in the loop: 1",
        "MILES had to guess:",
        "  Bar 4: this ending has no repeat sign, but is repeated as if it had.",
    ]


def test_json(saved):
    sheet = json.loads(miles("sheet", saved("| Eb7 N.C. |"), "--json", "--transpose", "2").stdout)
    assert sheet["bars"][0]["beats"] == 4
    assert sheet["bars"][0]["chords"] == [
        {"beat": 0, "symbol": "F7", "root": 5, "tones": [5, 9, 0, 3], "bass": None},
        {"beat": 2, "symbol": "N.C.", "root": None, "tones": [], "bass": None},
    ]


def test_json_with_the_melody(saved):
    source = saved(score(part(harmony("C") + note("C4", 1) + note("E4", 3))), "a.xml")
    melody = json.loads(miles("sheet", source, "--json").stdout)["melody"]
    assert melody == [{"beat": 0, "beats": 1, "pitch": 60}, {"beat": 1, "beats": 3, "pitch": 64}]


def test_lists():
    link = ireal_link(ireal_song("[C   Z", "Um ♭"), ireal_song("[D   Z", "Dois"))
    assert miles("sheet", link, "--list").stdout == "Um ♭\nDois\n"
    assert miles("sheet", link, "--list", PYTHONIOENCODING="ascii").stdout == "Um ♭\nDois\n"
    assert [line.split()[0] for line in miles("tunes").stdout.splitlines()] == list(bundled_tunes())


def test_bad_input_gets_one_line(saved):
    result = miles("sheet", saved("| C | Qm7 |"))
    assert (result.returncode, result.stdout) == (1, "")
    assert result.stderr.endswith("chart.txt: line 1: bar 2: unknown chord 'Qm7'\n")
    assert result.stderr.count("\n") == 1
