"""Small studies, played through the real guide by a scripted participant."""

import json
from dataclasses import replace
from itertools import count

from miles_bridge.cli.main import main
from miles_bridge.formats.charts import load_chart
from miles_bridge.formats.files import write_whole
from miles_bridge.music.midi_events import key_events
from miles_bridge.music.take import Take, Tempo, Turn
from miles_bridge.protocol.settings import Settings
from miles_bridge.protocol.window import Blind, Form, FormReply
from miles_bridge.study.blinding import Blinding
from miles_bridge.study.charts import titles_of
from miles_bridge.study.folder import Study
from miles_bridge.study.guide import SittingGuide
from miles_bridge.takes.file import take_bytes
from tests.support import run_of

CONFIG = """
title = "Oracle against Markov"
seed = 7
participants = 2
experts = 1
peers = true
tunes = ["tune.txt"]
partners = ["oracle-v1", "markov-v1"]
repeat_first_sitting = true
warm_up_tune = "blues"
consent = "May we record your notes?"
settings = { choruses = 1 }
"""
ENJOYED = {"oracle-v1": 5, "markov-v1": 2}
_numbers = count()


def new_study(folder, config=CONFIG, title="Tune"):
    write_whole(folder / "study.toml", config.encode())
    write_whole(folder / "tune.txt", f"Title: {title}\n| C7 | F7 | C7 | C7 | F7 | F7 | G7 | C7 |\n".encode())
    return Study(folder)


def take_of(chart, partner, bars=None, seed=0):
    starts = range(0, bars or len(chart.bars), 4)
    turns = tuple(
        Turn("miles", bar * 4, 16, bar, 4, partner=partner, device="echo")
        if bar % 8
        else Turn("player", bar * 4, 16, bar, 4)
        for bar in starts
    )
    lines = {"player": [], "miles": []}
    for turn in turns:
        lines[turn.side] += run_of([60 + (seed + step * step) % 13 for step in range(9)], turn.start_beats)
    started = "2026-03-04T10:00:00+00:00"
    return Take(
        chart, partner, seed, started, (Tempo(0, 120),), turns, key_events(lines["player"]), tuple(lines["miles"])
    )


class Session:
    """Stands where the live session does: it keeps what a guide shows, and saves takes where the guide asks."""

    def __init__(self, guide):
        self.guide, self.shown, self.form, self.changes, self.finished = guide, [], None, None, False
        guide.begin(self)

    def show(self, update):
        self.shown.append(update)
        if isinstance(update, Form):
            self.form = update

    def prepare(self, changes, folder):
        self.changes, self.folder = changes, folder

    def finish(self):
        self.finished = True

    @property
    def caption(self):
        return [update.caption for update in self.shown if isinstance(update, Blind)][-1]

    def reply(self, accepted=True, ratings=(), comment=""):
        form, self.form = self.form, None
        self.guide.replied(FormReply(form.name, accepted, ratings, comment))

    def play(self, bars=None):
        assert self.form is None
        path = self.folder / f"played-{next(_numbers):04}.mid"
        settings = Settings().changed(self.changes)
        chart = load_chart(settings.tune)
        take = take_of(chart, settings.partner, bars, settings.seed)
        write_whole(path, take_bytes(replace(take, tempos=(Tempo(0, settings.tempo_for(chart)),))))
        self.guide.take_saved(path)
        return path


def sit_down(study, participant):
    return Session(SittingGuide(study, study.next_sitting(participant), titles_of(study)))


def warmed_up(study):
    session = sit_down(study, "P1")
    session.reply()
    session.play()
    session.reply()
    return session


def play_all(study, comment="said by {}"):
    for participant in study.participants:
        while study.next_sitting(participant):
            session = sit_down(study, participant)
            while not session.finished:
                if session.form is None:
                    session.play()
                else:
                    assert session.form.name in ("consent", "ready", "ratings", "thoughts"), session.form
                    scores = (3, 4, 1, ENJOYED[session.changes["partner"]]) if session.form.statements else ()
                    session.reply(True, scores, comment.format(participant))
    return study


def answers_file(study, rater, path, scores=(1, 2, 3, 4), saved="2026-05-01T10:00:00Z"):
    """What a rater's page would save, with every pair judged rightly."""
    blinding = Blinding(study, rater)
    later = {
        code: next(side for side, take in blinding.sides(pair).items() if take == pair[1])
        for code, pair in blinding.pairs.items()
    }
    ratings = {
        code: {"scores": scores, "comment": f"{rater} on {take.name.split('/')[0]}"}
        for code, take in blinding.takes.items()
    }
    head = {"format_version": 1, "rater": rater, "page": blinding.page, "saved": saved}
    path.write_text(json.dumps({**head, "ratings": ratings, "later": later}), encoding="utf-8")
    return path


def command(capsys, *words, status=0):
    """What `miles study` prints; on failure, its message."""
    capsys.readouterr()
    found = main(["study", *map(str, words)])
    out, err = capsys.readouterr()
    assert found == status, err
    return err if status else out


def report(capsys, path):
    return json.loads(command(capsys, "report", path, "--json"))["studies"]
