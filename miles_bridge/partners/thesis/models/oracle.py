"""The factor oracle of Allauzen, Crochemore and Raffinot: an automaton that accepts every factor of its text."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from random import Random
from typing import Generic, TypeVar

from miles_bridge.partners.thesis.models.recall import Recall

Symbol = TypeVar("Symbol", bound=Hashable)


class FactorOracle(Generic[Symbol]):
    """State i stands after the i-th symbol. Symbols that are equal share transitions, yet each keeps its own data."""

    def __init__(self, text: Sequence[Symbol] = ()) -> None:
        self._lasting = text
        self._recall: Recall[Symbol] = Recall()
        self._build()

    def learn(self, symbols: Sequence[Symbol]) -> None:
        """Know `symbols` until later ones push them out. The constructor's text stays for good."""
        if self._recall.add(symbols):
            self._build()
        else:
            self._extend(symbols)

    def _build(self) -> None:
        self.text: list[Symbol] = []
        self.transitions: list[dict[Symbol, int]] = [{}]
        self.suffix_links: list[int] = [-1]
        self.latest = range(0)
        """The states from which the symbols of the last non-empty addition follow."""
        for symbols in (self._lasting, *self._recall.kept):
            self._extend(symbols)

    def _extend(self, symbols: Iterable[Symbol]) -> list[tuple[int, Symbol]]:
        """Returns the transitions that it made."""
        first, made = len(self.text), []
        for symbol in symbols:
            state = len(self.text)
            self.text.append(symbol)
            self.transitions.append({})
            while state >= 0 and symbol not in self.transitions[state]:
                self.transitions[state][symbol] = len(self.text)
                made.append((state, symbol))
                state = self.suffix_links[state]
            self.suffix_links.append(self.transitions[state][symbol] if state >= 0 else 0)
        self.latest = range(first, len(self.text)) or self.latest
        return made

    @contextmanager
    def trying(self, symbols: Iterable[Symbol]) -> Iterator[None]:
        """Know `symbols` for the length of a `with` block only."""
        size, latest = len(self.text), self.latest
        made = self._extend(symbols)
        try:
            yield
        finally:
            for state, symbol in made:
                del self.transitions[state][symbol]
            del self.text[size:], self.transitions[size + 1 :], self.suffix_links[size + 1 :]
            self.latest = latest

    def walk(self, random: Random, continuity: float = 0.0) -> Iterator[Symbol]:
        """Symbols without end, from a random place in the latest addition; none if the text is empty.

        With chance `continuity` the walk takes the next state, and otherwise any forward transition. From the last
        state it starts again at the first.
        """
        state = random.choice(self.latest or [0])
        while self.text:
            state %= len(self.text)
            state = state + 1 if random.random() < continuity else random.choice([*self.transitions[state].values()])
            yield self.text[state - 1]
