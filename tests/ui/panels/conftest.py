import pytest
from PySide6.QtGui import QDrag

from tests.ui.lesson import Lesson


@pytest.fixture
def open_lesson(qtbot, themed, home, monkeypatch):
    def opened(*chart, **settings):
        lesson = Lesson(home / "takes", monkeypatch, *chart, **settings)
        qtbot.addWidget(lesson.window)
        with qtbot.waitActive(lesson.window):
            lesson.window.show()
            lesson.window.activateWindow()
        return lesson

    return opened


@pytest.fixture
def lesson(open_lesson):
    return open_lesson()


@pytest.fixture
def dragged(monkeypatch):
    """The files that were dragged out of the window."""
    files = []
    monkeypatch.setattr(QDrag, "exec", lambda drag, action: files.append(drag.mimeData().urls()[0].toLocalFile()))
    return files


@pytest.fixture
def trash(monkeypatch, tmp_path):
    """Stands in for the system's, which is the user's own."""
    folder = tmp_path / "trash"
    folder.mkdir()
    monkeypatch.setattr("send2trash.send2trash", lambda path: path.rename(folder / path.name))
    return folder
