"""What the built-in sound is told: the player's keys at once, and scheduled notes ahead with their times."""

from __future__ import annotations

from collections.abc import Container, Iterable

from miles_bridge.engine.input.echo import Stamped
from miles_bridge.engine.scheduler import Due, at_rest
from miles_bridge.engine.sync.timeline import Timeline
from miles_bridge.music.midi_events import is_press
from miles_bridge.protocol.events import Performer
from miles_bridge.protocol.sound import Play, Release, SoundOrder, Source, Withdraw

_JUST_AFTER_S = 1e-6


class SoundFeed:
    """Keeps the sound in step with the MIDI that is really sent. Orders collect in `outbox`."""

    def __init__(self) -> None:
        self.outbox: list[SoundOrder] = []
        self.heard: frozenset[Source] = frozenset()
        self.audible: Container[Stamped] = ()
        """The messages, among those about to be played, of keyboards that have a sound of their own."""
        self._told: list[tuple[Due, float]] = []
        """What the sound has been told ahead, and the scheduler has not yet sent, with its time."""

    @property
    def expects(self) -> bool:
        """Whether the sound is waiting to play anything."""
        return bool(self._told)

    def choose(self, heard: Iterable[Source]) -> None:
        """Sound only these from now on."""
        old, self.heard = self.heard, frozenset(heard)
        if dropped := old - self.heard:
            self.outbox.append(Release(tuple(sorted(dropped))))
            self._told = [entry for entry in self._told if entry[0].performer in self.heard]

    def panic(self) -> None:
        if self.heard:
            self.outbox.append(Release())
            self._told = []

    def keys(self, played: Iterable[Stamped]) -> None:
        if "keys" in self.heard:
            self.outbox += (Play("keys", e[1]) for e in played if not (e in self.audible and is_press(e[1])))

    def sent(self, now_s: float, performer: Performer, message: tuple[int, ...]) -> None:
        """A message has left as MIDI. Unless it was told ahead, it sounds now."""
        if performer not in self.heard:
            return
        for index, (due, _) in enumerate(self._told):
            if due.message == message and due.performer == performer:
                del self._told[index]
                return
        self.outbox.append(Play(performer, message, now_s))

    def foresee(self, coming: Iterable[Due], line: Timeline) -> None:
        """`coming` is all that the scheduler will now send in the next moments, and `line` gives its times."""
        fresh, kept, cancelled = [due for due in coming if due.performer in self.heard], [], []
        for entry in self._told:
            if entry[0] in fresh:
                fresh.remove(entry[0])
                kept.append(entry)
            else:
                cancelled.append(entry)
        self._told = kept
        if cancelled:
            self._cancel(cancelled)
        for due in fresh:
            at_s = line.time_at(due.beat)
            self._told.append((due, at_s))
            self.outbox.append(Play(due.performer, due.message, at_s))

    def _cancel(self, cancelled: list[tuple[Due, float]]) -> None:
        """Each is also undone, in case the sound has got that far."""
        withdrawn = {due.performer for due, _ in cancelled if is_press(due.message)}
        if withdrawn:
            self.outbox.append(Withdraw(tuple(sorted(withdrawn))))
        for due, at_s in cancelled:
            if (rest := at_rest(due.message)) != due.message:
                self.outbox.append(Play(due.performer, rest, at_s))
        self.outbox += (
            Play(due.performer, due.message, at_s + _JUST_AFTER_S)
            for due, at_s in self._told
            if due.performer in withdrawn and is_press(due.message)
        )
