"""The timing process. It owns the ports and the clock, and never waits for anything but the time."""

from __future__ import annotations

import gc
import math
import os
import random
import signal
import socket
import sys
from contextlib import ExitStack
from time import perf_counter, sleep

from miles_bridge.app.processes.channel import Channel
from miles_bridge.app.processes.pacing import NEAR_S, SPIN_S, ask_for_priority, wait_until
from miles_bridge.app.processes.sound_line import SoundSender
from miles_bridge.drivers.midi_system import MidiSystem, NativeLog, plain_name
from miles_bridge.drivers.ports import MidiPorts
from miles_bridge.drivers.reader import Reader
from miles_bridge.engine.bridge import Bridge
from miles_bridge.engine.daw_presence import DawPresence
from miles_bridge.engine.input.echo import Stamped
from miles_bridge.engine.scheduler import Outlet
from miles_bridge.engine.sound_switch import SoundSwitch
from miles_bridge.engine.sync.link import Link
from miles_bridge.errors import MilesError
from miles_bridge.protocol.events import Notice
from miles_bridge.protocol.timing import Configuration, Quit, Refused, Restore, Setup, Sounding, Up
from miles_bridge.protocol.window import Ports

_WAITING_POLL_S = 0.012
"""Input keeps its true time however late it is polled. A slow poll delays only what sounds on a start's first beat."""
_LISTENING_POLL_S = 0.006
"""While MILES would sound a key."""
_PROMPT_POLL_S, _PRACTISING_S = 0.003, 30.0
"""In a take that MILES sounds or that follows a MIDI clock, and for some time after it has sounded a key."""
_EAGER_POLL_S = 0.0001
_STEP_S = 0.02
"""The longest that a take goes without a step, which also tells the sound what is coming."""
_SCAN_S = 0.5
_SCAN_GAP_S = 0.03
"""Ports are looked for when no note is due for this long, unless such a gap fails to come."""
_OUTLETS: tuple[Outlet, ...] = ("out", "band")
_NOTE_OFFS_S = 0.06
"""Time for the final note-offs to get through, even at large buffer sizes."""


def main(channel: Channel, sound_line: socket.socket) -> None:
    if sys.platform != "win32":
        # Out of the terminal's process group, it survives a kill of that group and can still release its notes.
        os.setsid()
    orders: list[object] = []
    try:
        while not orders:
            orders = channel.receive(wait_s=None)
        setup = orders.pop(0)
        if not isinstance(setup, Setup):
            return
        with NativeLog().capturing() as log, ExitStack() as closers:
            TimingLoop(channel, SoundSender(sound_line), setup, log, closers).run(orders)
    except MilesError as error:
        channel.send(Refused(str(error)))
    except EOFError:
        return
    channel.drain()


def _open_link(tempo_bpm: float) -> Link:
    from miles_bridge.drivers.link import LinkSession

    return LinkSession(tempo_bpm)


