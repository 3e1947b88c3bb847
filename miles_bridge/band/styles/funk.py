"""Funk: a syncopated bass figure that lands on the one, a backbeat with ghost notes, and stabs in sixteenths."""

from miles_bridge.band.kit import CLOSED_HAT, KICK, OPEN_HAT, SNARE
from miles_bridge.band.moment import Moment
from miles_bridge.band.style import Drums, Style


def _bass(moment: Moment) -> str:
    if moment.ends_phrase:
        return moment.vary("R-.R ..R. ..5. 7.8a", "R-.. g.8. .R.3 5.a-", "R-.R .... 8.75 ..a-", "R-gR ..8g .7.5 .3Ra")
    figure = moment.keep(
        "R--. ...R ..R- ..a-",
        "R-.R ..R. .... 5.7a",
        "R-.8 ..7. 8.gR ..5a",
        "R.gR g.8. .gR. 57ga",
    )
    return figure[:-4] + moment.vary(figure[-4:], figure[-4:], ".R.a", figure[-4:], "8.5a")


def _comping(moment: Moment) -> str:
    return moment.keep(
        "x--- ...x .... .... .... x... ..x- ....",
        "..x. .x.. .... x... x--x .... ..x. ....",
        "x-.x ..x. .... .x.. .... x..x ..x- -...",
        "x..x ..X. .x.. x..x ..x. .x.x ..X- -...",
    )


def _time(moment: Moment) -> dict[int, str]:
    quick = moment.tempo_bpm > 125
    hat = moment.keep("xx", "xx", "x?x?", "x?x?") if quick else moment.keep("xx", "x?x?", "x?x?", "xxxx")
    opening = moment.keep(".", ". . . . . . . .x", ". . . .x")
    return {CLOSED_HAT: hat, OPEN_HAT: opening, SNARE: ". x . x", KICK: "X . . ."}


STYLE = Style(
    words="funky?|fusion|soul|disco|boogaloo|r ?[&n'] ?b|hip[- ]?hop|motown|reggae|ska|second line|gospel|smooth jazz",
    feel="straight",
    bass=_bass,
    comping=_comping,
    drums=Drums(_time, "funk", "funk", adds="kg", share=0.85, level=0.92, balance={KICK: 1.45, CLOSED_HAT: 0.85}),
    comping_velocity=58,
    ends_short=True,
)
