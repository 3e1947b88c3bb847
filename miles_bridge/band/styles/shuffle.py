"""A blues shuffle: a boogie bass, every swung eighth on the cymbal, a backbeat, and chords on the offbeats."""

from miles_bridge.band.kit import CLOSED_HAT, KICK, PEDAL_HAT, RIDE, SNARE
from miles_bridge.band.moment import Moment
from miles_bridge.band.style import Drums, Style


def _bass(moment: Moment) -> str:
    """A boogie climbs for a bar and, if the chord stays, comes down in the next."""
    stays = bool(moment.ahead) and not moment.ahead[0].fresh
    down = not moment.spans[0].fresh and moment.bar.form_bar % 2
    degrees = (moment.vary("765", "865", "765") if down else "R35") + ("a" if not stays else "3" if down else "6")
    plucks = moment.keep(moment.vary("1111", "1111", "1211", "1112"), moment.vary("1111", "1212"), "2222")
    return " ".join(degree * int(times) for degree, times in zip(degrees, plucks, strict=True)).replace("aa", "5a")


def _comping(moment: Moment) -> str:
    return moment.keep("x- -x .. ..", ".. x. .. x.", "x- .x .. x.", ".x .x .x .x")


def _time(moment: Moment) -> dict[int, str]:
    cymbal = RIDE if moment.mood.loud > 0 else CLOSED_HAT
    return {
        cymbal: "xx",
        SNARE: moment.keep(". x . x", ". x . x", ".o x .o x", "oo xo oo xo"),
        KICK: moment.keep("x . x .", "x o x o", "x x x x"),
        PEDAL_HAT: ". x . x" if cymbal == RIDE else ".",
    }


STYLE = Style(
    words="shuffle|boogie",
    bass=_bass,
    comping=_comping,
    drums=Drums(_time, "shuffle", "rock", adds="kg", share=0.35, level=0.9, balance={KICK: 1.4, CLOSED_HAT: 0.85}),
    comping_velocity=55,
)
