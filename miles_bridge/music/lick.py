"""A lick: one turn, cut out of its take with the chords that it was played over."""

from __future__ import annotations

from dataclasses import dataclass, replace

from miles_bridge.music.bars import Side, TakeBar, changes_of
from miles_bridge.music.chart import Bar, Changes, Chart
from miles_bridge.music.line import PICKUP_BEATS
from miles_bridge.music.notes import HIGHEST_KEY, LOWEST_KEY, Note, folded, shifted
from miles_bridge.music.take import Take, Tempo, Turn
from miles_bridge.music.transpose import transposed

_TURNS_RECALLED = 24
_EARLY_BEATS = 0.1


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
    drums: tuple[Note, ...] = ()
    """A turn on the drums has these, and no `notes`."""

    @property
    def pickup_beats(self) -> float:
        """How long before its first downbeat it begins. A note that is only a shade early is no pickup."""
        first = min((note.onset_beats for note in (*self.notes, *self.left_hand, *self.drums)), default=0.0)
        return -first if first < -_EARLY_BEATS else 0.0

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
        """A take in which MILES plays it, for whatever writes takes."""
        turn = Turn("miles", 0.0, self.length_beats, self.bars[0].song_bar, len(self.bars), self.bars[0].feel)
        tempos = (Tempo(0.0, self.tempo_bpm),)
        return Take(self.chart, "", 0, "", tempos, (turn,), (), self.notes, bars=self.bars, following=self.following)


def turn_name(bar: TakeBar) -> str:
    """Of the turn that opens with this bar."""
    return f"{'You' if bar.side == 'player' else 'MILES'}, {bar.place}"


def lick_of(take: Take, turn: Turn) -> Lick:
    """All that MILES played in a turn of its own, or the player's line."""
    start, bars = turn.start_beats, take.bars_of(turn)

    def own(notes: tuple[Note, ...]) -> tuple[Note, ...]:
        return shifted(replace(take, miles_notes=notes).miles_notes_in(turn), -start) if turn.side == "miles" else ()

    return Lick(
        f"{bars[0].title or take.chart.title}: {turn_name(bars[0])}",
        turn.side,
        take.phrase(turn).notes if turn.side == "player" else own(take.miles_notes),
        tuple(replace(bar, start_beats=bar.start_beats - start) for bar in bars),
        take.tempo_at(start),
        take.changes_of(turn).following,
        own(take.left_hand),
        own(take.drum_solo),
    )


def leading_to(take: Take, turn: Turn) -> Take:
    """The turn, with as much of what came before as a partner needs to answer there again."""
    end = take.turns.index(turn) + 1
    turns = take.turns[max(end - _TURNS_RECALLED, 0) : end]
    first, last = turns[0].start_beats - PICKUP_BEATS, turn.end_beats
    return replace(
        take,
        turns=turns,
        player_events=tuple(event for event in take.player_events if first <= event.beat < last),
        miles_notes=tuple(note for note in take.miles_notes if first <= note.onset_beats < last),
        band_notes={},
        left_hand=(),
        drum_solo=(),
        melody=(),
        bars=tuple(bar for one in turns for bar in take.bars_of(one)),
        following=take.changes_of(turn).following,
    )
