"""The controls that are tucked away."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import get_args

from PySide6.QtWidgets import QGridLayout, QLayout, QTabWidget, QVBoxLayout, QWidget

from miles_bridge.music.backing import Part
from miles_bridge.music.chart import Style
from miles_bridge.music.notes import FASTEST_BPM, HIGHEST_KEY, LOWEST_KEY, SLOWEST_BPM
from miles_bridge.protocol.settings import WHOLE_CHORUS, Mappable
from miles_bridge.protocol.window import Act, Learn, Ports
from miles_bridge.ui.shortcuts import SHORTCUTS, keys_of
from miles_bridge.ui.widgets.fields import Choice, Dial, Number, SessionLink, Tick, Words, switch
from miles_bridge.ui.widgets.lettering import note_name
from miles_bridge.ui.widgets.parts import Button, Panel, label, row, scrolling

Line = tuple[str, QWidget | QLayout]

_SYNCS = {"auto": "Automatic", "link": "Ableton Link", "midi-clock": "MIDI clock", "internal": "Own clock"}
_MAPPABLE: dict[Mappable, str] = {
    "start": "Start",
    "stop": "Stop",
    "last-chorus": "Last chorus",
    "bar-one": "Bar 1",
    "nudge-back": "Back a bar",
    "nudge-forward": "On a bar",
    "panic": "Panic",
    "armed": "Armed",
    "next-partner": "Next partner",
    "trade": "Trade length",
    "response": "Response",
    "density": "Density",
    "adventure": "Adventure",
    "lowest": "Lowest note",
    "highest": "Highest note",
}


def _share(*words: str) -> Callable[[int], str]:
    return lambda percent: words[min(percent * len(words) // 100, len(words) - 1)]


def _page(*columns: Sequence[Line]) -> QWidget:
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
                grid.addWidget(label(text, "muted"), line, first)
            place = (line, first + 1, 1, 1) if text else (line, first, 1, 2)
            if isinstance(control, QLayout):
                grid.addLayout(control, *place)
            else:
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
        self._ports = [Choice(session, field, "", {}, "{} (absent)") for field in ("in_port", "out_port", "band_port")]
        self.tabs = QTabWidget()
        pages = {
            "Partner": self._partner(),
            "Take": self._take(),
            "Sync": self._sync(),
            "Band": self._band(),
            "Ports": self._routing(),
            "MIDI learn": self._learn(),
            "Window": self._window(),
        }
        for title, page in pages.items():
            self.tabs.addTab(scrolling(page), title)
        self.tabs.setCornerWidget(self.close_button())
        self.setFocusProxy(self.tabs)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(8, 4, 6, 4)
        layout.addWidget(self.tabs)
        self.show_ports(Ports())
        session.watch("cc", lambda _: self.show_learning(self._learning))

    def _partner(self) -> QWidget:
        share = partial(Dial, self._session, positions=range(101), step=0.01)
        pitch = partial(Dial, self._session, positions=range(LOWEST_KEY, HIGHEST_KEY + 1), step=1, reading=note_name)
        return _page(
            [
                ("Response", share("response", reading=_share("independent", "loose", "answering", "imitative"))),
                ("Density", share("density", reading=_share("sparse", "lighter", "like you", "fuller", "busy"))),
                ("Adventure", share("adventure", reading=_share("inside", "colourful", "outside"))),
                ("Seed", Words(self._session, "seed", "new for each take", whole_number=True)),
            ],
            [
                ("Lowest", pitch("lowest_pitch")),
                ("Highest", pitch("highest_pitch")),
                ("Artist", Words(self._session, "artist", "any in the corpus")),
                ("Solo", Words(self._session, "solo", "best fit in the corpus")),
            ],
        )

    def _take(self) -> QWidget:
        session = self._session
        tempo = Number(session, "tempo_bpm", SLOWEST_BPM, FASTEST_BPM, decimals=1, unset="as the chart says", usual=120)
        return _page(
            [
                ("Tempo, bpm", tempo),
                ("Count-in, bars", Number(session, "count_in_bars", 0, 16, unset="2, or none under a DAW", usual=2)),
                ("Head, choruses", Number(session, "head_choruses", 0, 99)),
                ("Length, choruses", Number(session, "choruses", 1, 9999, unset="until stopped", usual=3)),
            ],
            [
                ("Trade, bars", Number(session, "trade_bars", 1, 256, unset="a chorus", usual=4, empty=WHOLE_CHORUS)),
                ("", switch(session, "start_on_note", "Start on my first note")),
                ("", switch(session, "ask_ratings", "Ask for ratings after each take")),
            ],
        )

    def _sync(self) -> QWidget:
        session = self._session
        back = Button(
            "Back a bar", lambda: session.send(Act("nudge-back")), tip=f"Move the form ({keys_of('nudge-back')})"
        )
        on = Button(
            "On a bar", lambda: session.send(Act("nudge-forward")), tip=f"Move the form ({keys_of('nudge-forward')})"
        )
        quantum = Number(session, "quantum_beats", 0.5, 64, decimals=1, unset="the chart's bar", usual=4)
        return _page(
            [
                ("Clock", Choice(session, "sync", "Clock", _SYNCS)),
                ("DAW's bar, beats", quantum),
                ("Form starts on bar", Number(session, "form_start_bar", 1, 9999)),
                ("Nudge", row(back, on)),
            ],
            [
                ("Input latency, ms", Number(session, "input_latency_ms", -100, 250, decimals=1)),
                ("Output latency, ms", Number(session, "output_latency_ms", -100, 250, decimals=1)),
                ("", switch(session, "share_transport", "Start and stop Link peers too")),
            ],
        )

    def _band(self) -> QWidget:
        styles = {None: "As the chart says", **{style: style.capitalize() for style in get_args(Style)}}
        return _page(
            [
                ("Style", Choice(self._session, "band_style", "Style", styles)),
                ("Playing", row(*map(self._part_switch, get_args(Part)), None, spacing=18)),
                ("Channels", label("Bass on 2, comping on 3, drums on 10")),
            ]
        )

    def _part_switch(self, part: Part) -> Tick:
        session, tick = self._session, Tick(part.capitalize())
        tick.setObjectName(part)

        def toggle(playing: bool) -> None:
            others = tuple(muted for muted in session.settings.muted_parts if muted != part)
            session.change("muted_parts", others if playing else (*others, part))

        tick.clicked.connect(toggle)
        session.watch("muted_parts", lambda muted: tick.setChecked(part not in muted))
        return tick

    def _routing(self) -> QWidget:
        return _page(list(zip(("Listen to", "Answer on", "Band on"), self._ports, strict=True)))

    def _learn(self) -> QWidget:
        lines: list[Line] = []
        for control, text in _MAPPABLE.items():
            learn = Button("", partial(self._toggle_learning, control), tip="Click, then move a pedal or knob")
            learn.setObjectName(f"learn {control}")
            learn.setCheckable(True)
            forget = Button("×", partial(self._forget, control), "quiet", f"Forget the CC for {text}")
            forget.setObjectName(f"forget {control}")
            self._learn_buttons[control] = learn
            buttons = row(learn, forget, spacing=0)
            buttons.setStretch(0, 1)
            lines.append((text, buttons))
        return _page(lines[:5], lines[5:10], lines[10:])

    def _toggle_learning(self, control: Mappable) -> None:
        self._session.send(Learn(None if self._learning == control else control))

    def _forget(self, control: Mappable) -> None:
        self._session.change("cc", {name: cc for name, cc in self._session.settings.cc.items() if name != control})

    def _window(self) -> QWidget:
        lines: list[Line] = [(keys_of(name), label(shortcut.text)) for name, shortcut in SHORTCUTS.items()]
        lines.insert(0, ("", switch(self._session, "on_top", "Stay on top")))
        third = -(-len(lines) // 3)
        return _page(lines[:third], lines[third : 2 * third], lines[2 * third :])

    def show_ports(self, ports: Ports) -> None:
        own = (ports.own_in, ports.own_out, "MILES Band")
        for choice, name, others in zip(self._ports, own, (ports.inputs, ports.outputs, ports.outputs), strict=True):
            choice.offer({None: name or "None", **{port: port for port in others}})

    def show_learning(self, learning: str) -> None:
        self._learning = learning
        for control, button in self._learn_buttons.items():
            cc = self._session.settings.cc.get(control)
            button.setChecked(control == learning)
            button.setText("Move it…" if control == learning else "Learn" if cc is None else f"CC {cc}")

    def blind(self) -> None:
        """Take away what would change the partner, the band or the trade."""
        for index in range(self.tabs.count()):
            self.tabs.setTabVisible(index, self.tabs.tabText(index) not in ("Partner", "Take", "Band", "MIDI learn"))
