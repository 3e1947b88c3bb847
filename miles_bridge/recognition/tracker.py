"""Learning a chart from a chord track as the DAW plays it."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import replace

from miles_bridge.music.chart import Bar, Change, Chart
from miles_bridge.music.chords.chord import NO_CHORD
from miles_bridge.music.chords.key import likely_key
from miles_bridge.music.form.marks import MAX_BARS
from miles_bridge.music.midi_events import CONTROL, SUSTAIN, MidiEvent, is_press
from miles_bridge.music.notes import Note, shifted
from miles_bridge.music.swing import Feel
from miles_bridge.recognition.barring import barred
from miles_bridge.recognition.daw_chart import OPEN_BARS
from miles_bridge.recognition.listening import feel_of
from miles_bridge.recognition.names import spelled
from miles_bridge.recognition.pedal import PedalledKeyboard
from miles_bridge.recognition.recogniser import recognise
from miles_bridge.recognition.repetition import period_of

_HEARD_BEATS = 24
_SETTLED_BEATS = 8
"""A beat's chord is worked out again until this many beats have followed it."""
_SLACK_BEATS = 0.25
_WRAP_BEATS = 0.75
"""How near a barline the last report before a loop's wrap is."""
_MOST_NOTES = 2000
_SILENCE = Change(0.0, NO_CHORD)


