import json

from miles_bridge.formats.charts import bundled_tunes
from tests.formats.scores import harmony, ireal_link, ireal_song, note, part, score
from tests.support import miles


def saved(folder, text, name="chart.txt"):
    (folder / name).write_text(text, encoding="utf-8")
    return folder / name


def test_the_grid(tmp_path):
    text = "Tune\n[Intro] | G7 |\n[A] |: C / / A7 | Dm7 G7 |1. C |2. 3/4 F |"
    assert miles("sheet", saved(tmp_path, text)).stdout.splitlines() == [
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


def test_json(tmp_path):
    sheet = json.loads(miles("sheet", saved(tmp_path, "| Eb7 N.C. |"), "--json", "--transpose", "2").stdout)
    assert sheet["bars"][0]["beats"] == 4
    assert sheet["bars"][0]["chords"] == [
        {"beat": 0, "symbol": "F7", "root": 5, "tones": [5, 9, 0, 3], "bass": None, "doubtful": False},
        {"beat": 2, "symbol": "N.C.", "root": None, "tones": [], "bass": None, "doubtful": False},
    ]


def test_json_with_the_melody(tmp_path):
    source = saved(tmp_path, score(part(harmony("C") + note("C4", 1) + note("E4", 3))), "a.xml")
    melody = json.loads(miles("sheet", source, "--json").stdout)["melody"]
    assert melody == [{"beat": 0, "beats": 1, "pitch": 60}, {"beat": 1, "beats": 3, "pitch": 64}]


def test_lists():
    link = ireal_link(ireal_song("[C   Z", "Um ♭"), ireal_song("[D   Z", "Dois"))
    assert miles("sheet", link, "--list").stdout == "Um ♭\nDois\n"
    assert miles("sheet", link, "--list", PYTHONIOENCODING="ascii").stdout == "Um ♭\nDois\n"
    assert [line.split()[0] for line in miles("tunes").stdout.splitlines()] == [*bundled_tunes(), "daw"]


def test_bad_input_gets_one_line(tmp_path):
    result = miles("sheet", saved(tmp_path, "| C | Qm7 |"))
    assert (result.returncode, result.stdout) == (1, "")
    assert result.stderr.endswith("chart.txt: line 1: bar 2: unknown chord 'Qm7'\n")
    assert result.stderr.count("\n") == 1
