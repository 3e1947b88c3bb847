"""What the turn card says: the countdown with a caption or, while waiting, how to start."""

from __future__ import annotations

from dataclasses import dataclass, replace

from miles_bridge.music.take import Turn
from miles_bridge.takes.countdown import Countdown, bar_at, countdown_at, turn_at
from miles_bridge.takes.recording import Recording
from miles_bridge.ui.routine_words import key_label, routine_words
from miles_bridge.ui.scene import Scene

_BARS_AHEAD = 4


@dataclass(frozen=True, slots=True)
class CardText:
    countdown: Countdown
    coming: str = ""
    """A change of tune, key or tempo in the next few bars."""
    remark: str = ""
    """Shown while nothing is `coming`."""


def card_text(scene: Scene) -> CardText:
    if not (scene.recording and scene.running):
        return CardText(_waiting(scene), remark="" if scene.blind else routine_words(scene.settings))
    turn = turn_at(scene.recording, scene.beat)
    countdown = replace(countdown_at(scene.recording, scene.beat), caption=_caption(scene, scene.recording, turn))
    source = f"From {turn.source}" if turn and turn.source and not scene.blind else ""
    return CardText(countdown, _coming(scene), source)


def _waiting(scene: Scene) -> Countdown:
    settings = scene.settings
    if scene.blind or not scene.bars:
        caption = ""
    elif scene.bars[0].head:
        caption = "You play the head first"
    else:
        caption = "You go first" if scene.bars[0].side == "player" else "MILES goes first"
    if not settings.armed:
        then = "Not armed: click Armed"
    elif settings.start_on_note:
        then = "Play a note, or press Space"
    else:
        then = "Press Space" if settings.sync == "internal" or scene.alone else "Press Space, or start the DAW"
    return Countdown("Ready", then, caption=caption)


def _caption(scene: Scene, recording: Recording, turn: Turn | None) -> str:
    words = []
    if scene.paused:
        words.append("Paused")
    elif scene.replaying or scene.status.demo:
        words.append("Replay" if scene.replaying else "Demo")
    if turn and (bar := bar_at(recording, scene.beat)):
        if scene.replaying:
            words.append(turn.partner or recording.began.partner)
        else:
            words.append("Last chorus" if scene.status.last_chorus else f"Chorus {bar.chorus + 1}")
        if turn.device and not scene.blind:
            words.append(turn.device)
    return " · ".join(words)


def _coming(scene: Scene) -> str:
    if not (now := scene.bar_now()):
        return ""
    index = scene.bar_index
    for count, bar in enumerate(scene.bars[index + 1 : index + 1 + _BARS_AHEAD], 1):
        changes = [
            bar.title * (bar.title != now.title),
            key_label(bar.key) if bar.key and bar.key != now.key else "",
            f"{round(bar.tempo_bpm, 1):g} bpm" if bar.tempo_bpm and bar.tempo_bpm != now.tempo_bpm else "",
        ]
        if any(changes):
            return f"{'Next bar' if count == 1 else f'In {count} bars'}: {', '.join(filter(None, changes))}"
    return ""
