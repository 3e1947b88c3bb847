"""Whatever happens in whatever order, no note sticks, MILES keeps near its turns and the take can be read back."""

import random
from typing import get_args

import pytest

from miles_bridge.music.exchange import Answer
from miles_bridge.music.line import PICKUP_BEATS
from miles_bridge.music.notes import Note
from miles_bridge.protocol.events import Began, Sounded, TakeEvent
from miles_bridge.protocol.settings import SOLO, Action
from miles_bridge.protocol.timing import Configuration
from miles_bridge.protocol.window import PlayDemo
from miles_bridge.takes.file import read_take, take_bytes
from miles_bridge.takes.recording import Recording
from tests.rig.bench import CONTINUE, START, STOP, Bench, position
from tests.support import chart_of

CHARTS = [
    chart_of(),
    chart_of("C7 | F7 | G7", meter=(3, 4)),
    chart_of("Dm7", meter=(7, 8)),
    chart_of("C", meter=(1, 4)),
]
REVISIONS = [chart_of("Eb7 | Ab7"), chart_of("N.C. | E7 | A7 | D7 | G7")]


def disturb(bench, chance):
    settings = {
        "trade_bars": chance.choice([SOLO, 0, 1, 2, 4]),
        "later_trades": chance.choice([(), (2, 1)]),
        "key_step": chance.choice([0, 5]),
        "tempo_step_bpm": chance.choice([0, -40, 40]),
        "band_style": chance.choice([None, "bossa"]),
        "swap_lead": chance.random() < 0.5,
        "head_out_choruses": chance.choice([0, 1]),
        "voice": chance.choice(["line", "sax", "drums"]),
        "armed": chance.random() < 0.8,
        "tempo_bpm": chance.choice([20, 140, 300, 999]),
        "sync": chance.choice(["auto", "auto", "link", "midi-clock", "internal"]),
        "choruses": chance.choice([None, 1, 2]),
        "head_choruses": chance.choice([0, 0, 1]),
        "first": chance.choice(["player", "miles"]),
        "count_in_bars": chance.choice([0, 0, 1]),
        "output_latency_ms": chance.choice([0, -50, 200]),
        "input_latency_ms": chance.choice([0, -50, 200]),
        "start_on_note": chance.random() < 0.3,
    }
    name = chance.choice(list(settings))

    def roll(*messages):
        for message in messages:
            bench.at(bench.now, message)
        bench.clocks(bench.now, chance.randrange(400), chance.choice([120, 400]))

    chance.choice(
        [
            lambda: bench.act(chance.choice(get_args(Action))),
            lambda: bench.act("start"),
            lambda: bench.configure(**{name: settings[name]}),
            lambda: bench.configure(**{name: settings[name]}),
            lambda: bench.configure(chance.choice(CHARTS)) if chance.random() < 0.3 else bench.obey(PlayDemo()),
            lambda: bench.obey(Configuration(bench.settings, chance.choice(REVISIONS), revised=True)),
            lambda: bench.link.set_playing(chance.random() < 0.7),
            lambda: bench.link.set_tempo(chance.choice([20, 200, 400, 999])),
            lambda: setattr(bench.link, "peers", chance.randrange(2)),
            lambda: roll(START),
            lambda: roll(STOP, position(chance.randrange(300)), CONTINUE),
            lambda: bench.at(bench.now, STOP),
            lambda: bench.play([Note(chance.uniform(0, 8), 2, chance.randint(50, 60)) for _ in range(9)], bench.now),
            lambda: setattr(bench, "now", bench.now + chance.uniform(0, 3)),
        ]
    )()


@pytest.mark.parametrize("seed", range(30))
def test_arbitrary_event_orders(seed, tmp_path):
    chance = random.Random(seed)

    def wild(request):
        notes = [Note(chance.uniform(-1, 17), chance.uniform(0.1, 5), chance.randint(60, 64)) for _ in range(20)]
        return Answer((Note(0, 0.3, 60), *notes)) if chance.random() < 0.9 else None

    bench = Bench(chance.choice(CHARTS), wild, band=seed % 2, sync="auto", tempo_bpm=300, trade_bars=1)
    bench.thinking_s = lambda ask: chance.choice([0, 0, 0.1, 1])
    bench.echo_s = chance.choice([None, 0.02])
    for _ in range(40):
        disturb(bench, chance)
        bench.run(bench.now + chance.choice([0, 0.01, 0.5, 2]), poll_s=0.05)
    bench.act("stop")
    assert not bench.sounding()

    for report in bench.reports:
        if isinstance(report, Began):
            recording = Recording(report)
        elif isinstance(report, TakeEvent):
            recording.apply(report)
        if isinstance(report, Sounded) and report.performer == "miles":
            note, own = report.note, [turn for turn in recording.turns[-3:] if turn.side == "miles"]
            assert any(
                t.start_beats - PICKUP_BEATS <= note.onset_beats < note.end_beats <= t.end_beats + 1.001 for t in own
            )
    for take in filter(lambda take: take.turns, bench.takes):
        (tmp_path / "take.mid").write_bytes(take_bytes(take))
        assert read_take(tmp_path / "take.mid").turns == take.turns
        assert [bar.start_beats for bar in take.bars] == list(take.changes.barlines_beats[:-1])
        sides = [(turn.song_bar + bar, turn.side) for turn in take.turns for bar in range(turn.bar_count)]
        assert [(bar.song_bar, bar.side) for bar in take.bars] == sides
