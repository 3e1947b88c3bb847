"""A window with the session's real practice code, disk and engine behind it. Slow jobs run in this process."""

import pickle

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit

from miles_bridge.app.loop import Loop
from miles_bridge.app.practice import Practice
from miles_bridge.app.processes.background import BackgroundProcess
from miles_bridge.app.take_keeper import TakeKeeper
from miles_bridge.app.user_interface import UserInterface
from miles_bridge.errors import MilesError
from miles_bridge.protocol.practice import PracticeCommand
from miles_bridge.protocol.window import Act
from tests.ui.script import BLUES, Session


def run_here(process, work, then, failed):
    """Stands in for `BackgroundProcess.run`."""
    try:
        result = pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(work))()))
    except MilesError as error:
        failed(error)
    else:
        then(result)


class _Screen(UserInterface):
    headless = False

    def __init__(self):
        super().__init__(window=False)
        self.updates = []

    def show(self, *updates):
        self.updates += updates


class Lesson(Session):
    def __init__(self, folder, monkeypatch, chart=BLUES, partner=None, **settings):
        monkeypatch.setattr(BackgroundProcess, "run", run_here)
        self._screen, self._commands, loop = _Screen(), [], Loop()
        self.keeper = TakeKeeper(folder, loop, self._screen, lambda path: None, private=False, records=False)
        self.practice = Practice(loop, self._screen, lambda order: self.bench.obey(order), self.keeper)
        super().__init__(chart, partner, **settings)
        self.panels = self.window.practice
        self.keeper.open()
        self.settle()

    def _receive(self, command):
        super()._receive(command)
        self._commands.append(command)

    def settle(self):
        """Carry out what the window has asked for, until it asks for no more."""
        while True:
            QApplication.processEvents()
            commands, self._commands = self._commands, []
            for command in commands:
                if isinstance(command, PracticeCommand):
                    self.practice.obey(command)
                elif isinstance(command, Act):
                    self.bench.obey(command)
            for worker in (self.keeper._disk, self.keeper._lister, self.practice._files, self.practice._player):
                worker.finish()
            updates, self._screen.updates = self._screen.updates, []
            self.tell(*updates)
            self.wait()
            if not (commands or updates):
                return

    def press(self, *keys):
        for key in keys:
            super().press(key)
            self.settle()

    def click(self, widget):
        super().click(widget)
        self.settle()

    def choose(self, text):
        super().choose(text)
        self.settle()

    def play_to(self, beat):
        super().play_to(beat)
        self.panels.frame()
        self.settle()

    def trade(self, beats=50):
        """Play a take, and stop it there."""
        self.begin()
        self.play_to(beats)
        self.act("stop")

    @property
    def notice(self):
        return self.window.notices.text.text() if self.window.notices.isVisible() else ""

    def save_as(self, path):
        """Answer the file dialog that is open."""
        dialog = next(one for one in self.window.findChildren(QFileDialog) if one.isVisible())
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()
        self.window.activateWindow()
        self.settle()


def drag(widget, start):
    QTest.mousePress(widget, Qt.MouseButton.LeftButton, pos=start)
    for step in (5, 30, 60):
        QTest.mouseMove(widget, start + QPoint(step, 0))
    QTest.mouseRelease(widget, Qt.MouseButton.LeftButton, pos=start + QPoint(60, 0))


def rows(listing, column):
    return [listing.topLevelItem(index).text(column) for index in listing.found]
