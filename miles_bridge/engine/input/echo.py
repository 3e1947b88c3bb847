"""Recognising MILES's own notes when a DAW sends them back.

A DAW may delay them, transpose them and change their velocities, but it returns every note of a port, each press
and each release, after one delay and at one interval. A pianist may match one note like that, but not several in a
row. So every press soon after a note of MILES's suggests a route, which the following notes prove or refute.
"""

from __future__ import annotations

import math
from collections import deque
from dataclasses import dataclass, field

from miles_bridge.engine.scheduler import Outlet
from miles_bridge.music.midi_events import is_press, is_release

Stamped = tuple[float, tuple[int, ...]]
"""A message and its time in seconds."""

RETURN_S = 0.6
"""The longest way round through a DAW. A pianist's repeat comes at least a bar later."""
_PROOF_NOTES, _DISPROOF_NOTES = 5, 3
_LONG_PROOF_NOTES = 9
"""For a transposed route that appears in mid-play. Among so many that could, a pianist matches a few by chance."""
_JITTER_S, _STALL_S = 0.025, 0.12
"""How far an echo strays from its route's delay, and how far if its velocity also gives it away. On a proven route
such a one may be as late as `RETURN_S`, since a busy DAW holds notes up."""
_RECENT_S, _REMEMBERED_S = 2.0, 60.0
"""How long a note that did not come back excuses a press that resembles MILES's, and one that does not."""
_CHORD_S = 0.002
"""Notes that were sent together come back together."""
_LONGEST_HOLD_S = 4.0
_MAX_ROUTES = 64


@dataclass(slots=True, eq=False)
class _Sent:
    time_s: float
    channel: int
    key: int
    velocity: int
    rest_s: float
    """Since the port's previous press."""
    released_s: float = math.inf


@dataclass(slots=True, eq=False)
class _Return:
    """A press that is taken for a sent note's echo."""

    note: _Sent
    press: Stamped
    slack_s: float
    withheld: bool
    shared: bool = False
    """Whether the player has struck the same key since, so that an early release is theirs."""


@dataclass(slots=True, eq=False)
class _Route:
    """One way by which a port may be coming back."""

    outlet: Outlet
    delay_s: float
    semitones: int
    gain: float
    due: list[_Sent]
    withholds: bool
    """Whether its notes are kept from the take. Before the proof they are if nothing yet speaks against it."""
    matched_s: float
    down: list[_Return] = field(default_factory=list)
    channels: dict[int, int] = field(default_factory=dict)
    """The channel on which each of MILES's last came back."""
    presses: int = 0
    releases: int = 0
    misses: int = 0
    proven: bool = False

    @property
    def refuted(self) -> bool:
        return self.misses >= (_DISPROOF_NOTES if self.proven else 1)

    def takes_press(self, time_s: float, message: tuple[int, ...]) -> _Sent | None:
        for note in self.due:
            if note.key + self.semitones != message[1]:
                continue
            alike, channel = abs(note.velocity * self.gain - message[2]) <= 1, message[0] & 0x0F
            if not alike and self.channels.get(note.channel, channel) != channel:
                continue
            slack_s = _STALL_S if self.withholds and alike else _JITTER_S
            latest_s = RETURN_S if self.proven and alike else slack_s
            if -slack_s <= time_s - note.time_s - self.delay_s <= latest_s and time_s > note.time_s - _JITTER_S:
                skipped = self.due[0].time_s < note.time_s - _JITTER_S
                self.due.remove(note)
                self.channels[note.channel] = channel
                self.down.append(_Return(note, (time_s, message), slack_s, self.withholds))
                self.presses, self.matched_s = self.presses + 1, time_s
                self.misses = 0 if self.proven else self.misses + skipped
                self._weigh()
                return note
        for echo in self.down:
            echo.shared |= _key(echo.press[1]) == _key(message)
        return None

    def takes_double(self, time_s: float, message: tuple[int, ...]) -> bool:
        """Two tracks that both listen to everything return a note twice, at the same moment."""
        for echo in self.down:
            if echo.press[1] == message and time_s - echo.press[0] < _JITTER_S:
                self.down.append(_Return(echo.note, echo.press, echo.slack_s, echo.withheld))
                return True
        return False

    def takes_release(self, time_s: float, message: tuple[int, ...]) -> bool:
        """Whether it ends a note that was kept from the take."""
        echo = next((echo for echo in self.down if _key(echo.press[1]) == _key(message)), None)
        if echo is None:
            return False
        if time_s < echo.note.released_s + self.delay_s - (_STALL_S if self.proven else echo.slack_s):
            self.misses += not (self.proven or echo.shared)
            echo.shared = False
            return False
        self.down.remove(echo)
        self.releases += 1
        self._weigh()
        return echo.withheld

    def expire(self, now_s: float) -> None:
        """Count what should have come back by now."""
        sent_s = now_s - self.delay_s
        if not self.proven and self.due and self.due[0].rest_s < _CHORD_S and now_s - self.matched_s > _JITTER_S:
            self.misses += 1
        while self.due and self.due[0].time_s < sent_s - (RETURN_S if self.proven else _STALL_S):
            del self.due[0]
            self.misses += 1
        for echo in [e for e in self.down if e.note.released_s < sent_s - (RETURN_S if self.proven else e.slack_s)]:
            self.down.remove(echo)
            self.misses += not self.proven

    def _weigh(self) -> None:
        proof = _LONG_PROOF_NOTES if self.semitones and not self.withholds else _PROOF_NOTES
        if self.presses >= proof and self.releases >= proof - 1 and not self.refuted:
            self.proven = self.withholds = True


