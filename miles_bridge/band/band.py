"""Bass, drums and comping, a bar at a time."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from random import Random

from miles_bridge.band import arrangement, drums
from miles_bridge.band.bass import Bassist
from miles_bridge.band.comping import HELD, Comper
from miles_bridge.band.ending import LAST_BAR_COMPING, closing_chord, closing_notes
from miles_bridge.band.grid import spans_of
from miles_bridge.band.listening import Listener
from miles_bridge.band.moment import Moment
from miles_bridge.band.patterns import slots_of
from miles_bridge.band.style import Style
from miles_bridge.band.styles import style_named
from miles_bridge.music.backing import BandBar, BandRequest, Part
from miles_bridge.music.chart import Bar
from miles_bridge.music.chords.chord import NO_CHORD, Chord
from miles_bridge.music.notes import Note
from miles_bridge.music.swing import offbeat_at, swung

_LOOKAHEAD_BARS = 2


class Band:
    """One band plays one take. The same seed and requests give the same notes, with or without a count-in."""

    def __init__(self, seed: int) -> None:
        self._rng = Random(seed)
        self._listener, self._drummer = Listener(), drums.Drummer()
        self._bassist, self._comper = Bassist(), Comper()
        self._phrase_luck, self._section_luck = self._rng.random(), self._rng.random()
        self._chorus: dict[int, Bar] = {}
        """The bars of the chorus that is being played, by form bar."""

    def play(self, request: BandRequest) -> BandBar:
        bar, style = request.bar, style_named(request.bar.style)
        if request.occasion == "count-in":
            return _in_order({"drums": drums.count_in(bar.bar)})
        if request.occasion == "ending":
            return _in_order(closing_notes(self._closing_chord(request), bar.bar.beats, request.tempo_bpm, style))
        request = replace(request, before=tuple(one for one in request.before if one.song_bar >= 0))
        if bar.form_bar == 0:
            self._chorus.clear()
        self._chorus[bar.form_bar] = bar.bar
        moment, offbeat = self._moment(request, style), offbeat_at(request.tempo_bpm, bar.feel)
        tacet = arrangement.is_drum_solo(request, bar) and not request.solo
        return _in_order(
            {
                "drums": self._drums(request, moment, style),
                "bass": swung(self._bass(request, moment, style, tacet), offbeat),
                "comping": swung(self._comping(request, moment, style, tacet), offbeat),
            }
        )

    def _moment(self, request: BandRequest, style: Style) -> Moment:
        bar, before, after = request.bar, request.before[-1:], request.following[:_LOOKAHEAD_BARS]
        spans, *later = spans_of([*before, bar, *after])[len(before) :]
        if bar.form_bar % 4 == 0:
            self._phrase_luck = self._rng.random()
        if arrangement.opens_section(bar, request):
            self._section_luck = self._rng.random()
        hands_over = bool(after) and after[0].side != bar.side and request.voice in ("drums", "piano")
        return Moment(
            bar,
            request.tempo_bpm,
            spans,
            [span for one in later for span in one],
            slots_of(bar.bar.meter, bar.form_bar % 4, request.tempo_bpm < style.double_time_below_bpm),
            self._listener.hear(request),
            bool(after) and after[0].form_bar > 0 and after[0].bar.beats >= 2 and not hands_over,
            arrangement.is_static(request),
            Random(self._rng.random()),
            self._phrase_luck,
            self._section_luck,
        )

    def _drums(self, request: BandRequest, moment: Moment, style: Style) -> list[Note]:
        bar = request.bar
        if arrangement.is_drum_solo(request, bar):
            return []
        if arrangement.is_break(request):
            return drums.mark_time(bar.bar)
        if not arrangement.has_chords(bar):
            return self._drummer.play(moment, style.drums, plain=True)
        returns = any(arrangement.is_drum_solo(request, one) for one in request.before[-1:])
        marks = arrangement.opens_section(bar, request) and (bar.form_bar == 0 or moment.mood.busy > -0.3)
        return self._drummer.play(moment, style.drums, arrangement.fill_place(request, moment), returns or marks)

    def _bass(self, request: BandRequest, moment: Moment, style: Style, tacet: bool) -> list[Note]:
        if tacet or moment.mood.player_walks:
            self._bassist.rest()
            return []
        return self._bassist.play(moment, style, NO_CHORD if request.following else self._closing_chord(request))

    def _comping(self, request: BandRequest, moment: Moment, style: Style, tacet: bool) -> list[Note]:
        """It leaves the chords to a left hand, be it the player's or MILES's. If the player comps only in their own
        turns, it marks the changes with two voices in MILES's. It answers a gap with a busier figure."""
        mood = moment.mood
        if tacet or mood.player_comps or (request.voice == "piano" and request.bar.side == "miles"):
            self._comper.rest()
            return []
        if mood.two_handed:
            return self._comper.play(moment, style, "." if request.bar.form_bar % 4 else HELD, voices=2)
        if mood.gap:
            moment = replace(moment, mood=replace(mood, busy=max(mood.busy, 0.8)))
        pattern = style.comping(moment) if request.following else LAST_BAR_COMPING
        return self._comper.play(moment, style, pattern, style.voices)

    def _closing_chord(self, request: BandRequest) -> Chord:
        last = request.bar
        known = self._chorus | {one.form_bar: one.bar for one in (*request.before, last) if one.chorus == last.chorus}
        return closing_chord([known[index] for index in sorted(known) if index <= last.form_bar], last.key)


def _in_order(parts: Mapping[Part, Iterable[Note]]) -> BandBar:
    played = ((part, note) for part, notes in parts.items() for note in notes)
    return tuple(sorted(played, key=lambda one: one[1].onset_beats))
