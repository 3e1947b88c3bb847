import shlex
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from miles_bridge.cli.options import changes_from
from miles_bridge.music.take import Tempo, bars_over
from miles_bridge.music.transpose import transposed
from miles_bridge.protocol.events import Status
from miles_bridge.protocol.settings import Settings
from miles_bridge.study.conditions import chart_of, departure
from miles_bridge.takes.file import read_take, take_bytes
from tests.study.studies import CONFIG, command, new_study, play_all, report, sit_down, take_of, warmed_up

OWN_PARTNER = "from miles_bridge.partners.registry import load_partner\nMine = load_partner('token-random')\n"


@pytest.fixture
def study(tmp_path):
    return new_study(tmp_path)


@pytest.fixture
def started(monkeypatch):
    """The settings that `miles study run` gives each session, which is not opened."""
    sessions = []
    monkeypatch.setattr("miles_bridge.cli.play.run_guided", lambda args, _: sessions.append(changes_from(args)) or 0)
    return sessions


def after_one_take(study):
    session = warmed_up(study)
    session.play()
    session.reply(ratings=(3, 3, 3, 3))
    return session


def edit(path, old, new):
    path.write_text(path.read_text().replace(old, new, 1))


def daw_at(bpm):
    return Status(source="link", peers=1, tempo_bpm=bpm)


def test_a_sitting_keeps_its_own_time_unless_told_to_follow(study, started, capsys):
    command(capsys, "run", study.root, "P1")
    command(capsys, "run", study.root, "P1", "--sync", "link")
    assert [changes["sync"] for changes in started] == ["internal", "link"]


def test_no_take_is_set_up_while_a_link_peer_is_at_another_tempo(study):
    session = sit_down(study, "P1")
    session.reply()
    session.play()
    session.guide.status_changed(daw_at(97))
    session.changes = None
    for _ in range(2):
        session.reply()
        assert session.form.text == "The DAW is at 97 bpm. Set it to 120 for this tune." and session.changes is None
    session.guide.status_changed(daw_at(120))
    session.reply()
    assert session.form is None and session.caption.endswith("take 1 of 2") and session.changes
    session.guide.status_changed(daw_at(121))
    assert session.form.name == "tempo"


@pytest.mark.parametrize(
    ("tempos", "bars", "text"),
    [
        ([(0, 97)], (0, 4), "It ran at 97 bpm, and the study plays this tune at 120."),
        ([(0, 120), (16, 140)], (0, 4), "It ran at 140 bpm, and the study plays this tune at 120."),
        ([(0, 120)], (4, 8), "It did not run straight through from bar 1."),
        ([(0, 120)], (0, 0), "It did not run straight through from bar 1."),
        ([(0, 121), (1, 119.7), (9, 120.4)], (0, 4), ""),
    ],
)
def test_a_take_that_a_daw_led_astray_is_kept_but_cannot_be_rated(study, tempos, bars, text):
    path = warmed_up(study).play()
    take = read_take(path)
    turns = tuple(replace(turn, song_bar=bar) for turn, bar in zip(take.turns, bars, strict=True))
    path.write_bytes(take_bytes(replace(take, tempos=tuple(Tempo(*one) for one in tempos), turns=turns)))
    session = sit_down(study, "P1")
    assert session.form.text == text
    session.reply(ratings=(3, 3, 3, 3) * (not text))
    assert path.exists() and len(study.all_played()) == (not text)


@pytest.mark.parametrize(
    ("old", "new", "what"),
    [
        ("G7", "Db7", "bar 7 of the chorus"),
        ("| G7", "| G7 | G7", "the number of bars"),
        ("\n", "\nTempo: 90\n", "the tempo"),
    ],
)
def test_an_edited_sheet_starts_no_sitting_until_it_is_put_back(study, started, capsys, old, new, what):
    after_one_take(study)
    edit(study.root / "tune.txt", old, new)
    assert f"tune.txt: {what} has changed" in command(capsys, "run", study.root, "P2", status=1) and not started
    edit(study.root / "tune.txt", new, old)
    command(capsys, "run", study.root, "P2")


def test_a_sheet_edited_during_a_sitting_stops_it(study):
    session = after_one_take(study)
    edit(study.root / "tune.txt", "G7", "Db7")
    session.play()
    assert session.form.name == "files"
    session.reply()
    edit(study.root / "tune.txt", "Db7", "G7")
    assert session.finished and "bar 7 of the chorus differs" in sit_down(study, "P1").form.text


def test_a_new_title_changes_no_condition_and_splits_no_tune(study, capsys):
    after_one_take(study)
    edit(study.root / "tune.txt", "Tune", "Better title")
    assert list(report(capsys, play_all(study).root)[0]["by_tune"]) == ["Better title"]


def test_an_edited_partner_starts_no_sitting(tmp_path, capsys):
    study = new_study(tmp_path, CONFIG.replace('"oracle-v1", "markov-v1"', '"mine.py:Mine"'))
    (tmp_path / "mine.py").write_text(OWN_PARTNER)
    after_one_take(study)
    (tmp_path / "mine.py").write_text(OWN_PARTNER.replace("token-random", "sideman"))
    assert "mine.py has changed" in command(capsys, "run", tmp_path, "P2", status=1)
    shutil.copy(tmp_path / "partner-copies" / "1-mine.py", tmp_path / "mine.py")
    assert "P2  sitting 1" in command(capsys, "plan", tmp_path)


def test_a_study_stored_in_format_1_goes_on_and_notices_an_edit(tmp_path, started, capsys):
    folder = shutil.copytree(Path(__file__).parent / "format_1", tmp_path / "study")
    edit(folder / "study.toml", "participants = 1", "participants = 2")
    command(capsys, "run", folder, "P2")
    edit(folder / "tune.txt", "G7", "Db7")
    assert "has changed" in command(capsys, "run", folder, "P2", status=1)


def test_the_suggested_command_can_be_pasted(tmp_path, capsys):
    line = command(capsys, "new", tmp_path / "my study").splitlines()[0]
    assert shlex.split(line.partition("then: ")[2]) == ["miles", "study", "run", str(tmp_path / "my study"), "P1"]


def test_a_routine_among_the_users_settings_is_switched_off(study):
    routine = Settings(
        key_step=5, tempo_step_bpm=10, later_trades=(2,), voice="drums", random_key=True, head_out_choruses=1
    )
    settings = routine.changed(warmed_up(study).changes)
    assert (settings.key_step, settings.tempo_step_bpm, settings.later_trades) == (0, 0, ())
    assert (settings.voice, settings.random_key, settings.head_out_choruses) == ("line", False, 0)


def test_a_take_that_changes_key_departs_from_the_study(study):
    slot = study.sittings("P1")[0].slots[0]
    chart, settings = chart_of(study, slot.tune)
    take = replace(take_of(chart, slot.partner), tempos=(Tempo(0, settings.tempo_for(chart)),))
    assert departure(study, slot, take) is None
    moved = replace(take, bars=take.bars[:4] + bars_over(transposed(chart, 2), take.turns[1:]))
    assert departure(study, slot, moved) == "It left the study's chart in chorus 1, bar 5."
