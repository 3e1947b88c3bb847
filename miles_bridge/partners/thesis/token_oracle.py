"""Token Factor Oracle, v1 and v2: a walk that starts inside the player's phrase and strays into earlier ones."""

from __future__ import annotations

from itertools import chain
from random import Random
from typing import ClassVar

from miles_bridge.music.exchange import Answer, Request, Stage
from miles_bridge.music.phrase import Phrase
from miles_bridge.partners.thesis.answers import answer_of_stream, heard_tokens
from miles_bridge.partners.thesis.models.oracle import FactorOracle
from miles_bridge.partners.thesis.tokens.pipelines import V1, V2, Pipeline


class _TokenOracle:
    pipeline: ClassVar[Pipeline]
    tokens_per_symbol: ClassVar[int]

    def __init__(self, stage: Stage) -> None:
        self._oracle = FactorOracle(self._symbols(stage.reference().solo))

    def _symbols(self, phrase: Phrase) -> list[str]:
        """Whole runs of tokens, counted from the phrase's end; a phrase shorter than one run is a symbol itself."""
        tokens = heard_tokens(self.pipeline, phrase)
        size = min(self.tokens_per_symbol, len(tokens)) or 1
        return [tokens[start : start + size] for start in range(len(tokens) % size, len(tokens), size)]

    def learn(self, call: Phrase, answer: Phrase) -> None:
        self._oracle.learn(self._symbols(call))

    def answer(self, request: Request) -> Answer:
        with self._oracle.trying(self._symbols(request.call)):
            stream = chain.from_iterable(self._oracle.walk(Random(request.seed)))
            return answer_of_stream(request, self.pipeline, stream, device="collage")


class OracleV1(_TokenOracle):
    pipeline, tokens_per_symbol = V1, 1


class OracleV2(_TokenOracle):
    pipeline, tokens_per_symbol = V2, 8
