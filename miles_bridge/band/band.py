"""Bass, drums and comping, a bar at a time."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from random import Random

from miles_bridge.band import drums
from miles_bridge.band.bass import Bassist
from miles_bridge.band.comping import Comper
from miles_bridge.band.ending import closing_chord, closing_notes
from miles_bridge.band.grid import spans_of
from miles_bridge.band.styles import style_named
from miles_bridge.music.backing import BandBar, BandRequest, Part
from miles_bridge.music.chart import Bar
from miles_bridge.music.chords.chord import Chord
from miles_bridge.music.notes import Note
from miles_bridge.music.swing import offbeat_at, swung

_LOOKAHEAD_BARS = 3


class Band:
    """One band plays one take. The same seed and requests give the same notes."""

    def __init__(self, seed: int) -> None:
        self._rng = Random(seed)
        self._bassist, self._comper = Bassist(self._rng), Comper(self._rng)
        self._chorus: dict[int, Bar] = {}
        """The bars of the chorus that is being played, by form bar."""

    def play(self, request: BandRequest) -> BandBar:
        bar = request.bar
        if request.occasion == "count-in":
            return _in_order({"drums": drums.count_in(bar.bar)})
        if request.occasion == "ending":
            return _in_order(closing_notes(self._closing_chord(request), bar.bar.beats))
        if bar.form_bar == 0:
            self._chorus.clear()
        self._chorus[bar.form_bar] = bar.bar
        offbeat = offbeat_at(request.tempo_bpm, bar.feel)
        return _in_order({part: swung(notes, offbeat) for part, notes in self._written(request).items()})

    def _written(self, request: BandRequest) -> dict[Part, list[Note]]:
        bar, style = request.bar, style_named(request.bar.style)
        bars = [*request.before[-1:], bar, *request.following[:_LOOKAHEAD_BARS]]
        spans, *later = spans_of(bars, request.tempo_bpm)[len(request.before[-1:]) :]
        ahead = [span for one in later for span in one]
        return {
            "drums": drums.drum_bar(bar, style, request.tempo_bpm, self._rng),
            "bass": self._bassist.play(spans, ahead[0] if ahead else self._closing_chord(request), style),
            "comping": self._comper.play(spans, ahead, style),
        }

    def _closing_chord(self, request: BandRequest) -> Chord:
        last = request.bar
        known = self._chorus | {one.form_bar: one.bar for one in (*request.before, last) if one.chorus == last.chorus}
        return closing_chord([known[index] for index in sorted(known) if index <= last.form_bar], last.key)


def _in_order(parts: Mapping[Part, Iterable[Note]]) -> BandBar:
    played = ((part, note) for part, notes in parts.items() for note in notes)
    return tuple(sorted(played, key=lambda one: one[1].onset_beats))
