"""A walking bass that plays the head in two, the ride cymbal, and short chords."""

from miles_bridge.band.kit import KICK, PEDAL_HAT, RIDE, SNARE
from miles_bridge.band.moment import Moment
from miles_bridge.band.style import Drums, Gait, Style
from miles_bridge.band.walking import in_two, walk

_FASTEST_WALK_BPM = 320
_MODAL_FIGURES = ("R- -R -- 5-", "R- 8- .R 8-", "R- -5 -- 78")
"""A pedal, one in octaves, and a figure. Each lasts three bars, and the fourth walks out of it."""


def _bass(moment: Moment) -> str | Gait:
    bar = moment.bar
    if moment.tempo_bpm > _FASTEST_WALK_BPM or (bar.head and bar.form_bar < bar.form_bars - 1):
        return in_two
    figure = int(moment.phrase_luck * 9)
    return _MODAL_FIGURES[figure] if moment.static and not moment.ends_phrase and figure < 3 else walk


def _comping(moment: Moment) -> str:
    return moment.vary(
        ". . . .",
        "x - - .",
        ".. x. .. ..",
        ".. .x .. ..",
        ".. .. .. .x",
        "x- .x .. ..",
        ".x .. x- ..",
        "x- .x -- ..",
        "x. .. .x ..",
        ".. .x .. .x",
        ".x .. .x ..",
        "x- .x .. .X",
        ".x .x .. x.",
        "x- -X .. x.",
    )


def _time(moment: Moment) -> dict[int, str]:
    ride = moment.vary("x x? x x?", "x xx x x?", "x x? x xx", "x xx x xx", "x? xx x? xx")
    return {RIDE: ride, PEDAL_HAT: ". x . x", KICK: "o . o ." if moment.tempo_bpm < 220 else "."}


STYLE = Style(
    words="swing|swung|bebop|bop|straight[- ]?ahead|gypsy|manouche|dixieland|new orleans|two[- ]?beat|blue note"
    "|long notes|doo doo cats",
    bass=_bass,
    comping=_comping,
    drums=Drums(_time, "swing", "funk", share=0.6, repeats=False, level=0.88, balance={SNARE: 0.85}),
)
