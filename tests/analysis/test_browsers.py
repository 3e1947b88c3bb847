"""The pages as they are used, from files, in Chromium and Firefox."""

import random
from itertools import combinations

import pytest

from miles_bridge.analysis.report import takes_html
from miles_bridge.music.chart import Key
from tests.analysis.builders import take_of
from tests.analysis.pupils import pupil_notes, solo_take
from tests.browser import browser, page  # noqa: F401
from tests.firefox import either_page, firefox, wait_until  # noqa: F401
from tests.study.studies import command, new_study, play_all
from tests.support import chart_of, run_of

CALL = run_of([69, 72, 74, 77])
PHONE = {"width": 390, "height": 800}
LABEL, POSITION = "document.querySelector('.play').textContent", "Number(document.querySelector('.seek').value)"


@pytest.fixture
def tab(either_page):  # noqa: F811
    return either_page


def show(tab, folder, *takes):
    (path := folder / "report.html").write_text(takes_html([(f"{n}.mid", t) for n, t in enumerate(takes)]), "utf-8")
    tab.goto(path.as_uri())


def boxes(tab, selector):
    return tab.evaluate(f"[...document.querySelectorAll('{selector}')].map(e => e.getBoundingClientRect().toJSON())")


def test_a_take_is_sought_paused_and_resumed_and_the_page_follows(tab, tmp_path):
    show(tab, tmp_path, take_of(CALL, turns=120, bpm=1920))
    tab.click(".seek")
    sought = tab.evaluate(POSITION)
    assert 28 <= sought <= 32
    top = tab.evaluate("scrollY")
    tab.click(".play")
    wait_until(tab, f"{POSITION} > {sought} + 1")
    tab.click(".play")
    assert tab.evaluate(LABEL) == "Play" and tab.evaluate("scrollY") > top > 1000
    (cursor,) = boxes(tab, ".cursor[d^=M]")
    assert cursor["top"] > 0 and cursor["bottom"] < 900
    paused = tab.evaluate(POSITION)
    tab.click(".play")
    assert tab.evaluate(LABEL) == "Pause" and tab.evaluate(POSITION) >= paused > sought


def test_a_point_of_progress_opens_its_take_and_closing_that_stops_it(tab, tmp_path):
    show(tab, tmp_path, *[take_of(CALL, turns=16)] * 3)
    tab.click(".plot a rect")
    wait_until(tab, "document.querySelector('#take-1[open] .roll svg') !== null")
    assert -1 <= boxes(tab, "#take-1")[0]["top"] < 100
    tab.click("#take-1 .play")
    assert tab.evaluate(LABEL) == "Pause"
    tab.click("#take-1 summary")
    wait_until(tab, f"{LABEL} === 'Play'")


def test_one_click_loops_the_weak_bar(tab, tmp_path):
    chart = chart_of(key=Key(5), title="My Blues")
    notes = pupil_notes(chart, random.Random(1), 1, dict.fromkeys((8, 20), "arpeggio a semitone up"), 24)
    show(tab, tmp_path, solo_take(chart, notes, 480, 24))
    assert tab.evaluate("document.querySelector('.places code').textContent").endswith("--bars 9-9")
    assert tab.evaluate("[...document.querySelectorAll('.form :is(.shade3, .shade4)')].map(e => e.textContent[0])") == [
        "9"
    ]
    tab.click(".places button")
    tab.evaluate(
        """void new MutationObserver(([{ target }]) => (window.xs ??= []).push(target.getBBox().x))
        .observe(document.querySelector(".cursor[d^=M]"), { attributes: true })"""
    )
    wait_until(tab, "window.xs?.filter((x, i) => x < xs[i - 1]).length >= 2")
    assert 20 < tab.evaluate("Math.max(...xs) - Math.min(...xs)") < 1080 / 8
    tab.click(".places button")
    assert tab.evaluate(LABEL) == "Play"


@pytest.mark.parametrize("size", [{"width": 1200, "height": 900}, PHONE], ids=["desk", "phone"])
def test_four_chords_in_a_bar_do_not_overprint(tab, tmp_path, size):
    tab.set_viewport_size(size)
    show(tab, tmp_path, take_of(CALL, chart=chart_of("Bbmaj7#11 F#m7b5 Eb7b9 Abm7/Gb")))
    names = boxes(tab, ".roll .chord")
    assert len(names) == 32 and all(one["height"] >= 12 and one["right"] <= size["width"] for one in names)
    for a, b in combinations(names, 2):
        assert a["right"] <= b["left"] or b["right"] <= a["left"] or abs(a["top"] - b["top"]) >= 14


def test_the_raters_page_is_filled_in_on_a_phone(tab, tmp_path, capsys):
    command(capsys, "page", play_all(new_study(tmp_path)).root)
    tab.set_viewport_size(PHONE)
    tab.goto((tmp_path / "pages" / "E1.html").as_uri())
    wait_until(tab, "document.querySelector('.item[open] .roll svg') !== null")
    assert tab.evaluate("document.documentElement.scrollWidth") <= 390
    targets = boxes(tab, ".item[open] :is(button, .likert label, .transport label), #save")
    assert len(targets) > 20 and all(min(one["width"], one["height"]) >= 44 for one in targets)
    for row in range(2, 6):
        tab.click(f".item[open] .likert tr:nth-child({row}) td:last-child label")
    assert tab.evaluate("document.getElementById('count').textContent") == "1 of 12 done"
