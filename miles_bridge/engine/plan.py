"""The source of a take's bars: one routine, and those that took over from it at later bars."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

from miles_bridge.engine.routine import Routine, Span, other
from miles_bridge.music.bars import TakeBar
from miles_bridge.music.chart import Chart
from miles_bridge.music.grid import feel_over
from miles_bridge.music.take import Turn
from miles_bridge.protocol.settings import Settings

_KEPT_SECTIONS = 4


@dataclass(frozen=True)
class _Section:
    routine: Routine
    from_bar: int = 0
    top_bar: int = 0
    top_beats: float = 0.0
    """Where in the song the routine's first bar falls."""
    swapped: bool = False
    """Whether each side has the other's turns, so that the change gives nobody two in a row."""

    def beat_of(self, song_bar: int) -> float:
        return self.top_beats + self.routine.chart.beat_of(song_bar - self.top_bar)

    def chorus_of(self, song_bar: int) -> int:
        return max(song_bar - self.top_bar, 0) // len(self.routine.chart.bars)


@dataclass(frozen=True)
class Plan:
    """Bars and beats are the song's."""

    sections: tuple[_Section, ...]
    end_bar: int | None = None

    @classmethod
    def of(cls, chart: Chart, settings: Settings, tempo_bpm: float | None = None, seed: int | None = None) -> Plan:
        """`tempo_bpm` is the opening tempo, if MILES sets it."""
        return cls(
            (_Section(Routine(chart, settings, tempo_bpm, seed=(settings.seed or 0) if seed is None else seed)),)
        ).ending(0)

    def _at(self, song_bar: int) -> _Section:
        return next((one for one in reversed(self.sections) if one.from_bar <= song_bar), self.sections[0])

    @property
    def head_out_bar(self) -> int | None:
        """Where the trading ends, if that is known."""
        routine = self.sections[-1].routine
        return self.end_bar and self.end_bar - routine.settings.head_out_choruses * len(routine.chart.bars)

    def routine_at(self, song_bar: int) -> Routine:
        return self._at(song_bar).routine

    def beat_of(self, song_bar: int) -> float:
        return self._at(song_bar).beat_of(song_bar)

    def bar_at(self, song_beat: float) -> int:
        later = (one for one in self.sections[:0:-1] if one.beat_of(one.from_bar) <= song_beat)
        section = next(later, self.sections[0])
        return section.top_bar + section.routine.chart.bar_at(song_beat - section.top_beats)

    def span(self, song_bar: int) -> Span:
        section, closing = self._at(song_bar), self.head_out_bar
        if closing is not None and closing <= song_bar < (self.end_bar or 0):
            first = song_bar - (song_bar - closing) % (length := len(section.routine.chart.bars))
            return Span(first, first + length, "player", head=True)
        first, end, side, head, solo = section.routine.span(song_bar - section.top_bar)
        first, end = first + section.top_bar, end + section.top_bar
        if section is not self.sections[0]:
            first = max(first, section.from_bar)
        limits = [*(one.from_bar for one in self.sections[1:]), closing or end, self.end_bar or end]
        end = min([end, *(limit for limit in limits if limit > song_bar)])
        return Span(first, end, other(side) if section.swapped and not (head or solo) else side, head, solo)

    def bars(self, first_song_bar: int, count: int, offset_beats: float = 0.0) -> tuple[TakeBar, ...]:
        """The form goes on round, before the start and past the end."""
        bars, span = [], self.span(first_song_bar)
        for song_bar in range(first_song_bar, first_song_bar + count):
            span, section = span if song_bar < span.end else self.span(song_bar), self._at(song_bar)
            bar = section.routine.bar(song_bar - section.top_bar)
            bars.append(
                replace(
                    bar,
                    start_beats=bar.start_beats + section.top_beats + offset_beats,
                    song_bar=song_bar,
                    side=span.side,
                    opens_turn=song_bar == span.first,
                    head=span.head,
                    style=self.sections[-1].routine.settings.band_style or bar.style,
                )
            )
        return tuple(bars)

    def turn_from(self, song_bar: int) -> Turn | None:
        """What is left of the turn that holds `song_bar`; None past the end."""
        if self.end_bar is not None and song_bar >= self.end_bar:
            return None
        span, start, routine = self.span(song_bar), self.beat_of(song_bar), self.routine_at(song_bar)
        count = span.end - song_bar
        changes = routine.chart.changes(song_bar - self._at(song_bar).top_bar, count)
        feel = feel_over(changes, routine.feel)
        return Turn(span.side, start, changes.length_beats, song_bar, count, feel, span.head)

    def turns(self, until_beats: float) -> list[Turn]:
        """Every turn that starts before `until_beats`, in a take without jumps."""
        turns, turn = [], self.turn_from(0)
        while turn is not None and turn.start_beats < until_beats:
            turns.append(turn)
            turn = self.turn_from(turn.song_bar + turn.bar_count)
        return turns

    def ending(self, earliest_bar: int, last_chorus: bool = False) -> Plan:
        """Ending as the settings say or with the `last_chorus`. The trading goes on at least to `earliest_bar`."""
        section = self.sections[-1]
        length, wanted = len(section.routine.chart.bars), section.routine.settings.choruses
        traded = math.ceil((earliest_bar - section.top_bar) / length)
        fewest = max(traded + section.routine.settings.head_out_choruses, 1)
        choruses = fewest if last_chorus else wanted and max(wanted, fewest)
        return replace(self, end_bar=choruses and section.top_bar + choruses * length)

    def changed(self, from_bar: int, chart: Chart, settings: Settings) -> Plan:
        """Another tune, key or way of trading from a bar on. Only another tune starts from its top.

        The turn that starts there is cut short where needed, so that later ones still fall square on the form.
        """
        old = self._at(from_bar - 1)
        routine, chorus = old.routine, old.chorus_of(from_bar - 1)
        if same_tune(chart, routine.chart):
            moved = chart.key != routine.chart.key
            fresh = Routine(chart, settings, seed=routine.seed)
            semitones = -fresh.semitones_in(old.chorus_of(from_bar) if moved else chorus)
            semitones += 0 if moved else routine.semitones_in(chorus)
            tempo_bpm = (tempo := routine.tempo_in(chorus)) and tempo - settings.tempo_step_bpm * chorus
            new = replace(old, routine=replace(fresh, tempo_bpm=tempo_bpm, semitones=semitones), from_bar=from_bar)
        else:
            tempo_bpm = None if routine.tempo_bpm is None else settings.tempo_for(chart)
            new = _Section(
                Routine(chart, settings, tempo_bpm, seed=routine.seed), from_bar, from_bar, self.beat_of(from_bar)
            )
        before, due = self.span(from_bar - 1), new.routine.span(from_bar - new.top_bar)
        new = replace(new, swapped=not (before.head or due.head) and due.side == before.side)
        kept = [one for one in self.sections[1:] if one.from_bar < from_bar]
        return replace(self, sections=(self.sections[0], *kept, new)[-_KEPT_SECTIONS:])

    def restyled(self, settings: Settings) -> Plan:
        """With settings that leave the turns, keys and tempos as they are."""
        *earlier, last = self.sections
        return replace(self, sections=(*earlier, replace(last, routine=replace(last.routine, settings=settings))))

    def revised(self, old: Chart, chart: Chart) -> Plan:
        """With a chart in the place of the one that it corrects or continues, at once."""
        sections = (
            replace(one, routine=replace(one.routine, chart=chart)) if one.routine.chart == old else one
            for one in self.sections
        )
        return replace(self, sections=tuple(sections))

    def retimed(self, song_bar: int, tempo_bpm: float) -> Plan:
        """With the tune that holds `song_bar` at another tempo, from which any steps go on."""
        now = self._at(song_bar)

        def timed(section: _Section) -> _Section:
            if section.top_bar != now.top_bar or section.routine.tempo_bpm is None:
                return section
            first_bpm = tempo_bpm - section.routine.settings.tempo_step_bpm * now.chorus_of(song_bar)
            return replace(section, routine=replace(section.routine, tempo_bpm=first_bpm))

        return replace(self, sections=tuple(map(timed, self.sections)))

    def rewound(self, song_beat: float) -> Plan:
        """For a jump to before the latest change, which then holds from the song's start."""
        last = self.sections[-1]
        if len(self.sections) == 1 or song_beat >= last.beat_of(last.from_bar):
            return self
        return Plan((_Section(last.routine),), self.end_bar and self.end_bar - last.top_bar)


def same_tune(chart: Chart, other_chart: Chart) -> bool:
    """Whether one can take the other's place in mid-chorus."""
    first, second = ((one.title, one.chorus.barlines_beats, one.written_bars) for one in (chart, other_chart))
    return first == second


def same_barlines(chart: Chart, other_chart: Chart) -> bool:
    """Whether their bars fall together, however often each is repeated."""
    even = len({bar.beats for bar in (*chart.bars, *other_chart.bars)}) == 1
    return even or chart.chorus.barlines_beats == other_chart.chorus.barlines_beats
