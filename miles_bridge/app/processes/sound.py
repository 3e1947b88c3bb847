"""The sound process. Its main thread takes in orders and watches the device, whose own thread makes the sound.

It waits for a device if there is none. If its device stops, it exits, and the session starts another.
It repeats its state every few seconds, so that the session can tell if it hangs.
"""

from __future__ import annotations

import contextlib
import gc
import os
import select
import socket
import sys
import threading
from time import perf_counter
from typing import TYPE_CHECKING, Any

from miles_bridge.app.processes.channel import Channel
from miles_bridge.app.processes.sound_line import receive_orders
from miles_bridge.errors import MilesError
from miles_bridge.music.midi_events import is_press
from miles_bridge.protocol.events import Notice
from miles_bridge.protocol.sound import Play, SoundSetup, SoundState, silent_notice
from miles_bridge.sound.libraries import needing_libraries

if TYPE_CHECKING:
    from miles_bridge.sound.device import Device
    from miles_bridge.sound.player import Player

_RETRY_S, _CHECK_S, _LIST_S, _CLOSE_S = 2.0, 1.0, 5.0, 2.0
_BLOCK_FRAMES = 128
"""At 44.1 or 48 kHz, and in proportion above that."""
_AUDIO_PRIORITY = 4
"""Above every ordinary process, and below the timing process."""


def main(channel: Channel, line: socket.socket) -> None:
    _hide_native_output()
    line.setblocking(False)
    with contextlib.suppress(EOFError):
        while not (orders := channel.receive(wait_s=None)):
            pass
        try:
            _play(channel, line, orders.pop(0), orders)
        except MilesError as error:
            while True:
                channel.send(silent_notice(error))
                channel.receive(wait_s=_RETRY_S)
                receive_orders(line)


def _play(channel: Channel, line: socket.socket, setup: SoundSetup, orders: list[Any]) -> None:
    """Returns when another process should take over."""
    device = _await_device(channel, line, setup, orders)
    try:
        font, player = _load(channel, setup, device.rate_hz)
        player.orders.extend([*orders, *channel.receive()])
        SoundLoop(channel, line, setup, device, player, font).run()
    finally:
        # A client that just vanishes stalls all of JACK, but closing a device that has died can hang.
        watchdog = threading.Timer(_CLOSE_S, os._exit, [0])
        watchdog.start()
        device.close()
        watchdog.cancel()


def _hide_native_output() -> None:
    """ALSA, JACK and the sampler print their own complaints. Python's still show."""
    if sys.stderr is not None:
        sys.stderr = os.fdopen(os.dup(2), "w", buffering=1)
    for stream in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)


def _ask_for_audio_priority() -> None:
    """For this thread, unless its sound system has seen to that."""
    if sys.platform == "linux" and os.sched_getscheduler(0) == os.SCHED_OTHER:
        with contextlib.suppress(OSError):
            os.sched_setscheduler(0, os.SCHED_FIFO, os.sched_param(_AUDIO_PRIORITY))


def _await_device(channel: Channel, line: socket.socket, setup: SoundSetup, orders: list[object]) -> Device:
    with needing_libraries():
        from miles_bridge.sound.device import open_device
    while True:
        try:
            return open_device(setup.device, setup.jack)
        except MilesError as error:
            channel.send(silent_notice(error))
        orders += channel.receive(wait_s=_RETRY_S)
        receive_orders(line)


def _load(channel: Channel, setup: SoundSetup, rate_hz: int) -> tuple[str, Player]:
    with needing_libraries():
        from miles_bridge.sound.ensemble import Ensemble
        from miles_bridge.sound.fonts import unpacked_font
        from miles_bridge.sound.player import Player
    try:
        (name, folder), trouble = unpacked_font(setup.font), ""
    except MilesError as error:
        name, folder = unpacked_font(None)
        trouble = f"MILES plays with the font {name}, as {error}."
    channel.send(Notice("sound-font", trouble))
    return name, Player(Ensemble(folder, rate_hz, _BLOCK_FRAMES * max(rate_hz // 44100, 1), live=True))


class SoundLoop:
    def __init__(
        self, channel: Channel, line: socket.socket, setup: SoundSetup, device: Device, player: Player, font: str
    ) -> None:
        self._channel, self._line, self._wanted = channel, line, setup.device
        self._device, self._player, self._font = device, player, font
        self._state = SoundState()
        self._list_s = 0.0

    def run(self) -> None:
        device, player = self._device, self._player
        gc.freeze()
        # Keys that were struck while the font loaded are past. Pedals and scheduled notes still count.
        early = receive_orders(self._line)
        player.orders.extend(o for o in early if not (isinstance(o, Play) and not o.at_s and is_press(o.message)))
        device.play(self._fill)
        _ask_for_audio_priority()
        check_s, calls = perf_counter() + _CHECK_S, 0
        while True:
            if perf_counter() >= check_s:
                if device.calls == calls:
                    self._channel.send(silent_notice("the audio device stopped"))
                    return
                check_s, calls = perf_counter() + _CHECK_S, device.calls
                device.wake()
            if device.calls and perf_counter() >= self._list_s:
                if self._wanted and not device.chosen and device.offers(self._wanted):
                    return
                self._report()
            wait_s = max(check_s - perf_counter(), 0) if self._state.device else 0.005
            readers: list[socket.socket | Channel] = [self._line, self._channel]
            for reader in select.select(readers, [], [], wait_s)[0]:
                player.orders.extend(receive_orders(self._line) if reader is self._line else self._channel.receive())
                device.wake()

    def _fill(self, count: int) -> bytes:
        if not self._device.calls:
            _ask_for_audio_priority()
        data = self._player.frames(count, perf_counter())
        if not self._player.busy:
            self._device.rest()
            if self._player.orders:
                self._device.wake()
        return data

    def _report(self) -> None:
        device, self._list_s = self._device, perf_counter() + _LIST_S
        missing = self._wanted and not device.chosen and device.name != "JACK"
        period_ms = self._state.latency_ms or round(1000 * device.period_frames / device.rate_hz, 1)
        self._state = SoundState(device.name, device.names(), self._font, period_ms)
        text = f"MILES plays through {device.name}, as the audio device {self._wanted} is not there."
        self._channel.send(Notice("sound", text if missing else ""), self._state)
