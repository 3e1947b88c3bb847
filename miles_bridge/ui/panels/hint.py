"""The first run's three steps: for a pianist with a keyboard, or for connecting a DAW."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QVBoxLayout, QWidget

from miles_bridge.protocol.settings import Settings
from miles_bridge.protocol.window import Ports
from miles_bridge.ui import theme
from miles_bridge.ui.shortcuts import tip_for
from miles_bridge.ui.widgets.fields import SessionLink
from miles_bridge.ui.widgets.parts import Button, Panel, label, literal, row, scrolling


def _at_the_piano(ports: Ports) -> dict[str, str]:
    if ports.keyboards:
        keyboard = f"MILES listens to “{ports.keyboards[0]}”. Play a note, and it lights up below."
    elif ports.offered:
        keyboard = f"MILES has found “{ports.offered[0]}”, and has left it free for a DAW."
    else:
        keyboard = "Plug in a keyboard, or play the computer's keys from A to L."
    return {
        "Sit down": keyboard,
        "Press Space": "The band counts you in. Click the title for another tune.",
        "Trade": "Play four bars while the card says YOU. MILES answers with four.",
    }


def _with_a_daw(ports: Ports, settings: Settings) -> dict[str, str]:
    names = (settings.in_port or ports.own_in, settings.out_port or ports.own_out)
    own_in, own_out = (name.replace("MILES ", "MILES\N{NO-BREAK SPACE}") for name in names)
    if settings.in_port:
        send = f"MILES listens to “{own_in}”."
    elif own_in:
        send = f"In your DAW, send the keyboard track to “{own_in}”."
    else:
        send = "Choose an input under More, Ports."
    return {
        "Send": send,
        "Record": f"Record “{own_out}” on an instrument track." if own_out else "Choose an output there too.",
        "Play": "Press record in the DAW, or Space here, and play four bars. MILES answers.",
    }


class HintPanel(Panel):
    def __init__(self, session: SessionLink, demo: Callable[[], object]) -> None:
        super().__init__()
        self._session, self._ports = session, Ports()
        self._wants_daw: bool | None = None
        self.title = label(role="title")
        self.headings, self.steps = ([label(role=role, wrap=True) for _ in range(3)] for role in ("title", "body"))
        self.other = Button("", self._show_other, "quiet")
        self.take_keyboard = Button("Use this keyboard", lambda: session.change("in_port", self._ports.offered[0]))
        self.demo = Button("Watch the demo", demo, "primary", tip_for("demo", "A built-in player trades with MILES"))
        self.got_it = Button("Got it", self.done.emit)
        content = QWidget()
        steps = QGridLayout(content)
        steps.setContentsMargins(0, 0, 0, 0)
        steps.setHorizontalSpacing(18)
        for column, color in enumerate((theme.AMBER, theme.BLUE, theme.TEXT)):
            self.headings[column].setStyleSheet(
                f"color: {color}; border-bottom: 2px solid {color}; padding-bottom: 3px"
            )
            steps.addWidget(self.headings[column], 1, column)
            steps.addWidget(self.steps[column], 2, column, Qt.AlignmentFlag.AlignTop)
            steps.setColumnStretch(column, 1)
        steps.setRowStretch(0, 1)
        steps.setRowStretch(3, 1)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(14, 8, 10, 4)
        layout.setSpacing(2)
        layout.addLayout(row(self.title, None, self.take_keyboard, self.other, self.demo, self.got_it))
        layout.addWidget(scrolling(content))
        session.watch("in_port", lambda _: self.show_ports(self._ports))

    @property
    def _for_daw(self) -> bool:
        return self._ports.daw if self._wants_daw is None else self._wants_daw

    def _show_other(self) -> None:
        self._wants_daw = not self._for_daw
        self.show_ports(self._ports)

    def show_ports(self, ports: Ports) -> None:
        self._ports = ports
        daw = self._for_daw
        self.title.setText("Connect MILES to your DAW" if daw else "Trade fours")
        self.other.setText(literal("I have no DAW" if daw else "I use a DAW"))
        self.take_keyboard.setVisible(bool(ports.offered) and not (daw or ports.keyboards))
        steps = _with_a_daw(ports, self._session.settings) if daw else _at_the_piano(ports)
        for index, (heading, text) in enumerate(steps.items()):
            self.headings[index].setText(f"{index + 1}  {heading}")
            self.steps[index].setText(text)
