import json
import shutil
from dataclasses import replace
from pathlib import Path
from statistics import stdev

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from miles_bridge.study.estimates import accuracy_of, agreement_of, likert_of
from miles_bridge.takes.file import read_take, take_bytes
from tests.study.studies import CONFIG, answers_file, command, new_study, play_all, report
from tests.support import miles

RATINGS = """take,pupil,sitting,tune,partner,role,rater,partner_responds,player_responds,inspired,enjoyed
a,0,1,"Blues, slow",x,self,0,1,2,3,4
a,0,1,"Blues, slow",x,expert,0,2,2,,5
b,0,4,"Blues, slow",x,self,0,3,2,3,2
c,0,1,Waltz,y,self,0,5,5,5,5
d,1,1,Waltz,x,self,1,1,1,1,1
e,1,1,Waltz,y,self,1,2,2,2,5
"""
ORDERINGS = (
    "take,pupil,sitting,partner,expert,judged\na,0,1,x,0,first\na,0,1,x,1,last\nb,0,4,x,0,last\nb,0,4,x,1,first\n"
)


def tables(folder, ratings=RATINGS, orderings=ORDERINGS):
    (folder / "ratings.csv").write_bytes(ratings.encode())
    (folder / "orderings.csv").write_bytes(orderings.encode())
    return folder


def means(groups, role, question="enjoyed"):
    return {name: round(roles[role][question]["mean"], 2) for name, roles in groups.items() if role in roles}


def test_the_thesis_figures_come_out_of_its_data(data):
    first, second = json.loads(miles("study", "report", data / "study", "--json").stdout)["studies"]
    assert means(second["by_partner"], "self") == {"oracle-v1": 4, "oracle-v2": 4.67, "markov-v1": 2.67, "markov-v2": 4}
    assert means(first["by_sitting"], "self") == {"1": 3.93, "2": 3.2, "3": 3.6, "4": 4}
    # The thesis prints experts' and peers' means on a scale from 0, and figure 6.5 with its labels rotated.
    assert means(first["by_sitting"], "expert") == approx({"1": 3.4, "2": 3.2, "3": 3.0}, abs=0.05)
    assert means(second["by_partner"], "peer")["oracle-v2"] == approx(3.7, abs=0.05)
    figure_6_5 = {"retrieval": 4.1, "oracle-v1": 3.2, "markov-v1": 3.4}
    assert means(first["self_vs_third_party"], "self") == approx(figure_6_5, abs=0.05)
    shares = first["ordering"]["by_partner"]
    assert first["ordering"]["overall"]["n"] == 45 and second["ordering"] is None
    assert [name for name, share in shares.items() if share["accuracy"] > 0.5] == ["retrieval"]


def test_estimates_match_values_worked_out_by_hand():
    # Mean 3, s = 0.8165 and t(3) = 3.182, so the margin is 1.299.
    assert likert_of([2, 3, 3, 4]).ci95 == approx((1.701, 4.299), abs=1e-3)
    assert (likert_of([4]).mean, likert_of([4]).ci95, likert_of([]).mean) == (4, None, None)
    assert (likert_of([4, 4]).sd, likert_of([4, 4]).ci95) == (0, None)
    eight_of_ten = accuracy_of([True] * 8 + [False] * 2)
    assert eight_of_ten.ci95 == approx((0.490, 0.943), abs=1e-3) and eight_of_ten.p_value == approx(112 / 1024)
    fit = agreement_of([(1, 1), (2, 3), (3, 2), (4, 4)], 4)
    assert (fit.r, fit.slope, fit.intercept) == approx((0.8, 0.8, 0.5))
    assert agreement_of([(3, 1), (3, 2), (3, 3), (3, 4)], 4).r is None


