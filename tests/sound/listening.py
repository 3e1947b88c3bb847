"""Measuring audio, and making small sound fonts."""

import io
import struct

import numpy as np
import pytest

soundfile = pytest.importorskip("soundfile", reason="the sampler has no wheel for this platform")


def level_db(audio):
    return 10 * np.log10(np.mean(np.square(audio)) + 1e-20)


def pitch_of(audio, rate_hz=44100):
    """The strongest partial, as a MIDI pitch with its fraction."""
    mono = audio.sum(axis=0)
    spectrum = np.abs(np.fft.rfft(mono * np.hanning(len(mono)), 1 << 18))
    return 69 + 12 * np.log2(spectrum.argmax() * rate_hz / (1 << 18) / 440)


def onset_of(audio):
    """The first frame that is not silent."""
    return int(np.flatnonzero(np.abs(audio).max(axis=0) > 1e-4)[0])


def _chunk(name, data):
    return name + struct.pack("<I", len(data)) + data


def sine_font(path, programs=(0,), amplitude=0.5, compressed=False):
    """A font whose presets all loop one sine, in tune on key 69 once the preset's semitone is added."""
    sine = amplitude * np.sin(2 * np.pi * 440 * np.arange(44100) / 44100)
    if compressed:
        soundfile.write(packed := io.BytesIO(), sine, 44100, format="OGG")
        data = packed.getvalue()
    else:
        data = (sine * 32767).astype("<i2").tobytes()
    end, kind = (len(data), 0x11) if compressed else (len(sine), 1)
    count = len(programs)
    tables = {
        b"phdr": [struct.pack("<20s3H12x", b"sine", program, 0, bag) for bag, program in enumerate((*programs, 0))],
        b"pbag": [struct.pack("<2H", 2 * bag, 0) for bag in range(count + 1)],
        b"pmod": [bytes(10)],
        b"pgen": [struct.pack("<4H", 51, 1, 41, 0)] * count + [bytes(4)],
        b"inst": [struct.pack("<20sH", b"sine", bag) for bag in (0, 2)],
        b"ibag": [struct.pack("<2H", first, 0) for first in (0, 1, 2)],
        b"imod": [bytes(10)],
        b"igen": [struct.pack("<6H", 54, 1, 53, 0, 0, 0)],
        b"shdr": [struct.pack("<20s5IBb2H", b"sine", 0, end, 2205, 24255, 44100, 70, 0, 0, kind), bytes(46)],
    }
    pdta = b"".join(_chunk(name, b"".join(rows)) for name, rows in tables.items())
    lists = _chunk(b"LIST", b"sdta" + _chunk(b"smpl", data)) + _chunk(b"LIST", b"pdta" + pdta)
    path.write_bytes(_chunk(b"RIFF", b"sfbk" + lists))
    return path
