"""The clock, the activity lamps, and the sentence that says what to do."""

from __future__ import annotations

from PySide6.QtCore import QRectF, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QMouseEvent, QPainter
from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget

from miles_bridge.protocol.events import Notice, Status
from miles_bridge.protocol.sound import SoundState
from miles_bridge.protocol.window import Ports
from miles_bridge.ui import theme
from miles_bridge.ui.shortcuts import tip_for
from miles_bridge.ui.widgets.canvas import Canvas, box
from miles_bridge.ui.widgets.lettering import elided, width_of, write
from miles_bridge.ui.widgets.parts import Button, label, row, tooltip
from miles_bridge.ui.widgets.tempo import TempoControl

_SOURCES = {"internal": "Own clock", "link": "Link", "midi-clock": "MIDI clock", "link+position": "Link + MIDI"}
_GLOW_MS, _NEWS_MS = 200, 12_000
_LEVEL_COLORS = {"info": theme.BLUE, "warning": theme.AMBER, "error": theme.ALARM}
_LONGEST_NOTICE = 260


class Lamp(Canvas[bool]):
    clicked = Signal()

    def __init__(self, name: str, color: str) -> None:
        super().__init__(name, False)
        self._color, self.caption = color, name
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.fade = QTimer(self, singleShot=True, interval=_GLOW_MS)
        self.fade.timeout.connect(lambda: self.present(False))

    def name(self, caption: str, tip: str) -> None:
        self.caption = " ".join(caption.split())
        self.setToolTip(tooltip(tip))
        self.setAccessibleDescription(tip)
        self.updateGeometry()
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(min(round(width_of(self.caption, 11)), 170) + 20, 20)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint().boundedTo(QSize(56, 20))

    def flash(self) -> None:
        self.present(True)
        self.fade.start()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.clicked.emit()

    def draw(self, painter: QPainter) -> None:
        box(painter, QRectF(2, 5, 10, 10), 5, self._color if self.state else "", "" if self.state else theme.FAINT)
        write(painter, 16, 9.5, elided(self.caption, 11, self.width() - 17), 11, theme.MUTED)


class StatusLine(QWidget):
    def __init__(self, tempo: TempoControl) -> None:
        super().__init__()
        self.input, self.output = Lamp("In", theme.AMBER), Lamp("Out", theme.BLUE)
        self.source, self.tempo = label(role="muted"), tempo
        self.source.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.source.setStyleSheet("font-size: 11px")
        self.setFixedHeight(28)
        layout = row(self.input, self.output, None, self.source, self.tempo, spacing=3)
        layout.setContentsMargins(4, 0, 2, 0)
        self.setLayout(layout)
        self.show_sound(SoundState())

    def show_status(self, status: Status) -> None:
        source = _SOURCES[status.source]
        if status.peers or status.source == "link":
            source += f"\n{status.peers} peer{'s' * (status.peers != 1)}"
        self.source.setText(source)
        self.source.setVisible(source != _SOURCES["internal"])
        self.tempo.show_status(status)

    def show_input(self, ports: Ports, computer_keys: bool) -> None:
        if computer_keys:
            tip = "The letters play notes, comma and full stop change the octave, and Shift gives their shortcuts"
            self.input.name("Computer keys", tip_for("computer-keys", f"{tip}. Click to turn that off"))
        else:
            name = ", ".join(ports.keyboards) or ("DAW" if ports.daw else "In")
            tip = f"This lights when notes arrive from {', '.join(ports.keyboards) or 'a keyboard or a DAW'}"
            self.input.name(name, tip_for("computer-keys", f"{tip}. Click to play the computer's keys"))

    def show_sound(self, sound: SoundState) -> None:
        where = f"plays {sound.font} on {sound.device}" if sound.device else "sends MIDI, and its own sound is off"
        self.output.name("Sound" if sound.device else "Out", tip_for("mixer", f"MILES {where}. Click for the mixer"))


class NoticeBar(QFrame):
    """Shows the gravest notice, and of those the latest. Dismissing it shows the next; mere news passes by itself."""

    def __init__(self) -> None:
        super().__init__()
        self._notices: dict[str, Notice] = {}
        self.text = label(role="body", wrap=True)
        self.text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.dismiss = Button("", self.dismiss_shown, "quiet")
        layout = row(self.text, self.dismiss)
        layout.setStretch(0, 1)
        layout.setContentsMargins(10, 3, 3, 3)
        self.setLayout(layout)
        self.hide()
        self.passing = QTimer(self, singleShot=True, interval=_NEWS_MS)
        self.passing.timeout.connect(self.dismiss_shown)

    def _shown(self) -> Notice | None:
        return max(reversed(self._notices.values()), key=lambda n: list(_LEVEL_COLORS).index(n.level), default=None)

    def dismiss_shown(self) -> None:
        if shown := self._shown():
            self.post(Notice(shown.topic))

    def post(self, notice: Notice) -> None:
        self._notices.pop(notice.topic, None)
        if notice.text:
            self._notices[notice.topic] = notice
        if shown := self._shown():
            text, color = " ".join(shown.text.split()), _LEVEL_COLORS[shown.level]
            self.text.setText(text if len(text) <= _LONGEST_NOTICE else text[:_LONGEST_NOTICE] + "…")
            self.text.setToolTip(tooltip(text[: 8 * _LONGEST_NOTICE]))
            self.dismiss.setText(f"Next of {len(self._notices)}" if len(self._notices) > 1 else "Dismiss")
            fill = theme.blend(color, 0.18, theme.GROUND)
            self.setStyleSheet(f"NoticeBar {{ background: {fill}; border-left: 3px solid {color}; }}")
        self.setVisible(shown is not None)
        self.passing.stop()
        if shown and shown.level == "info":
            self.passing.start()
