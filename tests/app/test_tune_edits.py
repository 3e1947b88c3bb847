"""Passages, corrected chords, and what is remembered for each tune."""

import random
from dataclasses import replace

import pytest

from miles_bridge.app.chart_edits import corrected, passage_of, retyped, with_correction
from miles_bridge.app.loaded_tune import LoadedTune
from miles_bridge.app.settings_file import read_settings
from miles_bridge.cli.main import main
from miles_bridge.errors import MilesError
from miles_bridge.formats.charts import load_chart
from miles_bridge.music.chart import Chart
from miles_bridge.music.notes import Note
from miles_bridge.music.transpose import transposed
from miles_bridge.protocol.events import Notice
from miles_bridge.protocol.window import (
    Configure,
    CorrectChord,
    Loaded,
    LoopBars,
    LoopSelection,
    OpenTune,
    SaveChart,
    Tunes,
    UndoCorrections,
)
from tests.app.test_commands import User

REPEATED = "Key: C\n|: C | Am | Dm7 G7 | C :| F | Fm | Em7 A7 | Dm7 G7 |"
PLAYLIST = "irealbook://" + "".join(f"{title}=Anon=Medium Swing=C=n=[T44C7 |F7 Z=" for title in ("One", "Two"))


def spelled(chart):
    return " | ".join(" ".join(change.chord.symbol for change in bar.chords) for bar in chart.bars)


def notices(user):
    return " ".join(update.text for update in user.ui.state(None) if isinstance(update, Notice))


@pytest.fixture
def tune(tmp_path):
    (path := tmp_path / "tune.txt").write_text(REPEATED)
    return path


@pytest.fixture
def user(tune):
    user = User()
    user.asks(OpenTune(str(tune)))
    return user


@pytest.fixture
def started(monkeypatch):
    """What `miles` with these arguments would play."""
    loaded = []
    monkeypatch.setenv("DISPLAY", ":none")
    monkeypatch.setattr(
        "miles_bridge.app.session.Session.__init__", lambda _, options, first: loaded.append(options.load())
    )
    monkeypatch.setattr("miles_bridge.app.session.Session.run", lambda _: None)

    def start(*arguments):
        loaded.clear()
        main(["play", *map(str, arguments)])
        return loaded[0] if loaded else None

    return start


def test_a_selection_may_cross_a_repeat_be_narrowed_change_key_and_give_way_to_the_whole_tune(user):
    user.asks(LoopSelection(2, 5))
    assert (spelled(user.orders[-1].chart), user.ui.latest(Loaded).passage) == ("Dm7 G7 | C | C | Am", (3, 2))
    user.asks(LoopSelection(0, 1), Configure({"key": "F"}))
    assert (spelled(user.commands.chart), user.commands.chart.written_bars) == ("Gm7 C7 | F", (3, 4))
    user.asks(LoopBars(None))
    assert (len(user.orders[-1].chart.bars), user.ui.latest(Loaded).passage) == (12, None)


def test_written_bars_are_looped_by_the_shortest_way_and_missing_ones_are_refused(user):
    user.asks(LoopBars((4, 5)), LoopBars((7, 30)))
    assert spelled(user.commands.chart) == "C | F"
    assert "no bars 7 to 30" in notices(user)


def test_a_passage_keeps_its_melody():
    chart = Chart("", load_chart("blues").bars, melody=(Note(3, 1, 60), Note(5, 1, 62), Note(12, 1, 64)))
    assert passage_of(chart, range(1, 3)).melody == (Note(1, 1, 62),)


def test_a_correction_holds_for_repeats_and_in_every_key_and_comes_back_with_its_tune(user, tune, home):
    user.asks(CorrectChord(2, 2.0, "Db7"))
    assert user.orders[-1].revised and spelled(user.orders[-1].chart).count("Dm7 Db7") == 2
    user.asks(Configure({"key": "Eb"}), OpenTune("blues"), OpenTune(str(tune)))
    assert spelled(user.commands.chart).startswith("Eb | Cm | Fm7 E7 | Eb | Eb | Cm | Fm7 E7")
    user.commands.close()
    assert LoadedTune.of(read_settings(home / "settings.toml")[0]).chart == user.commands.chart
    assert tune.read_text() == REPEATED


def test_a_correction_made_in_a_passage_and_in_a_routines_key_belongs_to_the_whole_tune(user):
    user.asks(LoopBars((5, 6)), CorrectChord(1, 0.0, "Bbm7 Eb7", semitones=5), LoopBars(None))
    assert "F | Fm7 Bb7 | Em7" in spelled(user.commands.chart)
    user.asks(UndoCorrections())
    assert (user.commands.chart, user.ui.latest(Loaded).corrected) == (load_chart(user.commands.settings.tune), False)


