import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from miles_bridge.errors import MilesError
from miles_bridge.formats.midi import MidiSong, Track, midi_bytes
from miles_bridge.music.midi_events import key_events
from miles_bridge.music.take import Tempo
from miles_bridge.partners.registry import check_partner, load_partner
from miles_bridge.takes.file import read_take
from tests.support import miles, run_of

THESIS = (
    "retrieval note-random note-oracle token-random markov-v1 markov-v2 oracle-v1 oracle-v2 shuffle transformer "
    "neural-net noterep-markov replay"
)
MANUAL = (Path(__file__).parents[2] / "docs" / "partners.md").read_text(encoding="utf-8")


def example(language):
    return re.search(f"```{language}\n(.*?)```", MANUAL, re.DOTALL)[1]


@pytest.fixture
def site(tmp_path):
    """A folder in which the manual's plug-in is installed, with one more entry point that tries a built-in name."""
    (tmp_path / "arpeggio.py").write_text(example("python"), encoding="utf-8")
    info = tmp_path / "licks-1.0.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: licks\nVersion: 1.0\nSummary: Chord tones\n")
    [(group, entries)] = tomllib.loads(example("toml"))["project"]["entry-points"].items()
    lines = [f"{name} = {target}" for name, target in {**entries, "replay": "arpeggio:Arpeggio"}.items()]
    (info / "entry_points.txt").write_text("\n".join([f"[{group}]", *lines]))
    return tmp_path


def test_the_list_has_the_default_the_thesis_and_then_plug_ins(site):
    lines = miles("partners", PYTHONPATH=str(site)).stdout.splitlines()
    assert [line.split()[0] for line in lines] == ["sideman", *THESIS.split(), "arpeggio"]
    assert [line for line in lines if "plug-in" in line] == [lines[-1]]
    assert lines[-1].endswith("Chord tones (plug-in from licks)")


@pytest.mark.parametrize("by_file", [True, False])
def test_the_manuals_plug_in_trades(site, by_file):
    call = run_of([72, 74, 75, 77, 72], step=3)
    song = MidiSong((Track("Piano", key_events(call)),), (Tempo(0, 120),))
    (site / "calls.mid").write_bytes(midi_bytes(song, "calls"))
    name, env = (f"{site / 'arpeggio.py'}:Arpeggio", {}) if by_file else ("arpeggio", {"PYTHONPATH": str(site)})
    done = miles("answer", "blues", site / "calls.mid", "-o", site / "out.mid", "--partner", name, **env)
    assert done.returncode == 0, done.stderr
    take = read_take(site / "out.mid")
    assert [note.onset_beats - 16 for note in take.miles_notes] == [note.onset_beats for note in call]
    assert all(note.pitch - 60 in take.changes.chord_at(note.onset_beats).tones for note in take.miles_notes)


def test_listing_and_checking_import_no_partner(tmp_path):
    (tmp_path / "loud.py").write_text("raise SystemExit('it ran')")
    script = (
        "import sys; from miles_bridge.partners.registry import *; partners(); check_partner('sideman');"
        "check_partner('loud.py:Loud'); print([m for m in sys.modules if 'numpy' in m or '.partners.' in m])"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, cwd=tmp_path)
    assert done.stdout.strip() == "['miles_bridge.partners.registry']"


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("Oracle_v2", "did you mean 'oracle-v2'"),
        ("", "'miles partners' lists them"),
        ("gone.py:Mine", "gone.py does not exist"),
        ("mine.py", "FILE.py:CLASS"),
        ("mine.py:", "FILE.py:CLASS"),
    ],
)
def test_a_bad_name_is_refused_with_its_cause(name, cause):
    with pytest.raises(MilesError, match=cause):
        check_partner(name)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("class Mine(:", "SyntaxError.*line 1"),
        ("import not_installed", "ModuleNotFoundError.*not_installed"),
        ("raise SystemExit(3)", "SystemExit: 3"),
        ("class Other: ...", "has no class Mine"),
        ("class Mine: ...", "not a class with an answer method"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, monkeypatch, source, cause):
    monkeypatch.setattr(sys, "path", [*sys.path])
    (tmp_path / "mine.py").write_text(source)
    with pytest.raises(MilesError, match=cause):
        load_partner(f"{tmp_path / 'mine.py'}:Mine")


def test_a_file_imports_its_neighbours_and_hides_no_module(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", [*sys.path])
    (tmp_path / "my_licks.py").write_text("SIZE = 3")
    (tmp_path / "random.py").write_text("import random, my_licks\nclass Mine:\n    answer = random.random")
    assert load_partner(f"{tmp_path / 'random.py'}:Mine").__name__ == "Mine"
