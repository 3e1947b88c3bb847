"""Balanced orders of tune and partner.

The longer of the two lists sets the length of a sitting, and the shorter the number of sittings, so that each
participant meets every pair once. Places within a sitting follow a Williams square.
"""

from __future__ import annotations

import hashlib
from dataclasses import dataclass

from miles_bridge.study.config import Design, Tune


@dataclass(frozen=True)
class Slot:
    """One take that a participant is to play. Sittings and places count from 1; place 0 is the warm-up."""

    participant: str
    sitting: int
    place: int
    tune: Tune
    partner: str
    seed: int

    @property
    def name(self) -> str:
        return f"{self.participant}/sitting-{self.sitting}/{f'take-{self.place}' if self.place else 'warm-up'}"


@dataclass(frozen=True)
class Sitting:
    participant: str
    number: int
    warm_up: Slot | None
    slots: tuple[Slot, ...]


def _draw(*words: object) -> int:
    """A seeded number that, unlike those of `random`, no later Python can change."""
    return int.from_bytes(hashlib.sha256(" ".join(map(str, words)).encode()).digest()[:4])


def _shuffled(count: int, seed: int, purpose: str) -> list[int]:
    return sorted(range(count), key=lambda index: _draw(seed, purpose, index))


def _williams_row(size: int, row: int, backwards: bool) -> list[int]:
    """Over `size` rows each item has each place once. It follows each other item equally often, too: at once
    if `size` is even, and together with the backward rows if it is odd."""
    order = [(row + ((place + 1) // 2 if place % 2 else -place // 2)) % size for place in range(size)]
    return order[::-1] if backwards else order


def _pairs(design: Design, person: int, sitting: int) -> list[tuple[Tune, str]]:
    tunes = [design.tunes[i] for i in _shuffled(len(design.tunes), design.seed, "tunes")]
    partners = [design.partners[i] for i in _shuffled(len(design.partners), design.seed, "partners")]
    size = max(len(tunes), len(partners))
    block, odd = person // size, size % 2 == 1
    # With an even size, a shift for each person would put only half of the shorter list in any one place.
    shift = sitting + (person if odd else block)
    order = _williams_row(size, person + sitting, backwards=odd and block % 2 == 1)
    if len(partners) == size:
        return [(tunes[(i + shift) % len(tunes)], partners[i]) for i in order]
    return [(tunes[i], partners[(i + shift) % len(partners)]) for i in order]


def sittings_of(design: Design, participant: str) -> list[Sitting]:
    """The plan for a pseudonym such as P3. It does not depend on how many others take part."""
    person = int(participant[1:]) - 1
    orders = [_pairs(design, person, sitting) for sitting in range(min(len(design.tunes), len(design.partners)))]
    orders += orders[:1] * design.repeat_first_sitting

    def slot(number: int, place: int, tune: Tune, partner: str) -> Slot:
        return Slot(participant, number, place, tune, partner, _draw(design.seed, participant, number, place))

    return [
        Sitting(
            participant,
            number,
            None if design.warm_up_tune is None else slot(number, 0, design.warm_up_tune, design.warm_up_partner),
            tuple(slot(number, place, *pair) for place, pair in enumerate(order, 1)),
        )
        for number, order in enumerate(orders, 1)
    ]
