"""Following a lick's rounds as they are played: the key, the place, and which notes the player matched."""

from __future__ import annotations

from dataclasses import dataclass

from miles_bridge.music.lick import Lick
from miles_bridge.music.matching import SLACK_BEATS, match
from miles_bridge.music.take import Turn
from miles_bridge.protocol.practice import LICK_PARTNER, Staff
from miles_bridge.takes.countdown import bar_at, turn_at
from miles_bridge.ui.scene import Scene


@dataclass(frozen=True, slots=True)
class Round:
    turn: Turn
    semitones: int
    """How far it lies above the lick that was sent."""
    beat: float
    """From the turn's downbeat."""


@dataclass(frozen=True, slots=True)
class Attempt:
    marks: tuple[bool | None, ...]
    """None for a note that is still to come."""
    extra: int

    @property
    def words(self) -> str:
        others = f", and played {self.extra} other{'s' * (self.extra > 1)}" if self.extra else ""
        return f"You matched {sum(map(bool, self.marks))} of {len(self.marks)} notes{others}"


def lick_is_playing(scene: Scene) -> bool:
    return scene.replaying and scene.recording is not None and scene.recording.began.partner == LICK_PARTNER


def round_now(scene: Scene, lick: Lick) -> Round | None:
    recording, beat = scene.recording, max(scene.beat, 0.0)
    if recording and lick_is_playing(scene) and (turn := turn_at(recording, beat)) and (bar := bar_at(recording, beat)):
        return Round(turn, bar.semitones - lick.bars[0].semitones, scene.beat - turn.start_beats)
    return None


def attempt_at(scene: Scene, turn: Turn, staff: Staff) -> Attempt:
    """How the player has done so far in that turn."""
    wanted = [(turn.start_beats + note.beat, note.pitch) for note in staff.notes]
    played = (*scene.notes("player", turn.start_beats - 4, turn.end_beats + 1), *scene.held())
    found = match(wanted, played)
    due = (beat + SLACK_BEATS < scene.beat for beat, _ in wanted)
    return Attempt(
        tuple(hit or (False if late else None) for hit, late in zip(found.matched, due, strict=True)), found.extra
    )
