"""The direct reader and writer, against mido."""

import io
from contextlib import suppress
from itertools import accumulate

import mido
from hypothesis import given
from hypothesis import strategies as st

from miles_bridge.formats.midi_tracks import messages_in, track_chunk, track_chunks

DATA = st.integers(0, 127)
MESSAGES = st.one_of(
    st.tuples(st.sampled_from([0x80, 0x90, 0x9F, 0xA1, 0xB0, 0xEF]), DATA, DATA),
    st.tuples(st.sampled_from([0xC0, 0xDF]), DATA),
    st.binary(max_size=200).map(lambda text: b"\x06" + text),
)


@given(st.lists(st.tuples(st.integers(0, 2**27), MESSAGES)))
def test_mido_writes_the_same_bytes_and_they_read_back(timed):
    midi, file = mido.MidiFile(), io.BytesIO()
    midi.add_track().extend(
        mido.Message.from_bytes(message, delta)
        if isinstance(message, tuple)
        else mido.MetaMessage("marker", text=message[1:].decode("latin-1"), time=delta)
        for delta, message in timed
    )
    midi.save(file=file)
    messages = list(zip(accumulate(delta for delta, _ in timed), (message for _, message in timed), strict=True))
    assert track_chunk(messages) == file.getvalue()[14:]
    assert list(messages_in(*track_chunks(file.getvalue())))[:-1] == messages


def test_system_exclusive_and_odd_meta_events_keep_their_time_and_the_running_status():
    track = bytes.fromhex("00 90 3c 40  10 f0 02 01 f7  10 ff 59 02 63 07  10 3c ff")
    assert list(messages_in(track)) == [(0, (0x90, 60, 64)), (32, b"\x59\x63\x07"), (48, (0x90, 60, 127))]


@given(st.binary(max_size=40))
def test_any_bytes_give_whole_messages_or_a_value_error(track):
    with suppress(ValueError):
        for _, message in messages_in(track):
            assert isinstance(message, bytes) or (message[0] >= 0x80 and max(message[1:]) < 0x80)