class EchoGuard:
    """Watches all that MILES sends."""

    def __init__(self) -> None:
        self._sent: dict[Outlet, deque[_Sent]] = {}
        self._sounding: dict[tuple[Outlet, tuple[int, int]], _Sent] = {}
        self._routes: list[_Route] = []
        self._held: list[tuple[Stamped, list[_Route]]] = []
        """Messages that wait for a verdict on the routes that would explain them."""

    @property
    def looped(self) -> bool:
        return any(route.proven for route in self._routes)

    @property
    def holding(self) -> bool:
        return bool(self._held)

    def sent(self, time_s: float, outlet: Outlet, message: tuple[int, ...]) -> None:
        if is_press(message):
            notes = self._sent.setdefault(outlet, deque())
            note = _Sent(time_s, *_key(message), message[2], time_s - notes[-1].time_s if notes else math.inf)
            notes.append(note)
            while notes[0].time_s < time_s - 2 * RETURN_S:
                notes.popleft()
            self._sounding[outlet, _key(message)] = note
            for route in self._routes:
                if route.outlet == outlet:
                    route.due.append(note)
        elif is_release(message) and (ended := self._sounding.pop((outlet, _key(message)), None)):
            ended.released_s = time_s

    def players(self, now_s: float, incoming: list[Stamped], final: bool = False) -> list[Stamped]:
        """Those of the messages, and of any held back, that are the player's. If `final`, none is held any longer."""
        for entry in incoming:
            self._held.append((entry, self._explain(*entry)))
        for route in self._routes:
            route.expire(now_s)
            if not (route.proven or route.refuted) and (final or now_s - route.matched_s > _LONGEST_HOLD_S):
                self._close(route)
        self._routes = [route for route in self._routes if not route.refuted]
        held, self._held, freed = self._held, [], []
        for entry, routes in held:
            if all(route.refuted for route in routes):
                freed.append(entry)
            elif not any(route.proven for route in routes):
                self._held.append((entry, routes))
        return freed

    def _close(self, route: _Route) -> None:
        """Too few notes came for a proof. They were echoes if there were several, or one that was exact."""
        if route.presses > 1 or (route.semitones, route.gain) == (0, 1):
            self._held = [(entry, routes) for entry, routes in self._held if route not in routes]
        route.misses += 1

    def _explain(self, time_s: float, message: tuple[int, ...]) -> list[_Route]:
        """The routes that keep this message from the take."""
        proven, unproven = [r for r in self._routes if r.proven], [r for r in self._routes if not r.proven]
        if is_release(message):
            known = next(([route] for route in proven if route.takes_release(time_s, message)), [])
            return known or [route for route in unproven if route.takes_release(time_s, message)]
        if not is_press(message):
            return []
        if known := next(([route] for route in proven if route.takes_press(time_s, message)), []):
            return known
        taken = {
            route: note for route in unproven if not route.refuted and (note := route.takes_press(time_s, message))
        }
        doubled = [route for route in self._routes if route not in taken and route.takes_double(time_s, message)]
        fresh = self._suggest(time_s, message, set(taken.values()))
        return [route for route in (*taken, *doubled, *fresh) if route.withholds]

    def _suggest(self, time_s: float, message: tuple[int, ...], explained: set[_Sent]) -> list[_Route]:
        """A new route for each recent note whose echo this press could be."""
        known = len(self._routes)
        for outlet, notes in self._sent.items():
            for index, note in enumerate(notes):
                if note in explained or not -_JITTER_S < (delay_s := time_s - note.time_s) <= RETURN_S:
                    continue
                alike = note.key == message[1] or note.velocity == message[2]
                withholds = note.rest_s > (_RECENT_S if alike else _REMEMBERED_S)
                if len(self._routes) < _MAX_ROUTES * (1 + withholds):
                    semitones, gain = message[1] - note.key, message[2] / note.velocity
                    route = _Route(outlet, delay_s, semitones, gain, list(notes)[index:], withholds, time_s)
                    route.takes_press(time_s, message)
                    self._routes.append(route)
        return self._routes[known:]


def _key(message: tuple[int, ...]) -> tuple[int, int]:
    return message[0] & 0x0F, message[1]
