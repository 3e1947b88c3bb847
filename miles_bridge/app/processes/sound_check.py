"""The doctor's check of the built-in sound: it starts the sound process, and plays a test note."""

from __future__ import annotations

import time
from dataclasses import replace

from miles_bridge.app.loop import Loop
from miles_bridge.app.processes.sound_handle import SoundProcess
from miles_bridge.app.processes.sound_line import SoundSender
from miles_bridge.music.midi_events import NOTE_OFF, NOTE_ON
from miles_bridge.protocol.events import Notice
from miles_bridge.protocol.settings import Settings
from miles_bridge.protocol.settings.sound import USUAL_LEVEL
from miles_bridge.protocol.sound import Play, SoundState

_TEST_KEY, _HELD_S, _HEARD_S = 69, 0.6, 0.9


def check_sound(settings: Settings) -> tuple[bool, str]:
    """Whether all is well, and a sentence that says what was found. Use from the main thread."""
    news: list[Notice | SoundState] = []
    loop = Loop()
    sound = SoundProcess(news.append, loop)
    try:
        sound.follow(replace(settings, silent_parts=(), player_level=USUAL_LEVEL), on=True)
        while sound.starting:
            loop.run_once()
        state = next((one for one in news if isinstance(one, SoundState)), SoundState())
        if state.device:
            now_s = time.perf_counter()
            press, release = (NOTE_ON, _TEST_KEY, 90), (NOTE_OFF, _TEST_KEY, 0)
            SoundSender(sound.line).send(Play("keys", press), Play("keys", release, now_s + _HELD_S))
            while time.perf_counter() < now_s + _HEARD_S:
                loop.run_once()
    finally:
        sound.end()
    if faults := [one.text for one in news if isinstance(one, Notice) and one.text]:
        return False, " ".join(faults)
    return True, f"A piano's A was played through {state.device}, with the font {state.font}."
