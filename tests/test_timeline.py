"""One take in three keys, tempos and trade lengths, as each part of the program tells it."""

import json

import pytest

from miles_bridge.analysis.summary import takes_json
from miles_bridge.analysis.turns import measured
from miles_bridge.music.chart import Key
from miles_bridge.protocol.timing import Rerun
from miles_bridge.takes.file import read_take, take_bytes
from tests.support import chart_of
from tests.ui.script import Session

CHART = chart_of("|".join(["Cmaj7 | Am7 | Dm7 | G7"] * 4), title="Sixteen", key=Key(0))
ROUTINE = {"choruses": 3, "trade_bars": 8, "later_trades": (4, 2), "key_step": 5, "tempo_step_bpm": 10}
CHORUSES = [("C", 120, 8), ("F", 130, 4), ("Bb", 140, 2)]
STARTS = [(16 * n + bar, n + 1, *chorus) for n, chorus in enumerate(CHORUSES) for bar in range(0, 16, chorus[2])]
TURNS = [(("player", "miles")[index % 2], *start[1:]) for index, start in enumerate(STARTS)]
"""Each turn's side, chorus, key, tempo and number of bars."""
CHORDS = [
    symbol for line in ("Cmaj7 Am7 Dm7 G7", "Fmaj7 Dm7 Gm7 C7", "Bbmaj7 Gm7 Cm7 F7") for symbol in line.split() * 4
]


def watch(session):
    """The turns and the chords that the window shows, looked at in every bar until the take ends."""
    window, turns, chords = session.window, [], []
    for bar in range(48):
        session.play_to(4 * bar + 1.5)
        card, page = window.stage.card.state.countdown, window.stage.grid.state
        (lit,) = [cell for line in page.lines for cell in line if cell.song_bar == page.current]
        assert lit.owner == card.side
        chords.append(lit.bar.chords[0].chord.symbol)
        if card.beats_left == sum(card.bars_beats) - 1:
            key, tempo = (
                window.top.choices["key"].caption.replace("♭", "b"),
                float(window.bottom.status.tempo.reading.text()),
            )
            turns.append((card.side, lit.song_bar // 16 + 1, key, tempo, len(card.bars_beats)))
    session.wait(10)
    assert window.stage.card.state.countdown.headline == "Ready"
    return turns, chords


@pytest.fixture
def session(qtbot):
    session = Session(CHART, tempo_bpm=120, **ROUTINE)
    qtbot.addWidget(session.window)
    return session


def test_the_window_the_file_its_replay_and_the_analysis_agree(session, tmp_path):
    session.begin()
    assert watch(session) == (TURNS, CHORDS)

    (played,), path = session.bench.takes, tmp_path / "take.mid"
    path.write_bytes(take_bytes(played))
    take = read_take(path)
    assert take.bars == played.bars
    assert [bar.bar.chords[0].chord.symbol for bar in take.bars] == CHORDS
    opening = [bar for bar in take.bars if bar.opens_turn]
    names = {Key(0): "C", Key(5): "F", Key(10): "Bb"}
    assert [
        (turn.side, bar.chorus + 1, names[bar.key], round(take.tempo_at(turn.start_beats), 2), turn.bar_count)
        for turn, bar in zip(take.turns, opening, strict=True)
    ] == TURNS

    rows = json.loads(takes_json([measured("take", take)]))["turns"]
    assert [(row["side"], row["chorus"], row["key"].split()[0], row["tempo_bpm"], row["bars"]) for row in rows] == TURNS
    assert all(row["note_count"] for row in rows)

    session.bench.obey(Rerun(take, 0))
    session.wait()
    assert watch(session) == (TURNS, CHORDS)