class ChordTracker:
    """Remembers a chord for each beat of the song. A pass is what plays between two jumps."""

    def __init__(self, blank: Chart) -> None:
        self.given_bars: int | None = None
        """The loop's length, if the user has given it."""
        self._blank = blank
        self._bar_beats = blank.bars[0].beats
        self._learned: dict[int, Change] = {}
        self._loop: range | None = None
        """The bars round which the DAW last wrapped."""
        self._located = False
        self.feel: Feel | None = None
        """That of the first notes to fall between beats."""
        self.heard: list[Bar] = []
        """The chart's bars, as far as the song has been played."""
        self._shown, self._shown_bars = blank, blank.bars
        self._begin_pass(0.0)

    def _begin_pass(self, beat: float) -> None:
        self._keyboard = PedalledKeyboard()
        self._notes: list[Note] = []
        self._start_beats = self._beat = beat
        self._from_beat: int | None = None
        """The first that this pass can speak for, once it has had a note."""
        self._fresh: set[int] = set()
        """The beats that this pass has written."""
        self._edited_until = -1
        self._found_bars: int | None = None
        """The period with which this pass repeats itself."""

    def hear(self, events: Iterable[MidiEvent], beat: float, located: bool, jumped: bool) -> Chart:
        """Take in what has come up to a song beat. The chart is the same object for as long as it stays the same."""
        due = jumped or math.floor(beat) != math.floor(self._beat)
        if jumped:
            self._jump(beat, located)
        self._beat, self._located = beat, located
        for event in events:
            if event.message[0] & 0xF0 == CONTROL and event.message[1] != SUSTAIN and self._just_begun(event.beat):
                continue
            self._notes += self._keyboard.feed(event)
            if is_press(event.message):
                due = True
                if self._from_beat is None:
                    barline = math.ceil((self._start_beats - _SLACK_BEATS) / self._bar_beats) * self._bar_beats
                    self._from_beat = max(math.floor(min(barline, event.beat + _SLACK_BEATS)), 0)
        if due:
            if self._loop and beat > self._loop.stop * self._bar_beats + 1:
                self._loop = None
            self._listen()
            if self.feel is None and beat > self._start_beats + _SETTLED_BEATS:
                self.feel = feel_of(self._notes)
            self._show()
        return self._shown

    def _just_begun(self, beat: float) -> bool:
        """Ardour sends All Notes Off for the pass that has ended after the first chord of the next."""
        return beat < self._start_beats + _SLACK_BEATS

    @property
    def _bar(self) -> int:
        return max(math.floor(self._beat / self._bar_beats), 0)

    def _jump(self, beat: float, located: bool) -> None:
        left, reached = self._beat / self._bar_beats, beat / self._bar_beats
        done_bars = math.floor(left + _WRAP_BEATS / self._bar_beats)
        self._keep(self._recognised(math.ceil(done_bars * self._bar_beats)))
        on_barlines = all(abs(bars - round(bars)) * self._bar_beats <= _WRAP_BEATS for bars in (left, reached))
        if located and self._located and on_barlines and 0 <= round(reached) < done_bars:
            self._loop = range(round(reached), done_bars)
        elif not located and self._learned:
            self._learned = dict(enumerate(self._foreseen(self._length_bars())[: self._known_beats()]))
        elif self._loop and round(reached) >= self._loop.stop:
            self._loop = None
        self._begin_pass(beat)

    def _known_beats(self) -> int:
        return max(self._learned, default=-1) + 1

    def _recognised(self, end_beat: int) -> dict[int, Change]:
        """The chords of the beats that are not settled, before `end_beat`. Keys that are down are taken to stay so."""
        if self._from_beat is None:
            return {}
        first = max(self._from_beat, end_beat - _HEARD_BEATS)
        self._notes = [note for note in self._notes[-_MOST_NOTES:] if note.end_beats > first - _SETTLED_BEATS]
        if end_beat <= first:
            return {}
        held = self._keyboard.held(end_beat + 1)
        changes = recognise(shifted(self._notes + held, -first), end_beat + 1 - first)
        chords = {}
        for beat in range(max(first, end_beat - _SETTLED_BEATS), end_beat):
            change = [change for change in changes if change.beat <= beat - first][-1]
            chords[beat] = replace(change, beat=0.0)
        return chords

    def _keep(self, chords: dict[int, Change]) -> None:
        for beat, change in chords.items():
            self._learned[beat] = change if change.chord.root is not None else self._learned.get(beat - 1, _SILENCE)
            self._fresh.add(beat)

    def _listen(self) -> None:
        """What is expected stands until the beat has settled, unless notes that do not belong to it show an edit."""
        now = math.floor(self._beat + _SLACK_BEATS)
        if not (chords := self._recognised(now + 1)):
            return
        heard, expected = chords[now].chord, None if now in self._fresh else self._learned.get(now)
        recent = [note for note in self._notes if note.onset_beats > now - _SLACK_BEATS]
        recent += self._keyboard.held(self._beat)
        foreign = expected and any(note.pitch % 12 not in expected.chord.tones for note in recent)
        if expected and foreign and heard.core != expected.chord.core and not chords[now].doubtful:
            self._edited_until = math.ceil((math.floor(now / self._bar_beats) + 1) * self._bar_beats)
        if now < self._edited_until:
            self._keep(chords)
            self._learned |= dict.fromkeys(range(now, self._edited_until), self._learned[now])
        else:
            settled = now - _SETTLED_BEATS + 1
            self._keep({b: c for b, c in chords.items() if b <= settled or b in self._fresh or b not in self._learned})
        if not self.given_bars and not self._loop:
            first_bar = math.ceil((self._from_beat or 0) / self._bar_beats)
            bars = range(max(first_bar, self._bar - MAX_BARS), self._bar)
            self._found_bars = period_of([self._outline(bar) for bar in bars])

    def _outline(self, bar: int) -> tuple[tuple[int, ...], ...]:
        """What must agree for two bars to be the same."""
        beats = range(math.ceil(bar * self._bar_beats), math.ceil((bar + 1) * self._bar_beats))
        return tuple(self._learned.get(beat, _SILENCE).chord.core[:2] for beat in beats)

    def _length_bars(self) -> int:
        """The loop's length once that is sure. Until then the chart runs on well past what has been heard."""
        period = self.given_bars or self._found_bars
        if self._loop:
            return min(self._loop.stop, MAX_BARS)
        if period and not self._located and (self.given_bars or self._bar >= 2 * max(period, 4)):
            return min(period, MAX_BARS) if self.given_bars or period >= 4 else math.lcm(period, 4)
        if period and self.given_bars and self._beat <= period * self._bar_beats + 1:
            return min(period, MAX_BARS)
        reached = max(self._bar + OPEN_BARS // 2, self._known_beats() / self._bar_beats)
        return min(math.ceil(reached / OPEN_BARS) * OPEN_BARS, MAX_BARS)

    def _foreseen(self, length_bars: int) -> list[Change]:
        """A chord for each beat of the chorus now playing: as heard, else as a loop repeats it, else the one before."""
        length = math.ceil(length_bars * self._bar_beats)
        top = 0 if self._loop else round(self._bar // length_bars * length_bars * self._bar_beats)
        period = round((len(self._loop) if self._loop else self.given_bars or self._found_bars or 0) * self._bar_beats)
        chords: dict[int, Change] = {}
        last, following = _SILENCE, False
        for beat in range(max(top - period, 0), top + length):
            earlier = chords.get(beat - period) if period else None
            if self._loop and beat < self._loop.start * self._bar_beats:
                earlier = self._learned.get(beat + math.ceil((length - period - beat) / period) * period)
            if heard := self._learned.get(beat):
                following = earlier is not None and not heard.doubtful and heard.chord.core != earlier.chord.core
            else:
                following &= beat % self._bar_beats >= 1
            last = chords[beat] = heard or (last if following else earlier or last)
        return [chords[top + beat] for beat in range(length)]

    def _show(self) -> None:
        length_bars = self._length_bars()
        beats = self._foreseen(length_bars)
        changes = [replace(c, beat=float(b)) for b, c in enumerate(beats) if not b or c.chord != beats[b - 1].chord]
        meters = [self._blank.bars[0].meter] * length_bars
        bars = tuple(barred(changes, meters))
        self.heard = [
            bar for bar in bars[: math.ceil(self._known_beats() / self._bar_beats)] if bar.chords[-1].chord.tones
        ]
        if bars == self._shown_bars:
            return
        if key := likely_key(self.heard) if self.heard else None:
            changes = [replace(change, chord=spelled(change.chord, key)) for change in changes]
        self._shown = replace(self._blank, bars=tuple(barred(changes, meters)), key=key)
        self._shown_bars = bars