def test_a_correction_to_a_bar_that_has_since_changed_is_set_aside_aloud_and_kept(user, tune):
    user.asks(CorrectChord(1, 0.0, "A7"))
    tune.write_text(REPEATED.replace("Am", "Eb"))
    user.asks(OpenTune(str(tune)))
    assert spelled(user.commands.chart).startswith("C | Eb") and "changed at bar 2" in notices(user)
    tune.write_text(REPEATED)
    user.asks(OpenTune(str(tune)))
    assert spelled(user.commands.chart).startswith("C | A7")


@pytest.mark.parametrize(
    ("text", "cause"), [("Hq", "unknown chord 'Hq'"), ("", "needs a chord"), ("C " * 9, "not fit")]
)
def test_a_bad_correction_is_refused(user, text, cause):
    user.asks(CorrectChord(0, 0.0, text))
    assert cause in notices(user) and spelled(user.commands.chart).startswith("C | Am")


def test_any_run_of_corrections_leaves_a_sound_bar():
    chance = random.Random(1)
    for chart in ("C G", "Time: 3/4\n| C |", "Time: 6/8\n| C |", "Time: 5/4\n| C |"):
        bar = load_chart(chart).bars[0]
        for _ in range(200):
            try:
                bar = retyped(bar, chance.choice(bar.chords).beat, "F7 " * chance.choice((0, 0, 0, 1, 2, 3, 5)))
            except MilesError:
                continue
            beats = [change.beat for change in bar.chords]
            assert beats[0] == 0 and beats == sorted(set(beats)) and beats[-1] < bar.beats


def test_each_tune_keeps_its_tempo_key_and_style(home, started):
    user, mine = User(), {"tempo_bpm": 88.0, "key": "Ab", "band_style": "bossa"}
    user.asks(Configure(mine), OpenTune("rhythm-changes"))
    assert [getattr(user.commands.settings, name) for name in mine] == [None] * 3
    user.commands.close()
    assert [getattr(started("blues").settings, name) for name in mine] == list(mine.values())
    assert (started("blues", "--tempo", 200).settings.tempo_bpm, started().settings.tempo_bpm) == (200, None)
    assert started("Blues in F").settings.key == "Ab"
    assert started("blues", "--transpose", 2).chart.key.tonic == 7


def test_the_key_in_an_earlier_releases_settings_stays_with_its_tune(home, started):
    (home / "settings.toml").write_text('format_version = 1\ntune = "blues"\nkey = "Bb"\n')
    assert started("rhythm-changes").settings.tunes == {"blues": {"key": "Bb"}}


def test_a_playlist_on_the_command_line_opens_its_list_or_says_what_to_do(tmp_path, started, capsys):
    (path := tmp_path / "list.txt").write_text(PLAYLIST)
    user = User(tune=started(path))
    user.commands.show_state()
    user.asks()
    tunes = user.ui.latest(Tunes)
    assert [entry.song for entry in tunes.entries if entry.source == tunes.playlist] == ["One", "Two"]
    assert started(path, "--song", "tw").settings.song == "Two"
    assert started(path, "--no-window") is None
    assert "playlist of 2 songs; pick one with --song" in capsys.readouterr().err


def test_typed_chords_and_the_daws_are_tunes_like_any_other():
    user = User()
    user.asks(OpenTune("Am7 | D7/F# G7 |\n| Cmaj7 |"))
    assert spelled(user.commands.chart) == "Am7 | D7/F# G7 | Cmaj7"
    (daw,) = [entry for entry in user.ui.latest(Tunes).entries if entry.source == "daw"]
    user.asks(OpenTune(daw.source), CorrectChord(0, 0.0, "C"))
    assert len(user.commands.settings.recent_files) == 1 and "correct them there" in notices(user)


@pytest.mark.parametrize("name", ["copy.txt", "copy.musicxml"])
def test_the_whole_corrected_chart_is_saved_but_never_over_its_source(user, tune, name):
    user.asks(LoopBars((5, 6)), CorrectChord(1, 0.0, "Bb7"), SaveChart(str(tune.with_name(name))), SaveChart(str(tune)))
    assert spelled(load_chart(str(tune.with_name(name)))).endswith("C | F | Bb7 | Em7 A7 | Dm7 G7")
    assert tune.read_text() == REPEATED and "tune.txt" in notices(user)


def test_confirming_one_doubtful_chord_leaves_the_doubt_on_its_neighbour_in_any_key():
    chart = load_chart("Dm7 G7 | C")
    unsure = replace(chart.bars[0], chords=tuple(replace(change, doubtful=True) for change in chart.bars[0].chords))
    chart = replace(chart, bars=(unsure, chart.bars[1]))
    corrections = with_correction([], chart, 0, retyped(unsure, 0.0, "Dm7"))
    first = corrected(transposed(chart, 2), corrections)[0].bars[0]
    assert [(change.chord.symbol, change.doubtful) for change in first.chords] == [("Em7", False), ("A7", True)]
