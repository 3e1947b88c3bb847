import mido
import pytest

from miles_bridge.cli.main import main
from miles_bridge.takes.file import read_take


def solo(tmp_path, *words):
    path = tmp_path / "solo.mid"
    assert main(["solo", *words, "-o", str(path)]) == 0
    return read_take(path)


def test_miles_has_every_bar_of_whole_choruses(tmp_path, capsys):
    take = solo(tmp_path, "blues")
    assert ([bar.side for bar in take.bars], take.player_notes) == (["miles"] * 36, ())
    assert all(take.miles_notes_in(turn) for turn in take.turns)
    assert "36 bars by sideman" in capsys.readouterr().out


def test_alternatives_differ_and_routines_apply(tmp_path):
    take = solo(
        tmp_path,
        "C | Am | Dm | G7",
        "--choruses=2",
        "--alternatives=2",
        "--key-step=2",
        "--tempo=90",
        "--tempo-step=30",
        "--band",
    )
    assert read_take(tmp_path / "solo-2.mid").miles_notes != take.miles_notes
    assert [bar.bar.chords[0].chord.symbol for bar in take.bars[::4]] == ["C", "D"]
    assert [(tempo.beat, round(tempo.bpm)) for tempo in take.tempos] == [(0, 90), (16, 120)]
    assert {"MILES", "Bass", "Drums", "Comping"} < {track.name for track in mido.MidiFile(tmp_path / "solo.mid").tracks}


def test_it_never_replaces_a_file_of_the_users(tmp_path, capsys):
    (tmp_path / "mine.mid").write_bytes(b"mine")
    assert main(["solo", "blues", "-o", str(tmp_path / "mine.mid")]) == 1
    assert ("will not overwrite" in capsys.readouterr().err, (tmp_path / "mine.mid").read_bytes()) == (True, b"mine")


def test_options_of_trading_are_refused(tmp_path):
    with pytest.raises(SystemExit):
        main(["solo", "blues", "--trade", "8", "-o", str(tmp_path / "solo.mid")])
