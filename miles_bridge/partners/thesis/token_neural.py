"""Token Transformer v1 and Token Neural Net v2: trained networks that continue the player's tokens."""

from __future__ import annotations

from random import Random

import numpy as np

from miles_bridge.music.exchange import Answer, Request, Stage
from miles_bridge.music.phrase import Phrase
from miles_bridge.partners.thesis.answers import BAR_LIMIT, answer_of_tokens, heard_tokens, temperature_of
from miles_bridge.partners.thesis.models.token_networks import CausalTransformer, FeedForward, softmax
from miles_bridge.partners.thesis.tokens.bars import limited
from miles_bridge.partners.thesis.tokens.pipelines import V1, V2, Pipeline
from miles_bridge.partners.thesis.tokens.vocabulary import BARLINE


def _continued(
    request: Request,
    pipeline: Pipeline,
    network: CausalTransformer | FeedForward,
    history: str,
    temperature: float,
) -> Answer:
    """Carry on from `history` and the call. Forced barlines enter the context, and no bar is left without tokens."""
    prompt, random = history + heard_tokens(pipeline, request.call), Random(request.seed)

    def draw(so_far: str) -> str:
        context = (prompt + so_far)[-network.context :]
        logits = network.logits([pipeline.alphabet.index(token) for token in context])
        if context.endswith(BARLINE):
            logits[pipeline.alphabet.index(BARLINE)] = -np.inf
        if temperature <= 0:
            return pipeline.alphabet[logits.argmax()]
        return random.choices(pipeline.alphabet, softmax(logits / temperature).tolist())[0]

    return answer_of_tokens(request, pipeline, limited(draw, request.changes.bars, BAR_LIMIT), "continuation")


class Transformer:
    """Takes the likeliest token, as in the thesis, until the adventure control is turned past its middle."""

    def __init__(self, stage: Stage) -> None:
        self._network = CausalTransformer()
        self._history = BARLINE

    def learn(self, call: Phrase, answer: Phrase) -> None:
        self._history = (self._history + heard_tokens(V1, call))[-self._network.context :]

    def answer(self, request: Request) -> Answer:
        return _continued(request, V1, self._network, self._history, temperature_of(request) - 1)


class NeuralNet:
    """Samples, from a context that runs through the reference solo and then both sides' turns."""

    def __init__(self, stage: Stage) -> None:
        self._network = FeedForward()
        self._history = BARLINE * self._network.context
        self._remember(stage.reference().solo)

    def _remember(self, phrase: Phrase) -> None:
        self._history = (self._history + heard_tokens(V2, phrase))[-self._network.context :]

    def learn(self, call: Phrase, answer: Phrase) -> None:
        self._remember(call)
        self._remember(answer)

    def answer(self, request: Request) -> Answer:
        return _continued(request, V2, self._network, self._history, temperature_of(request))
