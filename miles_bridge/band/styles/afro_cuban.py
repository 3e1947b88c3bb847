"""Afro-Cuban, in two-three son clave: a tumbao that plays each chord early, cáscara or bell, and a montuno."""

from miles_bridge.band.kit import CLOSED_HAT, HIGH_TOM, KICK, PEDAL_HAT, RIDE_BELL, SIDE_STICK
from miles_bridge.band.moment import Moment
from miles_bridge.band.style import Drums, Style

_CLAVE = ".. x. x. .. x. .x .. x."
_CASCARA = "X. x. xx .x X. xx .x .x"
_BELL = "X. x. Xx xx .x xx X. xx"


def _bass(moment: Moment) -> str:
    return moment.vary("-- -n -- n-", "-- .n -- n-", "-- -n -- n-", "-- -8 -- n-", "-- Rn -- n-", "-- -n -3 n-")


def _comping(moment: Moment) -> str:
    return moment.keep(
        "x- .x -- .x -- .x -- ..",
        "x- x- .x -x -- .x -- .x",
        "o- io -i -o -i -o -i -o",
        "o- io -i -o -i -o -i -o",
    )


def _time(moment: Moment) -> dict[int, str]:
    if moment.bar.bar.meter[1] == 8 and moment.bar.bar.meter[0] % 3 == 0:
        return {RIDE_BELL: "x.x .xx .x. x.x", KICK: "x . . .", PEDAL_HAT: "x"}
    hand = {RIDE_BELL: _BELL} if moment.mood.busy > 0.3 else {CLOSED_HAT: _CASCARA}
    conga = moment.keep(".", ". . . . . . . oo", ". . . oo . . . oo")
    return hand | {SIDE_STICK: _CLAVE, KICK: ".. .x .. o.", HIGH_TOM: conga, PEDAL_HAT: "o . o ."}


STYLE = Style(
    words="afro|cuban?|cha[- ]?cha|mambo|r[h]?umba|salsa|songo|montuno|guaguanc[oó]|bemb[eé]"
    "|guajira|guaracha|danz[oó]n|merengue|bomba|plena|timba|cumbia|bachata",
    feel="straight",
    bass=_bass,
    comping=_comping,
    drums=Drums(_time, "afro-cuban", "latin", adds="kg", share=0.45, level=0.9, balance={KICK: 1.3, SIDE_STICK: 1.4}),
    double_time_below_bpm=108,
    comping_velocity=56,
    ends_short=True,
)
