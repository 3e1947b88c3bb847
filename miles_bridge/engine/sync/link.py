"""What the engine needs of Ableton Link, and when to be in a session at all.

Of two sessions that meet, the older keeps its tempo. So MILES stays out until it has heard a peer for a while, and
leaves with that peer: a DAW that turns Link on never finds MILES there first.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from miles_bridge.engine.sync.timeline import Timeline
from miles_bridge.protocol.settings import Settings

HEAD_START_S = 1.2
"""A session counts as older only by over half a second, and enabling one can take as long again."""
_MERGE_S = 5.0
"""How long a peer that has been joined may take to be counted. Behind a firewall it never is."""
_GONE_S = 5.0
"""Link's own limit on a peer's silence."""


@dataclass(frozen=True, slots=True)
class LinkState:
    timeline: Timeline
    peers: int
    playing: bool
    advice: str = ""
    """Why a peer that may be there is not followed."""


class Link(Protocol):
    """An Ableton Link session. Its beats are local; only their phase within the quantum is shared."""

    def read(self) -> LinkState: ...
    def is_playing(self) -> bool: ...
    def set_quantum(self, beats: float) -> None: ...
    def set_tempo(self, bpm: float) -> None: ...
    def set_playing(self, playing: bool) -> None: ...

    def set_own_tempo(self, bpm: float) -> None:
        """Set a tempo that must not reach a peer. It is dropped if there is one, and waits if one is being joined."""

    def attend(self, now_s: float, settings: Settings, idle: bool) -> None:
        """Join or leave, as `Membership` says. Alone it keeps its own time. Slow work waits until `idle`."""

    def request_beat(self, beat: float) -> None:
        """Alone, it is that beat now; among peers, when the phase next matches."""

    def align_to_start(self) -> None:
        """Make beat 0 the first downbeat from the session's start on."""


class Announcement(NamedTuple):
    """What each peer multicasts four times a second."""

    peer: bytes
    address: str
    local: bool
    leaving: bool = False


@dataclass
class _Peer:
    address: str
    first_s: float
    last_s: float
    local: bool = False


class Membership:
    def __init__(self, now_s: float) -> None:
        self.joined = False
        self._peers: dict[bytes, _Peer] = {}
        self._hosts: set[bytes] = set()
        """The peers that were there before MILES. Only they keep it in, so two of MILES cannot keep each other."""
        self._listening_s = self._joined_s = now_s
        self._followed: dict[bytes, _Peer] = {}

    @property
    def joining(self) -> bool:
        return bool(self._followed) and not self.joined

    def merging(self, now_s: float) -> bool:
        """Whether MILES's session may become a peer's at any moment."""
        return self.joined and bool(self._hosts) and now_s < self._joined_s + _MERGE_S

    @property
    def advice(self) -> str:
        if self.joined or self._followed or not self._peers:
            return ""
        address = min(peer.address for peer in self._peers.values())
        return f"A Link peer is on another computer ({address}). To follow it, choose Ableton Link (--sync link)."

    def update(self, now_s: float, heard: Iterable[Announcement], settings: Settings) -> None:
        for announcement in heard:
            peer = self._peers.setdefault(announcement.peer, _Peer(announcement.address, now_s, now_s))
            peer.last_s = now_s - _GONE_S * announcement.leaving
            peer.local |= announcement.local
        self._peers = {name: peer for name, peer in self._peers.items() if peer.last_s > now_s - _GONE_S}
        self._followed = {name: peer for name, peer in self._peers.items() if peer.local or settings.sync == "link"}
        if not self.joined:
            older = any(peer.last_s - peer.first_s >= HEAD_START_S for peer in self._followed.values())
            alone = not self._peers and now_s - self._listening_s >= HEAD_START_S
            self.joined, self._hosts = older or (alone and settings.share_transport), set(self._followed)
            self._joined_s = now_s
        elif not settings.share_transport and self._hosts.isdisjoint(self._followed):
            # MILES's own announcements are among those heard, so it starts afresh.
            self.joined, self._peers, self._followed = False, {}, {}
