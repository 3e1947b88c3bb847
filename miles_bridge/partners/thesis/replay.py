"""Token Replay v2: the player's phrase through the v2 pipeline and back, over the answer's chords."""

from __future__ import annotations

from random import Random

from miles_bridge.partners.thesis.latest_phrase import Echo
from miles_bridge.partners.thesis.tokens.pipelines import V2


class Replay(Echo):
    pipeline = V2

    def vary(self, tokens: str, random: Random) -> tuple[str, str]:
        return tokens, "repetition"
