"""The jobs that an evaluation gives to its worker processes: takes and engravings."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from markupsafe import Markup

from miles_bridge.analysis.marks import title_of
from miles_bridge.app.offline import trade
from miles_bridge.evaluation.calls import FOUR, Calls
from miles_bridge.music.midi_events import key_events
from miles_bridge.music.take import Take, Tempo
from miles_bridge.protocol.events import Notice
from miles_bridge.protocol.settings import Settings


class Trial(NamedTuple):
    calls: Calls
    settings: Settings


class TrialResult(NamedTuple):
    take: Take
    faults: list[str]


class Passage(NamedTuple):
    take: Take
    names: tuple[str, str] = ("Call", "Answer")


class Engraved(NamedTuple):
    musicxml: bytes
    picture: Markup


def play(trial: Trial) -> TrialResult:
    calls, notices = trial.calls, list[Notice]()
    chart = calls.chart
    # One chorus of this goes on through silent calls, and ends on a turn of the player's: no answer is an ending.
    exact = replace(chart, bars=chart.changes(0, calls.bar_count + FOUR).bars, melody=())
    settings = replace(trial.settings, solo=calls.reference, choruses=1)
    take = trade(exact, settings, key_events(calls.notes), [Tempo(0.0, calls.tempo_bpm)], notify=notices.append)
    return TrialResult(take, [notice.text for notice in notices if notice.topic == "partner"])


def engrave(passage: Passage) -> Engraved:
    from miles_bridge.analysis.engraving import engraved
    from miles_bridge.analysis.notation import passages_musicxml

    musicxml = passages_musicxml(title_of(passage.take), [("", passage.take)], passage.names)
    return Engraved(musicxml, engraved(musicxml))
