import select
import socket

import pytest

from miles_bridge.app.processes.channel import Channel


def test_a_channel_never_blocks_on_a_reader_that_is_not_reading():
    ours, theirs = map(Channel, socket.socketpair())
    for index in range(50):
        ours.send((index, bytes(100_000)))
    assert ours.backlog_bytes > 0
    received = []
    while len(received) < 50:
        ours.flush()
        select.select([theirs], [], [], 5)
        received += theirs.receive()
    assert [index for index, _ in received] == list(range(50))
    ours.close()
    with pytest.raises(EOFError):
        theirs.receive()
