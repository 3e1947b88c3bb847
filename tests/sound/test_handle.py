"""The session's handle, with a real process that finds no JACK server."""

import os
import signal
import sys
import time
from dataclasses import replace

import psutil
import pytest

from miles_bridge.app.loop import Loop
from miles_bridge.app.processes import sound_handle
from miles_bridge.protocol.events import Notice
from miles_bridge.protocol.settings import Settings


@pytest.mark.skipif(sys.platform == "win32", reason="a process is frozen with SIGSTOP")
def test_no_device_is_said_once_a_hung_process_is_replaced_and_off_ends_it(monkeypatch):
    monkeypatch.setenv("JACK_DEFAULT_SERVER", f"absent-{os.getpid()}")
    monkeypatch.setenv("JACK_NO_START_SERVER", "1")
    news, loop, settings = [], Loop(), Settings(midi_api="jack")
    sound = sound_handle.SoundProcess(news.append, loop)

    def run_until(done):
        deadline_s = time.monotonic() + 30
        while not done():
            assert time.monotonic() < deadline_s
            loop.run_once()

    try:
        sound.follow(settings, on=True)
        run_until(lambda: not sound.starting)
        first = psutil.Process(sound._child._process.pid)
        sound.follow(replace(settings, bass_level=0.2), on=True)
        assert ["no JACK server" in notice.text for notice in news] == [True]
        first.send_signal(signal.SIGSTOP)
        with monkeypatch.context() as impatient:
            impatient.setattr(sound_handle, "_HUNG_STARTING_S", 0.0)
            run_until(lambda: not first.is_running())
        run_until(lambda: sound.channel)
        second = psutil.Process(sound._child._process.pid)
        sound.follow(settings, on=False)
        run_until(lambda: not second.is_running())
        assert "was restarted" in news[1].text
        assert news[2:] == [Notice("sound"), Notice("sound-process")]
    finally:
        sound.end()
