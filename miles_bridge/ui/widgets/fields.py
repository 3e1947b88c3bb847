"""Controls that each stand for one field of `Settings`. They ask for a change and show what the session answers."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtCore import QEvent, QRegularExpression, QSignalBlocker, Qt
from PySide6.QtGui import QKeyEvent, QRegularExpressionValidator, QValidator
from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QLineEdit, QSlider, QWidget

from miles_bridge.protocol.settings import Settings
from miles_bridge.protocol.window import Command, Configure
from miles_bridge.ui.widgets.parts import ENTER_KEYS, Picker, label, row, tooltip


class SessionLink:
    """The controls' way to the session."""

    def __init__(self, send: Callable[[Command], None]) -> None:
        self.send = send
        self.settings = Settings()
        self._watchers: list[tuple[str, Callable[[Any], object]]] = []

    def change(self, field: str, value: object) -> None:
        self.send(Configure({field: value}))

    def watch(self, field: str, show: Callable[[Any], object]) -> None:
        """Call `show` with the field's value, now and whenever the session reports its settings."""
        self._watchers.append((field, show))
        show(getattr(self.settings, field))

    def show(self, settings: Settings) -> None:
        self.settings = settings
        for field, show in self._watchers:
            show(getattr(settings, field))


class Choice(Picker):
    def __init__(
        self, session: SessionLink, field: str, name: str, options: Mapping[Any, str], other: str = "{}"
    ) -> None:
        """`other` words a value that is not among the options."""
        super().__init__(name)
        self.setObjectName(field)
        self._listed, self._other, self._unset, self._in_force = options, other, "", ""
        self.picked.connect(lambda value: session.change(field, value))
        session.watch(field, self._show)

    def offer(self, options: Mapping[Any, str]) -> None:
        self._listed = options
        self._show(self.value)

    def stand_in(self, caption: str) -> None:
        """What the button says while the field is None: the value that is then in force."""
        self._unset = caption
        self._show(self.value)

    def overrule(self, caption: str) -> None:
        """As `stand_in`, and shown in place of the field's present value too, as a replayed take's key must be."""
        self._in_force = caption
        self.stand_in(caption)

    def _show(self, value: object) -> None:
        if value != self.value:
            self._in_force = ""
        self.value = value
        self.options = {**self._listed, value: self._listed.get(value, self._other.format(value))}
        self.set_caption(self._in_force or (self._unset if value is None and self._unset else self.options[value]))


class Tick(QCheckBox):
    """Enter toggles it, since Space starts and stops the music."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER_KEYS:
            self.click()
        else:
            super().keyPressEvent(event)


def switch(session: SessionLink, field: str, text: str, tip: str = "") -> Tick:
    tick = Tick(text)
    tick.setObjectName(field)
    tick.setToolTip(tooltip(tip))
    tick.clicked.connect(lambda checked: session.change(field, checked))
    session.watch(field, tick.setChecked)
    return tick


class Number(QDoubleSpinBox):
    """With `unset`, an empty box means `empty`, and stepping from there starts at `usual`."""

    def __init__(
        self,
        session: SessionLink,
        field: str,
        lowest: float,
        highest: float,
        *,
        decimals: int = 0,
        unset: str = "",
        usual: float = 0,
        empty: int | None = None,
    ) -> None:
        self._lowest, self._usual, self._unset, self._empty = lowest, usual, unset, empty
        super().__init__()
        self.setObjectName(field)
        self.setDecimals(decimals)
        self.setRange(lowest - bool(unset), highest)
        self.setKeyboardTracking(False)
        self.setButtonSymbols(self.ButtonSymbols.NoButtons)
        self.setCorrectionMode(self.CorrectionMode.CorrectToNearestValue)
        self.lineEdit().setPlaceholderText(unset)
        self.valueChanged.connect(lambda: session.change(field, self._setting()))
        session.watch(field, self._show)

    def _setting(self) -> float | None:
        if self.value() < self._lowest:
            return self._empty
        return self.value() if self.decimals() else round(self.value())

    def _show(self, value: float | None) -> None:
        if value != self._setting() or not self.hasFocus():
            with QSignalBlocker(self):
                self.setValue(self.minimum() if value is None else value)

    def textFromValue(self, value: float) -> str:
        return "" if value < self._lowest else f"{value:g}".replace(".", self.locale().decimalPoint())

    def valueFromText(self, text: str) -> float:
        return super().valueFromText(text) if text.strip() else self.minimum()

    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        if self._unset and not text.strip():
            return QValidator.State.Acceptable, text, position
        return super().validate(text, position)

    def stepBy(self, steps: int) -> None:
        if self.value() < self._lowest:
            self.setValue(self._usual)
        else:
            super().stepBy(steps)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent) and event.text() == " ":
            return False
        return super().event(event)


class Words(QLineEdit):
    """Empty means None."""

    def __init__(self, session: SessionLink, field: str, unset: str, whole_number: bool = False) -> None:
        super().__init__(placeholderText=unset, maxLength=200)
        self.setObjectName(field)
        if whole_number:
            self.setValidator(QRegularExpressionValidator(QRegularExpression("[0-9]{0,19}"), self))

        def commit() -> None:
            text = self.text().strip()
            self.setModified(False)
            session.change(field, None if not text else int(text) if whole_number else text)

        def show(value: object) -> None:
            if not self.isModified():
                self.setText("" if value is None else str(value))

        self.editingFinished.connect(commit)
        session.watch(field, show)


class Dial(QWidget):
    """A slider and its reading. The field is the slider's position times `step`."""

    def __init__(
        self,
        session: SessionLink,
        field: str,
        positions: range,
        step: float,
        reading: Callable[[int], str],
        tip: str = "",
    ) -> None:
        super().__init__()
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setRange(positions[0], positions[-1])
        self.slider.setTracking(False)
        self.slider.setObjectName(field)
        text = label(role="muted")
        text.setFixedWidth(82)
        self.setLayout(row(self.slider, text, spacing=8))
        self.setFocusProxy(self.slider)
        self.setToolTip(tooltip(tip))
        self.slider.sliderMoved.connect(lambda position: text.setText(reading(position)))
        self.slider.valueChanged.connect(lambda position: session.change(field, round(position * step, 3)))

        def show(value: float) -> None:
            if not self.slider.isSliderDown():
                with QSignalBlocker(self.slider):
                    self.slider.setValue(round(value / step))
                text.setText(reading(self.slider.value()))

        session.watch(field, show)
