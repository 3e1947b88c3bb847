"""The chords. Every change is stated, and one struck an eighth before a change is already the new chord.

In a pattern, `x` is the chord and `X` an accented one. `1` to `4` are single voices from the bottom, `o` is the lowest
voice in octaves, and `i` the others.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence

from miles_bridge.band.grid import EIGHTH, Span
from miles_bridge.band.moment import Moment
from miles_bridge.band.patterns import Hit, hits_of
from miles_bridge.band.style import Style
from miles_bridge.band.voicings import Voicing, Wanted, clashes, lead_voices
from miles_bridge.music.notes import Note

HELD = "x - - -"
_RING_BEATS = 1.0
_LOOKAHEAD_CHORDS = 2


def _voices(mark: str, voicing: Voicing) -> Voicing:
    if mark.isdigit():
        return ((*voicing, voicing[0] + 12)[min(int(mark) - 1, len(voicing))],)
    return {"o": (voicing[0], voicing[0] + 12), "i": voicing[1:]}.get(mark, voicing)


def _melody_over(moment: Moment, span: Span) -> frozenset[int]:
    """The tune's notes that are long, or fall on a strong beat."""
    return frozenset(
        note.pitch
        for note in moment.bar.melody
        if min(note.end_beats, span.end_beats) - max(note.onset_beats, span.start_beats)
        >= (EIGHTH if note.onset_beats % 2 == 0 else 1)
    )


class Comper:
    def __init__(self) -> None:
        self._played: deque[Voicing] = deque(maxlen=4)
        self._pushed: object = None
        """The place whose chord the last bar played early, and left ringing."""

    def rest(self) -> None:
        self._pushed = None

    def play(self, moment: Moment, style: Style, pattern: str, voices: int) -> list[Note]:
        spans = [*moment.spans, *moment.ahead[:_LOOKAHEAD_CHORDS]]
        pushed, self._pushed = self._pushed == spans[0].place, None
        voicings = self._voicings(moment, style, spans, pushed, voices)
        hits = [hit for hit in hits_of(pattern, moment.slots) if hit.beat >= _RING_BEATS * pushed]
        struck: list[tuple[Hit, Voicing]] = []
        may_push = moment.may_push and not (moment.bar.head and moment.bar.melody)
        for index, (span, voicing) in enumerate(zip(moment.spans, voicings, strict=False)):
            if voicing is None:
                continue
            last = span is moment.spans[-1]
            own = [hit for hit in hits if span.start_beats <= hit.beat < span.end_beats]
            coming = voicings[index + 1] if may_push or not last else None
            push = own.pop() if coming and own and _pushes(own[-1], span, spans[index + 1]) else None
            if span.fresh and not pushed:
                own = _stated(own, span, push.beat if push else span.end_beats)
            struck += [(_cut(hit, span.end_beats), voicing) for hit in own]
            self._played.append(voicing)
            pushed = push is not None
            if push and coming:
                ring = min(_RING_BEATS, spans[index + 1].length_beats)
                struck.append((_cut(push._replace(length_beats=2), span.end_beats + ring), coming))
                self._played.append(coming)
                self._pushed = spans[index + 1].place if last else None
        return _notes(moment, style, struck)

    def _voicings(
        self, moment: Moment, style: Style, spans: Sequence[Span], pushed: bool, size: int
    ) -> list[Voicing | None]:
        """One for each span. A chord that was pushed keeps its voicing."""
        kept = [self._played[-1]] if pushed else []
        wanted = [
            Wanted(
                span.chord,
                _melody_over(moment, span) if index < len(moment.spans) else frozenset(),
                style.jazz_harmony
                and moment.static
                and not span.fresh
                and span.chord.quality in ("minor", "suspended"),
            )
            for index, span in enumerate(spans)
            if index >= pushed and span.chord.root is not None
        ]
        tune = [note.pitch for note in moment.bar.melody if moment.bar.head]
        register = (min(tune), 127) if tune else moment.mood.register
        led = iter(kept + lead_voices(self._played, wanted, size, style.jazz_harmony, register, moment.rng))
        voicings = [None if span.chord.root is None else next(led) for span in spans]
        for index, span in enumerate(moment.spans):
            if tune and (voicing := voicings[index]):
                melody = _melody_over(moment, span)
                voicings[index] = tuple(pitch for pitch in voicing if not clashes(pitch, melody)) or voicing
        return voicings


def _cut(hit: Hit, end_beats: float) -> Hit:
    return hit._replace(length_beats=min(hit.length_beats, end_beats - hit.beat))


def _stated(hits: list[Hit], span: Span, end_beats: float) -> list[Hit]:
    """With a chord on the change, unless the pattern has one within two beats of it."""
    free_beats = (hits[0].beat if hits else end_beats) - span.start_beats
    if not free_beats or (hits and free_beats < 2 and span.in_quarters):
        return hits
    return [Hit(span.start_beats, min(free_beats, 2), "x"), *hits]


def _pushes(hit: Hit, span: Span, after: Span) -> bool:
    return span.end_beats - hit.beat <= EIGHTH and hit.beat % 1 > 0 and span.in_quarters and after.fresh


def _notes(moment: Moment, style: Style, struck: Sequence[tuple[Hit, Voicing]]) -> list[Note]:
    """A single voice rings on until its key, or another chord, is struck."""
    notes = []
    for index, (hit, voicing) in enumerate(struck):
        pitches, end = _voices(hit.mark, voicing), hit.beat + hit.length_beats
        later = (
            one.beat for one, its in struck[index + 1 :] if its != voicing or {*pitches} & {*_voices(one.mark, its)}
        )
        if hit.mark.isdigit():
            end = max(end, next(span.end_beats for span in moment.spans if hit.beat < span.end_beats))
        end = min(end, next(later, end))
        usual = style.comping_velocity + 4 * (hit.beat % 1 > 0) + 10 * (hit.mark == "X") + moment.rng.randint(-4, 4)
        length = end - hit.beat - min(0.1, (end - hit.beat) / 5)
        notes += [Note(hit.beat, length, p, moment.velocity(usual + 3 * (p == pitches[-1]))) for p in pitches]
    return notes
