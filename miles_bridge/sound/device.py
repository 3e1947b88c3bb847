"""The audio device, through miniaudio."""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import Any

import miniaudio
from miniaudio import Backend, ffi, lib

from miles_bridge.errors import MilesError

_PERIODS, _PERIOD_MS, _PULSE_PERIOD_MS = 3, 3, 6
"""What is asked for. JACK keeps its own period, and PulseAudio, which is another process, is given more slack."""
_SYSTEMS = {"darwin": [Backend.COREAUDIO], "win32": [Backend.WASAPI, Backend.DSOUND]}
_LINUX_SYSTEMS = [Backend.PULSEAUDIO, Backend.JACK, Backend.ALSA]
"""A sound server holds the card, so the card itself comes last."""
_BUSY = (lib.MA_BUSY, lib.MA_ALREADY_IN_USE)


def open_device(wanted: str | None, jack: bool) -> Device:
    """The device with `wanted` in its name, or else the system's own. Raises MilesError if there is none."""
    causes = []
    # One at a time, as miniaudio gives up on a list once a system starts, even if that has no device.
    for system in [Backend.JACK] if jack else _SYSTEMS.get(sys.platform, _LINUX_SYSTEMS):
        device = Device()
        try:
            device.open(system, wanted)
        except miniaudio.MiniaudioError as error:
            causes.append(error.args[-1])
            device.close()
        else:
            return device
    if jack:
        raise MilesError("no JACK server with playback ports is running")
    raise MilesError("the audio device is busy" if set(causes) & set(_BUSY) else "no audio device could be opened")


class Device(miniaudio.AbstractDevice):  # type: ignore[misc]
    """Stereo, at the device's own sample rate and period. It is set up here, as miniaudio's class buffers twice."""

    def __init__(self) -> None:
        super().__init__()
        self._unopened, self._device = self._device, None  # type: ignore[has-type]
        self.name, self.rate_hz = "", 0
        self.chosen = False
        """Whether it is the one that was wanted."""
        self.calls = self.period_frames = 0
        self._fill: Callable[[int], bytes] = lambda _: b""

    def open(self, system: Backend, wanted: str | None) -> None:
        self._context = self._make_context([system], miniaudio.ThreadPriority.REALTIME, "MILES Sound")
        listed = self._listed()
        chosen = _named(listed, wanted)
        config = lib.ma_device_config_init(lib.ma_device_type_playback)
        config.playback.format, config.playback.channels = miniaudio.SampleFormat.FLOAT32.value, 2
        config.playback.pDeviceID = listed[chosen][0] if chosen else ffi.NULL
        config.periodSizeInMilliseconds = _PULSE_PERIOD_MS if system == Backend.PULSEAUDIO else _PERIOD_MS
        config.periods, config.noFixedSizedCallback = _PERIODS, True
        config.dataCallback, config.pUserData = lib._internal_data_callback, (handle := ffi.new_handle(self))
        self._handle = handle
        if (result := lib.ma_device_init(self._context, ffi.addressof(config), self._unopened)) != lib.MA_SUCCESS:
            raise miniaudio.MiniaudioError("cannot open", result)
        self._device, self.rate_hz, self.chosen = self._unopened, self._unopened.sampleRate, bool(chosen)
        usual = next((name for name, (_, default) in listed.items() if default), "Default device")
        self.name = "JACK" if system == Backend.JACK else chosen or usual
        self._callback = _callback_slot(self._device)

    def names(self) -> tuple[str, ...]:
        """Those of all devices that are there now."""
        return ("JACK",) if self.name == "JACK" else tuple(self._listed())

    def offers(self, wanted: str) -> bool:
        return bool(_named(self._listed(), wanted))

    def play(self, fill: Callable[[int], bytes]) -> None:
        """`fill(count)` is called on the device's own thread, and returns that many frames or nothing."""
        self._fill = fill
        try:
            self.start(None)
        except miniaudio.MiniaudioError:
            raise MilesError("the audio device would not start") from None

    def rest(self) -> None:
        """Play silence without calling Python, which would cost more than all the rest of a waiting MILES.

        Stopping the device would save a little more, but starting it again takes too long for the first key.
        """
        self._callback[0] = _DO_NOTHING

    def wake(self) -> None:
        self._callback[0] = _CALL_PYTHON

    def _data_callback(self, _device: Any, output: Any, _input: Any, count: int) -> None:
        data = self._fill(count)
        ffi.memmove(output, data, len(data))
        self.calls, self.period_frames = self.calls + 1, count

    def _listed(self) -> dict[str, tuple[Any, bool]]:
        """Each device's id, and whether it is the default."""
        infos, count = ffi.new("ma_device_info**"), ffi.new("ma_uint32*")
        if lib.ma_context_get_devices(self._context, infos, count, ffi.NULL, ffi.NULL) != lib.MA_SUCCESS:
            return {}
        return (
            {
                ffi.string(info.name).decode(errors="replace"): (
                    ffi.new("ma_device_id*", info.id),
                    bool(info.isDefault),
                )
                for info in infos[0][0 : count[0]]
            }
            if count[0]
            else {}
        )


def _named(listed: dict[str, Any], wanted: str | None) -> str | None:
    """The shortest name that holds `wanted`."""
    return min((name for name in listed if wanted and wanted.casefold() in name.casefold()), key=len, default=None)


_CALL_PYTHON = ffi.cast("void*", lib._internal_data_callback)
_DO_NOTHING = ffi.cast("void*", ffi.addressof(lib, "ma_device_is_started"))
"""A C function that only reads its first argument, the device. miniaudio has already silenced the buffer."""


def _callback_slot(device: Any) -> Any:
    """Where the device keeps its callback, which the binding does not name. If not found, resting does nothing."""
    words = ffi.cast("void**", device)
    before_user_data = range(ffi.offsetof("ma_device", "pUserData") // ffi.sizeof("void*"))
    return next((words + index for index in before_user_data if words[index] == _CALL_PYTHON), ffi.new("void**"))
