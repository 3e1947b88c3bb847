"""A scripted session for the window's tests and its benchmark."""

import random

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

from miles_bridge.errors import MilesError
from miles_bridge.music.chart import Key
from miles_bridge.music.midi_events import key_events
from miles_bridge.music.notes import Note
from miles_bridge.music.take import Turn
from miles_bridge.protocol.events import Began, Notice, Planned, Played, Position, Sounded, Status, Turns
from miles_bridge.protocol.settings import Settings
from miles_bridge.protocol.window import Configure, Loaded, Partners, Ports, TakeEntry, Takes, TuneEntry, Tunes
from miles_bridge.ui.window import Window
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
    partners = Partners({"sideman": "Develops your motifs", "oracle-v2": "A factor oracle"})
    return [settings, Loaded(chart), partners, Tunes(TUNES), Takes(TAKES), Ports(("Piano",), ("Synth",)), Status()]


def _line(start, length, chance):
    pitch, notes = chance.randint(60, 74), []
    for eighth in range(int(2 * length) - 3):
        pitch = min(max(pitch + chance.choice((-3, -2, -2, -1, 1, 2, 2, 4)), 55), 84)
        if chance.random() < 0.85:
            notes.append(Note(start + eighth // 2 + eighth % 2 * 0.64, 0.3 if eighth % 2 else 0.58, pitch))
    return tuple(notes)


def trading(chart, bars=4, seed=1):
    """(beat, event) for endless trading, with left-hand chords and a bass."""
    chance, song_bar, call = random.Random(seed), 0, ()

    def turn_from(first, **fields):
        start, side = chart.beat_of(first), ("player", "miles")[first // bars % 2]
        return Turn(side, start, chart.beat_of(first + bars) - start, first, bars, **fields)

    while True:
        turn = turn_from(song_bar)
        start, notes = turn.start_beats, _line(turn.start_beats, turn.length_beats, chance)
        if turn.side == "player":
            call = notes
            chords = [Note(start + b, 1.4, p) for b in range(0, int(turn.length_beats), 2) for p in (45, 51, 54)]
            events = [(event.beat, Played(*event)) for event in key_events([*notes, *chords])]
        else:
            turn = turn_from(song_bar, device="sequence", call_motif=call[-9:-2], answer_motif=notes[:7])
            events = [(start, Planned(notes)), *((note.onset_beats, Sounded("miles", note)) for note in notes)]
        events += [(start + b, Sounded("bass", Note(start + b, 1, 40))) for b in range(int(turn.length_beats))]
        yield start, Turns((turn, turn_from(song_bar + bars)))
        yield from sorted(events, key=lambda timed: timed[0])
        song_bar += bars


class Session:
    """Stands behind a window: it keeps the commands, answers `Configure`, and owns the clock."""

    def __init__(self, chart=BLUES, **settings):
        self.sent, self.now_s, self.chart = [], 0.0, chart
        self.settings = Settings(**{"hint_seen": True, **settings})
        self.window = Window(self._receive, lambda: self.now_s)
        self.tell(*greeting(self.settings, chart))

    def _receive(self, command):
        self.sent.append(command)
        if isinstance(command, Configure):
            try:
                self.settings = self.settings.changed(command.changes)
            except MilesError as error:
                self.tell(Notice("settings", str(error), "error"))
            self.tell(self.settings)

    def tell(self, *updates):
        self.window.apply(updates)
        self.window.stage.frame()

    def begin(self, bars=4, tempo_bpm=120, seed=1):
        """Start a take eight beats before the form."""
        self.tempo_bpm, self.now_s = tempo_bpm, -8 * 60 / tempo_bpm
        self._events = trading(self.chart, bars, seed)
        self._next = next(self._events)
        began, status = Began(self.chart, "sideman", seed, "", tempo_bpm), Status("playing", tempo_bpm=tempo_bpm)
        self.tell(began, status, self._next[1], Position(0.0, 0.0, tempo_bpm))

    def play_to(self, beat):
        self.now_s, due = beat * 60 / self.tempo_bpm, []
        while self._next[0] <= beat:
            due.append(self._next[1])
            self._next = next(self._events)
        self.tell(*due)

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

    def choose(self, text):
        """Click a line of the menu that is open."""
        menu = QApplication.activePopupWidget()
        (action,) = [action for action in menu.actions() if action.text() == text]
        QTest.mouseClick(menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(action).center())

    def open_tab(self, title):
        tabs = self.window.more.tabs
        if not tabs.isVisible():
            self.press("M")
        tabs.setCurrentIndex([tabs.tabText(index) for index in range(tabs.count())].index(title))
        QApplication.processEvents()


def color_at(widget, x, y):
    return widget.grab().toImage().pixelColor(round(x), round(y)).name()
