"""Controls that each stand for one field of `Settings`. They ask for a change and show what the session answers."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtCore import QEvent, QSignalBlocker, Qt
from PySide6.QtGui import QKeyEvent, QValidator
from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QLineEdit, QSlider, QWidget

from miles_bridge.protocol.settings import DECLARED, Settings, kinds
from miles_bridge.protocol.settings.declare import Setting
from miles_bridge.protocol.settings.take import TradeLength
from miles_bridge.protocol.window import Command, Configure
from miles_bridge.ui.widgets.lettering import note_name
from miles_bridge.ui.widgets.parts import ENTER_KEYS, Picker, label, row, tooltip

_MOST_IN_A_BOX = 999_999
"""A number that may be larger is typed as text, since a spin box writes six digits."""


class SessionLink:
    """The controls' way to the session."""

    def __init__(self, send: Callable[[Command], None]) -> None:
        self.send = send
        self.settings = Settings()
        self._watchers: list[tuple[str, Callable[[Any], object]]] = []

    def change(self, field: str, value: object) -> None:
        self.send(Configure({field: value}))

    def type_in(self, field: str, text: str) -> None:
        """Empty means the default. What cannot be read is sent as it is, for the session to refuse and explain."""
        setting = DECLARED[field]
        try:
            value = setting.kind.read(text) if text else setting.default
        except ValueError:
            value = text
        self.change(field, value)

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
        self, session: SessionLink, setting: Setting, options: Mapping[Any, str] | None = None, other: str = "{}"
    ) -> None:
        """`options` replace the declared ones, and `other` words a value that is not among them."""
        super().__init__(setting.label)
        self.setObjectName(setting.name)
        if options is None:
            options = {None: setting.unset.capitalize()} if setting.unset else {}
            options = {**options, **(setting.kind.captions if isinstance(setting.kind, kinds.Choice) else {})}
        self._listed, self._other, self._unset, self._in_force = options, other, "", ""
        self.picked.connect(lambda value: session.send(Configure(session.settings.choosing(setting.name, value))))
        session.watch(setting.name, self._show)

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


def _switch(session: SessionLink, setting: Setting) -> Tick:
    tick = Tick(setting.label)
    tick.setObjectName(setting.name)
    tick.clicked.connect(lambda checked: session.change(setting.name, checked))
    session.watch(setting.name, tick.setChecked)
    return tick


def tick_unless_listed(session: SessionLink, field: str, name: str, caption: str) -> Tick:
    def toggle(ticked: bool) -> None:
        others = tuple(other for other in getattr(session.settings, field) if other != name)
        session.change(field, others if ticked else (*others, name))

    tick = Tick(caption)
    tick.setObjectName(name)
    tick.clicked.connect(toggle)
    session.watch(field, lambda left_out: tick.setChecked(name not in left_out))
    return tick


def _ticks(session: SessionLink, field: str, captions: Mapping[str, str]) -> QWidget:
    ticks = QWidget()
    ticks.setObjectName(field)
    ticks.setLayout(row(*(tick_unless_listed(session, field, *one) for one in captions.items()), None, spacing=18))
    return ticks


class Number(QDoubleSpinBox):
    """If the setting can be unset, an empty box means None."""

    def __init__(self, session: SessionLink, setting: Setting, kind: kinds.Number) -> None:
        self._usual, self._unset = kind.usual, setting.unset
        self._lowest = kind.lowest
        super().__init__()
        self.setObjectName(setting.name)
        self.setDecimals(kind.decimals)
        self.setRange(self._lowest - bool(setting.unset), kind.highest)
        self.setKeyboardTracking(False)
        self.setButtonSymbols(self.ButtonSymbols.NoButtons)
        self.setCorrectionMode(self.CorrectionMode.CorrectToNearestValue)
        self.lineEdit().setPlaceholderText(setting.unset)
        self.valueChanged.connect(lambda: session.change(setting.name, self._setting()))
        session.watch(setting.name, self._show)

    def _setting(self) -> float | None:
        if self.value() < self._lowest:
            return None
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
    def __init__(self, session: SessionLink, setting: Setting) -> None:
        super().__init__(placeholderText=setting.unset, maxLength=1000)
        self.setObjectName(setting.name)

        def commit() -> None:
            self.setModified(False)
            session.type_in(setting.name, self.text().strip())

        def show(value: object) -> None:
            if not self.isModified():
                self.setText("" if value is None else setting.kind.written(value))

        self.editingFinished.connect(commit)
        session.watch(setting.name, show)


class Dial(QWidget):
    """A slider, with a position for each value that the kind tells apart, and its reading."""

    def __init__(
        self, session: SessionLink, field: str, kind: kinds.Number, reading: Callable[[int], str], reading_px: int = 82
    ) -> None:
        super().__init__()
        step = 10**-kind.decimals
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setRange(round(kind.lowest / step), round(kind.highest / step))
        self.slider.setTracking(False)
        self.slider.setObjectName(field)
        text = label(role="muted")
        text.setFixedWidth(reading_px)
        self.setLayout(row(self.slider, text, spacing=8))
        self.setFocusProxy(self.slider)
        self.slider.sliderMoved.connect(lambda position: text.setText(reading(position)))
        self.slider.valueChanged.connect(lambda position: session.change(field, round(position * step, kind.decimals)))

        def show(value: float) -> None:
            if not self.slider.isSliderDown():
                with QSignalBlocker(self.slider):
                    self.slider.setValue(round(value / step))
                text.setText(reading(self.slider.value()))

        session.watch(field, show)


def _share_reading(words: tuple[str, ...]) -> Callable[[int], str]:
    return lambda percent: words[min(percent * len(words) // 100, len(words) - 1)] if words else f"{percent}%"


def _control(session: SessionLink, setting: Setting) -> QWidget:
    match kind := setting.kind:
        case kinds.Switch():
            return _switch(session, setting)
        case kinds.Share():
            return Dial(session, setting.name, kind, _share_reading(kind.words))
        case kinds.Pitch():
            return Dial(session, setting.name, kind, note_name)
        case kinds.Number() if kind.highest <= _MOST_IN_A_BOX and not isinstance(kind, TradeLength):
            return Number(session, setting, kind)
        case kinds.Choice():
            return Choice(session, setting)
        case kinds.Port():
            return Choice(session, setting, other="{} (absent)")
        case kinds.LeftOut():
            return _ticks(session, setting.name, kind.item.captions)
    return Words(session, setting)


def field_for(session: SessionLink, setting: Setting) -> QWidget:
    """The control that suits the setting's kind, with its help as a tip."""
    control = _control(session, setting)
    if not isinstance(setting.kind, kinds.LeftOut):
        control.setToolTip(tooltip(setting.help[:1].upper() + setting.help[1:]))
    return control
