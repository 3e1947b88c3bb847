"""The base of the partners that work on the player's latest phrase alone."""

from __future__ import annotations

from random import Random
from typing import ClassVar

from miles_bridge.music.exchange import Answer, Request, Stage
from miles_bridge.music.phrase import Phrase
from miles_bridge.partners.thesis.answers import answer_of_tokens, heard_tokens
from miles_bridge.partners.thesis.note_random import NoteRandom
from miles_bridge.partners.thesis.tokens.bars import looped
from miles_bridge.partners.thesis.tokens.pipelines import Pipeline


class Echo:
    """After silence it goes back to the last phrase that it heard; before any, it opens as `note-random`."""

    pipeline: ClassVar[Pipeline]

    def __init__(self, stage: Stage) -> None:
        self._opener = NoteRandom(stage)
        self._latest = ""

    def vary(self, tokens: str, random: Random) -> tuple[str, str]:
        """The tokens to play, and the name of what was done to them."""
        raise NotImplementedError

    def learn(self, call: Phrase, answer: Phrase) -> None:
        self._latest = heard_tokens(self.pipeline, call) or self._latest

    def answer(self, request: Request) -> Answer:
        heard = heard_tokens(self.pipeline, request.call) or self._latest
        if not heard:
            return self._opener.answer(request)
        tokens, device = self.vary(looped(heard, len(request.changes.bars)), Random(request.seed))
        return answer_of_tokens(request, self.pipeline, tokens, device)
