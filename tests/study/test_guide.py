from dataclasses import replace

import pytest

from miles_bridge.protocol.events import Notice
from miles_bridge.protocol.settings import Settings
from miles_bridge.protocol.window import Blind
from miles_bridge.study.guide import RatingGuide
from miles_bridge.study.records import Consent, read_record
from miles_bridge.takes.file import read_take, take_bytes
from tests.study.studies import CONFIG, Session, command, new_study, play_all, report, sit_down, warmed_up


@pytest.fixture
def study(tmp_path):
    return new_study(tmp_path)


def test_a_sitting_runs_from_consent_to_closing_thoughts_and_stays_blind(study, capsys):
    session = sit_down(study, "P1")
    assert isinstance(session.shown[0], Blind) and session.changes is None
    session.reply()
    assert read_record(study.folder_of("P1") / "consent.json", Consent).text == "May we record your notes?"
    assert session.caption.endswith(": warm-up") and session.changes["partner"] == "token-random"
    session.play()
    session.reply(accepted=False)
    assert session.caption.endswith("warm-up")
    session.play(bars=4)
    session.reply()
    for slot in study.sittings("P1")[0].slots:
        assert session.caption == f"Tune: take {slot.place} of 2" and session.changes["partner"] == slot.partner
        session.play()
        assert len(session.form.statements) == 4
        session.reply(ratings=(1, 2, 3, 4))
    session.reply(comment="More Monk")
    assert session.finished and study.next_sitting("P1").number == 2
    assert not any(word in str(session.shown).lower() for word in ("oracle", "markov", "random"))
    (found,) = report(capsys, study.root)
    assert found["takes"] == 2 and found["thoughts"][0]["text"] == "More Monk"
    assert "P1  sitting 2 of 2: 0 of 2 takes played" in command(capsys, "status", study.root)


def test_nobodys_own_settings_reach_a_take(study):
    own = Settings(key="Db", response=0.1, trade_bars=2, tempo_bpm=60, muted_parts=("bass",), armed=False, solo="x")
    changes = warmed_up(study).changes
    assert own.changed(changes) == Settings().changed(changes)


def test_without_consent_nothing_is_played_or_stored(study):
    before = set(study.root.rglob("*"))
    session = sit_down(study, "P1")
    session.reply(accepted=False)
    assert session.finished and session.changes is None and set(study.root.rglob("*")) == before


def test_a_sitting_resumes_at_the_rating_the_take_or_the_thoughts_that_were_due(study):
    warmed_up(study).play()
    session = sit_down(study, "P1")
    assert session.form.title == "How was take 1?"
    session.reply(ratings=(1, 1, 1, 1))
    session = sit_down(study, "P1")
    assert session.form.text == "You have played 1 of 2 takes."
    session.reply()
    assert session.caption.endswith("take 2 of 2")
    session.play()
    session.reply(ratings=(2, 2, 2, 2))
    assert sit_down(study, "P1").form.name == "thoughts"


def test_takes_that_are_played_again_are_kept_but_not_counted(study):
    session = warmed_up(study)
    short = session.play(bars=4)
    assert session.form.text == "It did not reach the end of its 8 bars."
    session.reply()
    spoilt = session.play()
    session.reply(accepted=False)
    assert session.caption.endswith("take 1 of 2")
    kept = session.play(bars=4)
    session.reply(accepted=False)
    session.reply(ratings=(5, 5, 5, 5))
    assert short.exists() and spoilt.exists() and [played.path for played in study.all_played()] == [kept]


def test_a_take_that_stopped_in_its_last_turn_is_not_taken_for_whole(study):
    path = warmed_up(study).play()
    take = read_take(path)
    path.write_bytes(take_bytes(replace(take, turns=(take.turns[0], replace(take.turns[1], cut=True)))))
    assert sit_down(study, "P1").form.title == "That take stopped early"


def test_a_take_recovered_from_a_crash_is_not_rated_in_place_of_a_later_one(study):
    session = warmed_up(study)
    latest = session.play()
    latest.with_name("older.mid").write_bytes(latest.read_bytes())
    session.reply(accepted=False)
    assert session.form is None and session.caption.endswith("take 1 of 2")


@pytest.mark.parametrize("ratings", [(), (1, 2, 3), (0, 1, 2, 3)])
def test_an_incomplete_rating_is_asked_again(study, ratings):
    session = warmed_up(study)
    session.play()
    session.reply(ratings=ratings)
    assert session.form.name == "ratings" and not study.all_played()


def test_an_answer_that_cannot_be_stored_is_asked_again(study):
    (study.root / "participants").write_text("in the way")
    session = sit_down(study, "P1")
    session.reply()
    assert session.form.name == "consent"
    assert any(isinstance(update, Notice) and update.level == "error" for update in session.shown)


@pytest.mark.parametrize("kept", [True, False])
def test_a_take_saved_in_a_spare_folder_does_not_stay_there(study, home, kept):
    session = warmed_up(study)
    session.folder = home / "spare"
    stray = session.play()
    session.reply(accepted=kept)
    assert not stray.exists() and session.finished != kept
    assert bool(study.unrated(study.sittings("P1")[0].slots[0])) == kept


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [('"markov-v1"', '"broken.py:Mine"', "did not load"), ("choruses = 1", 'artist = "Nobody"', "no solo by 'Nobody'")],
)
def test_a_partner_that_cannot_start_stops_the_sitting_before_it_begins(tmp_path, capsys, old, new, message):
    new_study(tmp_path, CONFIG.replace(old, new))
    (tmp_path / "broken.py").write_text("import missing_module")
    assert message in command(capsys, "run", tmp_path, "P1", status=1)


@pytest.mark.parametrize(("typed", "message"), [("p01", "P1 has finished"), ("Ann", "no participant 'Ann'")])
def test_only_a_pseudonym_with_sittings_left_can_sit_down(study, capsys, typed, message):
    assert message in command(capsys, "run", play_all(study).root, typed, status=1)


def test_ratings_outside_a_study_are_optional_and_reported(home, capsys):
    assert "no ratings yet" in command(capsys, "report", status=1)
    session = Session(RatingGuide())
    for partner, scores in (("sideman", (5, 4, 5, 5)), ("sideman", (4, 4, 4, 4)), ("shuffle", ())):
        session.prepare({"tune": "blues", "partner": partner, "seed": 1}, home / "takes")
        session.play()
        session.reply(bool(scores), scores)
    assert "sideman  self      2  4.50" in command(capsys, "report")
    assert list(report(capsys, home / "takes")[0]["by_partner"]) == ["sideman"]
