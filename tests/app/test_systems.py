"""The logic around calls to macOS and Windows, with stand-ins for the systems themselves."""

import ctypes
import signal
from unittest.mock import Mock

import pytest

from miles_bridge.app.processes import systems
from miles_bridge.drivers import core_midi
from miles_bridge.errors import remedy


@pytest.mark.parametrize(("event", "ends"), [(0, False), (1, False), (2, True), (5, True), (6, True)])
def test_a_closing_console_terminates_and_then_waits_but_ctrl_c_is_left_alone(monkeypatch, event, ends):
    happened = []
    monkeypatch.setattr(systems, "time", Mock(sleep=lambda _: happened.append("waited")))
    monkeypatch.setattr(systems.signal, "raise_signal", happened.append)
    assert systems.console_event(event) == ends
    assert happened == [signal.SIGTERM, "waited"] * ends


def test_the_ports_ids_differ_and_never_change():
    ids = [core_midi.unique_id(f"MILES {role}") for role in ("In", "Out", "Band", "Chords")]
    assert ids == [1232826283, 1856401284, 1742328773, 1072502504]


def test_without_coremidi_a_port_keeps_the_id_that_it_has(monkeypatch):
    monkeypatch.setattr(ctypes, "CDLL", load := Mock(side_effect=OSError))
    core_midi.keep_identity("MILES In", listens=True)
    load.assert_called_once()


@pytest.mark.parametrize("platform", ["linux", "darwin", "win32"])
def test_advice_for_linux_is_shown_only_there(monkeypatch, platform):
    monkeypatch.setattr("miles_bridge.errors.sys", Mock(platform=platform))
    assert ("Debian" in remedy("On Debian, install it.")) == (platform == "linux")
