"""Samba: the bass and kick as the surdo, heavier on its second stroke, and the tamborim's figure on the rim."""

from miles_bridge.band.kit import CLOSED_HAT, KICK, PEDAL_HAT, RIDE, SIDE_STICK
from miles_bridge.band.moment import Moment
from miles_bridge.band.style import Drums, Style

_TAMBORIM = "x. x. .x .x .x .x x. x."


def _bass(moment: Moment) -> str:
    return moment.vary("R- .. v- --", "R- .g v- -g", "R- .R v- -g", "R- .R v- -a")


def _comping(moment: Moment) -> str:
    return moment.keep(
        "x- .. .x -- .x -- x- ..",
        ".x -- x- .. x- .x -- .x",
        "x- x- .x -x -- .x -- x.",
        "x. x- .x .x -x .x -- x.",
    )


def _time(moment: Moment) -> dict[int, str]:
    cymbal = RIDE if moment.mood.loud > 0 else CLOSED_HAT
    return {
        cymbal: moment.keep("x. xx x. xx", "xo ox xo ox", "xo ox xo ox"),
        SIDE_STICK: moment.keep("x. .. .x .. .x .. x. ..", _TAMBORIM, _TAMBORIM),
        KICK: "x. .x X. .x",
        PEDAL_HAT: ". x . x" if cymbal == RIDE else ".",
    }


STYLE = Style(
    words="samba|bai[aã]o|choro|partido alto|afox[eé]|frevo|calypso|forr[oó]|xote|maracatu|marcha|maxixe|soca",
    feel="straight",
    bass=_bass,
    comping=_comping,
    drums=Drums(_time, "samba", "latin", adds="g", share=0.35, level=0.85, balance={KICK: 1.6, SIDE_STICK: 0.85}),
    double_time_below_bpm=116,
    voices=4,
    ends_short=True,
)
