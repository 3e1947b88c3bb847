"""The lead sheet."""

from dataclasses import replace

import pytest

from miles_bridge.engine.plan import Plan
from miles_bridge.formats.charts import load_chart
from miles_bridge.music.chart import Key
from miles_bridge.music.transpose import transposed
from miles_bridge.protocol.events import Bars, Began, Ended, Position, Status
from miles_bridge.protocol.settings import Settings
from miles_bridge.ui import theme
from miles_bridge.ui.chorus import line_starts
from miles_bridge.ui.views import chord_grid
from tests.rig.bench import CONTINUE, START, STOP, position
from tests.support import chart_of
from tests.ui.script import BLUES, color_at, countdown, owners

LONG = chart_of("|".join(["Cmaj7 | Am7 | Dm7 | G7"] * 16), title="Long", key=Key(0))


def first_bars(session):
    return [line[0].song_bar for line in session.window.stage.grid.state.lines]


def chords(session):
    return [line[0].bar.chords[0].chord.symbol for line in session.window.stage.grid.state.lines]


def heading(session):
    return session.window.top.tune.caption, session.window.top.choices["key"].caption


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, "pppp mmmm pppp"),
        ({"first": "miles", "trade_bars": 2}, "mmpp mmpp mmpp"),
        ({"trade_bars": 0}, "pppp pppp pppp"),
        ({"head_choruses": 1, "first": "miles"}, "pppp pppp pppp"),
    ],
)
def test_the_grid_says_who_will_have_which_bars(opened, settings, expected):
    assert owners(opened(**settings)) == expected


def test_the_bars_follow_a_new_trade_length_and_stop_at_the_end(session):
    session.begin()
    session.play_to(1)
    session.window.session.change("trade_bars", 2)
    session.play_to(37)
    played = "".join(bar.side[0] for bar in session.bench.recording.bars[4:16])
    assert owners(session).split() == [played[8:], played[:4], played[4:8]]
    assert played[4:8] in ("ppmm", "mmpp")
    session.play_to(49)
    session.act("last-chorus")
    session.play_to(81)
    assert first_bars(session) == [12, 16, 20]


def test_on_the_last_line_the_first_shows_who_has_it_next(session):
    session.begin()
    session.play_to(33)
    assert owners(session) == "mmmm mmmm pppp"
    assert session.window.stage.grid.state.current == 8


def test_a_long_form_scrolls_and_runs_on_into_the_next_chorus(opened):
    session = opened(LONG)
    session.press("PgDown", "PgDown", "PgUp")
    assert first_bars(session) == [4, 8, 12]
    session.begin()
    session.play_to(4 * 62)
    assert first_bars(session) == [60, 64, 68]


def test_the_next_chorus_shows_its_new_key_before_it_comes(opened):
    session = opened(LONG, key_step=2)
    session.begin()
    session.play_to(4 * 62)
    assert (chords(session), heading(session)) == (["Cmaj7", "Dmaj7", "Dmaj7"], ("Long", "C"))
    session.play_to(4 * 64 + 1)
    assert heading(session) == ("Long", "D")


def test_another_tune_takes_over_when_its_bars_come(session):
    session.begin()
    session.play_to(5)
    session.load(LONG)
    assert (heading(session), first_bars(session)) == (("Blues", "F"), [0, 4, 8])
    first = next(bar for bar in session.bench.recording.bars if bar.title == "Long")
    session.play_to(first.start_beats + 1)
    assert (heading(session), chords(session)) == (("Long", "C"), ["Cmaj7"] * 3)


def test_bars_that_were_never_published_come_from_the_chart_with_no_owner(opened):
    session = opened(key_step=2)
    bars = Plan.of(BLUES, session.settings).bars(20, 2)
    session.tell(Began(BLUES, "sideman", 1, "", 120), Bars(bars), Position(bars[0].start_beats, session.now_s, 0))
    assert owners(session) == "---- ---- mm--"
    shown = [cell.bar for line in session.window.stage.grid.state.lines for cell in line]
    assert shown == list(transposed(BLUES, 2).bars)


def test_a_tune_that_the_window_was_never_sent_shows_its_published_bars(session):
    bars = Plan.of(LONG, Settings()).bars(0, 4)
    session.tell(Began(BLUES, "sideman", 1, "", 120, replay=True), Bars(bars), Position(0, session.now_s, 0))
    assert (heading(session), owners(session)) == (("Long", "C"), "pppp ---- ----")
    assert color_at(session.window.stage.grid, 30, 20) == theme.AMBER


def test_a_section_starts_a_line():
    bars = [replace(bar, section="B" * (index == 6)) for index, bar in enumerate(BLUES.bars)]
    assert line_starts(bars) == [0, 4, 6, 10]


def test_a_locate_moves_the_grid(opened):
    session = opened(sync="midi-clock")
    bench = session.bench
    bench.at(1, START)
    stop_s = bench.clocks(1.001, 24 * 5)
    for delay_s, message in enumerate((STOP, position(16 * 9), CONTINUE)):
        bench.at(stop_s + delay_s / 1000, message)
    session.wait(bench.clocks(stop_s + 0.003, 24 * 2) - session.now_s)
    assert session.window.stage.grid.state.current == 9


def test_a_replay_shows_its_own_tune_and_key_until_it_ends(session):
    chart = transposed(LONG, 7)
    bars = Plan.of(chart, Settings()).bars(0, 16)
    session.tell(Began(chart, "oracle-v2", 1, "", 100, replay=True), Bars(bars), Position(33, 0, 100))
    assert (heading(session), first_bars(session)[0]) == (("Long", "G"), 8)
    assert session.window.stage.card.state.countdown.caption.startswith("Replay")
    session.tell(Ended(34), Status())
    assert (heading(session), countdown(session)[0]) == (("Blues", "F"), "Ready")


def test_the_lead_sheet_shows_written_bar_numbers(opened, tmp_path, monkeypatch):
    (tmp_path / "tune.txt").write_text("|: C | F | G | C :| D | G | A | D | E | A | B | E |")
    drawn = []
    monkeypatch.setattr(chord_grid, "write", lambda painter, x, y, text, *rest, **how: drawn.append(text))
    session = opened(load_chart(str(tmp_path / "tune.txt")))
    drawn.clear()
    session.window.stage.grid.grab()
    assert [text for text in drawn if str(text).isdecimal()][:3] == ["1", "1", "5"]
