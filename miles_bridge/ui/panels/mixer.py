"""The mixer of the built-in sound: a level and a mute for each part, and the audio device."""

from __future__ import annotations

from PySide6.QtWidgets import QWidget

from miles_bridge.protocol.settings import DECLARED, kinds
from miles_bridge.protocol.settings.sound import FADERS
from miles_bridge.protocol.sound import SoundState
from miles_bridge.protocol.window import Ports
from miles_bridge.ui.widgets.fields import Choice, Dial, SessionLink, Tick, tick_unless_listed
from miles_bridge.ui.widgets.parts import tooltip

_SYSTEMS_OWN = {None: "The system's own"}


class Mixer:
    def __init__(self, session: SessionLink) -> None:
        self._session = session
        self._keyboards: tuple[str, ...] = ()
        self.faders: list[tuple[QWidget, QWidget]] = []
        for part, name in FADERS.items():
            heard = tick_unless_listed(session, "silent_parts", part, name)
            heard.setObjectName(f"hear {part}")
            heard.setToolTip("Clear this to mute the part")
            level = Dial(session, f"{part}_level", kinds.Share(), "{}%".format, reading_px=34)
            level.slider.setTracking(True)
            level.slider.setAccessibleName(f"Level of {name}")
            self.faders.append((heard, level))
        self.device = Choice(session, DECLARED["audio_device"], _SYSTEMS_OWN)
        self.own_sound = Tick("My keyboard has its own sound")
        self.own_sound.setToolTip(tooltip("MILES then leaves its keys silent, and remembers that for this keyboard"))
        self.own_sound.clicked.connect(self._leave_keys_silent)
        session.watch("silent_keyboards", lambda _: self._show_own_sound())
        self.show_sound(SoundState())

    def show_sound(self, sound: SoundState) -> None:
        self.device.offer({**_SYSTEMS_OWN, **{name: name for name in sound.devices}})
        self.device.stand_in(sound.device)

    def show_ports(self, ports: Ports) -> None:
        self._keyboards = ports.keyboards
        self._show_own_sound()

    def _show_own_sound(self) -> None:
        self.own_sound.setEnabled(bool(self._keyboards))
        self.own_sound.setChecked(any(name in self._session.settings.silent_keyboards for name in self._keyboards))

    def _leave_keys_silent(self, silent: bool) -> None:
        others = tuple(name for name in self._session.settings.silent_keyboards if name not in self._keyboards)
        self._session.change("silent_keyboards", (*others, *self._keyboards) if silent else others)
