"""A Markov model of every order up to a limit, walked at a fixed order or as Pachet's Continuator."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from random import Random
from typing import Generic, TypeVar

from miles_bridge.partners.thesis.models.recall import Recall

Symbol = TypeVar("Symbol", bound=Hashable)


class Markov(Generic[Symbol]):
    """`None` marks the start of a sequence in a context, and its end as a continuation."""

    def __init__(self, order: int, sequences: Iterable[Sequence[Symbol]] = ()) -> None:
        self.order = order
        self.counts: dict[tuple[Symbol | None, ...], dict[Symbol | None, int]] = {}
        """How often each symbol has followed each context, the empty context included."""
        self._recall: Recall[Symbol] = Recall()
        for sequence in sequences:
            self._count(sequence)

    def _sightings(self, sequence: Sequence[Symbol]) -> Iterator[tuple[tuple[Symbol | None, ...], Symbol | None]]:
        marked = (None, *sequence, None) if sequence else ()
        for end in range(1, len(marked)):
            for start in range(max(end - self.order, 0), end + 1):
                yield marked[start:end], marked[end]

    def _count(self, sequence: Sequence[Symbol]) -> None:
        for context, symbol in self._sightings(sequence):
            counts = self.counts.setdefault(context, {})
            counts[symbol] = counts.get(symbol, 0) + 1

    def _forget(self, sequence: Sequence[Symbol]) -> None:
        for context, symbol in self._sightings(sequence):
            counts = self.counts[context]
            counts[symbol] -= 1
            if not counts[symbol]:
                del counts[symbol]
            if not counts:
                del self.counts[context]

    def learn(self, sequence: Sequence[Symbol]) -> None:
        """Know `sequence` until later ones push it out. The constructor's stay for good."""
        self._count(sequence)
        for forgotten in self._recall.add(sequence):
            self._forget(forgotten)

    @contextmanager
    def trying(self, sequence: Sequence[Symbol]) -> Iterator[None]:
        """Know `sequence` for the length of a `with` block only."""
        self._count(sequence)
        try:
            yield
        finally:
            self._forget(sequence)

    def chain(self, random: Random, temperature: float = 1.0) -> Iterator[Symbol]:
        """Symbols without end at the full order, beginning as sequences begin; none if nothing is known."""
        while self.counts:
            context: tuple[Symbol | None, ...] = (None,)
            while (symbol := _sample(self.counts[context], random, temperature)) is not None:
                yield symbol
                context = (*context, symbol)[-self.order :]

    def continuator(self, random: Random, temperature: float = 1.0) -> Iterator[Symbol]:
        """Symbols without end at a varying order, beginning on any known symbol; none if nothing is known."""
        while self.counts:
            symbol: Symbol | None = random.choice([known for known in self.counts[()] if known is not None])
            context: tuple[Symbol, ...] = ()
            while symbol is not None:
                yield symbol
                context = (*context, symbol)[-self.order :]
                symbol = self.continuation(context, random, temperature)

    def continuation(self, context: tuple[Symbol, ...], random: Random, temperature: float = 1.0) -> Symbol | None:
        """Draw from the longest known context, mostly passing over those that could only copy their source."""
        passed_over: list[Symbol | None] = []
        for order in range(len(context), 1, -1):
            counts = self.counts.get(context[-order:], {})
            if len(counts) > 1:
                others = {symbol: count for symbol, count in counts.items() if symbol not in passed_over}
                return _sample(others, random, temperature)
            if counts:
                passed_over = [*counts]
                if random.random() >= order / (order + 1):
                    return passed_over[0]
        return _sample(self.counts[context[-1:]], random, temperature)


def _sample(counts: dict[Symbol | None, int], random: Random, temperature: float) -> Symbol | None:
    """By count at temperature 1; more evenly above it."""
    return random.choices([*counts], [count ** (1 / temperature) for count in counts.values()])[0]