class TimingLoop:
    def __init__(self, channel: Channel, sound: SoundSender, setup: Setup, log: NativeLog, closers: ExitStack) -> None:
        self._channel, self._setup, self._log, self._closers = channel, setup, log, closers
        self._settings = setup.configuration.settings
        self._ports: MidiPorts | None = None
        self._listed: Ports | None = None
        self._midi_trouble = ""
        self._notices: list[Notice | Sounding] = []
        self._sound, self._switch = sound, SoundSwitch(self._notices.append)
        self._daw = DawPresence(setup.daw)
        self._touched_s = -math.inf
        self._scan_s = 0.0
        self._running = True
        signal.signal(signal.SIGTERM, lambda *_: self._quit())
        ask_for_priority()
        self._scan()
        if "midi" in setup.required and self._ports is None:
            raise MilesError(self._midi_trouble)
        for role in ("in", "out", "band"):
            if role in setup.required and self._ports is not None and (trouble := self._ports.trouble(role)):
                raise MilesError(trouble)
        self._bridge = Bridge(setup.configuration, self._send, _open_link, random.Random())

    def run(self, orders: list[object]) -> None:
        gc.freeze()
        bridge = self._bridge
        self._route_sound()
        self._flush()
        self._channel.send(Up())
        try:
            while self._running:
                for order in orders:
                    self._obey(order)
                incoming, chords = self._poll()
                bridge.step(perf_counter(), incoming, chords)
                self._flush()
                orders = self._rest(self._send_or_rest())
        finally:
            bridge.stop()
            self._flush()
            if self._ports is not None:
                sleep(_NOTE_OFFS_S)

    def _rest(self, until_s: float) -> list[object]:
        """Wait for orders and poll for input until then, and on for as long as the bridge rests."""
        readers, now_s = self._ports.readers() if self._ports else [], perf_counter()
        poll_s, receive, rests = self._poll_s(now_s), self._channel.receive, self._bridge.rests
        wait_s = min(poll_s, max(until_s - now_s, 0.0))
        while not (orders := receive(wait_s)):
            if readers is None or not wait_s or any(map(Reader.has_news, readers)):
                break
            if not rests(now_s := perf_counter()) and (wait_s := min(poll_s, until_s - now_s)) <= 0:
                break
        return orders

    def _poll(self) -> tuple[list[Stamped], list[Stamped]]:
        """What has come from the player and the DAW's transport, and from the chord track."""
        if (ports := self._ports) is None:
            return [], []
        incoming = ports.poll()
        if not self._daw.there and (ports.daw or self._bridge.peers):
            self._watch_daw(seen=True)
            self._route_sound()
        if incoming and self._bridge.sound.heard:
            if any(message[0] < 0xF0 for _, message in incoming):
                self._touched_s = incoming[-1][0]
            own = self._settings.silent_keyboards
            keyboards = ports.keyboard_of.items() if own else ()
            self._bridge.sound.audible = [entry for entry, name in keyboards if name in own or plain_name(name) in own]
        return incoming, ports.poll_chords()

    def _watch_daw(self, seen: bool) -> None:
        """Where the MIDI system does not tell what is connected, a DAW that was seen never leaves."""
        if (ports := self._ports) is not None:
            wired = not ports.tells_wires or bool(self._listed and self._listed.wires) or ports.connected("in")
            self._daw.update(perf_counter(), seen, wired or self._bridge.active)
            ports.daw = self._daw.there

    def _route_sound(self) -> None:
        synths = [outlet for outlet in _OUTLETS if self._ports and self._ports.connected(outlet)]
        self._bridge.sound.choose(self._switch.heard(perf_counter(), self._settings, self._daw.there, synths))

    def _poll_s(self, now_s: float) -> float:
        bridge, listed = self._bridge, self._listed
        if now_s < self._touched_s + _PRACTISING_S or (bridge.active and (bridge.sound.heard or bridge.clocked)):
            return _PROMPT_POLL_S
        sounds_keys = bridge.sound.heard and listed and (listed.keyboards or listed.wires)
        return _LISTENING_POLL_S if sounds_keys else _WAITING_POLL_S

    def _send_or_rest(self) -> float:
        """Send the next notes at their time if that is near, or else return when to take the next step."""
        bridge, now_s = self._bridge, perf_counter()
        poll_s, due_s = self._poll_s(now_s), bridge.next_send_s()
        if (free_until_s := due_s - 2 * NEAR_S) > now_s + NEAR_S:
            clock_s = bridge.awaited_clock_s()
            clear = min(due_s, clock_s) - now_s > _SCAN_GAP_S
            if now_s >= self._scan_s + (0.0 if clear else 2 * _SCAN_S):
                self._scan()
                self._watch_daw(seen=bool(bridge.peers))
                self._route_sound()
                return now_s
            step_s = max(min(bridge.next_step_s(), now_s + _STEP_S), now_s + _PROMPT_POLL_S)
            return min(step_s, free_until_s, max(clock_s, now_s + _EAGER_POLL_S))
        limit_s = now_s + poll_s + 2 * NEAR_S
        while True:
            # Nobody hears a release that is a moment late, so only a press is worth a spin.
            wait_until(due_s, SPIN_S if bridge.presses_by(due_s + NEAR_S) else 0.0)
            bridge.send_next(perf_counter())
            due_s = bridge.next_send_s()
            if due_s > min(perf_counter() + NEAR_S, limit_s):
                return now_s

    def _obey(self, order: object) -> None:
        if isinstance(order, Quit):
            self._quit()
            return
        if isinstance(order, Restore):
            if self._ports is not None:
                self._ports.restore(order.wires)
            return
        if isinstance(order, Configuration):
            old, self._settings = self._settings, order.settings
            if (old.out_port, old.band_port) != (order.settings.out_port, order.settings.band_port):
                self._bridge.release_all()
            if self._ports is not None:
                self._ports.plug(order.settings)
            self._scan_s = 0.0
        self._bridge.obey(perf_counter(), order)  # type: ignore[arg-type]

    def _quit(self) -> None:
        self._running = False

    def _send(self, outlet: Outlet, message: tuple[int, ...]) -> None:
        if self._ports is not None:
            self._ports.send(outlet, message)

    def _flush(self) -> None:
        feed = self._bridge.sound
        if feed.heard and (self._bridge.active or feed.expects):
            self._bridge.foresee(perf_counter())
        if feed.outbox:
            self._sound.send(*feed.outbox)
            feed.outbox.clear()
        if self._bridge.outbox or self._notices:
            self._channel.send(*self._notices, *self._bridge.outbox)
            self._bridge.outbox.clear()
            self._notices.clear()

    def _scan(self) -> None:
        self._scan_s = perf_counter() + _SCAN_S
        if self._log.server_gone() and self._ports is not None:
            # Its clients cannot even be closed now. The session starts a fresh process, which waits for the server.
            self._closers.pop_all()
            self._ports, self._running = None, False
            self._notices.append(Notice("midi", "The MIDI server went away. MILES waits for it.", "error"))
            return
        if self._ports is None:
            self._open_midi()
        if self._ports is not None and (listed := self._ports.scan()) != self._listed:
            self._listed = listed
            self._channel.send(listed)

    def _open_midi(self) -> None:
        mode = self._setup.mode
        try:
            system = MidiSystem(self._settings.midi_api)
        except MilesError as error:
            self._scan_s += 1.0 if mode == "play" else float("inf")
            if not self._midi_trouble and mode == "play":
                self._notices.append(Notice("midi", f"MILES can reach no keyboard or DAW, as {error}.", "error"))
            self._midi_trouble = str(error)
            return
        self._closers.callback(system.close)
        self._ports = MidiPorts(system, mode != "demo", self._notices.append, finds=mode == "play")
        self._ports.daw = self._daw.there
        self._ports.plug(self._settings)
        self._notices.append(Notice("midi"))
