"""Who plays in a bar, and where the drummer marks the form."""

from __future__ import annotations

from collections.abc import Sequence

from miles_bridge.band.grid import pulses_of
from miles_bridge.band.moment import Moment
from miles_bridge.music.backing import BandRequest
from miles_bridge.music.bars import TakeBar

_SECTION_BARS, _LONGEST_SECTION_BARS, _STATIC_BARS = 8, 12, 4


def has_chords(bar: TakeBar) -> bool:
    return any(change.chord.root is not None for change in bar.bar.chords)


def is_break(request: BandRequest) -> bool:
    """A bar or two without chords, among others that have them."""
    near = (*request.before[-2:], request.bar, *request.following[:2])
    return not has_chords(request.bar) and sum(not has_chords(bar) for bar in near) <= min(2, len(near) - 1)


def is_drum_solo(request: BandRequest, bar: TakeBar) -> bool:
    return request.voice == "drums" and bar.side == "miles"


def is_static(request: BandRequest) -> bool:
    chords = request.bar.bar.chords

    def lasting(bars: Sequence[TakeBar]) -> int:
        return next((count for count, bar in enumerate(bars) if bar.bar.chords != chords), len(bars))

    return len(chords) == 1 and 1 + lasting(request.before[::-1]) + lasting(request.following) >= _STATIC_BARS


def opens_section(bar: TakeBar, request: BandRequest) -> bool:
    """By the rehearsal marks if any are in view, and otherwise every eight bars of a form longer than a blues."""
    if bar.form_bars < _SECTION_BARS:
        return bar.form_bar == 0 and bar.chorus % -(-_SECTION_BARS // bar.form_bars) == 0
    if bar.form_bar == 0 or bar.bar.section:
        return True
    marked = any(one.bar.section and one.form_bar for one in (*request.before, *request.following))
    regular = bar.form_bar % _SECTION_BARS == 0 and bar.form_bars - bar.form_bar > 4
    return regular and not marked and bar.form_bars > _LONGEST_SECTION_BARS


def fill_place(request: BandRequest, moment: Moment) -> tuple[float, float] | None:
    """The first and last beats of the bar's fill. The longest ends the take or a section, a short one sets up a turn,
    and one in a gap comes early in the bar, while the gap is still likely to be open."""
    bar, after, busy = request.bar, next(iter(request.following), None), moment.mood.busy
    pulses = pulses_of(bar.bar.meter)
    if after is None or opens_section(after, request):
        counts = 4 if moment.rng.random() < busy - 0.2 else 2
    elif after.side != bar.side and (moment.ends_phrase or all(one.side == bar.side for one in request.before[-2:])):
        counts = 2 if moment.mood.gap or moment.rng.random() < 0.3 + 0.4 * busy + (moment.tempo_bpm > 200) else 1
    elif moment.mood.gap and len(pulses) > 1:
        return pulses[1].beat, pulses[3].beat if len(pulses) > 3 else bar.bar.beats
    else:
        return None
    filled = pulses[max(len(pulses) - counts, counts < 4) :]
    return (filled[0].beat, bar.bar.beats) if filled else None
