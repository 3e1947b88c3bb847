import struct

import pytest

from miles_bridge.errors import MilesError
from miles_bridge.formats.midi import read_midi
from miles_bridge.music.keys import MidiEvent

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
