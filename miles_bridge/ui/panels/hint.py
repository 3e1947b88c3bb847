"""The first run's hint on routing."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QVBoxLayout, QWidget

from miles_bridge.protocol.settings import Settings
from miles_bridge.protocol.window import Ports
from miles_bridge.ui import theme
from miles_bridge.ui.widgets.parts import Button, Panel, label, row, scrolling

_HEADINGS = ("Send", "Record", "Play")


class HintPanel(Panel):
    def __init__(self, demo: Callable[[], object]) -> None:
        super().__init__()
        self.steps = [label(role="body", wrap=True) for _ in range(3)]
        self.demo = Button("Watch the demo", demo, "primary", "A built-in player trades with MILES (D)")
        self.got_it = Button("Got it", self.done.emit)
        content = QWidget()
        steps = QGridLayout(content)
        steps.setContentsMargins(0, 0, 0, 0)
        steps.setHorizontalSpacing(18)
        for column, (step, color) in enumerate(zip(self.steps, (theme.AMBER, theme.BLUE, theme.TEXT), strict=True)):
            heading = label(f"{column + 1}  {_HEADINGS[column]}", "title")
            heading.setStyleSheet(f"color: {color}; border-bottom: 2px solid {color}; padding-bottom: 3px")
            steps.addWidget(heading, 1, column)
            steps.addWidget(step, 2, column, Qt.AlignmentFlag.AlignTop)
            steps.setColumnStretch(column, 1)
        steps.setRowStretch(0, 1)
        steps.setRowStretch(3, 1)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(14, 10, 10, 8)
        layout.addLayout(row(label("Connect MILES to your DAW", "title"), None, self.demo, self.got_it))
        layout.addWidget(scrolling(content))

    def show_routing(self, ports: Ports, settings: Settings) -> None:
        names = (settings.in_port or ports.own_in, settings.out_port or ports.own_out)
        own_in, own_out = (name.replace("MILES ", "MILES\N{NO-BREAK SPACE}") for name in names)
        if settings.in_port:
            send = f"MILES listens to “{own_in}”."
        elif own_in:
            send = f"In your DAW, send the keyboard track to “{own_in}”."
        else:
            send = "Choose an input under More, Ports."
        texts = (
            send,
            f"Record “{own_out}” on an instrument track." if own_out else "Choose an output there too.",
            "Press record in the DAW, or Space here, and play four bars. MILES answers.",
        )
        for step, text in zip(self.steps, texts, strict=True):
            step.setText(text)
