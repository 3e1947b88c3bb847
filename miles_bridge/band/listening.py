"""What the band makes of whoever has the turn, and of how far the take has come."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, takewhile
from statistics import fmean, median

from miles_bridge.music.backing import BandRequest
from miles_bridge.music.bars import Side
from miles_bridge.music.line import strikes_of
from miles_bridge.music.notes import Note

_USUAL_VELOCITY, _VELOCITY_RANGE = 78, 28
_USUAL_RATE, _RATE_BPM = 1.15, 140
"""Strikes a beat at that tempo. At faster ones, fewer sound as busy."""
_TOGETHER_S = 0.045
_LEFT_HAND_TOP, _LEFT_HAND_BOTTOM, _BASS_TOP = 69, 62, 50
_PUSH_BEATS = 0.6
_GAP_BEATS, _GAP_S = 2.5, 1.1
_PLAYERS_SHARE = 0.4
"""How much the player's last turn still counts while MILES answers it."""
_NOTICED = 0.2
"""Within a phrase, a smaller change than this leaves the groove as it is."""
_OPENING, _PEAK, _BUILDING_BARS = -0.35, 0.3, 72


@dataclass(frozen=True)
class Mood:
    loud: float = 0.0
    busy: float = 0.0
    """Both from about -1 to 1."""
    register: tuple[int, int] = (69, 84)
    """Where the soloist is playing."""
    gap: bool = False
    """Whether the soloist has just left a long one."""
    player_comps: bool = False
    player_walks: bool = False
    two_handed: bool = False
    """Whether the player comps in their own turns."""


def _clipped(value: float) -> float:
    return min(max(value, -1.0), 1.0)


def _arc(request: BandRequest) -> float:
    """A head is played lightly. The solos build, and each chorus lifts a little towards its end."""
    bar = request.bar
    built = 0.0 if bar.head else min(max(bar.song_bar, 0) / _BUILDING_BARS, 1.0)
    return _OPENING + (_PEAK - _OPENING) * built + 0.1 * bar.form_bar / bar.form_bars


def _has_chords(strikes: Sequence[Sequence[Note]]) -> bool:
    """A low chord of three notes, or two of two. A crushed grace note is not one."""
    lows = ([note.pitch for note in strike if note.pitch <= _LEFT_HAND_TOP] for strike in strikes)
    sizes = [
        len({pitch % 12 for pitch in low}) for low in lows if low and min(low) <= min(_LEFT_HAND_BOTTOM, max(low) - 3)
    ]
    return sum(size - 1 for size in sizes) >= 2


def _has_bass_line(strikes: Sequence[Sequence[Note]]) -> bool:
    """Low notes, alone in their hand, that go in quarters or halves."""
    alone = [one[-1] for one in strikes if len(one) == 1 or one[-2].pitch - one[-1].pitch >= 12]
    line = [note for note in alone if note.pitch <= _BASS_TOP + 7]
    if len(line) < 3 or median(note.pitch for note in line) > _BASS_TOP:
        return False
    return fmean(0.75 <= b.onset_beats - a.onset_beats <= 2.25 for a, b in pairwise(line)) >= 0.6


class Listener:
    """It judges the last two bars of the turn. As a turn opens, it expects what that side did in its last one."""

    def __init__(self) -> None:
        self._levels: dict[Side, tuple[float, float]] = {}
        self._registers: dict[Side, tuple[int, int]] = {}
        self._hands: dict[Side, tuple[bool, bool]] = {}
        """Whether the player comped, and walked, in each side's turn."""
        self._level = (0.0, 0.0)
        self._in_gap = False

    def hear(self, request: BandRequest) -> Mood:
        side, follow, arc = request.bar.side, request.follow, _arc(request)
        gap = bool(request.before) and self._hear_turn(request) and request.before[-1].side == side
        if not follow:
            return Mood(arc / 2, arc)
        own, players = self._levels.get(side, self._level), self._levels.get("player", self._level)
        wanted = [(1 - _PLAYERS_SHARE) * a + _PLAYERS_SHARE * b for a, b in zip(own, players, strict=True)]
        loud, busy = (0.3 * was + 0.7 * now for was, now in zip(self._level, wanted, strict=True))
        if request.bar.form_bar % 4 == 0 or math.dist(self._level, (loud, busy)) > _NOTICED:
            self._level = loud, busy
        loud, busy = self._level
        return Mood(
            arc / 2 + follow * loud,
            arc + follow * (busy + 0.3 * loud),
            self._registers.get(side, Mood.register),
            gap,
            *self._hands.get(side, (False, False)),
            self._hands.get("player", (False, False))[0],
        )

    def _hear_turn(self, request: BandRequest) -> bool:
        """Take in the turn of the bar that is ending, and say whether a gap has opened in it."""
        side, tempo_bpm = request.before[-1].side, request.tempo_bpm
        bars = list(takewhile(lambda bar: bar.side == side, reversed(request.before[-2:])))
        start = -sum(bar.bar.beats for bar in bars)
        together = _TOGETHER_S * tempo_bpm / 60

        def lately(notes: Sequence[Note], early_beats: float) -> list[list[Note]]:
            return strikes_of([note for note in notes if note.onset_beats >= start - early_beats], together)

        keys = lately(request.player_notes, _PUSH_BEATS if side == "player" else -_PUSH_BEATS)
        comped, walked = self._hands.get(side, (False, False)) if len(bars) == 1 else (False, False)
        self._hands[side] = comped or _has_chords(keys), walked or _has_bass_line(keys)
        strikes = keys if side == "player" else lately(request.miles_notes, _PUSH_BEATS)
        line = [strike[0] for strike in strikes]
        if any(self._hands[side]) and side == "player":
            line = [note for note in line if note.pitch > _LEFT_HAND_BOTTOM] or line
        if line:
            rate = len(line) / max(request.heard_beats - start, 2) * math.sqrt(tempo_bpm / _RATE_BPM)
            loud = (fmean(note.velocity for note in line) - _USUAL_VELOCITY) / _VELOCITY_RANGE
            self._levels[side] = _clipped(loud), _clipped(math.log2(rate / _USUAL_RATE) / 1.2)
            pitches = sorted(note.pitch for note in line)
            self._registers[side] = pitches[len(pitches) // 6], pitches[-1 - len(pitches) // 6]
        silent = request.heard_beats - max((note.end_beats for note in line), default=start)
        was_in_gap, self._in_gap = self._in_gap, silent >= max(_GAP_BEATS, _GAP_S * tempo_bpm / 60)
        return self._in_gap and not was_in_gap and side in self._levels
