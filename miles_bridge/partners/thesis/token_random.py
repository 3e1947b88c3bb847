"""Token Random v1: the baseline for the token partners. A turn that draws no pitch at all is drawn again."""

from __future__ import annotations

from random import Random

from miles_bridge.music.exchange import Answer, Request, Stage
from miles_bridge.partners.thesis.answers import answer_of_tokens
from miles_bridge.partners.thesis.tokens.bars import per_bar
from miles_bridge.partners.thesis.tokens.pipelines import V1
from miles_bridge.partners.thesis.tokens.vocabulary import BARLINE, LETTERS, PASSING, REST

_PERCENT = {REST: 15, **dict.fromkeys(LETTERS, 25 / 7), PASSING: 20, "F": 5, **dict.fromkeys("fsSLQ", 7)}


class TokenRandom:
    def __init__(self, stage: Stage) -> None:
        pass

    def answer(self, request: Request) -> Answer:
        random, tokens = Random(request.seed), ""
        while set(tokens).isdisjoint(LETTERS):
            counts = [per_bar(random.randint(4, 7), bar) for bar in request.changes.bars]
            tokens = BARLINE.join("".join(random.choices([*_PERCENT], [*_PERCENT.values()], k=k)) for k in counts)
        return answer_of_tokens(request, V1, tokens)
