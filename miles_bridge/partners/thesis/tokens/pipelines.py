"""The thesis's two ways between notes and tokens, `V1` and `V2`, as configurations of shared stages."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from miles_bridge.music.chart import Changes
from miles_bridge.music.notes import HIGHEST_KEY, LOWEST_KEY, Note, folded
from miles_bridge.music.phrase import Phrase
from miles_bridge.music.swing import EVEN, offbeat_at, swung, unswung
from miles_bridge.partners.thesis.tokens import chromatic, diatonic, fitted_timing, grouped_timing
from miles_bridge.partners.thesis.tokens.vocabulary import (
    LETTERS,
    PITCH_CLASSES,
    REST,
    Slot,
    Step,
    alphabet,
    parse,
    spell,
)

_TOGETHER_BEATS = 0.04


def inner_line(phrase: Phrase, shortest_beats: float = 0.0) -> list[Note]:
    """The phrase cut to its own bars, one note at a time: the top of each chord, each ending by the next onset."""
    length = phrase.changes.length_beats
    tops: list[Note] = []
    for played in sorted(phrase.notes):
        note = played.spanning(max(played.onset_beats, 0.0), min(played.end_beats, length))
        if note.length_beats <= shortest_beats:
            continue
        if not tops or note.onset_beats - tops[-1].onset_beats > _TOGETHER_BEATS:
            tops.append(note)
        elif note.pitch > tops[-1].pitch:
            tops[-1] = note.spanning(tops[-1].onset_beats, note.end_beats)
    limits = [note.onset_beats for note in tops[1:]] + [length]
    return [note.spanning(note.onset_beats, min(note.end_beats, end)) for note, end in zip(tops, limits, strict=False)]


def written_line(phrase: Phrase, shortest_beats: float = 0.0) -> tuple[Note, ...]:
    """`inner_line` with the swing taken out."""
    return unswung(inner_line(phrase, shortest_beats), offbeat_at(phrase.tempo_bpm, phrase.feel))


@dataclass(frozen=True)
class Pipeline:
    """Encoding runs pitch and octave, timing, then velocity; decoding runs them backwards."""

    alphabet: str
    """Every token, in the order of its ids."""
    shortest_note_beats: float
    name_pitches: Callable[[Sequence[int]], list[str]]
    choose_pitches: Callable[[Sequence[Slot], Changes], list[int]]
    write_timing: Callable[[Sequence[Slot], Changes], list[Step]]
    read_timing: Callable[[Sequence[Step], Changes], list[Slot]]
    loud_above: int
    quiet_velocity: int
    loud_velocity: int

    def encode(self, phrase: Phrase) -> str:
        """One character a token, with a barline after each bar. A silent phrase is barlines alone."""
        notes = written_line(phrase, self.shortest_note_beats)
        symbols = self.name_pitches([note.pitch for note in notes])
        slots = [
            Slot(Step(symbol, loud=note.velocity > self.loud_above), note.onset_beats, note.end_beats)
            for symbol, note in zip(symbols, notes, strict=True)
        ]
        return spell(self.write_timing(slots, phrase.changes))

    def decode(self, tokens: str, changes: Changes, offbeat: float = EVEN) -> tuple[Note, ...]:
        """Any string as a single line on the piano, inside `changes`. Characters that are not tokens are ignored."""
        steps = parse("".join(token for token in tokens if token in self.alphabet))
        slots = [slot for slot in self.read_timing(steps, changes) if slot.step.symbol != REST]
        written = (
            Note(
                start,
                end - start,
                folded(pitch, LOWEST_KEY, HIGHEST_KEY),
                self.loud_velocity if step.loud else self.quiet_velocity,
            )
            for (step, start, end), pitch in zip(slots, self.choose_pitches(slots, changes), strict=False)
        )
        # In 7/8 the last beat is half a one, and swing would carry its end over the barline.
        length = changes.length_beats
        played = (note for note in swung(written, offbeat) if note.onset_beats < length)
        return tuple(note.spanning(note.onset_beats, min(note.end_beats, length)) for note in played)


V1 = Pipeline(
    alphabet=alphabet(LETTERS),
    shortest_note_beats=grouped_timing.SHORTEST_NOTE_BEATS,
    name_pitches=diatonic.name_pitches,
    choose_pitches=diatonic.choose_pitches,
    write_timing=grouped_timing.write_timing,
    read_timing=grouped_timing.read_timing,
    loud_above=90,
    quiet_velocity=80,
    loud_velocity=100,
)
V2 = Pipeline(
    alphabet=alphabet(PITCH_CLASSES),
    shortest_note_beats=fitted_timing.SHORTEST_NOTE_BEATS,
    name_pitches=chromatic.name_pitches,
    choose_pitches=chromatic.choose_pitches,
    write_timing=fitted_timing.write_timing,
    read_timing=fitted_timing.read_timing,
    loud_above=96,
    quiet_velocity=96,
    loud_velocity=127,
)