@given(st.lists(st.integers(1, 5), min_size=2))
def test_an_interval_holds_its_mean_and_stays_on_the_scale(scores):
    found = likert_of(scores)
    assert sum(found.counts) == found.n and found.sd == approx(stdev(scores))
    if len(set(scores)) == 1:
        assert found.ci95 is None
    else:
        assert 1 <= found.ci95[0] < found.mean < found.ci95[1] <= 5


def test_like_is_compared_with_like(tmp_path, capsys):
    (found,) = report(capsys, tables(tmp_path))
    assert means(found["by_partner"], "self") == {"x": 2.33, "y": 5}
    assert [means(found["self_vs_third_party"], role) for role in ("self", "combined")] == [{"x": 4}, {"x": 4.5}]
    assert found["overall"]["expert"]["inspired"]["n"] == 0
    enjoyed = found["partner_differences"][0]["scores"]["enjoyed"]
    assert (enjoyed["n"], enjoyed["mean"]) == (2, -3)
    assert (found["ordering"]["overall"]["n"], found["ordering"]["overall"]["correct"]) == (2, 1)
    assert "Which came later?" in command(capsys, "report", tmp_path, "--html", tmp_path / "r.html")


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace(",", ";").replace("Blues;", "Blues,"),
        lambda text: "Our ratings\n\n" + text + ",,,\n\n",
        lambda text: text.replace("partner_responds", "Partner responds").replace("self", "Self "),
        lambda text: text.replace(",5\n", ",5.0\n").replace(",,", ",NA,").replace("e,1,", "e,1.0,"),
        lambda text: text.replace("Blues, slow", "Blues,\u00a0slow", 1),
    ],
)
def test_tables_as_spreadsheets_save_them_give_the_same_report(tmp_path, capsys, saved):
    clean = report(capsys, tables(tmp_path))
    assert report(capsys, tables(tmp_path, saved(RATINGS), saved(ORDERINGS))) == clean


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("1,2,3,4", "0,2,3,4", "line 2: partner_responds is '0'"),
        ("1,2,3,4", "1,2,3,3.5", "enjoyed is '3.5'"),
        (",enjoyed", ",fun", "no column 'enjoyed'"),
        ("x,expert", "x,judge", "role is 'judge'"),
        ("x,expert", "x,self", "already rated"),
        ("x,expert", "y,expert", "another pupil, sitting, tune or partner"),
        ("c,0,1,Waltz", "c,0,1,Waltz, fast", "more cells"),
        ("b,0,4,x,0,last", "b,0,4,x,0,first", "both takes"),
        ("e,1,1,Waltz,y", "e,1,1,Waltz,Y", "line 7: partner is 'Y', but must be 'y'"),
        ("x,1,", "x,0,", "already judged"),
        ("b,0,4,x,0,last\n", "", "no row from another sitting"),
    ],
)
def test_a_doubtful_table_is_refused_with_its_line(tmp_path, capsys, old, new, message):
    tables(tmp_path, RATINGS.replace(old, new), ORDERINGS.replace(old, new))
    assert message in command(capsys, "report", tmp_path, status=1)


def test_a_study_and_its_csv_give_the_same_report_and_no_file_is_overwritten(tmp_path, capsys):
    study = play_all(new_study(tmp_path / "study"))
    command(capsys, "import", study.root, answers_file(study, "E1", tmp_path / "sent.json"))
    command(capsys, "report", study.root, "--csv", tmp_path / "csv")
    (found,) = report(capsys, study.root)
    assert means(found["by_partner"], "self") == {"oracle-v1": 5, "markov-v1": 2}
    assert found["playing"]["edit_distance"]["partner"]["oracle-v1"]["miles"]["n"] == 4
    assert report(capsys, tmp_path / "csv") == [found | {"playing": None, "thoughts": []}]
    assert "already exists" in command(capsys, "report", study.root, "--csv", tmp_path / "csv", status=1)
    assert ".html" in command(capsys, "report", study.root, "--html", study.root / "study.toml", status=1)


