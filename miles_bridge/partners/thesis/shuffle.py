"""Token Shuffle v1: three random slices of the player's phrase, each mirrored, flipped or transposed."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from random import Random

from miles_bridge.partners.thesis.latest_phrase import Echo
from miles_bridge.partners.thesis.tokens.pipelines import V1
from miles_bridge.partners.thesis.tokens.vocabulary import BARLINE, LETTERS, Step, parse, spell


def mirrored(steps: Sequence[Step], random: Random) -> list[Step]:
    """Notes and rests in reverse, each with its own speed and loudness; the barlines stay where they are."""
    backwards = (step for step in reversed(steps) if step.symbol != BARLINE)
    return [
        step if step.symbol == BARLINE else next(backwards)._replace(opens_group=step.opens_group) for step in steps
    ]


def flipped(steps: Sequence[Step], random: Random) -> list[Step]:
    return _relettered(steps, LETTERS[::-1])


def transposed(steps: Sequence[Step], random: Random) -> list[Step]:
    shift = random.randint(-4, 2)
    return _relettered(steps, LETTERS[shift:] + LETTERS[:shift])


def _relettered(steps: Sequence[Step], letters: str) -> list[Step]:
    table = str.maketrans(LETTERS, letters)
    return [step._replace(symbol=step.symbol.translate(table)) for step in steps]


_DEVICES: dict[str, Callable[[Sequence[Step], Random], list[Step]]] = {
    "retrograde": mirrored,
    "inversion": flipped,
    "transposition": transposed,
}


class Shuffle(Echo):
    pipeline = V1

    def vary(self, tokens: str, random: Random) -> tuple[str, str]:
        steps, widest = parse(tokens), (0, "repetition")
        for _ in range(3):
            start, end = sorted(random.randrange(len(steps)) for _ in range(2))
            device = random.choice([*_DEVICES])
            steps[start:end] = _DEVICES[device](steps[start:end], random)
            if end - start > widest[0]:
                widest = end - start, device
        return spell(steps), widest[1]
