"""Pop: long roots with the kick, a light backbeat that starts on the rim, and pulsing or broken triads."""

from miles_bridge.band.kit import CLOSED_HAT, KICK, SIDE_STICK, SNARE
from miles_bridge.band.moment import Moment
from miles_bridge.band.style import Drums, Style


def _bass(moment: Moment) -> str:
    if moment.ends_phrase:
        return moment.vary("R- -- -- v-", "R- -R R- 5-", "R- -R R- -v", "R- -R R- 35", "R- -R 8- 53")
    return moment.keep("R - - -", "R- -R R- --", "R- -R R- -R", "R- -R -R R5")


def _comping(moment: Moment) -> str:
    return moment.keep("x - x -", "x- 23 43 23", "x x x x", "x- -x -- x-", "x- 1x -1 x1")


def _time(moment: Moment) -> dict[int, str]:
    backbeat = SIDE_STICK if moment.mood.loud < -0.2 else SNARE
    hat = moment.keep("xo", "xx", "xx", "x?x?" if moment.tempo_bpm > 100 else "xoxo")
    return {CLOSED_HAT: hat, backbeat: ". x . x", KICK: moment.keep("x . x .", "x. .x x. ..", "x. .x x. .?")}


STYLE = Style(
    words="pop|country|folk|bluegrass",
    feel="straight",
    bass=_bass,
    comping=_comping,
    drums=Drums(_time, "pop", "rock", adds="kg", share=0.25, level=0.88, balance={KICK: 1.7}),
    jazz_harmony=False,
    comping_velocity=54,
)
