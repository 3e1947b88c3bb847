"""A window with the real engine and a scripted pianist behind it, for tests and benchmarks."""

import math
import random

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

from miles_bridge.errors import MilesError
from miles_bridge.music.chart import Key
from miles_bridge.music.exchange import Answer
from miles_bridge.music.notes import Note
from miles_bridge.protocol.events import FeedEvent, Notice, Position, Status
from miles_bridge.protocol.settings import Settings
from miles_bridge.protocol.window import Configure, Loaded, Partners, Ports, TakeEntry, Takes, TuneEntry, Tunes
from miles_bridge.takes.countdown import beat_at, turn_at
from miles_bridge.ui.window import Window
from tests.rig.bench import Bench
from tests.support import chart_of

BLUES = chart_of(title="Blues", key=Key(5))
TUNES = (
    TuneEntry("Blues", "blues"),
    TuneEntry("Minor Blues", "minor-blues"),
    TuneEntry("Água de Beber", "/lists/Jazz.html", "Água de Beber"),
    TuneEntry("Don’t Blame Me", "/lists/Jazz.html", "Don’t Blame Me"),
)
TAKES = (
    TakeEntry("/takes/b #2.mid", "Blues", "2026-05-04T20:15:00+02:00", "sideman", 95, ("1 You", "2 MILES", "3 You")),
    TakeEntry("/takes/a.mid", "Minor Blues", "", "oracle-v2", 3700, ("1 You",)),
)


def greeting(settings, chart=BLUES):
    """What the session sends first."""
    partners = Partners({"sideman": "Develops your motifs", "oracle-v2": "A factor oracle"}, ("oracle-v2",))
    ports = Ports(("Piano",), ("Synth",), keyboards=("Piano",))
    return [settings, Loaded(chart), partners, Tunes(TUNES), Takes(TAKES), ports, Status()]


def _line(length, chance):
    pitch, notes = chance.randint(60, 74), []
    for eighth in range(int(2 * length) - 3):
        pitch = min(max(pitch + chance.choice((-3, -2, -2, -1, 1, 2, 2, 4)), 55), 84)
        if chance.random() < 0.85:
            notes.append(Note(eighth // 2 + eighth % 2 * 0.64, 0.3 if eighth % 2 else 0.58, pitch))
    return tuple(notes)


def _answer(request):
    notes = _line(request.changes.length_beats, random.Random(request.seed))
    return Answer(notes, "sequence", request.call.notes[-9:-2], notes[:7])


class Session:
    """Stands behind a window: it keeps the commands, answers `Configure`, and passes on the engine's feed."""

    def __init__(self, chart=BLUES, partner=_answer, **settings):
        self.sent, self.bench = [], Bench(chart, partner, **settings)
        self.settings = Settings(**{"hint_seen": True, **settings})
        self.window = Window(self._receive, lambda: self.now_s)
        self._position, self._chance, self._played_from = None, random.Random(1), None
        self.tell(*greeting(self.settings, chart), *self._feed())

    @property
    def now_s(self):
        return self.bench.now

    def _receive(self, command):
        self.sent.append(command)
        if isinstance(command, Configure):
            try:
                self.settings = self.settings.changed(command.changes)
            except MilesError as error:
                self.tell(Notice("settings", str(error), "error"))
            else:
                self.bench.configure(**command.changes)
            self.tell(self.settings)

    def _feed(self):
        """What the engine has reported since the last call, but for its notices."""
        feed = [one for one in self.bench.reports if isinstance(one, FeedEvent) and not isinstance(one, Notice)]
        self.bench.reports.clear()
        self._position = next((one for one in reversed(feed) if isinstance(one, Position)), self._position)
        return feed

    def tell(self, *updates):
        self.window.apply(updates)
        self.window.stage.frame()

    def wait(self, seconds=0.001):
        self.bench.run(self.now_s + seconds)
        self.tell(*self._feed())

    def act(self, action):
        self.bench.act(action)
        self.wait()

    def load(self, chart):
        self.tell(Loaded(chart))
        self.bench.configure(chart)
        self.wait()

    def begin(self, **settings):
        """Start a take, with its count-in."""
        self.bench.configure(**settings)
        self.act("start")

    def play_to(self, beat):
        self.tell(*self.feed_to(beat))

    def feed_to(self, beat):
        """Run the engine on, while the pianist fills each turn with a line and left-hand chords."""
        feed = []
        while (now := beat_at(self._position, self.now_s)) < beat:
            left_beats = min(beat, math.floor(now) + 1) - now + 1e-7
            self.bench.run(self.now_s + left_beats * 60 / self._position.tempo_bpm)
            feed += self._feed()
            if self.bench.status.state == "waiting":
                break
            if self.bench.status.state == "playing":
                self._take_turn()
        return feed

    def _take_turn(self):
        turn = turn_at(self.bench.recording, beat_at(self._position, self.now_s))
        if turn and turn.side == "player" and turn.start_beats != self._played_from:
            self._played_from = turn.start_beats
            chords = [Note(beat, 1.4, pitch) for beat in range(0, int(turn.length_beats), 2) for pitch in (45, 51, 54)]
            self.bench.play([*_line(turn.length_beats, self._chance), *chords], self.now_s, self._position.tempo_bpm)

    def press(self, *keys):
        """Keys such as "Ctrl+O", sent to whatever has the keyboard."""
        for key in keys:
            target = QApplication.activePopupWidget() or QApplication.focusWidget() or self.window
            QTest.keySequence(target, QKeySequence(key))

    def type(self, text):
        QTest.keyClicks(QApplication.focusWidget(), text)

    def find(self, name):
        return self.window.findChild(QWidget, name)

    def click(self, widget):
        widget = self.find(widget) if isinstance(widget, str) else widget
        assert widget.isVisible()
        QTest.mouseClick(widget, Qt.MouseButton.LeftButton, pos=QPoint(8, widget.height() // 2))

    def choose(self, *texts):
        """Click a line of the menu that is open, and then of its submenu."""
        for text in texts:
            menu = QApplication.activePopupWidget()
            (action,) = [action for action in menu.actions() if action.text().partition("\t")[0] == text]
            QTest.mouseClick(menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(action).center())
            if text != texts[-1]:
                QTest.keyClick(menu, Qt.Key.Key_Right)

    def open_tab(self, title):
        if not self.window.more.isVisible():
            self.press("M")
        self.window.more.show_tab(title)
        QApplication.processEvents()


def countdown(session):
    state = session.window.stage.card.state.countdown
    return state.headline, state.beats_left, state.then, state.closing


def owners(session):
    """The first letter of each bar's side, line by line."""
    lines = session.window.stage.grid.state.lines
    return " ".join("".join(cell.owner[0] if cell.owner else "-" for cell in line) for line in lines)


def color_at(widget, x, y):
    return widget.grab().toImage().pixelColor(round(x), round(y)).name()
