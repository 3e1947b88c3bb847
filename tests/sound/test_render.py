import sys
from dataclasses import replace

import pytest

from miles_bridge.cli.main import main
from miles_bridge.errors import MilesError
from miles_bridge.music.exchange import Controls
from miles_bridge.music.midi_events import MidiEvent, key_events
from miles_bridge.music.notes import Note
from miles_bridge.music.take import Take, Tempo, Turn
from miles_bridge.protocol.settings import Settings
from miles_bridge.sound.render import RATE_HZ, SUFFIXES, render
from miles_bridge.takes.file import take_bytes
from tests.sound.listening import level_db, onset_of, pitch_of, sine_font, soundfile
from tests.support import chart_of

TAKE = Take(
    chart_of("F7 | C7"),
    "sideman",
    1,
    "",
    (Tempo(0, 120), Tempo(4, 240)),
    (Turn("player", 0, 4, 0, 1), Turn("miles", 4, 4, 1, 1)),
    key_events([Note(-1, 0.5, 50), Note(1, 1, 72)]),
    (Note(6, 1, 76),),
    {"bass": (Note(2, 1, 45),), "drums": (Note(-1, 0.1, 37), Note(3, 0.1, 37)), "comping": (Note(5, 1, 64),)},
)
ONSETS_S = {"player": 0.5, "bass": 1.0, "drums": 1.5, "comping": 2.25, "miles": 2.5}


@pytest.fixture
def take(tmp_path):
    (path := tmp_path / "take.mid").write_bytes(take_bytes(TAKE))
    return path


def heard(take, folder, settings=None):
    render(take, folder / "out.wav", settings or Settings())
    return soundfile.read(folder / "out.wav")[0].T


@pytest.mark.parametrize("part", ONSETS_S)
def test_each_part_alone_starts_at_its_time_from_tick_0(take, part):
    others = ",".join(other for other in ONSETS_S if other != part)
    assert main(["render", str(take), "--mute", others]) == 0
    audio = soundfile.read(take.with_suffix(".wav"))[0].T
    assert onset_of(audio) / RATE_HZ == pytest.approx(ONSETS_S[part], abs=0.001)
    assert audio.shape[1] >= 3 * RATE_HZ
    assert level_db(audio[:, -1000:]) < -80


@pytest.mark.parametrize("suffix", [*SUFFIXES, ".WAV"])
def test_every_format_keeps_time_and_pitch(tmp_path, suffix):
    shares = []
    length_s = render(TAKE, out := tmp_path / f"tâke{suffix}", Settings(), progress=shares.append)
    audio = soundfile.read(out)[0].T
    assert audio.shape == (2, round(length_s * RATE_HZ))
    assert level_db(audio[:, :20_000]) < -80
    assert pitch_of(audio[:, 22_050:40_000]) == pytest.approx(72, abs=0.1)
    assert (shares, shares[-1], list(tmp_path.iterdir())) == (sorted(shares), 1, [out])


def test_the_voice_is_the_takes_and_the_mixers_levels_count_but_not_its_mutes(tmp_path):
    solo = replace(TAKE, player_events=(), band_notes={})
    sax = replace(solo, turns=(solo.turns[0], replace(solo.turns[1], controls=Controls(voice="sax"))))
    usual = heard(solo, tmp_path)
    assert (heard(solo, tmp_path, Settings(voice="sax", silent_parts=("miles",))) == usual).all()
    assert abs(heard(sax, tmp_path)[:, : 3 * RATE_HZ] - usual[:, : 3 * RATE_HZ]).max() > 0.02
    assert level_db(heard(solo, tmp_path, Settings(miles_level=0.35))) == pytest.approx(level_db(usual) - 12, abs=0.3)


def test_a_band_that_another_process_plays_sounds_the_same(tmp_path, monkeypatch):
    alone = heard(TAKE, tmp_path)
    monkeypatch.setattr("miles_bridge.sound.offline._WORTH_A_PROCESS", 0)
    monkeypatch.setattr("os.cpu_count", lambda: 2)
    assert abs(heard(TAKE, tmp_path) - alone).max() < 1e-4
    monkeypatch.setattr("miles_bridge.sound.offline.__name__", "miles_bridge.no_such_module")
    with pytest.raises(MilesError, match="renders the band stopped"):
        heard(TAKE, tmp_path)


def test_a_pedal_from_before_the_start_holds_and_a_key_never_released_fades(tmp_path):
    settings = Settings(soundfont=str(sine_font(tmp_path / "sine.sf2")))
    events = (MidiEvent(-1, (0xB0, 64, 127)), *key_events([Note(0, 0.5, 69)]), MidiEvent(7, (0x90, 60, 80)))
    audio = heard(replace(TAKE, player_events=events, band_notes={}), tmp_path, settings)
    assert level_db(audio[:, 80_000:88_000]) > -30
    assert level_db(audio[:, -100:]) < -70


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["-o", "out.aiff"], "must end in .wav, .flac, .ogg or .mp3"),
        (["-o", "nowhere/out.wav"], "cannot be written (No such file or directory)"),
        (["--mute", "tuba"], "--mute takes any of"),
        (["-o", "old.wav", "--soundfont", "take.mid"], "is not a sound font"),
    ],
)
def test_bad_input_gets_one_message_and_changes_no_file(take, monkeypatch, capsys, words, cause):
    monkeypatch.chdir(take.parent)
    (old := take.with_name("old.wav")).write_text("kept")
    assert main(["render", str(take), *words]) == 1
    assert cause in capsys.readouterr().err
    assert (set(take.parent.iterdir()), old.read_text()) == ({take, old}, "kept")


def test_a_file_that_was_not_named_is_not_replaced(take, capsys):
    take.with_suffix(".wav").write_text("kept")
    assert main(["render", str(take)]) == 1
    assert "already there" in capsys.readouterr().err


def test_without_the_sampler_it_says_so(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "soundfile", None)
    with pytest.raises(MilesError, match="libraries are not available for"):
        render(TAKE, tmp_path / "out.wav", Settings())
