"""Rock: driving eighths on the root, a hard backbeat, and plain chords."""

from miles_bridge.band.comping import HELD
from miles_bridge.band.kit import CLOSED_HAT, KICK, OPEN_HAT, RIDE, SNARE
from miles_bridge.band.moment import Moment
from miles_bridge.band.style import Drums, Style


def _bass(moment: Moment) -> str:
    if moment.ends_phrase:
        return moment.vary("R- -R R- a-", "R- -R R- 5a", "RR RR RR 5a", "RR RR 85 3a", "RR RR R8 5a")
    return moment.keep("R- -R R- --", "R- RR RR RR", "RR RR RR RR", "RR RR RR Ra")


def _comping(moment: Moment) -> str:
    return moment.keep(HELD, "X- -x -- --", "X- -x -- x-", "X- x- x- xX", "Xx xX xx Xx")


def _time(moment: Moment) -> dict[int, str]:
    cymbal = RIDE if moment.mood.loud > 0.45 else CLOSED_HAT
    opening = ". . . . . . . .x" if cymbal == CLOSED_HAT else "."
    kick = moment.keep("x . x .", "x. .. xx ..", "x. .x x. ..", "x. .x xx ..")
    return {cymbal: "xx", OPEN_HAT: opening, SNARE: ". x . x", KICK: kick}


STYLE = Style(
    words="rock|punk|metal",
    feel="straight",
    bass=_bass,
    comping=_comping,
    drums=Drums(_time, "rock", "rock", adds="kg", share=0.35, level=1.05, balance={KICK: 1.5}),
    jazz_harmony=False,
    comping_velocity=58,
)
