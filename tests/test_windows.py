"""A short set on the real Windows wheels, under Wine. It shows function, not timing."""

import os

import mido
import pytest
import soundfile

from miles_bridge.takes.file import read_take
from miles_bridge.takes.journal import PATTERN
from tests.rig.running import until
from tests.rig.wine import Wine
from tests.support import needs

MUSICXML = """<score-partwise><work><work-title>Été</work-title></work>
<part-list><score-part id="P"><part-name/></score-part></part-list>
<part id="P"><measure number="1"><attributes><divisions>1</divisions></attributes>
<harmony><root><root-step>E</root-step><root-alter>-1</root-alter></root><kind>dominant</kind></harmony>
<note><rest/><duration>4</duration></note></measure></part></score-partwise>"""
QUICK = ("Dm7 | G7", "--trade", "1", "--tempo", "240")


@pytest.fixture
def wine(tmp_path):
    needs("wine", "setarch")
    if not (machine := os.environ.get("MILES_WINDOWS")):
        pytest.skip("MILES_WINDOWS does not name a folder made by tests/rig/build-windows")
    wine = Wine(machine, tmp_path)
    yield wine
    wine.close()


@pytest.mark.parametrize(
    ("name", "text", "chord"),
    [("Été 枯葉.txt", "Cm7 | B♭7\r\n", "Bb7"), ("Été 枯葉.musicxml", MUSICXML, "Eb7")],
    ids=["typed", "xml"],
)
def test_a_chart_with_a_non_ascii_name_opens_from_a_share(wine, tmp_path, name, text, chord):
    (tmp_path / name).write_text(text, encoding="utf-8")
    assert chord in wine.miles("sheet", rf"{wine.share()}\{name}")


def test_answer_and_render_on_a_share(wine, tmp_path):
    call = [mido.Message(kind, note=pitch, time=240) for pitch in (65, 68, 70, 72) for kind in ("note_on", "note_off")]
    mido.MidiFile(tracks=[mido.MidiTrack(call)]).save(tmp_path / "Zoë.mid")
    share = wine.share()
    wine.miles(
        "answer", "blues", rf"{share}\Zoë.mid", "--bars", "1-4", "--trade", "2", "--band", "-o", rf"{share}\答え.mid"
    )
    take = read_take(tmp_path / "答え.mid")
    assert take.player_notes and take.miles_notes
    wine.miles("render", rf"{share}\答え.mid")
    assert soundfile.read(tmp_path / "答え.wav")[0].std() > 0.01


def test_notation_finds_its_fonts(wine):
    script = (
        "import sys; from miles_bridge.analysis.engraving import engraved; print(len(engraved(sys.argv[1].encode())))"
    )
    assert int(wine.python("-c", script, MUSICXML).split()[-1]) > 1000


def test_a_killed_demo_is_recovered_by_the_next(wine, tmp_path):
    takes = tmp_path / "prises d'été"
    demo = ("demo", *QUICK, "--no-window", "--takes", rf"{wine.share()}\{takes.name}")
    killed = wine.start("-m", "miles_bridge", *demo)

    def has_answered():
        lines = b"".join(path.read_bytes() for path in takes.glob(PATTERN)).splitlines()
        return any(line.startswith(b'["Sounded"') and b'"miles"' in line for line in lines)

    until(has_answered, "MILES's notes in the journal", 120)
    killed.kill()
    killed.wait()
    assert not list(takes.glob("*.mid"))
    printed = wine.miles(*demo, "--choruses", "2")
    assert "Recovered" in printed and "Saved" in printed
    recovered, played = map(read_take, sorted(takes.glob("*.mid")))
    assert recovered.miles_notes and played.player_notes
    assert not list(takes.glob(PATTERN))


def test_the_start_menu_gets_a_launcher_and_loses_it(wine):
    """An empty file stands for the icon, which Qt draws. Wine wants an index after its name."""
    script = """
from pathlib import Path
from miles_bridge.app import launcher
launcher.icon_path = lambda: Path("icon.ico,0")
launcher.icon_path().touch()
launcher.add_launcher()"""
    wine.python("-c", script)
    (link,) = wine.machine.glob(
        "prefix/drive_c/users/*/AppData/Roaming/Microsoft/Windows/Start Menu/Programs/MILES.lnk"
    )
    assert b"python.exe" in link.read_bytes()
    assert "-m miles_bridge".encode("utf-16-le") in link.read_bytes()
    assert "Removed" in wine.miles("launcher", "--remove")
    assert not link.exists()
