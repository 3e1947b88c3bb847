"""A take's weakest places, each a button that loops it."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from miles_bridge.protocol.practice import Passage
from miles_bridge.ui.widgets.parts import Button, row, tooltip
from miles_bridge.ui.widgets.remark import Remark

_MOST_PLACES = 3


def _bars(passage: Passage) -> str:
    first, last = passage.first_bar, passage.last_bar
    return f"bar {first}" if first == last else f"bars {first}–{last}"


class WeakPlaceButtons(QWidget):
    """The first place's reason stands beside them, and each has its own as a tip."""

    picked = Signal(Passage)

    def __init__(self) -> None:
        super().__init__()
        self._passages: Sequence[Passage] = ()
        self.buttons = [Button("", partial(self._pick, index)) for index in range(_MOST_PLACES)]
        self.remark = Remark()
        self.setStyleSheet("QPushButton { padding: 3px 7px; }")
        layout = row(*self.buttons, self.remark, spacing=4)
        layout.setStretch(_MOST_PLACES, 1)
        self.remark.setIndent(3)
        self.setLayout(layout)
        self.show_places(())

    def show_places(self, passages: Sequence[Passage], otherwise: str = "") -> None:
        self._passages = passages
        for index, button in enumerate(self.buttons):
            button.setVisible(index < len(passages))
            if index < len(passages):
                button.setText(("or " if index else "Loop ") + _bars(passages[index]))
                button.setToolTip(tooltip(passages[index].reason))
        self.remark.say(passages[0].reason if passages else otherwise)

    def _pick(self, index: int) -> None:
        self.picked.emit(self._passages[index])
