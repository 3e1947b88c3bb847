"""What the lick panel can show: each turn of a take, and the other answers that were asked for. It knows no Qt."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

from miles_bridge.music.lick import Lick, lick_of, turn_name
from miles_bridge.music.line import LANDING_BEATS
from miles_bridge.music.take import Take, Turn
from miles_bridge.takes.recording import Recording


class Choice(NamedTuple):
    turn: int
    answer: int = 0
    """0 is what was played."""


class LickChoices:
    def __init__(self, recording: Recording) -> None:
        self.recording = recording
        self._others: dict[int, list[Lick]] = defaultdict(list)
        self.refresh()

    def refresh(self) -> None:
        """Catch up with a take that is running. An answer that is under way includes what is still to come."""
        take = self.recording.take()
        on_drums = take.turns and take.turns[-1].voice == "drums"
        planned = () if on_drums else self.recording.planned
        self.take: Take = replace(take, miles_notes=tuple(sorted({*take.miles_notes, *planned})))

    def labels(self) -> dict[Choice, str]:
        labels = {}
        for index, turn in enumerate(self.take.turns):
            if turn.song_bar >= 0:
                name = labels[Choice(index)] = turn_name(self.take.bars_of(turn)[0])
                for number in range(1, len(self._others.get(index, ())) + 1):
                    labels[Choice(index, number)] = f"Answer {number + 1}, {name.partition(', ')[2]}"
        return labels

    def at(self, beat: float) -> Choice | None:
        turns = enumerate(self.take.turns)
        return next(
            (Choice(i) for i, one in turns if one.start_beats <= beat < one.end_beats and one.song_bar >= 0), None
        )

    def latest(self) -> Choice | None:
        """MILES's last answer that was not cut off, or else the last turn."""
        choices = [choice for choice in self.labels() if not choice.answer]
        answers = [choice for choice in choices if self.turn(choice).side == "miles"]
        whole = [choice for choice in answers if not (self.turn(choice).cut and self.recording.ended)]
        return next(reversed(whole or answers or choices), None)

    def turn(self, choice: Choice) -> Turn:
        return self.take.turns[choice.turn]

    def finished(self, choice: Choice, beat: float) -> bool:
        return self.recording.ended or beat > self.turn(choice).end_beats + 2 * LANDING_BEATS

    def lick(self, choice: Choice) -> Lick:
        return self._others[choice.turn][choice.answer - 1] if choice.answer else lick_of(self.take, self.turn(choice))

    def add_answer(self, turn: int, lick: Lick) -> Choice | None:
        """None if it is one that is already there."""
        others = self._others[turn]
        if any((lick.notes, lick.drums) == (one.notes, one.drums) for one in (self.lick(Choice(turn)), *others)):
            return None
        others.append(replace(lick, name=f"{lick.name}, answer {len(others) + 2}"))
        return Choice(turn, len(others))
