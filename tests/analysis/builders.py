"""Takes made from plain notes."""

from miles_bridge.music.chart import Key
from miles_bridge.music.midi_events import key_events
from miles_bridge.music.take import Take, Tempo, Turn
from tests.support import chart_of

NASTY = '=HYPERLINK("x")</script><img src=x onerror=alert(1)>&amp;'


def take_of(player=(), miles=(), turns=2, chart=None, bars=4, bpm=120.0, feel="swing", **fields):
    """The player begins, over a blues in F."""
    chart = chart or chart_of(key=Key(5))
    edges = [chart.beat_of(bars * i) for i in range(turns + 1)]
    plan = tuple(
        Turn(("player", "miles")[i % 2], edges[i], edges[i + 1] - edges[i], bars * i, bars, feel) for i in range(turns)
    )
    about = {"partner": "sideman", "seed": 1, "started": "", "turns": plan, "tempos": (Tempo(0.0, bpm),), **fields}
    return Take(chart, player_events=key_events(player), miles_notes=tuple(sorted(miles)), **about)
