"""What the turn card says: the countdown with a caption or, while waiting, how to start."""

from __future__ import annotations

from dataclasses import replace

from miles_bridge.takes.countdown import Countdown, bar_at, countdown_at, turn_at
from miles_bridge.takes.recording import Recording
from miles_bridge.ui.scene import Scene


def card_text(scene: Scene) -> Countdown:
    if scene.recording and scene.running:
        return replace(countdown_at(scene.recording, scene.beat), caption=_caption(scene, scene.recording))
    return _waiting(scene)


def _waiting(scene: Scene) -> Countdown:
    settings = scene.settings
    if scene.blind or not scene.bars:
        caption = ""
    elif scene.bars[0].head:
        caption = "You play the head first"
    else:
        caption = "You go first" if scene.bars[0].side == "player" else "MILES goes first"
    if not settings.armed:
        then = "Not armed: press A"
    elif settings.start_on_note:
        then = "Play a note, or press Space"
    else:
        then = "Press Space" if settings.sync == "internal" else "Press Space, or start the DAW"
    return Countdown("Ready", then, caption=caption)


def _caption(scene: Scene, recording: Recording) -> str:
    words = []
    if scene.paused:
        words.append("Paused")
    elif scene.replaying or scene.status.demo:
        words.append("Replay" if scene.replaying else "Demo")
    if (turn := turn_at(recording, scene.beat)) and (bar := bar_at(recording, scene.beat)):
        if scene.replaying:
            words.append(turn.partner or recording.began.partner)
        else:
            words.append("Last chorus" if scene.status.last_chorus else f"Chorus {bar.chorus + 1}")
        if turn.device and not scene.blind:
            words.append(turn.device)
    return " · ".join(words)
