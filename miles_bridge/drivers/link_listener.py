"""Hearing Link peers without being one."""

from __future__ import annotations

import contextlib
import socket
import struct

import ifaddr

from miles_bridge.engine.sync.link import Announcement

GROUP, PORT = "224.76.78.75", 20808
_HEADER = struct.Struct("!8sB3x8s")
"""The protocol, the kind of message, and the peer's name."""
_PROTOCOL, _ALIVE, _LEAVING = b"_asdp_v\x01", 1, 3
_MOST_PER_POLL = 64


class LinkListener:
    """Shares Link's port with the peers on this computer, and sends nothing."""

    def __init__(self) -> None:
        self._own: set[str] = set()
        self._socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        try:
            self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            if hasattr(socket, "SO_REUSEPORT"):
                self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT, 1)
            self._socket.bind(("", PORT))
        except OSError:
            self.close()
            raise
        self._socket.setblocking(False)
        self.scan()

    def scan(self) -> None:
        """Listen on the interfaces that have come up, too. This can take milliseconds."""
        self._own = {ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips if isinstance(ip.ip, str)}
        for address in sorted(self._own | {"127.0.0.1"}, key=lambda address: address != "127.0.0.1"):
            request = socket.inet_aton(GROUP) + socket.inet_aton(address)
            with contextlib.suppress(OSError):  # It has been joined already, or carries no multicast.
                self._socket.setsockopt(socket.IPPROTO_IP, socket.IP_ADD_MEMBERSHIP, request)

    def poll(self) -> list[Announcement]:
        heard = []
        with contextlib.suppress(OSError):
            for _ in range(_MOST_PER_POLL):
                packet, (address, _) = self._socket.recvfrom(2048)
                if len(packet) >= _HEADER.size:
                    protocol, kind, peer = _HEADER.unpack_from(packet)
                    if protocol == _PROTOCOL and kind in (_ALIVE, _LEAVING):
                        local = address in self._own or address == "127.0.0.1"
                        heard.append(Announcement(peer, address, local, kind == _LEAVING))
        return heard

    def close(self) -> None:
        self._socket.close()
