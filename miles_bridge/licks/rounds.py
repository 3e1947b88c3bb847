"""A lick laid out for practice, as a take to replay: round after round, through keys, over the band."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace
from functools import cache

from miles_bridge.band.band import Band
from miles_bridge.music.backing import BandBar, BandRequest, Part
from miles_bridge.music.bars import Side, TakeBar
from miles_bridge.music.lick import Lick
from miles_bridge.music.notes import SLOWEST_BPM, Note, shifted
from miles_bridge.music.take import Take, Tempo, Turn
from miles_bridge.music.transpose import shortest_way
from miles_bridge.protocol.practice import LICK_PARTNER, PlayLick

LOOP_BARS = 384
"""About how long a loop lasts. It always goes round all twelve keys."""
_KEYS = 12


def rounds_of(order: PlayLick) -> Take:
    """Each round is a chorus. In play-back it has the lick's bars twice: for MILES, and then for the player."""
    lick, count = order.lick, len(order.lick.bars)
    tempo_bpm = max(lick.tempo_bpm * order.speed, SLOWEST_BPM)
    sides: tuple[Side, ...] = ("miles", "player") if order.mode == "play-back" else ("miles",)
    rounds = 1 if order.mode == "once" else _KEYS * max(LOOP_BARS // (_KEYS * count * len(sides)), 1)

    @cache
    def in_key(semitones: int) -> tuple[Lick, BandBar]:
        moved = lick.moved(semitones)
        return moved, _backing(moved, tempo_bpm)

    turns: list[Turn] = []
    bars: list[TakeBar] = []
    line: list[Note] = []
    left_hand: list[Note] = []
    drums: list[Note] = []
    band: dict[Part, list[Note]] = defaultdict(list)
    for number in range(rounds):
        moved, backing = in_key(shortest_way(number * order.key_step))
        for side in sides:
            start, song_bar = len(turns) * lick.length_beats, len(bars)
            turns.append(Turn(side, start, lick.length_beats, song_bar, count, lick.bars[0].feel))
            bars += _bars(moved, turns[-1], number)
            for part, note in backing:
                if not (lick.drums and side == "miles"):
                    band[part] += shifted([note], start)
            if side == "miles":
                line += shifted(moved.notes, start)
                left_hand += shifted(moved.left_hand, start)
                drums += shifted(moved.drums, start)
    return Take(
        lick.chart,
        LICK_PARTNER,
        0,
        "",
        (Tempo(0.0, tempo_bpm),),
        tuple(turns),
        (),
        tuple(sorted(line)),
        {part: tuple(sorted(notes)) for part, notes in band.items()},
        tuple(sorted(left_hand)),
        tuple(bars),
        drum_solo=tuple(sorted(drums)),
    )


def _bars(lick: Lick, turn: Turn, chorus: int) -> list[TakeBar]:
    return [
        replace(
            bar,
            start_beats=turn.start_beats + bar.start_beats,
            song_bar=turn.song_bar + index,
            chorus=chorus,
            form_bar=index,
            form_bars=turn.bar_count,
            side=turn.side,
            opens_turn=not index,
            head=False,
            tempo_bpm=None,
            melody=(),
        )
        for index, bar in enumerate(lick.bars)
    ]


def _backing(lick: Lick, tempo_bpm: float) -> BandBar:
    band, bars = Band(0), lick.bars
    return tuple(
        (part, shifted([note], bar.start_beats)[0])
        for index, bar in enumerate(bars)
        for part, note in band.play(BandRequest("bar", bar, bars[:index], bars[index + 1 :] + bars, tempo_bpm))
    )
