import pytest

from miles_bridge.ui.theme import apply_theme
from tests.ui.script import Session


@pytest.fixture(scope="session")
def themed(qapp):
    apply_theme(qapp)


@pytest.fixture
def opened(qtbot, themed):
    """Opens a window with the engine behind it."""

    def open_session(*chart, **settings):
        session = Session(*chart, **settings)
        qtbot.addWidget(session.window)
        with qtbot.waitActive(session.window):
            session.window.show()
            session.window.activateWindow()
        return session

    return open_session


@pytest.fixture
def session(opened):
    return opened()
