"""The bassist. Each chord gets a landing note first; the style then says what is played between them.

In a pattern, `R` is the root, `8` its octave, and `3`, `5`, `6` and `7` are those degrees above it. `v` is the fifth
on whichever side is nearer the next chord, `a` approaches that chord, and `g` is a muted note. `n` is the next chord's
root, played early, if that is at most a beat away, and otherwise the fifth.
"""

from __future__ import annotations

from miles_bridge.band.grid import EIGHTH, Span
from miles_bridge.band.moment import Moment
from miles_bridge.band.patterns import Hit, hits_of
from miles_bridge.band.style import Gait, Style
from miles_bridge.band.walking import HIGHEST, LOWEST, alternate, lead_in, walk
from miles_bridge.music.chords.chord import Chord
from miles_bridge.music.notes import Note, folded

_HIGHEST_LANDING, _HOME = 50, 36
_REGISTERS = (33, 37, 40, 43, 47)
"""A line heads for one of these in each phrase."""
_OFF_THE_ROOT = 0.15
_TIE_BEATS = 1.0


def lowest_tone(chord: Chord) -> int | None:
    """The pitch class that the bass states."""
    return chord.root if chord.bass is None else chord.bass


def _degree(mark: str, chord: Chord, start: int) -> int:
    """Over a slash chord the line keeps to the bass note and its octave."""
    assert chord.root is not None
    if mark in "Rg" or (chord.bass is not None and mark != "8"):
        return start
    steps = {"8": (0,), "3": (4, 3, 5, 2), "5": (7, 6, 8), "6": (9, 10), "7": (10, 11)}[mark]
    named = chord.intervals if mark != "6" else {(tone - chord.root) % 12 for tone in chord.scale}
    pitch = start + (next((step for step in steps if step in named), 0) or 12)
    return folded(pitch, LOWEST, HIGHEST)


class Bassist:
    def __init__(self) -> None:
        self._previous, self._on_root = _HOME, True
        self._aim: tuple[object, int | None, bool] = (None, None, False)
        """The place that the last bar led into, the pitch that it led to, and whether that is already sounding."""

    def rest(self) -> None:
        self._aim = (None, None, False)

    def play(self, moment: Moment, style: Style, closing: Chord) -> list[Note]:
        """One bar. `closing` is the chord after the take's last."""
        spans, figure = moment.spans, style.bass(moment)
        place, pitch, tied = self._aim
        expected = place == spans[0].place and (self._on_root or tied or figure is walk)
        landings = [pitch if expected else self._landing(moment, spans[0], figure)]
        landings += [self._landing(moment, span, figure) for span in (*spans[1:], *moment.ahead[:1])]
        chords = [span.chord for span in (*spans[1:], *moment.ahead[:1])]
        if not moment.ahead:
            tone = lowest_tone(closing)
            landings.append(None if tone is None else folded(tone, LOWEST, LOWEST + 11))
            chords.append(closing)
        notes: list[Note] = []
        free_beats = _TIE_BEATS * (tied and expected)
        for span, chord, start, target in zip(spans, chords, landings, landings[1:], strict=False):
            if start is not None:
                goal = None if span.chord.bass is not None and span.chord.bass == lowest_tone(chord) else target
                if isinstance(figure, str):
                    notes += _figure(moment, span, hits_of(figure, moment.slots), start, goal, free_beats)
                else:
                    notes += _line(moment, span, figure(moment, span, start, goal), free_beats)
                free_beats = notes[-1].end_beats if notes else free_beats
        tied = free_beats > spans[-1].end_beats
        self._aim = (moment.ahead[0].place if moment.ahead else None, landings[-1], tied)
        return notes

    def _landing(self, moment: Moment, span: Span, figure: str | Gait) -> int | None:
        """The first pitch of a span. A pattern stays low; a line moves on, towards the register of its phrase."""
        tone, previous, rng = lowest_tone(span.chord), self._previous, moment.rng
        if tone is None:
            return None
        tones = [tone]
        if figure is walk and span.chord.bass is None and (span.form_bar % 4 or span.start_beats):
            if not span.fresh:
                tones = [one for one in span.chord.core[:3] if one != previous % 12] or tones
            elif self._on_root and span.length_beats > 2 and rng.random() < _OFF_THE_ROOT:
                tones = list(span.chord.core[1:3]) or tones
        heading = _REGISTERS[int(moment.phrase_luck * 1000) % len(_REGISTERS)]

        def cost(pitch: int) -> float:
            leap = abs(pitch - previous)
            if isinstance(figure, str):
                return abs(pitch - _HOME + 5 * ("8" in figure)) + leap / 2 + rng.uniform(0, 5)
            return 0.7 * abs(pitch - heading) + 0.8 * abs(leap - 4) + 20 * (leap > 12) + rng.uniform(0, 7)

        self._previous = min((p for p in range(LOWEST, _HIGHEST_LANDING + 1) if p % 12 in tones), key=cost)
        self._on_root = self._previous % 12 == tone
        return self._previous


def _note(moment: Moment, onset: float, end: float, pitch: int, velocity: int) -> Note:
    length = end - onset - min(0.08, (end - onset) / 4)
    level = (velocity + moment.velocity(velocity)) // 2
    return Note(onset, length, pitch, level + moment.rng.randint(-4, 4))


def _line(moment: Moment, span: Span, line: dict[float, int], free_beats: float) -> list[Note]:
    onsets = sorted(onset for onset in line if onset >= free_beats)
    return [
        _note(moment, at, end, line[at], 84 if at == span.start_beats else 60 if at % 1 and span.in_quarters else 79)
        for at, end in zip(onsets, [*onsets[1:], span.end_beats], strict=False)
    ]


def _figure(
    moment: Moment, span: Span, hits: tuple[Hit, ...], start: int, target: int | None, free_beats: float
) -> list[Note]:
    """A pattern over one chord. A new chord opens with its root, unless that was played early and is still sounding."""
    first, end, chord = span.start_beats, span.end_beats, span.chord
    hits = tuple(hit for hit in hits if max(first, free_beats) <= hit.beat < end)
    if free_beats <= first:
        opening = next((hit for hit in hits if hit.beat == first), None)
        hits = hits[bool(opening) :]
        length = opening.length_beats if opening else (hits[0].beat if hits else end) - first
        mark = opening.mark if opening and opening.mark.isdigit() and not span.fresh else "R"
        hits = (Hit(first, length, mark), *hits)
    notes: list[Note] = []
    for hit in hits:
        until, near = min(hit.beat + hit.length_beats, end), end - hit.beat <= 1 and hit is hits[-1]
        if hit.mark == "n" and near and target is not None and (moment.may_push or span is not moment.spans[-1]):
            pitch, until = target, end + (_TIE_BEATS if span is moment.spans[-1] else EIGHTH)
        elif hit.mark == "a" and near and target is not None and target != start:
            pitch = lead_in(chord, notes[-1].pitch if notes else start, target, moment.rng)
        else:
            pitch = alternate(chord, start, target) if hit.mark in "vna" else _degree(hit.mark, chord, start)
        if hit.mark == "g":
            notes.append(_note(moment, hit.beat, min(hit.beat + 0.1, until), pitch, 46))
        else:
            weak = hit.beat % 1 and hit.length_beats <= EIGHTH
            notes.append(_note(moment, hit.beat, until, pitch, 86 if hit.beat == first else 74 if weak else 82))
    return notes
