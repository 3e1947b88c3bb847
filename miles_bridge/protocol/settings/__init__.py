"""Everything that the user can set, from the command line, the settings file, the window or a pedal.

Each setting is declared once, in the file of its page. `declare.setting` says what a declaration holds.
"""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Literal

from miles_bridge.errors import MilesError
from miles_bridge.music.chart import Chart
from miles_bridge.music.exchange import Controls
from miles_bridge.music.notes import FASTEST_BPM, SLOWEST_BPM
from miles_bridge.protocol.settings.band import BandPage
from miles_bridge.protocol.settings.declare import RIG, Page, Setting, setting, settings_of
from miles_bridge.protocol.settings.kinds import Controllers
from miles_bridge.protocol.settings.partner import PartnerPage
from miles_bridge.protocol.settings.ports import PortsPage
from miles_bridge.protocol.settings.sound import SoundPage
from miles_bridge.protocol.settings.sync import SyncPage
from miles_bridge.protocol.settings.take import DEFAULT_BPM as DEFAULT_BPM
from miles_bridge.protocol.settings.take import SOLO as SOLO
from miles_bridge.protocol.settings.take import WHOLE_CHORUS as WHOLE_CHORUS
from miles_bridge.protocol.settings.take import TakePage
from miles_bridge.protocol.settings.window import WindowPage

Action = Literal["start", "stop", "last-chorus", "bar-one", "nudge-back", "nudge-forward", "panic", "next-partner"]
ACTIONS: dict[Action, str] = {
    "start": "Start",
    "stop": "Stop",
    "last-chorus": "Last chorus",
    "bar-one": "Bar 1",
    "nudge-back": "Back a bar",
    "nudge-forward": "On a bar",
    "panic": "Panic",
    "next-partner": "Next partner",
}
Mappable = str
"""What a MIDI CC can drive: an action, or a setting's knob."""


def mappable() -> dict[Mappable, str]:
    """Each with its label."""
    return dict([*ACTIONS.items(), *((name, knob.label) for name, knob in KNOBS.items())])


@dataclass(frozen=True, kw_only=True)
class LearnPage(Page):
    title = "MIDI learn"
    commands = RIG
    free_in_a_study = True

    cc: dict[Mappable, int] = setting({}, Controllers(mappable), "", "map a control to a MIDI CC; repeatable", "--cc")

    def check(self) -> None:
        if len(set(self.cc.values())) < len(self.cc):
            raise MilesError("one CC is mapped to two controls")


@dataclass(frozen=True, kw_only=True)
class Settings(PartnerPage, TakePage, SyncPage, BandPage, SoundPage, PortsPage, LearnPage, WindowPage):
    """The pages, in the order of the window's tabs. None means: as the chart says, or as suits the situation."""

    def __post_init__(self) -> None:
        for page in PAGES:
            page.check(self)

    @property
    def controls(self) -> Controls:
        return Controls(**{control.name: getattr(self, control.name) for control in fields(Controls)})

    def tempo_for(self, chart: Chart) -> float:
        """The tempo of MILES's own clock."""
        return min(max(self.tempo_bpm or chart.tempo_bpm or DEFAULT_BPM, SLOWEST_BPM), FASTEST_BPM)

    def changed(self, changes: Mapping[str, object]) -> "Settings":
        """A copy with `changes`, which are checked. If one setting is at fault, the error is a `SettingError`."""
        return replace(self, **{name: declared(name).checked(value) for name, value in changes.items()})

    def choosing(self, name: str, value: object) -> dict[str, object]:
        """The changes that a knob or a menu makes by giving one setting this value."""
        defaults = {other: DECLARED[other].default for other in DECLARED[name].resets}
        return {name: value} | {other: usual for other, usual in defaults.items() if getattr(self, other) != usual}


PAGES: tuple[type[Page], ...] = Settings.__bases__
DECLARED = {one.name: one for page in PAGES for one in settings_of(page)}
KNOBS = {one.knob: one for one in DECLARED.values() if one.knob}


def declared(name: str) -> Setting:
    if name not in DECLARED:
        raise MilesError(f"there is no setting called {name!r}")
    return DECLARED[name]
