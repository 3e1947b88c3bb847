"""The window on a real socket."""

import socket

import pytest

from miles_bridge.app.processes.channel import Channel
from miles_bridge.protocol.settings import Settings
from miles_bridge.protocol.window import OpenTune
from miles_bridge.ui.main import connected_window
from tests.ui.script import greeting


@pytest.fixture
def wired(qtbot, themed):
    ours, theirs = socket.socketpair()
    with ours, theirs:
        window = connected_window(Channel(theirs))
        window.show()
        yield Channel(ours), window
        ours.close()
        qtbot.waitUntil(window.isHidden)


def test_updates_arrive_and_the_window_closes_with_the_session(wired, qtbot):
    session, window = wired
    session.send(*greeting(Settings()))
    qtbot.waitUntil(lambda: window.top.tune.caption == "Blues")
    session.close()
    qtbot.waitUntil(window.isHidden)


def test_a_link_larger_than_the_socket_arrives_whole(wired, qtbot):
    (session, window), link, received = wired, "irealb://" + "x" * 2_000_000, []
    qtbot.wait(0)
    window.tunes.open_tune(link)
    qtbot.waitUntil(lambda: received.extend(session.receive()) or bool(received))
    assert received == [OpenTune(link)]
