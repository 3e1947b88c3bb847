"""The live player, on a manual clock."""

import random

import numpy as np
import pytest

from miles_bridge.protocol.sound import Mix, Play, Release, Withdraw
from tests.sound.listening import level_db, onset_of, pitch_of, sine_font

fonts = pytest.importorskip("miles_bridge.sound.fonts", reason="the sampler has no wheel for this platform")
from miles_bridge.sound.ensemble import Ensemble  # noqa: E402
from miles_bridge.sound.instruments import SEATS  # noqa: E402
from miles_bridge.sound.player import Player, StreamClock  # noqa: E402

ON, OFF, PEDAL = (0x90, 69, 80), (0x80, 69, 0), (0xB0, 64, 127)


class Speaker:
    def __init__(self, font=None, rate_hz=44100):
        self.player = Player(Ensemble(fonts.unpacked_font(font and str(font))[1], rate_hz, 128, live=True))
        self.rate_hz, self.now_s = rate_hz, 100.0

    def hear(self, seconds, *orders, period=441, late_s=lambda: 0.0):
        self.player.orders.extend(orders)
        data = b""
        for _ in range(round(seconds * self.rate_hz / period)):
            data += self.player.frames(period, self.now_s + late_s()).ljust(8 * period, b"\0")
            self.now_s += period / self.rate_hz
        return np.frombuffer(data, np.float32).reshape(-1, 2).T


@pytest.fixture
def sines(tmp_path):
    return sine_font(tmp_path / "sines.sf2", programs=(0, 11))


@pytest.mark.parametrize(("rate_hz", "period"), [(48000, 128), (44100, 441), (96000, 1024), (16000, 64)])
def test_a_scheduled_note_is_in_tune_and_on_its_sample_however_late_the_device_asks(sines, rate_hz, period):
    speaker, rng = Speaker(sines, rate_hz), random.Random(1)
    audio = speaker.hear(
        1, Play("miles", ON, 100.5037), period=period, late_s=lambda: rng.choice([0, rng.uniform(0, 0.002)])
    )
    assert onset_of(audio) == pytest.approx(0.5037 * rate_hz, abs=4)
    assert pitch_of(audio, rate_hz) == pytest.approx(69, abs=0.03)


def test_the_clock_follows_a_slow_device_and_one_that_drops_frames():
    clock = StreamClock(48000)
    calls = [call * 128 / 47990 + 0.03 * (call > 2000) for call in range(4000)]
    errors = [now_s - clock.start_of(128, now_s) for now_s in calls]
    assert max(errors[:2000] + errors[2200:]) < 0.0002


def test_a_key_sounds_at_once_and_ends_without_a_click(sines):
    speaker = Speaker(sines)
    speaker.hear(0.1)
    pressed, released = speaker.hear(0.5, Play("keys", ON)), speaker.hear(1.5, Play("keys", OFF))
    assert onset_of(pressed) < 4
    assert np.abs(np.diff(np.hstack([pressed, released])[:, 10_000:], 2)).max() < 0.02 * np.abs(pressed).max()
    assert not speaker.player.busy


@pytest.mark.parametrize("lift", [Play("keys", (0xB0, 64, 20)), Play("keys", (0xB0, 123, 0)), Release()])
def test_the_pedal_holds_a_note_until_it_is_lifted(sines, lift):
    speaker = Speaker(sines)
    audio = speaker.hear(1, Play("keys", PEDAL), Play("keys", ON), Play("keys", OFF, 100.1))
    assert level_db(audio[:, -4000:]) > -30
    assert level_db(speaker.hear(1, lift)[:, -4000:]) < -80


def test_withdrawing_drops_presses_and_releasing_spares_other_sources(sines):
    speaker = Speaker(sines)
    assert not speaker.hear(0.2, Play("miles", ON, 100.1), Withdraw(("miles",))).any()
    speaker.hear(0.2, Play("miles", (0x90, 76, 120)), Play("keys", ON))
    audio = speaker.hear(1, Play("miles", (0x90, 80, 120), 100.6), Release(("miles", "player")))
    assert pitch_of(audio[:, -8000:]) == pytest.approx(69, abs=0.05)


def test_presses_long_past_are_dropped(sines):
    assert not Speaker(sines).hear(0.1, Play("miles", ON, 99.0)).any()


def test_bend_and_expression_are_heard(sines):
    speaker = Speaker(sines)
    plain = speaker.hear(0.3, Play("miles", ON))
    shaped = speaker.hear(1.3, Play("miles", (0xE0, 0, 96)), Play("miles", (0xB0, 11, 64)))[:, -8000:]
    assert pitch_of(shaped) == pytest.approx(70, abs=0.05)
    assert level_db(plain) - level_db(shaped) == pytest.approx(12, abs=3)


def test_a_part_is_muted_without_a_click(sines):
    speaker = Speaker(sines)
    audio = np.hstack([speaker.hear(0.5, Play("miles", ON)), speaker.hear(1.5, Mix({"miles": 0.0}))])
    assert np.abs(np.diff(audio[:, 10_000:], 2)).max() < 0.02 * np.abs(audio).max()
    assert level_db(audio[:, -4000:]) < -90


def test_each_voice_is_another_instrument_on_the_other_side_from_the_player():
    speaker, heard = Speaker(), []
    for source, voice in [("keys", "line"), *(("miles", voice) for voice in SEATS["miles"].instruments)]:
        audio = speaker.hear(0.25, Mix({}, voice), Play(source, (0x90, 64, 80)))
        speaker.hear(2.5, Release())
        assert -29 < level_db(audio) < -20
        assert (level_db(audio[0]) > level_db(audio[1])) == (source == "keys")
        heard.append(audio.sum(axis=0))
    assert np.abs(np.corrcoef(heard) - np.eye(len(heard))).max() < 0.99


def test_everyone_at_full_force_does_not_clip_and_nothing_sticks():
    speaker = Speaker()
    presses = [Play(source, (0x90, key, 127)) for source in SEATS for key in range(36, 84, 3)]
    audio = speaker.hear(0.5, Mix({seat.fader: 2.0 for seat in SEATS.values()}), Play("player", PEDAL), *presses)
    assert 0.8 < np.abs(audio).max() < 0.9
    speaker.hear(15, Release(), period=4410)
    assert not speaker.player.busy
