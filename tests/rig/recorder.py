"""Recording what reaches JACK's first playback port, with the time of each period. It runs as its own process."""

import ctypes
import ctypes.util
import struct
import subprocess
import sys
from ctypes import CFUNCTYPE, c_int, c_uint32, c_ulong, c_void_p
from time import perf_counter

RATE = 48_000
_IS_INPUT, _NO_START_SERVER = 1, 1


class Recorder:
    def __init__(self, studio):
        import numpy as np

        self._path, self._frames = studio.folder / "playback.raw", studio.frames
        self._period = np.dtype([("time_s", "f8"), ("frame", "u4"), ("xruns", "u4"), ("audio", "f4", studio.frames)])
        self._process = subprocess.Popen(
            [sys.executable, __file__, self._path], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        assert self._process.stdout.readline()

    def periods(self, from_s=0.0, to_s=float("inf")):
        import numpy as np

        periods = np.memmap(self._path, self._period, "r", shape=self._path.stat().st_size // self._period.itemsize)
        return np.array(periods[slice(*np.searchsorted(periods["time_s"], [from_s, to_s]))])

    def audio(self, from_s=0.0, to_s=float("inf")):
        return self.periods(from_s, to_s)["audio"].ravel()

    def peak(self, from_s=0.0):
        return float(abs(self.audio(from_s)).max(initial=0.0))

    def close(self):
        self._process.communicate()


def pitch_of(audio):
    """The MIDI pitch whose period the sound repeats with."""
    import numpy as np

    likeness = np.fft.irfft(abs(np.fft.rfft(audio, 2 * len(audio))) ** 2)[: RATE // 30]
    likeness[: np.argmax(likeness < 0)] = 0
    peaks = (likeness[1:-1] > likeness[:-2]) & (likeness[1:-1] >= likeness[2:])
    lag = 1 + np.argmax(peaks & (likeness[1:-1] > 0.9 * likeness.max()))
    return round(69 + 12 * np.log2(RATE / lag / 440))


def _record(path):
    jack = ctypes.CDLL(ctypes.util.find_library("jack"))
    for name in ("client_open", "port_register", "port_get_buffer"):
        getattr(jack, f"jack_{name}").restype = c_void_p
    jack.jack_last_frame_time.restype = c_uint32
    client = c_void_p(jack.jack_client_open(b"Recorder", _NO_START_SERVER, None))
    kind = b"32 bit float mono audio"
    port = c_void_p(jack.jack_port_register(client, b"in", kind, c_ulong(_IS_INPUT), c_ulong(0)))
    xruns, written = [], []

    with open(path, "wb", buffering=0) as file:  # noqa: PTH123

        @CFUNCTYPE(c_int, c_uint32, c_void_p)
        def process(frames, _):
            head = struct.pack("dII", perf_counter(), jack.jack_last_frame_time(client), len(xruns))
            file.write(head + ctypes.string_at(jack.jack_port_get_buffer(port, frames), 4 * frames))
            if not written:
                written.append(True)
                print("recording", flush=True)
            return 0

        xrun = CFUNCTYPE(c_int, c_void_p)(lambda _: xruns.append(True) or 0)
        jack.jack_set_process_callback(client, process, None)
        jack.jack_set_xrun_callback(client, xrun, None)
        jack.jack_activate(client)
        assert not jack.jack_connect(client, b"system:monitor_1", b"Recorder:in")
        # With nothing connected to the playback port, its monitor would repeat the last period for ever.
        assert not jack.jack_connect(client, b"system:capture_1", b"system:playback_1")
        sys.stdin.read()
        jack.jack_client_close(client)


if __name__ == "__main__":
    _record(sys.argv[1])
