"""Note Retrieval: the reference solo's own bars for this place in the form, whatever the player does."""

from __future__ import annotations

from miles_bridge.music.exchange import Answer, Request, Stage
from miles_bridge.music.splice import spliced
from miles_bridge.music.swing import offbeat_at, swung, unswung
from miles_bridge.partners.thesis.answers import answer_of_notes, offbeat_of


class Retrieval:
    def __init__(self, stage: Stage) -> None:
        self._solo = stage.reference().solo

    def answer(self, request: Request) -> Answer:
        solo = self._solo
        bars = [(request.song_bar + i) % len(solo.changes.bars) for i in range(len(request.changes.bars))]
        notes = spliced(solo, bars, request.changes)
        if solo.feel != request.feel:
            notes = swung(unswung(notes, offbeat_at(solo.tempo_bpm, solo.feel)), offbeat_of(request))
        return answer_of_notes(request, notes, "quotation")
