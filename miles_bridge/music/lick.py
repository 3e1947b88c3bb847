"""A lick: one turn, cut out of its take with the chords that it was played over."""

from __future__ import annotations

from dataclasses import dataclass, replace

from miles_bridge.music.bars import Side, TakeBar, changes_of
from miles_bridge.music.chart import Bar, Changes, Chart
from miles_bridge.music.midi_events import key_events
from miles_bridge.music.notes import HIGHEST_KEY, LOWEST_KEY, Note, folded, shifted
from miles_bridge.music.take import Take, Tempo, Turn
from miles_bridge.music.transpose import transposed


@dataclass(frozen=True)
class Lick:
    """Beat 0 is its first downbeat, so a pickup has a negative onset."""

    name: str
    side: Side
    notes: tuple[Note, ...]
    """As played, swing included, in order of onset."""
    bars: tuple[TakeBar, ...]
    tempo_bpm: float
    following: tuple[Bar, ...] = ()
    left_hand: tuple[Note, ...] = ()

    @property
    def length_beats(self) -> float:
        return self.bars[-1].end_beats

    @property
    def changes(self) -> Changes:
        return Changes(changes_of(self.bars).bars, self.following)

    @property
    def chart(self) -> Chart:
        first = self.bars[0]
        return Chart(first.title, self.changes.bars, first.key, self.tempo_bpm, first.feel, first.style)

    def moved(self, semitones: int) -> Lick:
        """In another key, spelled as a player would write it there."""
        if not semitones:
            return self
        chart = transposed(replace(self.chart, bars=self.chart.bars + self.following), semitones)

        def hand(notes: tuple[Note, ...]) -> tuple[Note, ...]:
            return tuple(replace(n, pitch=folded(n.pitch + semitones, LOWEST_KEY, HIGHEST_KEY)) for n in notes)

        bars = tuple(
            replace(one, bar=bar, key=chart.key, semitones=one.semitones + semitones, melody=hand(one.melody))
            for one, bar in zip(self.bars, chart.bars, strict=False)
        )
        following = chart.bars[len(bars) :]
        return replace(self, notes=hand(self.notes), bars=bars, following=following, left_hand=hand(self.left_hand))

    def as_take(self) -> Take:
        """A take of one turn, for whatever writes takes."""
        first, mine = self.bars[0], self.side == "player"
        turn = Turn(self.side, 0.0, self.length_beats, first.song_bar, len(self.bars), first.feel)
        events, notes = (tuple(key_events(self.notes, 0)), ()) if mine else ((), self.notes)
        tempos = (Tempo(0.0, self.tempo_bpm),)
        return Take(
            self.chart, "", 0, "", tempos, (turn,), events, notes, {}, self.left_hand, self.bars, self.following
        )


def turn_name(bar: TakeBar) -> str:
    """Of the turn that opens with this bar."""
    return f"{'You' if bar.side == 'player' else 'MILES'}, {bar.place}"


def lick_of(take: Take, turn: Turn) -> Lick:
    """All that MILES played in a turn of its own, or the player's line."""
    start, bars = turn.start_beats, take.bars_of(turn)
    if turn.side == "player":
        notes, left_hand = take.phrase(turn).notes, ()
    else:
        notes = shifted(take.miles_notes_in(turn), -start)
        left_hand = shifted(replace(take, miles_notes=take.left_hand).miles_notes_in(turn), -start)
    return Lick(
        f"{bars[0].title or take.chart.title}: {turn_name(bars[0])}",
        turn.side,
        notes,
        tuple(replace(bar, start_beats=bar.start_beats - start) for bar in bars),
        take.tempo_at(start),
        take.changes_of(turn).following,
        left_hand,
    )
