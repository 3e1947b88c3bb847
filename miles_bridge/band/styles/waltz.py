"""A jazz waltz: the bass in one until the music warms up, and the hi-hat on two and three."""

from miles_bridge.band.kit import KICK, PEDAL_HAT, RIDE, SNARE
from miles_bridge.band.moment import Moment
from miles_bridge.band.style import Drums, Gait, Style
from miles_bridge.band.walking import walk


def _bass(moment: Moment) -> str | Gait:
    if moment.ends_phrase or (moment.mood.busy + moment.section_luck > 0.6 and not moment.bar.head):
        return walk
    return moment.vary("R - - -", "R - - -", "R - - a", "R- -v -- --", "R - v a")


def _comping(moment: Moment) -> str:
    return moment.vary("x - - -", ". x . .", ".. .x -- --", "x- .x -- --", ".x .. .. x.", "x- .x .. .x", ".x .x .. x.")


def _time(moment: Moment) -> dict[int, str]:
    return {RIDE: moment.vary("x x? x x", "x xx x x", "x xx x x?"), PEDAL_HAT: ". x . o", KICK: "x . o ."}


STYLE = Style(
    words="waltz",
    bass=_bass,
    comping=_comping,
    drums=Drums(_time, "waltz", "funk", share=0.55, repeats=False, level=0.95, balance={SNARE: 0.72, PEDAL_HAT: 0.75}),
)
