"""A call and its answer, cut out of a take."""

from __future__ import annotations

from dataclasses import dataclass, replace
from itertools import pairwise

from miles_bridge.analysis.turns import phrases_of
from miles_bridge.music.line import PUSH_BEATS
from miles_bridge.music.midi_events import key_events, played_notes
from miles_bridge.music.notes import Note, shifted
from miles_bridge.music.phrase import Phrase
from miles_bridge.music.take import Take, Tempo, Turn


@dataclass(frozen=True)
class Exchange:
    take: Take
    turns: tuple[Turn, Turn]
    call: Phrase
    answer: Phrase

    @property
    def failed(self) -> bool:
        """Whether the engine's fallback played some of the answer."""
        return bool(self.turns[1].misses)

    def excerpt(self, *, blind: bool = False) -> Take:
        """A take of these two turns alone. `blind` leaves out the device and motifs, which only some partners give."""
        origin = self.turns[0].start_beats

        def moved(notes: tuple[Note, ...]) -> tuple[Note, ...]:
            return () if blind else shifted(notes, -origin)

        call, answer = (
            replace(
                turn,
                start_beats=turn.start_beats - origin,
                device="" if blind else turn.device,
                call_motif=moved(turn.call_motif),
                answer_motif=moved(turn.answer_motif),
            )
            for turn in self.turns
        )
        first = min([0.0, *(note.onset_beats for note in self.call.notes)]) - 1e-6
        played = [
            note
            for note in shifted(self.take.player_notes, -origin)
            if first <= note.onset_beats < answer.end_beats - 2
        ]
        bars = (bar for turn in self.turns for bar in self.take.bars_of(turn))
        left_hand = shifted(self.take.left_hand, -origin)
        return replace(
            self.take,
            started="",
            tempos=(Tempo(0.0, self.call.tempo_bpm),),
            turns=(call, answer),
            player_events=key_events(played),
            miles_notes=played_notes(key_events(shifted(self.take.miles_notes_in(self.turns[1]), -origin))),
            left_hand=tuple(
                n for n in left_hand if answer.start_beats - PUSH_BEATS <= n.onset_beats < answer.end_beats
            ),
            bars=tuple(replace(bar, start_beats=bar.start_beats - origin) for bar in bars),
            following=self.answer.changes.following,
            band_notes={},
        )


def exchanges_of(take: Take) -> list[Exchange]:
    return [
        Exchange(take, (first, second), call, answer)
        for (first, call), (second, answer) in pairwise(zip(take.turns, phrases_of(take), strict=True))
        if (first.side, second.side) == ("player", "miles")
    ]
