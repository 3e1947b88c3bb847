"""Which style a chart gets: the one that its words name, or else the one that its chords, meter and tempo suggest."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import groupby

from miles_bridge.band.styles import STYLES, USUAL_STYLE, style_named
from miles_bridge.music.chart import Bar, chords_in
from miles_bridge.music.chords.chord import Chord
from miles_bridge.music.swing import Feel

_EVEN = r"straight(?![- ]?ahead)|no[nt]?[ -]sw[iu]ng|even(?= ?(?:8|16|eighth|sixteenth|$))"
_LATIN = "latin"
FEEL_WORDS = "|".join((_EVEN, _LATIN, *(style_named(name).words for name in STYLES)))
"""A regular expression for every word that says something of style or feel."""

_TRIADS_IN_POP = 0.7
_FASTEST_BALLAD_BPM, _SLOWEST_ROCK_BPM, _SLOWEST_SAMBA_BPM = 72, 136, 180
_FUNK_BPM = (84, 118)


def feel_and_style(text: str, bars: Sequence[Bar], tempo_bpm: float | None) -> tuple[Feel, str]:
    """`text` holds the chart's words for its style, in lower case, and may be empty."""
    even = _found(_EVEN, text)
    style = _named(re.sub(_EVEN, "", text), bars, tempo_bpm)
    if style is None:
        style = _suggested(bars, tempo_bpm)
        style = "bossa" if even and style == USUAL_STYLE else style
    return "straight" if even else style_named(style).feel or "swing", style


def _found(words: str, text: str) -> re.Match[str] | None:
    return re.search(rf"\b(?:{words})(?![a-z])", text)


def _named(text: str, bars: Sequence[Bar], tempo_bpm: float | None) -> str | None:
    """A "rock shuffle" is a shuffle, a "pop ballad" is pop, and a "swing ballad" a ballad."""
    places = {name: match.start() for name in STYLES if (match := _found(style_named(name).words, text))}
    straight = [name for name in places if style_named(name).feel == "straight"]
    if "shuffle" in places:
        return "shuffle"
    if straight:
        return min(straight, key=places.__getitem__)
    if _found(_LATIN, text):
        if bars[0].meter[1] == 8 or len({chord.root for chord in chords_in(bars)}) <= 3:
            return "afro-cuban"
        return "samba" if (tempo_bpm or 0) >= _SLOWEST_SAMBA_BPM else "bossa"
    return next((name for name in places if name not in (USUAL_STYLE, "waltz")), _swung(bars) if places else None)


def _swung(bars: Sequence[Bar]) -> str:
    return "waltz" if bars[0].meter == (3, 4) else USUAL_STYLE


def _suggested(bars: Sequence[Bar], tempo_bpm: float | None) -> str:
    chords = chords_in(bars)
    if bars[0].meter == (12, 8):
        return "shuffle"
    triads = sum(len(chord.core) < 4 for chord in chords)
    if chords and triads >= _TRIADS_IN_POP * len(chords) and not _has_cycle_of_dominants(chords):
        if _is_blues(bars):
            return "shuffle"
        power_chords = any(chord.intervals == {0, 7} for chord in chords)
        return "rock" if power_chords or (tempo_bpm or 0) >= _SLOWEST_ROCK_BPM else "pop"
    if bars[0].meter == (4, 4) and _is_funk_vamp(chords, tempo_bpm):
        return "funk"
    return "ballad" if tempo_bpm and tempo_bpm <= _FASTEST_BALLAD_BPM else _swung(bars)


def _has_cycle_of_dominants(chords: Sequence[Chord]) -> bool:
    """Three dominant sevenths in a row, each a fifth below the last, as in the bridge of rhythm changes."""
    roots = [root for root, _ in groupby(chord.root if chord.quality == "dominant" else None for chord in chords)]
    return any(
        root is not None and roots[index + 1 : index + 3] == [(root + 5) % 12, (root + 10) % 12]
        for index, root in enumerate(roots)
    )


def _is_blues(bars: Sequence[Bar]) -> bool:
    """Twelve bars, on the fourth in bar 5, home in bar 7 and on the fifth in bar 9."""
    roots = [bar.chords[0].chord.root for bar in bars]
    home = roots[0]
    return len(bars) == 12 and home is not None and roots[4:9:2] == [(home + step) % 12 for step in (5, 0, 7)]


def _is_funk_vamp(chords: Sequence[Chord], tempo_bpm: float | None) -> bool:
    """One or two chords with a dominant among them, at a funk tempo or, with no tempo given, all with ninths."""
    if len({chord.root for chord in chords}) > 2 or all(chord.quality != "dominant" for chord in chords):
        return False
    if tempo_bpm is None:
        return all(len(chord.tones) > 4 for chord in chords)
    return _FUNK_BPM[0] <= tempo_bpm <= _FUNK_BPM[1]
