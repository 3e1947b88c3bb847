"""The bass in two, a soft ride, and held or broken chords. The drums are those of swing, played lightly."""

from miles_bridge.band.comping import HELD
from miles_bridge.band.kit import KICK, PEDAL_HAT, RIDE, SIDE_STICK
from miles_bridge.band.moment import Moment
from miles_bridge.band.style import Drums, Gait, Style
from miles_bridge.band.walking import in_two, walk


def _bass(moment: Moment) -> Gait:
    return walk if moment.mood.busy > 0.7 and not moment.bar.head else in_two


def _comping(moment: Moment) -> str:
    return moment.vary(HELD, HELD, HELD, "x - x -", "x- -- -x --", "12 34 -- --", "x- -x -- x-", "x- -- 23 4-")


def _time(moment: Moment) -> dict[int, str]:
    ride = moment.vary("x x x x", "x x x x?", "x x? x x?", "x xx x xx", "x? xx x? xx")
    return {RIDE: ride, PEDAL_HAT: ". x . x", KICK: "o . . .", SIDE_STICK: moment.keep(".", ".", ". . . o")}


STYLE = Style(
    words="ballad",
    feel=None,
    bass=_bass,
    comping=_comping,
    drums=Drums(_time, "swing", "rock", adds="kg", share=0.4, repeats=False, level=0.7),
    voices=4,
    comping_velocity=48,
)
