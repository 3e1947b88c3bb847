"""The direct line from the timing process to the sound process.

The main process keeps both ends open, and it carries whole datagrams, so it outlives a restart of either child.
"""

from __future__ import annotations

import pickle
import socket
import sys

from miles_bridge.protocol.sound import Release, SoundOrder

_BUFFER_BYTES = 1 << 20
_ORDERS_IN_A_DATAGRAM = 64


def open_line() -> tuple[socket.socket, socket.socket]:
    """The sending and the receiving end."""
    if sys.platform == "win32":
        # Windows has no local datagram sockets. One that is connected hears nobody but its peer.
        sender, receiver = (socket.socket(socket.AF_INET, socket.SOCK_DGRAM) for _ in range(2))
        sender.bind(("127.0.0.1", 0))
        receiver.bind(("127.0.0.1", 0))
        sender.connect(receiver.getsockname())
        receiver.connect(sender.getsockname())
    else:
        sender, receiver = socket.socketpair(socket.AF_UNIX, socket.SOCK_DGRAM)
    sender.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _BUFFER_BYTES)
    receiver.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, _BUFFER_BYTES)
    return sender, receiver


class SoundSender:
    def __init__(self, end: socket.socket) -> None:
        end.setblocking(False)
        self._socket, self._lost = end, False

    def send(self, *orders: SoundOrder) -> None:
        """Never blocks or raises. If orders are lost on a full line, the next that get through first release all."""
        for first in range(0, len(orders), _ORDERS_IN_A_DATAGRAM):
            batch = (*[Release()] * self._lost, *orders[first : first + _ORDERS_IN_A_DATAGRAM])
            try:
                self._socket.send(pickle.dumps(batch, pickle.HIGHEST_PROTOCOL))
                self._lost = False
            except OSError:
                self._lost = True


def receive_orders(end: socket.socket) -> list[SoundOrder]:
    """All that has arrived at an end that does not block."""
    orders: list[SoundOrder] = []
    try:
        while True:
            orders += pickle.loads(end.recv(65_536))
    except OSError:
        return orders