def test_a_study_stored_in_format_1_still_opens(tmp_path, capsys):
    folder = shutil.copytree(Path(__file__).parent / "format_1", tmp_path / "study")
    assert command(capsys, "import", folder, folder / "sent.json") == "E1  takes rated: 2, pairs judged: 1\n"
    (found,) = report(capsys, folder)
    assert found["ratings"] == {"self": 2, "expert": 2} and found["ordering"]["overall"]["correct"] == 1
    assert means(found["by_partner"], "self") == {"oracle-v1": 5} and len(found["thoughts"]) == 2
    command(capsys, "withdraw", folder, "P1", "--yes")


@given(st.lists(st.booleans(), min_size=1), st.lists(st.tuples(st.integers(1, 5), st.integers(1, 5))))
def test_intervals_agree_with_scipy_stats(verdicts, points):
    from scipy import stats

    found, test = accuracy_of(verdicts), stats.binomtest(sum(verdicts), len(verdicts))
    assert (*found.ci95, found.p_value) == approx((*test.proportion_ci(method="wilson"), test.pvalue), abs=1e-9)
    points = [*points, (1, 1), (2, 3), (3, 2), (4, 4)]
    wanted = stats.pearsonr(*zip(*points, strict=True)).confidence_interval()
    assert agreement_of(points, len(points)).ci95 == approx(wanted)


def test_one_opinion_given_on_four_statements_is_not_four_observations(tmp_path, capsys):
    rows = [RATINGS.splitlines()[0]]
    for take, scores in enumerate([(1, 1), (2, 3), (3, 2), (4, 4)]):
        rows += [f"{take},0,1,T,x,{role},0" + f",{s}" * 4 for role, s in zip(("self", "peer"), scores, strict=True)]
    (tmp_path / "ratings.csv").write_text("\n".join(rows))
    fit = report(capsys, tmp_path)[0]["agreement"]["peer"]
    # Four takes leave a standard error of 1, so the ends are tanh(atanh(0.8) - 1.96) and tanh(atanh(0.8) + 1.96).
    assert [fit["r"], *fit["ci95"]] == approx([0.8, -0.697, 0.996], abs=1e-3)


def test_turns_in_which_a_fallback_played_are_reported(tmp_path, capsys):
    played = play_all(new_study(tmp_path)).all_played()[0]
    assert "Missed" not in command(capsys, "report", tmp_path)
    take = read_take(played.path)
    played.path.write_bytes(take_bytes(replace(take, turns=(take.turns[0], replace(take.turns[1], misses=("draft",))))))
    assert "Missed deadlines" in command(capsys, "report", tmp_path)
    assert report(capsys, tmp_path)[0]["playing"]["missed_turns"][played.slot.partner] == [1, 4]


def test_one_tune_at_two_tempos_is_reported_as_two(tmp_path, capsys):
    play_all(new_study(tmp_path, CONFIG.replace('"tune.txt"', '"tune.txt", { tune = "tune.txt", tempo_bpm = 200 }')))
    assert list(report(capsys, tmp_path)[0]["by_tune"]) == ["Tune (1)", "Tune (2)"]


def test_only_an_earlier_report_is_written_over(tmp_path, capsys):
    for _ in range(2):
        command(capsys, "report", tables(tmp_path), "--html", tmp_path / "report.html")
    (mine := tmp_path / "notes.html").write_text("my own work")
    assert "choose another name" in command(capsys, "report", tmp_path, "--html", mine, status=1)
    assert mine.read_text() == "my own work"


@pytest.mark.parametrize("gap", ["", "NA"])
def test_a_row_without_its_study_is_not_made_a_study_of_its_own(tmp_path, capsys, gap):
    names = ["study", "one", "one", gap, "one", "one", "one"]
    tables(tmp_path, "".join(map("{},{}".format, names, RATINGS.splitlines(keepends=True))))
    assert "line 4: study is" in command(capsys, "report", tmp_path, status=1)
