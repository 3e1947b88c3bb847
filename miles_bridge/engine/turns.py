"""Who has which bars."""

from __future__ import annotations

from dataclasses import dataclass, replace

from miles_bridge.music.bars import Side
from miles_bridge.music.chart import Chart
from miles_bridge.music.take import Turn
from miles_bridge.protocol.settings import Settings


@dataclass(frozen=True, slots=True)
class _Trade:
    from_bar: int
    bars: int
    first: Side


def other(side: Side) -> Side:
    return "miles" if side == "player" else "player"


@dataclass(frozen=True)
class TurnPlan:
    """Turns as a function of the song bar, so that a locate lands in the right one."""

    chart: Chart
    trades: tuple[_Trade, ...]
    """The first begins where the head ends."""
    end_bar: int | None = None

    @classmethod
    def of(cls, chart: Chart, settings: Settings) -> TurnPlan:
        chorus = len(chart.bars)
        trade = _Trade(settings.head_choruses * chorus, settings.trade_bars or chorus, settings.first)
        return cls(chart, (trade,), settings.choruses and settings.choruses * chorus)

    def turn_from(self, song_bar: int, start_beats: float | None = None) -> Turn | None:
        """What is left of the turn that holds `song_bar`, placed at `start_beats`; None past the end."""
        if self.end_bar is not None and song_bar >= self.end_bar:
            return None
        origin, chorus = self.trades[0].from_bar, len(self.chart.bars)
        side: Side = "player"
        if song_bar < origin:
            end = 0 if song_bar < 0 else (song_bar // chorus + 1) * chorus
        else:
            trade = next(trade for trade in reversed(self.trades) if trade.from_bar <= song_bar)
            index = (song_bar - origin) // trade.bars
            side = other(trade.first) if (index - (trade.from_bar - origin) // trade.bars) % 2 else trade.first
            later = [trade.from_bar for trade in self.trades if trade.from_bar > song_bar]
            end = min([origin + (index + 1) * trade.bars, *later])
        end = min(end, self.end_bar or end)
        song_beat = self.chart.beat_of(song_bar)
        start = song_beat if start_beats is None else start_beats
        return Turn(side, start, self.chart.beat_of(end) - song_beat, song_bar, end - song_bar, head=song_bar < origin)

    def turns(self, until_beats: float) -> list[Turn]:
        """Every turn that starts before `until_beats`, in a take without jumps."""
        turns, turn = [], self.turn_from(0)
        while turn is not None and turn.start_beats < until_beats:
            turns.append(turn)
            turn = self.turn_from(turn.song_bar + turn.bar_count)
        return turns

    def retraded(self, from_bar: int, trade_bars: int) -> TurnPlan:
        """Another trade length from the turn that starts at `from_bar`.

        That turn is cut short where needed, so that later ones still fall square on the form.
        """
        from_bar = max(from_bar, self.trades[0].from_bar)
        turn = self.turn_from(from_bar)
        if turn is None:
            return self
        trade = _Trade(from_bar, trade_bars or len(self.chart.bars), turn.side)
        return replace(self, trades=(*(old for old in self.trades if old.from_bar < from_bar), trade))
