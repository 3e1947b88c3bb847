"""The controls that are tucked away: a tab for each page of settings, with a field for each declaration."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QGridLayout, QLayout, QLineEdit, QScrollArea, QTabWidget, QVBoxLayout, QWidget

from miles_bridge.music.backing import CHANNELS
from miles_bridge.protocol.settings import ACTIONS, DECLARED, PAGES, Action, LearnPage, Mappable, kinds, mappable
from miles_bridge.protocol.settings.band import BandPage
from miles_bridge.protocol.settings.declare import Page
from miles_bridge.protocol.settings.sound import SoundPage
from miles_bridge.protocol.settings.sync import SyncPage
from miles_bridge.protocol.settings.take import TakePage
from miles_bridge.protocol.settings.window import WindowPage
from miles_bridge.protocol.window import Act, Learn, LoopBars, Ports
from miles_bridge.ui.panels.mixer import Mixer
from miles_bridge.ui.shortcuts import SHORTCUTS, keys_of
from miles_bridge.ui.widgets.fields import Choice, SessionLink, Tick, field_for
from miles_bridge.ui.widgets.parts import Button, Panel, label, row, scrolling

Line = tuple[str | QWidget, QWidget | QLayout]

ROUTINE, SOUND = "Routine", SoundPage.title
_OF_A_ROUTINE = (
    *("key_step", "random_key", "tempo_step_bpm", "later_trades", "swap_lead"),
    *("head_choruses", "head_out_choruses", "play_melody", "choruses"),
)
"""These have a tab of their own."""
_LINES_IN_A_COLUMN = 5
_LINES_IN_TWO_COLUMNS = 14


def _page(all_lines: Sequence[Line]) -> QWidget:
    count = min(-(-len(all_lines) // _LINES_IN_A_COLUMN), 2 if len(all_lines) <= _LINES_IN_TWO_COLUMNS else 3)
    length = -(-len(all_lines) // count)
    columns = [all_lines[start : start + length] for start in range(0, len(all_lines), length)]
    page = QWidget()
    grid = QGridLayout(page)
    grid.setContentsMargins(4, 6, 6, 0)
    grid.setVerticalSpacing(4)
    grid.setHorizontalSpacing(8)
    for index, lines in enumerate(columns):
        first = 3 * index
        grid.setColumnStretch(first + 1, 1)
        if index:
            grid.setColumnMinimumWidth(first - 1, 4)
        for line, (text, control) in enumerate(lines):
            if text:
                grid.addWidget(label(text, "muted") if isinstance(text, str) else text, line, first)
            place = (line, first + 1, 1, 1) if text else (line, first, 1, 2)
            if isinstance(control, QLayout):
                grid.addLayout(control, *place)
            else:
                if isinstance(text, str):
                    (control.focusProxy() or control).setAccessibleName(text)
                grid.addWidget(control, *place)
    grid.setRowStretch(grid.rowCount(), 1)
    return page


class SettingsPanel(Panel):
    def __init__(self, session: SessionLink) -> None:
        super().__init__()
        self._session = session
        self._learning = ""
        self._learn_buttons: dict[Mappable, Button] = {}
        self._ports: list[tuple[str, Choice]] = []
        self.tabs = QTabWidget()
        self.mixer = Mixer(session)
        self.passage = QLineEdit(placeholderText="the whole tune", maxLength=20)
        self.passage.setToolTip("Written bars, such as 5-8. You can also drag over them in the chart")
        self.passage.editingFinished.connect(self._loop)
        self._looped = ""
        self._known_ports = Ports()
        self._unfilled: dict[str, Callable[[], list[Line]]] = {}
        for page in PAGES:
            self._unfilled |= {ROUTINE: self._routine} if page is TakePage else {}
            self._unfilled[page.title] = partial(self._lines, page)
        for title in self._unfilled:
            self.tabs.addTab(scrolling(QWidget()), title)
        self.tabs.currentChanged.connect(self._fill_tab)
        self.tabs.setCornerWidget(self.close_button())
        self.setFocusProxy(self.tabs)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(8, 4, 6, 4)
        layout.addWidget(self.tabs)
        session.watch("cc", lambda _: self.show_learning(self._learning))

    def showEvent(self, event: QShowEvent) -> None:
        self._fill_tab()

    def _fill_tab(self) -> None:
        """Only when it is first seen, since making them all would hold up the start."""
        if (lines := self._unfilled.pop(self.tab, None)) and isinstance(area := self.tabs.currentWidget(), QScrollArea):
            area.setWidget(_page(lines()))
            self.show_ports(self._known_ports)
            self.show_learning(self._learning)

    def _routine(self) -> list[Line]:
        return [*self._fields(_OF_A_ROUTINE), ("Loop bars", self.passage)]

    def _lines(self, page: type[Page]) -> list[Line]:
        names = [name for name, one in DECLARED.items() if one.page is page and name not in _OF_A_ROUTINE]
        lines = [*self._fields(names), *self._extras(page)]
        if page is SoundPage:
            return [*self.mixer.faders[:3], *lines[::2], *self.mixer.faders[3:], *lines[1::2]]
        return lines

    @property
    def tab(self) -> str:
        return self.tabs.tabText(self.tabs.currentIndex())

    def show_tab(self, title: str) -> None:
        self.tabs.setCurrentIndex([self.tabs.tabText(index) for index in range(self.tabs.count())].index(title))

    def show_passage(self, passage: tuple[int, int] | None) -> None:
        self._looped = "{}-{}".format(*passage) if passage else ""
        self.passage.setText(self._looped)

    def _loop(self) -> None:
        """The box goes back to what is looped, until the session says otherwise."""
        typed, modified = self.passage.text(), self.passage.isModified()
        self.passage.setText(self._looped)
        if modified and (numbers := re.findall(r"\d+", typed)):
            self._session.send(LoopBars((int(numbers[0]), int(numbers[-1]))))
        elif modified and not typed.strip():
            self._session.send(LoopBars(None))

    def _fields(self, names: Sequence[str]) -> list[Line]:
        lines: list[Line] = []
        for setting in map(DECLARED.__getitem__, names):
            if setting.label and setting.on_page:
                control = field_for(self._session, setting)
                lines.append(("" if isinstance(control, Tick) else setting.label, control))
                if isinstance(setting.kind, kinds.Port) and isinstance(control, Choice):
                    self._ports.append((setting.kind.role, control))
        return lines

    def _extras(self, page: type[Page]) -> list[Line]:
        """What a page shows besides its settings."""
        if page is SyncPage:
            return [("Nudge", row(self._nudge("nudge-back"), self._nudge("nudge-forward")))]
        if page is SoundPage:
            return [("Audio device", self.mixer.device), ("", self.mixer.own_sound)]
        if page is BandPage:
            channels = ", ".join(f"{part} on {channel + 1}" for part, channel in CHANNELS.items())
            return [("Channels", label(channels.capitalize()))]
        if page is WindowPage:
            return [(keys_of(name), label(shortcut.text)) for name, shortcut in SHORTCUTS.items()]
        return self._learn() if page is LearnPage else []

    def _nudge(self, action: Action) -> Button:
        tip = f"Move the form ({keys_of(action)})"
        return Button(ACTIONS[action], lambda: self._session.send(Act(action)), tip=tip)

    def _learn(self) -> list[Line]:
        lines: list[Line] = []
        for control, text in mappable().items():
            learn = Button("", partial(self._toggle_learning, control), tip="Click, then move a pedal or knob")
            learn.setObjectName(f"learn {control}")
            learn.setCheckable(True)
            forget = Button("×", partial(self._forget, control), "quiet", f"Forget the CC for {text}")
            forget.setObjectName(f"forget {control}")
            self._learn_buttons[control] = learn
            buttons = row(learn, forget, spacing=0)
            buttons.setStretch(0, 1)
            lines.append((text, buttons))
        return lines

    def _toggle_learning(self, control: Mappable) -> None:
        self._session.send(Learn(None if self._learning == control else control))

    def _forget(self, control: Mappable) -> None:
        self._session.change("cc", {name: cc for name, cc in self._session.settings.cc.items() if name != control})

    def show_ports(self, ports: Ports) -> None:
        self._known_ports = ports
        self.mixer.show_ports(ports)
        own = {"in": ports.own_in, "out": ports.own_out, "band": "MILES Band"}
        for role, choice in self._ports:
            others = ports.inputs if role == "in" else ports.outputs
            choice.offer({None: own[role] or "None", **{port: port for port in others}})

    def show_learning(self, learning: str) -> None:
        self._learning = learning
        for control, button in self._learn_buttons.items():
            cc = self._session.settings.cc.get(control)
            button.setChecked(control == learning)
            button.setText("Move it…" if control == learning else "Learn" if cc is None else f"CC {cc}")

    def blind(self) -> None:
        """Take away what would change the partner, the band or the trade."""
        free = {page.title for page in PAGES if page.free_in_a_study and page is not LearnPage}
        for index in range(self.tabs.count()):
            self.tabs.setTabVisible(index, self.tabs.tabText(index) in free)
