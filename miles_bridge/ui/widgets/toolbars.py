"""The everyday controls: the tune and the trade along the top, the transport along the bottom."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtWidgets import QMenu, QSizePolicy, QWidget

from miles_bridge.music.chart import Chart
from miles_bridge.protocol.events import Status
from miles_bridge.protocol.settings import DECLARED, SOLO, WHOLE_CHORUS, Settings
from miles_bridge.protocol.settings.take import USUAL_TRADES
from miles_bridge.protocol.window import Partners
from miles_bridge.ui.shortcuts import tip_for
from miles_bridge.ui.widgets.fields import Choice, SessionLink
from miles_bridge.ui.widgets.menus import add_key_steps, add_partners, add_routines
from miles_bridge.ui.widgets.parts import Button, Opener, label, row, tooltip
from miles_bridge.ui.widgets.status import StatusLine
from miles_bridge.ui.widgets.tempo import TempoControl

_KEYS = ("C", "Db", "D", "Eb", "E", "F", "Gb", "G", "Ab", "A", "Bb", "B")
_MINOR_SPELLINGS = {"Db": "C#", "Gb": "F#", "Ab": "G#"}
_TRADES = {bars: "Choruses" if bars == WHOLE_CHORUS else f"{bars} bar{'s' * (bars > 1)}" for bars in USUAL_TRADES}
_TRADES[SOLO] = "Solo"

Doer = Callable[[str], None]
"""Does what the shortcut of that name does."""


def _button(do: Doer, name: str, text: str, tip: str = "", checkable: bool = False, role: str = "") -> Button:
    button = Button(text, lambda: do(name), role, tip_for(name, tip))
    button.setObjectName(name)
    button.setCheckable(checkable)
    return button


class TopBar(QWidget):
    def __init__(self, session: SessionLink, do: Doer) -> None:
        super().__init__()
        self._session, self._do, self._partners = session, do, Partners({})
        self.tune = Opener("Tune", lambda: do("tune"))
        self.tune.setObjectName("tune")
        self.tune.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.choices = {
            "key": Choice(session, DECLARED["key"], {None: "Key"}),
            "partner": Choice(session, DECLARED["partner"]),
            "trade_bars": Choice(session, DECLARED["trade_bars"], _TRADES, "{} bars"),
            "first": Choice(session, DECLARED["first"]),
            "feel": Choice(session, DECLARED["feel"]),
        }
        self.choices["key"].fill, self.choices["trade_bars"].fill = self._fill_keys, self._fill_trades
        self.choices["partner"].fill = lambda menu: add_partners(menu, session, self._partners)
        session.watch("later_trades", lambda _: self._show_trades(session.settings))
        for name, choice in self.choices.items():
            choice.setToolTip(tooltip(tip_for(name)))
            choice.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self.choices["partner"].least_px = 90
        self.choices["first"].least_px = self.choices["feel"].least_px = 110
        self.caption = label(role="title")
        self.caption.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.caption.hide()
        self.takes = _button(do, "takes", "Takes", checkable=True)
        self.more = _button(do, "more", "More", checkable=True)
        layout = row(self.caption, self.tune, *self.choices.values(), self.takes, self.more, spacing=4)
        layout.setStretch(0, 1)
        self.setLayout(layout)

    def _fill_keys(self, menu: QMenu) -> None:
        self.choices["key"].add_options(menu)
        add_key_steps(menu, self._session)

    def _fill_trades(self, menu: QMenu) -> None:
        self.choices["trade_bars"].add_options(menu)
        add_routines(menu, self._session, lambda: self._do("routine"))

    def _show_trades(self, settings: Settings) -> None:
        lengths = DECLARED["later_trades"].kind.written((settings.trade_bars, *settings.later_trades))
        self.choices["trade_bars"].overrule(lengths if settings.later_trades else "")

    def show_chart(self, chart: Chart) -> None:
        self.tune.set_caption(chart.title)
        self.tune.setToolTip(tooltip(tip_for("tune", " — ".join(filter(None, (chart.title, chart.composer))))))
        minor = chart.key is not None and chart.key.minor
        names = [_MINOR_SPELLINGS.get(name, name) if minor else name for name in _KEYS]
        shown = [name.replace("b", "♭").replace("#", "♯") + "m" * minor for name in names]
        self.choices["key"].offer({None: "As written", **dict(zip(names, shown, strict=True))})
        self.choices["key"].overrule(shown[chart.key.tonic] if chart.key else "Key")
        self.choices["feel"].stand_in(chart.feel.capitalize())

    def show_partners(self, partners: Partners) -> None:
        self._partners = partners

    def blind(self, caption: str) -> None:
        for widget in (self.tune, *self.choices.values(), self.takes):
            widget.hide()
        self.caption.setText(caption)
        self.caption.show()


class BottomBar(QWidget):
    def __init__(self, session: SessionLink, do: Doer, clock: Callable[[], float]) -> None:
        super().__init__()
        self.start = _button(do, "start-stop", "Start", role="primary")
        self.start.setFixedWidth(56)
        self.last_chorus = _button(do, "last-chorus", "Last chorus", "End after this chorus", checkable=True)
        self.bar_one = _button(do, "bar-one", "Bar 1", "Take the form from the top")
        self.armed = _button(do, "armed", "Armed", "While this is off, no take starts", checkable=True)
        panic = _button(do, "panic", "Panic", "Release every note")
        self.status = StatusLine(TempoControl(session, clock))
        self.status.input.clicked.connect(lambda: do("computer-keys"))
        self.status.output.clicked.connect(lambda: do("mixer"))
        layout = row(self.start, self.last_chorus, self.bar_one, self.armed, panic, spacing=4)
        layout.addWidget(self.status, 1)
        self.setLayout(layout)
        session.watch("armed", self.armed.setChecked)
        self.show_status(Status())

    def show_status(self, status: Status) -> None:
        self.start.setText("Start" if status.state == "waiting" else "Stop")
        self.last_chorus.setChecked(status.last_chorus)
        self.last_chorus.setEnabled(status.state == "playing")
        self.bar_one.setEnabled(status.state != "replaying")
        self.status.show_status(status)
