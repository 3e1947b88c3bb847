"""The bytes of a standard MIDI file's tracks.

mido makes an object of every message, which is too slow for a long take, and refuses a file for an odd meta event.
"""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable, Iterator

META = 0xFF
END_OF_TRACK = 0x2F
Message = tuple[int, ...] | bytes
"""A channel message, or the type byte and the data of a meta event."""

_SYSEX = (0xF0, 0xF7)
_SYSTEM_DATA_BYTES = {0xF1: 1, 0xF2: 2, 0xF3: 1}
_LONGEST_STEP_BACK = 2**20
_CUT_SHORT = "it is cut short"


def unwrapped(raw: bytes) -> bytes:
    """The MIDI file inside a RIFF file (.rmi), or else the bytes as they are."""
    at = 12 if raw.startswith(b"RIFF") and raw[8:12] == b"RMID" else len(raw)
    while at + 8 <= len(raw):
        length = int.from_bytes(raw[at + 4 : at + 8], "little")
        if raw.startswith(b"data", at):
            return raw[at + 8 : at + 8 + length]
        at += 8 + length + length % 2
    return raw


def text_of(meta: bytes) -> str:
    """The standard names no encoding: today's programs write UTF-8, and older ones Latin-1."""
    try:
        return unicodedata.normalize("NFC", meta[1:].decode())
    except UnicodeDecodeError:
        return meta[1:].decode("cp1252", errors="replace")


def track_chunks(raw: bytes) -> list[bytes]:
    """The data of each track that the header counts. The standard lets any other chunk stand between them."""
    tracks: list[bytes] = []
    start, count = 8 + int.from_bytes(raw[4:8]), int.from_bytes(raw[10:12])
    if not 14 <= start <= len(raw):
        raise ValueError(_CUT_SHORT)
    while len(tracks) < count:
        end = start + 8 + int.from_bytes(raw[start + 4 : start + 8])
        if end > len(raw):
            raise ValueError(_CUT_SHORT)
        if raw.startswith(b"MTrk", start):
            tracks.append(raw[start + 8 : end])
        start = end
    return tracks


def messages_in(track: bytes) -> Iterator[tuple[int, Message]]:
    """Each channel message and meta event with its tick. A data byte over 127 is read as 127."""
    at = tick = running = 0
    message: tuple[int, ...]
    try:
        while at < len(track):
            if (delta := track[at]) < 128:
                tick, at = tick + delta, at + 1
            else:
                delta, at = _delta(track, at)
                tick = max(tick + delta, 0)
            if (status := track[at]) >= 0x80:
                at += 1
            elif not (status := running):
                raise ValueError("a message has no status byte")
            if status < 0xF0:
                running = status
                message = (status, track[at]) if 0xC0 <= status < 0xE0 else (status, track[at], track[at + 1])
                at += len(message) - 1
                if message[1] > 127 or message[-1] > 127:
                    message = (status, *(min(byte, 127) for byte in message[1:]))
                yield tick, message
            elif status == META:
                kind = track[at : at + 1]
                length, at = _number(track, at + 1)
                yield tick, kind + track[at : at + length]
                at += length
            elif status in _SYSEX:
                at = sum(_number(track, at))
            else:
                at += _SYSTEM_DATA_BYTES.get(status, 0)
    except IndexError:
        raise ValueError(_CUT_SHORT) from None
    if at > len(track):
        raise ValueError(_CUT_SHORT)


def _delta(track: bytes, at: int) -> tuple[int, int]:
    """Some exporters step back in time, with a negative number in 28, 32 or 64 bits."""
    number, end = _number(track, at, longest=10)
    bits = 28 if end - at <= 4 else 32 if end - at == 5 else 64
    if number.bit_length() >= bits and (back := -number % 2**bits) < _LONGEST_STEP_BACK:
        return -back, end
    if end - at > 5:
        raise ValueError("a time or length has too many bytes")
    return number, end


def _number(track: bytes, at: int, longest: int = 5) -> tuple[int, int]:
    """A variable-length number, and where it ends."""
    number, end = 0, at
    while (byte := track[end]) > 127:
        number, end = (number | byte & 127) << 7, end + 1
        if end - at >= longest:
            raise ValueError("a time or length has too many bytes")
    return number | byte, end + 1


def track_chunk(messages: Iterable[tuple[int, Message]]) -> bytes:
    """A whole track, from messages in the order of their ticks."""
    data, last_tick, running = bytearray(), 0, 0
    for tick, message in messages:
        _add_number(data, tick - last_tick)
        last_tick = tick
        if isinstance(message, bytes):
            data.extend((META, message[0]))
            _add_number(data, len(message) - 1)
            data += message[1:]
            running = 0
        else:
            data.extend(message[1:] if message[0] == running else message)
            running = message[0]
    data.extend((0, META, END_OF_TRACK, 0))
    return b"MTrk" + len(data).to_bytes(4) + data


def _add_number(data: bytearray, number: int) -> None:
    if number > 127:
        for shift in range((number.bit_length() - 1) // 7 * 7, 0, -7):
            data.append(number >> shift & 127 | 128)
        number &= 127
    data.append(number)
