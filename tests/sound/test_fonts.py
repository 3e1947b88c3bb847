import random

import numpy as np
import pytest

from miles_bridge.errors import MilesError
from tests.sound.listening import level_db, pitch_of, sine_font

fonts = pytest.importorskip("miles_bridge.sound.fonts", reason="the sampler has no wheel for this platform")
from miles_bridge.sound.ensemble import Ensemble  # noqa: E402
from miles_bridge.sound.sf2 import SoundFont  # noqa: E402


def held(font, performer="player", key=69, blocks=12, live=False):
    ensemble = Ensemble(fonts.unpacked_font(str(font))[1], 44100, 1024, live)
    ensemble.send(0, performer, (0x90, key, 80))
    return np.hstack([ensemble.render() for _ in range(blocks)])


@pytest.mark.parametrize("compressed", [False, True])
def test_a_chosen_font_is_in_tune_and_loops_without_a_click(tmp_path, compressed):
    audio = held(sine_font(tmp_path / "my föńt.sf2", compressed=compressed), blocks=90)[:, 60_000:]
    assert pitch_of(audio) == pytest.approx(69, abs=0.02)
    assert np.abs(np.diff(audio, 2)).max() < 0.02 * np.abs(audio).max()


def test_a_quiet_font_is_as_loud_as_a_loud_one(tmp_path):
    quiet, loud = (level_db(held(sine_font(tmp_path / f"{a}.sf2", amplitude=a))) for a in (0.05, 0.9))
    assert quiet == pytest.approx(loud, abs=0.2)


def test_what_a_font_lacks_comes_from_the_bundled_one(tmp_path):
    bass = held(sine_font(tmp_path / "piano.sf2"), "bass", 45)
    assert np.array_equal(bass, held(fonts.bundled_font(), "bass", 45))
    assert level_db(bass) > -35


def test_samples_read_from_the_disk_start_like_those_in_memory(tmp_path, monkeypatch):
    monkeypatch.setattr(fonts, "_LIVE_MEMORY_BYTES", 0)
    font = sine_font(tmp_path / "large.sf2")
    assert np.allclose(held(font, blocks=20, live=True), held(font, blocks=20), atol=1e-4)


def test_a_better_installed_font_is_used_unless_it_is_broken(tmp_path, monkeypatch):
    monkeypatch.setattr(fonts, "_font_folders", lambda: [tmp_path, tmp_path / "absent"])
    (tmp_path / "FluidR3_GM.sf2").write_bytes(b"RIFF")
    assert fonts.unpacked_font(None)[0] == "TimGM6mb"
    sine_font(tmp_path / "MuseScore_General.sf3", compressed=True)
    assert fonts.unpacked_font(None)[0] == "MuseScore_General"


def test_the_cache_follows_a_changed_font_and_keeps_few(tmp_path):
    font = tmp_path / "font.sf2"
    folders = [fonts.unpacked_font(str(sine_font(font, range(count))))[1] for count in (1, 2, 3, 4)]
    assert [folder.exists() for folder in folders] == [False, True, True, True]


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: path.unlink(), "there is no sound font at"),
        (lambda path: path.write_text("not audio"), "is not a sound font"),
        (lambda path: path.write_bytes(path.read_bytes()[:5000]), "damaged or cut short"),
        (
            lambda path: path.write_bytes(sine_font(path, compressed=True).read_bytes().replace(b"OggS", b"junk")),
            "silent",
        ),
        (lambda path: sine_font(path, programs=(120,)), "none of the General MIDI instruments"),
    ],
)
def test_a_bad_font_is_refused_with_its_cause(tmp_path, spoil, cause):
    spoil(font := sine_font(tmp_path / "bad.sf2"))
    with pytest.raises(MilesError, match=cause):
        fonts.unpacked_font(str(font))


def test_a_font_too_large_for_memory_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(fonts, "_MAX_MEMORY_BYTES", 1000)
    with pytest.raises(MilesError, match="2 GB of memory"):
        fonts.unpacked_font(str(sine_font(tmp_path / "huge.sf2")))


def test_damaged_tables_give_zones_or_a_message(tmp_path):
    font, rng, refused = tmp_path / "font.sf2", random.Random(1), 0
    whole = sine_font(font).read_bytes()
    for _ in range(300):
        data = bytearray(whole)
        data[rng.randrange(whole.index(b"pdta"), len(whole))] = rng.randrange(256)
        font.write_bytes(data)
        try:
            assert all(fonts.sfz.region(zone, "a.wav") for zone in SoundFont(font).zones(0, 0))
        except MilesError:
            refused += 1
    assert 0 < refused < 300
