"""What the pianist must know at a glance: whose turn it is, and for how long."""

from __future__ import annotations

import math
from dataclasses import dataclass

from miles_bridge.music.bars import Side
from miles_bridge.music.take import Turn
from miles_bridge.ui.scene import Scene
from miles_bridge.ui.theme import SIDE_NAMES

_SLACK_BEATS = 1e-6


@dataclass(frozen=True, slots=True)
class Countdown:
    headline: str
    caption: str
    side: Side | None = None
    """Whose turn it is; None while waiting and in the count-in."""
    next_side: Side | None = None
    then: str = ""
    """What the countdown leads to, or while waiting what to do."""
    beats_left: int = 0
    """The beat that is sounding counts, so the last one is 1."""
    bars_beats: tuple[int, ...] = ()
    """The number of beats in each bar of the turn."""

    @property
    def closing(self) -> bool:
        """Whether the handover comes at the next barline."""
        return bool(self.bars_beats) and self.beats_left <= self.bars_beats[-1]


def name_of(turn: Turn) -> str:
    return "HEAD" if turn.head else SIDE_NAMES[turn.side]


def _whole(beats: float) -> int:
    return max(math.ceil(beats - _SLACK_BEATS), 1)


def _waiting(scene: Scene) -> Countdown:
    settings = scene.settings
    if scene.blind:
        caption = ""
    elif settings.head_choruses:
        caption = "You play the head first"
    else:
        caption = "You go first" if settings.first == "player" else "MILES goes first"
    if not settings.armed:
        then = "Not armed: press A"
    elif settings.start_on_note:
        then = "Play a note, or press Space"
    else:
        then = "Press Space" if settings.sync == "internal" else "Press Space, or start the DAW"
    return Countdown("Ready", caption, then=then)


def _caption(scene: Scene, turn: Turn | None) -> str:
    words = []
    if scene.paused:
        words.append("Paused")
    elif scene.replaying or scene.status.demo:
        words.append("Replay" if scene.replaying else "Demo")
    if turn and scene.chart and (placed := scene.bar_now()):
        chorus = placed.song_bar // len(scene.chart.bars) + 1
        if scene.replaying and scene.recording:
            words.append(turn.partner or scene.recording.began.partner)
        else:
            words.append("Last chorus" if scene.status.last_chorus else f"Chorus {chorus}")
        if turn.device and not scene.blind:
            words.append(turn.device)
    return " · ".join(words)


def countdown_of(scene: Scene) -> Countdown:
    chart, turns = scene.chart, scene.turns
    if not scene.running or chart is None:
        return _waiting(scene)
    index = scene.turn_index(scene.beat)
    following = turns[index + 1] if index + 1 < len(turns) else None
    next_side = following.side if following else None
    then = f"then {name_of(following)}" if following else ""
    if index < 0:
        left = _whole((following.start_beats if following else 0.0) - scene.beat)
        bar = _whole(chart.bars[0].beats)
        bars = (bar,) * min(max(math.ceil(left / bar), 2), 16)
        return Countdown("Count-in", _caption(scene, None), None, next_side, then, left, bars)
    turn = turns[index]
    bars = tuple(_whole(chart.bar(turn.song_bar + i).beats) for i in range(turn.bar_count))
    if following is None:
        if scene.final and scene.beat >= turn.end_beats:
            return Countdown("The end", _caption(scene, None))
        next_side = scene.owner(turn.song_bar + turn.bar_count)
        then = f"then {SIDE_NAMES[next_side]}" if next_side else "to the end"
    left = _whole(turn.end_beats - scene.beat)
    return Countdown(name_of(turn), _caption(scene, turn), turn.side, next_side, then, left, bars)
