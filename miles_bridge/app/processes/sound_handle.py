"""The main process's handle on the sound process, which runs only while sound is on."""

from __future__ import annotations

import socket
import time
from collections.abc import Callable

from miles_bridge.app.loop import Loop
from miles_bridge.app.processes.channel import Channel
from miles_bridge.app.processes.child import Child
from miles_bridge.app.processes.sound_line import open_line
from miles_bridge.protocol.events import Notice
from miles_bridge.protocol.settings import Settings
from miles_bridge.protocol.settings.sound import FADERS
from miles_bridge.protocol.sound import Mix, Release, SoundSetup, SoundState, silent_notice

_START_S = 15.0
"""How long it may take to start before the user is told. The first use of a large font takes some seconds."""
_HUNG_S, _HUNG_STARTING_S = 12.0, 60.0
"""After this long without a word it is replaced."""
_LEAVE_S = 3.0
"""How long it may take to close its device before it is killed."""
_FIRST_PAUSE_S, _LONGEST_PAUSE_S = 0.25, 30.0
"""Before a restart. The pause doubles while the process keeps stopping."""


class SoundProcess:
    """Passes on each change of state, and each fault once. One that stops is replaced. Use from the main thread."""

    def __init__(
        self,
        report: Callable[[Notice | SoundState], None],
        loop: Loop,
        line: tuple[socket.socket, socket.socket] | None = None,
    ) -> None:
        self._report = report
        self.line, self._far_end = line or open_line()
        """The end of the line that the timing process sends on."""
        self._child: Child | None = None
        self._leaving: Child | None = None
        self._followed: tuple[Settings, bool, str] | None = None
        self._setup: SoundSetup | None = None
        self._mix = Mix({})
        self._state = SoundState()
        self._notices: dict[str, Notice] = {}
        self._started_s = self._restart_s = self._heard_s = self._left_s = 0.0
        self._pause_s = _FIRST_PAUSE_S
        self.starting = False
        """Whether it has yet to play or to say why it cannot."""
        loop.watch(self, self.poll)

    @property
    def channel(self) -> Channel | None:
        return self._child.channel if self._child else None

    def follow(self, settings: Settings, on: bool, style: str = "swing") -> None:
        """Call as often as is handy. `style` is the chart's, which picks the bass and the kit."""
        if self._followed == (settings, on, style):
            return
        self._followed = (settings, on, style)
        mix = Mix({part: settings.gain(part) for part in FADERS}, settings.voice, settings.band_style or style)
        if mix != self._mix:
            self._mix = mix
            self._send(mix)
        setup = SoundSetup(settings.soundfont, settings.audio_device, settings.midi_api == "jack") if on else None
        if setup != self._setup:
            self._hang_up()
            self._setup, self._pause_s, self._restart_s, self.starting = setup, _FIRST_PAUSE_S, 0.0, on
            self._pass_on(SoundState())
            for topic in list(self._notices):
                self._pass_on(Notice(topic))
            self._start()

    def release(self) -> None:
        """Lift every key and pedal."""
        self._send(Release())

    def poll(self) -> None:
        if self._child is None:
            if time.monotonic() >= self._restart_s:
                self._start()
            return
        try:
            for news in self._child.channel.receive():
                self._heard_s = time.monotonic()
                self._pass_on(news)
        except EOFError:
            self._stopped(self._child)
            return
        if time.monotonic() > self._heard_s + (_HUNG_S if self._state.device else _HUNG_STARTING_S):
            self._stopped(self._child)
            return
        if time.monotonic() > self._started_s + _START_S:
            self._pause_s = _FIRST_PAUSE_S
            self._pass_on(Notice("sound-process"))
            if self.starting:
                self._pass_on(silent_notice("the audio device or the sound font is slow to open"))

    def end(self) -> None:
        self._hang_up()
        if self._leaving is not None:
            self._leaving.end(_LEAVE_S)
        self._leaving = self._setup = None

    def _hang_up(self) -> None:
        """The process then closes its device and exits."""
        if self._child is not None:
            self._child.channel.close()
            self._child, self._leaving, self._left_s = None, self._child, time.monotonic() + _LEAVE_S

    def _send(self, order: SoundSetup | Mix | Release) -> None:
        if self._child is not None:
            self._child.channel.send(order)

    def _start(self) -> None:
        """Not before the last process has let go of the device."""
        if self._leaving is not None and (not self._leaving.alive or time.monotonic() > self._left_s):
            self._leaving.end()
            self._leaving = None
        if self._setup is not None and self._leaving is None:
            self._child, self._started_s = Child("sound", sockets=(self._far_end,)), time.monotonic()
            self._heard_s = self._started_s
            self._child.channel.send(self._setup, self._mix)

    def _stopped(self, child: Child) -> None:
        crashed, self._child, self.starting = child.end(0.2), None, False
        self._pass_on(SoundState())
        if crashed:
            self._pass_on(Notice("sound-process", "The sound process stopped and was restarted.", "error"))
        self._restart_s, self._pause_s = time.monotonic() + self._pause_s, min(2 * self._pause_s, _LONGEST_PAUSE_S)

    def _pass_on(self, news: Notice | SoundState) -> None:
        if isinstance(news, SoundState):
            self.starting &= not news.device
            if news != self._state:
                self._state = news
                self._report(news)
            return
        last = self._notices.get(news.topic, Notice(news.topic))
        self.starting &= not (news.topic == "sound" and news.text)
        still_silent = news.topic == "sound" and news.level == last.level == "error"
        if news.text != last.text and not still_silent:
            self._notices[news.topic] = news
            self._report(news)
