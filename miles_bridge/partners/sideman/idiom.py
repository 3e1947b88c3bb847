"""What kind of tune this is: a song in one key, a blues, or jazz changes."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from miles_bridge.music.chart import Bar, Chart
from miles_bridge.music.chords.chord import Chord
from miles_bridge.music.exchange import Request
from miles_bridge.music.swing import Feel

_MAJOR_SCALES = [frozenset((tonic + step) % 12 for step in (0, 2, 4, 5, 7, 9, 11)) for tonic in range(12)]
_BLUES_SCALE = (0, 3, 5, 6, 7, 10)
_BLUES_BARS = 12
_DIATONIC_SHARE, _TRIAD_SHARE = 0.74, 0.5


@dataclass(frozen=True)
class Idiom:
    """Scales are pitch classes."""

    profile: tuple[float, ...]
    """How much the chords use each pitch class, from 0 to 1. It stands in for a key signature."""
    key_scale: frozenset[int] = frozenset()
    """The key of a tune that stays in one. Where the chords fit several, only the notes that those share."""
    blues_scale: frozenset[int] = frozenset()
    song: bool = False
    """Whether it is pop: in one key, and made of triads or played straight."""

    def scale_over(self, chord: Chord) -> tuple[int, ...]:
        """In a tune with one key it is that key, bent to any note that the chord borrows."""
        if not self.key_scale:
            return chord.scale
        borrowed = set(chord.tones) - self.key_scale
        displaced = {(tone + side) % 12 for tone in borrowed for side in (-1, 1)} - set(chord.scale)
        return tuple((self.key_scale - displaced) | borrowed)


def idiom_for(request: Request, chart: Chart) -> Idiom:
    """The whole tune's; or that of the bars in view, where they are new or a song has changed key."""
    near = request.call.changes.bars + request.changes.bars + request.changes.following
    written = {change.chord.tones for bar in chart.bars for change in bar.chords}
    if not written.issuperset(change.chord.tones for bar in request.changes.bars for change in bar.chords):
        return idiom_of(near, request.feel)
    whole = idiom_of(chart.bars, request.feel)
    if request.feel == "straight" and not (whole.key_scale or whole.blues_scale):
        local = idiom_of(near, "swing")
        return local if local.song else whole
    return whole


def idiom_of(bars: Sequence[Bar], feel: Feel) -> Idiom:
    beats: dict[Chord, float] = defaultdict(float)
    for bar in bars:
        for change in bar.chords:
            if change.chord.root is not None:
                beats[change.chord] += bar.beats / len(bar.chords)
    use = [sum(time for chord, time in beats.items() if tone in chord.core) for tone in range(12)]
    profile = tuple(time / max(*use, 1) for time in use)
    if (tonic := _blues_tonic(bars)) is not None:
        return Idiom(profile, blues_scale=frozenset((tonic + step) % 12 for step in _BLUES_SCALE))
    total = sum(beats.values())
    fits = [sum(time for chord, time in beats.items() if scale.issuperset(chord.tones)) for scale in _MAJOR_SCALES]
    triads = sum(time for chord, time in beats.items() if len(chord.core) <= 3) >= _TRIAD_SHARE * total
    if not total or max(fits) < (_DIATONIC_SHARE if triads else 0.99) * total:
        return Idiom(profile)
    keys = (scale for scale, fit in zip(_MAJOR_SCALES, fits, strict=True) if fit == max(fits))
    return Idiom(profile, frozenset.intersection(*keys), song=triads or feel == "straight")


def _blues_tonic(bars: Sequence[Bar]) -> int | None:
    """In a blues, each twelve bars open on the tonic, move to its fourth in bar 5, and come back in bar 7."""
    roots = [bar.chords[0].chord.root for bar in bars]
    if len(roots) < _BLUES_BARS or (tonic := roots[0]) is None:
        return None
    wanted = {0: (0,), 2: (0,), 4: (5,), 6: (0, 4), 8: (2, 7, 8)}
    fits = [
        root is not None and (root - tonic) % 12 in wanted[bar % _BLUES_BARS]
        for bar, root in enumerate(roots)
        if bar % _BLUES_BARS in wanted
    ]
    return tonic if fits[2] and sum(fits) >= 0.9 * len(fits) else None
