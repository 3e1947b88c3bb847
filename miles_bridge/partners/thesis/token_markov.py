"""Token Markov, v1 and v2: chains learned from the reference solos and from every turn of the player."""

from __future__ import annotations

from collections.abc import Iterator
from random import Random
from typing import ClassVar

from miles_bridge.music.exchange import Answer, Request, Stage
from miles_bridge.music.phrase import Phrase
from miles_bridge.partners.thesis.answers import BAR_LIMIT, answer_of_stream, heard_tokens, temperature_of
from miles_bridge.partners.thesis.models.markov import Markov
from miles_bridge.partners.thesis.tokens.pipelines import V1, V2, Pipeline


class _TokenMarkov:
    pipeline: ClassVar[Pipeline]
    order: ClassVar[int]
    bar_limit: ClassVar[int]

    def __init__(self, stage: Stage) -> None:
        reference = stage.reference()
        solos = (reference.solo, *reference.others)
        self._model: Markov[str] = Markov(self.order, (heard_tokens(self.pipeline, solo) for solo in solos))

    def _walk(self, random: Random, temperature: float) -> Iterator[str]:
        raise NotImplementedError

    def learn(self, call: Phrase, answer: Phrase) -> None:
        self._model.learn(heard_tokens(self.pipeline, call))

    def answer(self, request: Request) -> Answer:
        with self._model.trying(heard_tokens(self.pipeline, request.call)):
            stream = self._walk(Random(request.seed), temperature_of(request))
            return answer_of_stream(request, self.pipeline, stream, self.bar_limit)


class MarkovV1(_TokenMarkov):
    pipeline, order, bar_limit = V1, 3, BAR_LIMIT

    def _walk(self, random: Random, temperature: float) -> Iterator[str]:
        return self._model.chain(random, temperature)


class MarkovV2(_TokenMarkov):
    pipeline, order, bar_limit = V2, 6, 6

    def _walk(self, random: Random, temperature: float) -> Iterator[str]:
        return self._model.continuator(random, temperature)
