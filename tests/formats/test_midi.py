import struct

import pytest

from miles_bridge.errors import MilesError
from miles_bridge.formats.midi import MAX_BEATS, read_midi
from miles_bridge.music.midi_events import MidiEvent
from miles_bridge.music.notes import Note
from miles_bridge.music.take import Take, Tempo, Turn
from miles_bridge.takes.file import read_take, take_bytes, take_of
from tests.support import chart_of

NOTE = bytes.fromhex("00 90 3c 40  60 3c 00")


def chunk(name, data):
    return name + struct.pack(">L", len(data)) + data


def track(events):
    return chunk(b"MTrk", events + bytes.fromhex("00 ff 2f 00"))


def header(tracks, kind=1, division=96, more=b""):
    return chunk(b"MThd", struct.pack(">3H", kind, tracks, division) + more)


@pytest.fixture
def read(tmp_path):
    def read(data):
        (tmp_path / "a.mid").write_bytes(data)
        return read_midi(tmp_path / "a.mid")

    return read


def test_unknown_chunks_and_a_longer_header_are_skipped(read):
    alien = chunk(b"XFIH", b"odd" + track(NOTE))
    song = read(header(2, more=b"\1\2") + alien + track(NOTE) + chunk(b"none", b"") + track(NOTE) + alien + b"\0")
    assert [t.events for t in song.tracks] == [(MidiEvent(0, (0x90, 60, 64)), MidiEvent(1, (0x90, 60, 0)))] * 2


def test_the_last_time_signature_on_a_beat_holds(read):
    signatures = bytes.fromhex("00 ff 58 04 04 02 18 08  00 ff 58 04 03 02 18 08")
    assert read(header(1) + track(signatures)).meters == ((0, (3, 4)),)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (header(2) + track(NOTE) + chunk(b"XFIH", b""), "cut short"),
        (header(1) + track(NOTE)[:-3], "cut short"),
        (header(1)[:9], "cut short"),
        (header(2, kind=2) + track(NOTE) * 2, "type 2"),
        (header(1, division=0xE728) + track(NOTE), "SMPTE"),
        (header(1, division=0) + track(NOTE), "damaged.*no ticks"),
    ],
    ids=range(6),
)
def test_refusals(read, data, cause):
    with pytest.raises(MilesError, match=cause):
        read(data)


def test_a_take_opens_past_the_limits_for_other_files(tmp_path, monkeypatch):
    monkeypatch.setattr("miles_bridge.formats.midi.MAX_BYTES", 2000)
    turns = tuple(Turn("player", 1024 * n, 1024, 256 * n, 256) for n in range(MAX_BEATS // 1024 + 2))
    pressure = tuple(MidiEvent(n / 4, (0xD0, n % 128)) for n in range(1000))
    take = Take(chart_of(), "sideman", 1, "", (Tempo(0, 120),), turns, pressure, (Note(MAX_BEATS + 4, 1, 60),))
    (tmp_path / "long.mid").write_bytes(take_bytes(take))
    assert read_take(tmp_path / "long.mid") == take
    outline = take_of(read_midi(tmp_path / "long.mid", sides=False), "long")
    assert (outline.turns, outline.player_events) == (turns, ())
    (tmp_path / "long.mid").write_bytes(take_bytes(take)[:-20])
    with pytest.raises(MilesError, match="cut short"):
        read_midi(tmp_path / "long.mid", sides=False)


def test_a_later_bar_is_found_by_the_files_meters_and_keeps_the_tempo_in_force(read):
    three_four, four_four = "00 ff 58 04 03 02 18 08", "82 20 ff 58 04 04 02 18 08"
    song = read(header(1) + track(bytes.fromhex(three_four + four_four + "00 ff 51 03 0f 42 40") + NOTE))
    later = song.since(song.downbeat(3))
    assert (later.tempos, later.meters, later.tracks[0].events[0].beat) == ((Tempo(0, 60),), ((0, (4, 4)),), -4)
