import json
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from miles_bridge.analysis.picture import picture_data
from miles_bridge.analysis.plots import Series, plot
from miles_bridge.analysis.report import takes_html
from miles_bridge.analysis.tables import csv_text
from miles_bridge.music.chart import Bar, Change
from miles_bridge.music.chords.chord import Chord
from miles_bridge.music.notes import Note
from miles_bridge.music.take import Tempo
from tests.analysis.builders import NASTY, take_of
from tests.browser import browser, page  # noqa: F401
from tests.support import chart_of, run_of

CALL, ANSWER = run_of([69, 72, 74, 77]), run_of([72, 76, 74, 77, 76], 16)


@pytest.fixture
def show(page, tmp_path):  # noqa: F811
    def opened(*takes):
        (path := tmp_path / "report.html").write_text(takes_html(takes), encoding="utf-8")
        page.goto(path.as_uri())
        return page

    return opened


def with_device(take, device):
    first, second = take.turns
    return replace(take, turns=(first, replace(second, device=device, call_motif=CALL[:2], answer_motif=ANSWER[:2])))


def test_the_roll_shows_every_note_the_motif_and_the_chords(show):
    tab = show(("take.mid", with_device(take_of(CALL, ANSWER), "sequence")))
    assert [tab.locator(f".roll {part}").count() for part in (".key.player", ".key.miles", ".motif")] == [4, 5, 4]
    assert {"B♭7", "B°7", "MILES: sequence"} <= set(tab.locator(".roll text").all_text_contents())


def test_the_roll_shows_a_note_pushed_ahead_of_the_first_bar(show):
    tab = show(("take.mid", take_of([Note(-0.33, 0.25, 72), *CALL], ANSWER)))
    boxes = [key.bounding_box() for key in tab.locator(".roll .key.player").all()]
    assert len(boxes) == 5
    assert boxes[0]["x"] + boxes[0]["width"] < boxes[1]["x"]


def test_the_roll_numbers_bars_as_the_chart_does(show):
    tab = show(("take.mid", take_of(CALL, ANSWER, turns=4)))
    assert [text for text in tab.locator(".roll text").all_text_contents() if text.isdecimal()] == ["1", "5", "9", "1"]


def test_play_moves_the_cursor_and_ends_by_itself(show):
    tab = show(("take.mid", take_of(CALL, bars=1, bpm=480)))
    tab.click(".play")
    assert tab.inner_text(".play") == "Pause"
    tab.wait_for_selector(".cursor[d^=M]", state="attached")
    tab.wait_for_selector(".play[aria-pressed=false]")


def test_the_synth_sounds_the_right_pitch_at_the_time_of_the_tempo_map(show):
    tab = show(("take.mid", take_of([Note(2, 1, 69)], tempos=(Tempo(0, 120), Tempo(1, 60)))))
    samples = tab.evaluate(
        """async () => {
          const audio = new OfflineAudioContext(1, 24000, 8000), sound = Sound.synth(audio, audio.destination);
          const data = JSON.parse(document.querySelector(".picture script").textContent);
          for (const note of Picture.score(data)) if (note[4] === "player") sound(note[0], note);
          return [...(await audio.startRendering()).getChannelData(0)];
        }"""
    )
    assert np.flatnonzero(np.abs(samples) > 0.01)[0] / 8000 == approx(1.5, abs=0.005)
    assert np.abs(np.fft.rfft(samples)).argmax() / 3 == approx(440, abs=1)


def test_markup_from_a_take_stays_text(show):
    chart = replace(chart_of(title=NASTY), bars=(Bar((Change(0, Chord(NASTY, 0, (0,))),)),))
    take = with_device(take_of(CALL, ANSWER, chart=chart, partner=NASTY), NASTY)
    tab = show((NASTY, take))
    assert tab.inner_text("h1") == NASTY
    assert f"MILES: {NASTY}" in tab.locator(".roll text").all_text_contents()
    assert tab.locator("img").count() == 0


@pytest.mark.parametrize("count", [2, 9])
def test_several_takes_show_progress_and_draw_a_roll_when_opened(show, count):
    takes = [(f"{n}.mid", take_of(CALL[: 1 + (n > 1)], started=f"2026-01-0{n}T10:00:00+00:00")) for n in range(1, 10)]
    tab = show(*reversed(takes[:count]))
    assert "1.mid" in tab.inner_text("summary")
    assert tab.locator("#progress tr").nth(1).inner_text().split()[2] == "2.0"
    assert tab.locator(".roll svg").count() == 1
    tab.click("summary")
    tab.wait_for_selector("details:first-of-type .roll svg")


def test_a_blind_picture_is_the_same_whoever_played_and_when():
    take = take_of(CALL, ANSWER)
    other = with_device(replace(take, partner="oracle-v2", seed=9, started="2026-01-01T10:00:00+00:00"), "quote")
    assert json.dumps(picture_data(other, blind=True)) == json.dumps(picture_data(take, blind=True))


def test_a_plot_breaks_its_line_at_a_gap_and_escapes_its_words():
    drawn = plot(NASTY, [NASTY, "b", "c", "d"], [Series(NASTY, [1, 2, None, 2]), Series("empty", [None] * 4)])
    assert (drawn.count("<polyline"), drawn.count("<circle"), drawn.count("<img")) == (2, 3, 0)


def test_csv_guards_text_and_leaves_numbers():
    row = ["=1", " +1", "-x", "@a", "\t1", "a\n=1", "a-b", -1.5, None]
    assert csv_text(["h"], [row]) == "h\r\n'=1,' +1,'-x,'@a,'\t1,\"a\n'=1\",a-b,-1.5,\r\n"
