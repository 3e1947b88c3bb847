"""The lead sheet."""

from dataclasses import replace
from itertools import pairwise, product

import pytest
from PySide6.QtWidgets import QApplication

from miles_bridge.engine.plan import Plan
from miles_bridge.formats.charts import load_chart
from miles_bridge.music.chart import Key
from miles_bridge.music.transpose import transposed
from miles_bridge.protocol.events import Bars, Began, Ended, Position, Status
from miles_bridge.protocol.settings import Settings
from miles_bridge.protocol.window import CorrectChord
from miles_bridge.ui import theme
from miles_bridge.ui.chorus import line_starts
from miles_bridge.ui.pages import lines_in_view
from miles_bridge.ui.views import chart_cell, chord_grid
from miles_bridge.ui.views.chart_cell import setting_of
from miles_bridge.ui.widgets.lettering import width_of
from miles_bridge.ui.window import SMALLEST_SIZE, USUAL_SIZE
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


@pytest.mark.parametrize("size", [USUAL_SIZE, SMALLEST_SIZE])
def test_thirty_two_bars_are_all_in_view_with_the_roll(opened, size):
    session = opened(load_chart("rhythm-changes"))
    session.window.resize(*size)
    QApplication.processEvents()
    grid, roll = session.window.stage.grid, session.window.stage.roll
    assert [cell.form_bar for cell, rect in grid.places() if grid.rect().contains(rect.toRect())] == list(range(32))
    assert roll.isVisible() and roll.height() >= 70


def test_a_long_form_turns_half_a_page_ahead_of_the_player_and_into_the_next_chorus(opened):
    session = opened(LONG)
    session.press("PgDown", "PgDown")
    assert first_bars(session) == list(range(32, 64, 4))
    session.begin()
    session.play_to(4 * 17)
    assert first_bars(session) == [32, 36, 40, 44, 16, 20, 24, 28]
    session.play_to(4 * 62)
    assert first_bars(session) == [64, 68, 72, 76, 48, 52, 56, 60]


def test_the_line_being_played_and_the_next_are_always_in_view_and_never_move():
    for count, fitting in product(range(2, 40), range(3, 12)):
        pages = [lines_in_view(count, fitting, line, True) for line in range(count)]
        for line, (page, following) in enumerate(pairwise([*pages, [count + one for one in pages[0]]])):
            assert line in page and len(page) <= fitting
            assert page.index(line + 1) == following.index(line + 1)


def test_a_loop_of_one_line_shows_its_next_key_underneath(opened):
    session = opened(chart_of("Dm7 | G7 | Cmaj7 | A7", key=Key(0)), key_step=5)
    assert chords(session) == ["Dm7", "Gm7"]


def test_the_roll_can_be_hidden_and_panels_still_open(session):
    stage = session.window.stage
    height = stage.grid.height()
    session.press("G")
    assert not stage.roll.isVisible() and stage.grid.height() > 2 * height
    session.press("T")
    assert session.window.tunes.isVisible() and stage.grid.height() == height
    session.press("Esc", "G")
    assert stage.roll.isVisible()


def test_four_chords_stay_apart_on_one_line_in_the_smallest_bar(opened):
    session = opened(chart_of("|".join(["Ebmaj7 C7#9 F#m7b5 B7b13"] * 32)))
    session.window.resize(*SMALLEST_SIZE)
    QApplication.processEvents()
    cell, rect = next(session.window.stage.grid.places())
    size, narrow, lefts = setting_of(cell, rect)
    widths = [width_of(change.chord, size, bold=True) * narrow for change in cell.bar.chords]
    assert size >= 9 and all(
        a + width < b for a, width, b in zip(lefts, widths, [*lefts[1:], rect.right()], strict=True)
    )


def test_a_doubtful_chord_is_marked_and_is_the_first_offered_for_correction(opened, monkeypatch):
    drawn = []
    monkeypatch.setattr(chart_cell, "write", lambda painter, x, y, text, *rest, **how: drawn.append(text) or 0)
    doubtful = replace(BLUES.bars[1], chords=(replace(BLUES.bars[1].chords[0], doubtful=True),))
    session = opened(replace(BLUES, bars=(BLUES.bars[0], doubtful, *BLUES.bars[2:])))
    drawn.clear()
    session.window.stage.grid.grab()
    assert drawn.count("?") == 1 and drawn[drawn.index("?") - 1] == doubtful.chords[0].chord
    session.press("C", "Return")
    assert session.sent == [CorrectChord(1, 0.0, "Bb7")]


def test_the_next_chorus_shows_its_new_key_before_it_comes(opened):
    session = opened(LONG, key_step=2)
    session.begin()
    session.play_to(4 * 62)
    assert (chords(session), heading(session)) == (["Dmaj7"] * 4 + ["Cmaj7"] * 4, ("Long", "C"))
    session.play_to(4 * 64 + 1)
    assert heading(session) == ("Long", "D")


def test_another_tune_takes_over_when_its_bars_come(session):
    session.begin()
    session.play_to(5)
    session.load(LONG)
    assert (heading(session), first_bars(session)) == (("Blues", "F"), [0, 4, 8])
    first = next(bar for bar in session.bench.recording.bars if bar.title == "Long")
    session.play_to(first.start_beats + 1)
    assert (heading(session), chords(session)) == (("Long", "C"), ["Cmaj7"] * 8)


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
    assert (heading(session), owners(session)) == (("Long", "C"), "pppp" + " ----" * 7)
    assert color_at(session.window.stage.grid, 100, 4) == theme.AMBER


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
    assert (heading(session), session.window.stage.grid.state.current) == (("Long", "G"), 8)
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
