"""The tune, and the course of a take."""

from dataclasses import dataclass
from typing import get_args

from miles_bridge.music.bars import Side
from miles_bridge.music.notes import FASTEST_BPM, SLOWEST_BPM
from miles_bridge.music.swing import Feel
from miles_bridge.protocol.settings.declare import MUSIC, JointOption, Page, setting
from miles_bridge.protocol.settings.kinds import Choice, Number, Several, Switch, Text, Whole

DEFAULT_BPM = 120.0
WHOLE_CHORUS = 0
"""As a trade length: each turn is one chorus."""
SOLO = -1
"""As a trade length: MILES has every bar."""
_NAMED_TRADES = {WHOLE_CHORUS: "chorus", SOLO: "solo"}
USUAL_TRADES = (1, 2, 4, 8, 16, WHOLE_CHORUS)
"""The lengths in the window's menu, and those that a knob runs through."""

_FORM = (*MUSIC, "analyze")
"""A DAW's export does not say how it was traded, so `miles analyze` is told."""
_TRADING = tuple(command for command in _FORM if command != "solo")


class TradeLength(Whole):
    def __init__(self) -> None:
        super().__init__(SOLO, 256, "BARS", usual=4)
        self.wanted = f"a number of bars from 1 to {self.highest}, a whole chorus, or a solo"

    def read(self, text: str) -> int:
        for bars, name in _NAMED_TRADES.items():
            if text.strip().lower() == name:
                return bars
        if int(text) < 1:
            raise ValueError(text)
        return int(text)

    def written(self, value: float) -> str:
        return _NAMED_TRADES.get(int(value), str(value))

    def turned(self, position: int) -> int:
        return USUAL_TRADES[position * len(USUAL_TRADES) // 128]


_TRADES = Several(TradeLength())


def _trades(text: str) -> dict[str, object]:
    first, *later = _TRADES.read(text)
    return {"trade_bars": first, "later_trades": tuple(later)}


_TRADE = JointOption(
    "--trade",
    "BARS",
    "bars in a turn, 'chorus' or 'solo'; 8,4,2 gives one length a chorus, and the last one stays (default: 4)",
    "a number of bars from 1, 'chorus', 'solo', or a list such as 8,4,2",
    _trades,
)


# fmt: off
@dataclass(frozen=True, kw_only=True)
class TakePage(Page):
    title = "Take"
    commands = MUSIC

    # The command line gives these four with the chart's own arguments, which every command that reads one shares.
    tune: str = setting("blues", Text())
    song: str | None = setting(None, Text())
    chord_track: str | None = setting(None, Text())
    key: str | None = setting(None, Text(), "Key", unset="as written", on_page=False)

    tempo_bpm: float | None = setting(
        None, Number(SLOWEST_BPM, FASTEST_BPM, "BPM", usual=DEFAULT_BPM),
        "Tempo, bpm", "in place of the chart's or the file's; a DAW's wins", "--tempo", unset="as the chart says")
    count_in_bars: int | None = setting(
        None, Whole(0, 16, "BARS", usual=2), "Count-in, bars", "bars of clicks before the form", "--count-in",
        commands=("play", "demo", "study"), unset="2, or none under a DAW")
    head_choruses: int = setting(
        0, Whole(0, 99), "Head, choruses", "choruses left to you and the band before the trading", "--head",
        commands=_FORM)
    head_out_choruses: int = setting(
        0, Whole(0, 99), "Head out, choruses", "closing choruses left to you and the band", "--head-out")
    play_melody: bool = setting(
        False, Switch(), "Play the head's melody", "play the tune's melody in the head", "--play-melody")
    choruses: int | None = setting(
        None, Whole(1, 9999, usual=3), "Length, choruses", "end after this many choruses, heads included", "--choruses",
        unset="until you stop")
    start_on_note: bool = setting(
        False, Switch(), "Start on my first note", "the first note that you play is bar 1", "--start-on-note",
        commands=("play", "study"))

    trade_bars: int = setting(
        4, TradeLength(), "Trade, bars", "bars in a turn", _TRADE,
        commands=_TRADING, unset="a chorus", knob="trade", resets=("later_trades",))
    later_trades: tuple[int, ...] = setting(
        (), _TRADES, "Later trades", "bars in a turn of the second chorus, the third and so on, such as 4, 2", _TRADE,
        commands=_TRADING, unset="the same")
    key_step: int = setting(
        0, Whole(-11, 11), "Key step, semitones", "semitones added at each new chorus", "--key-step")
    random_key: bool = setting(
        False, Switch(), "A random key each chorus", "move to a random key at each new chorus", "--random-key")
    swap_lead: bool = setting(
        False, Switch(), "Swap who leads each chorus", "the other side opens each new chorus", "--swap-lead",
        commands=_TRADING)
    tempo_step_bpm: float = setting(
        0.0, Number(-100, 100, "BPM"), "Tempo step, bpm", "bpm added at each new chorus", "--tempo-step")
    ask_ratings: bool = setting(False, Switch(), "Ask for ratings after each take")

    first: Side = setting(
        "player", Choice(get_args(Side), {"player": "You first", "miles": "MILES first"}),
        "Who starts", "who has the first turn", "--first", commands=_TRADING, on_page=False)
    feel: Feel | None = setting(
        None, Choice(get_args(Feel)), "Feel", "how eighths are played", "--feel",
        commands=_FORM, unset="as written", on_page=False)
