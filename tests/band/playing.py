"""Asking the band for a take, without the engine."""

from bisect import bisect_left
from random import Random

from miles_bridge.band.band import Band
from miles_bridge.band.styles import feel_of
from miles_bridge.music.backing import BandRequest
from miles_bridge.music.bars import TakeBar
from miles_bridge.music.notes import Note, shifted

_HEARD_BEATS = -1.4


def requests(chart, count, style=None, tempo_bpm=140, *, feel=None, played=(), trade_bars=0, head=False, **fields):
    """A take of `count` bars. Without `trade_bars` the player has them all. `played` is in order, in song beats."""
    size, chorus = len(chart.bars), chart.chorus

    def bar(index):
        melody = [note for note in chart.melody if chorus.bar_at(note.onset_beats) == index % size]
        return TakeBar(
            *(chart.beat_of(index), chart.bar(index), index, *divmod(index, size), size),
            side="miles" if trade_bars and index // trade_bars % 2 else "player",
            head=head,
            key=chart.key,
            feel=feel or feel_of(style, chart.style, chart.feel),
            style=style or chart.style,
            melody=shifted(melody, -chorus.barlines_beats[index % size]),
        )

    bars, onsets = tuple(map(bar, range(count))), [note.onset_beats for note in played]
    for index, one in enumerate(bars):
        heard = played[bisect_left(onsets, one.start_beats - 16) : bisect_left(onsets, one.start_beats + _HEARD_BEATS)]
        around = bars[max(index - 8, 0) : index], bars[index + 1 : index + 9]
        yield BandRequest("bar", one, *around, tempo_bpm, shifted(heard, -one.start_beats), (), _HEARD_BEATS, **fields)


def backing(chart, count, *args, seed=1, **options):
    """What the band plays in each bar."""
    band = Band(seed)
    return [band.play(request) for request in requests(chart, count, *args, **options)]


def part_of(chart, bars, part):
    """One part in song beats."""
    return [
        moved
        for index, bar in enumerate(bars)
        for moved in shifted((note for name, note in bar if name == part), chart.beat_of(index))
    ]


def calls(bars, step=1.0, velocity=78, left_hand=False, trade_bars=4, lowest=67):
    """A line in the player's turns of 4/4, with or without a chord in each bar."""
    rng = Random(1)
    notes = [
        Note(i * step, step * 0.9, lowest + rng.choice((0, 2, 5, 7, 10, 12)), velocity + rng.randint(-5, 5))
        for i in range(int(4 * bars / step))
    ]
    notes += [Note(4 * bar, 2, pitch, velocity - 10) for bar in range(bars * left_hand) for pitch in (51, 57, 62)]
    return sorted(note for note in notes if not trade_bars or note.onset_beats // (4 * trade_bars) % 2 == 0)
