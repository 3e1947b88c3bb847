"""Bossa nova: root and fifth, the clave on the rim, and chords in a two-bar figure."""

from miles_bridge.band.kit import CLOSED_HAT, KICK, PEDAL_HAT, RIDE, SIDE_STICK
from miles_bridge.band.moment import Moment
from miles_bridge.band.style import Drums, Style


def _bass(moment: Moment) -> str:
    if moment.ends_phrase:
        return moment.vary("R- -- v- -a", "R- -v v- a-", "R- -R v- -a", "R- -R v- 3a")
    return moment.vary("R - v -", "R- -v v- --", "R- -R v- --", "R- -R v- -v", "R- -v v- -a")


def _comping(moment: Moment) -> str:
    return moment.keep(
        "x- -- -x -- -- .x -- --",
        "x- -x -- x- .. x- -x --",
        "x- x- .x -- .x -x -- x-",
        "x- x- .x -x .x -x -- x-",
    )


def _time(moment: Moment) -> dict[int, str]:
    cymbal = RIDE if moment.mood.loud > 0.25 else CLOSED_HAT
    return {
        cymbal: moment.keep("xo xo xo xo", "xx xx xx xx"),
        SIDE_STICK: "x. .x .. x. .. x. .x ..",
        KICK: moment.keep("x . x .", "x. .o x. .o", "x. .o x. .o", "x. .x x. .x"),
        PEDAL_HAT: ". x . x" if cymbal == RIDE else ".",
    }


STYLE = Style(
    words="bossa|bolero|beguine|tango|milonga|habanera|flamenco|ecm",
    feel="straight",
    bass=_bass,
    comping=_comping,
    drums=Drums(_time, "bossa", "latin", adds="g", share=0.4, level=0.8, balance={KICK: 1.7, SIDE_STICK: 1.25}),
    voices=4,
)
