"""When MILES is in a Link session, on a manual clock."""

import pytest

from miles_bridge.engine.sync.link import Announcement, Membership
from miles_bridge.protocol.settings import Settings

DAW, ITSELF = Announcement(b"daw", "127.0.0.1", True), Announcement(b"miles", "127.0.0.1", True)
NEIGHBOUR = Announcement(b"laptop", "192.0.2.7", False)


class Room:
    def __init__(self):
        self.now, self.membership = 0.0, Membership(0.0)

    def joined_after(self, seconds, *heard, **settings):
        for _ in range(round(seconds * 4)):
            self.now += 0.25
            self.membership.update(self.now, heard, Settings(**settings))
        return self.membership.joined


@pytest.mark.parametrize("sync", ["auto", "link"])
def test_it_joins_only_a_peer_that_has_had_a_head_start(sync):
    room = Room()
    assert not room.joined_after(60, sync=sync)
    assert not room.joined_after(1, DAW, sync=sync)
    assert room.joined_after(0.5, DAW, sync=sync)


@pytest.mark.parametrize(("seconds", "heard"), [(0.25, [DAW._replace(leaving=True)]), (5, [])])
def test_it_leaves_with_the_peer_that_was_there_first_and_does_not_come_back_for_itself(seconds, heard):
    room = Room()
    room.joined_after(2, DAW)
    assert room.joined_after(9, DAW, ITSELF)
    assert not room.joined_after(seconds, ITSELF, *heard)
    assert not room.joined_after(0.25, ITSELF)
    assert not room.joined_after(3)


def test_a_peer_on_the_network_is_offered_and_followed_only_when_asked():
    room = Room()
    assert not room.joined_after(9, NEIGHBOUR, share_transport=True)
    assert "192.0.2.7" in room.membership.advice
    assert room.joined_after(0.25, NEIGHBOUR, sync="link")
    assert not room.membership.advice
    assert not room.joined_after(0.25, NEIGHBOUR, ITSELF)


def test_sharing_its_transport_it_opens_a_session_but_still_yields_to_an_earlier_one():
    assert Room().joined_after(1.5, share_transport=True)
    room = Room()
    room.joined_after(1, share_transport=True)
    assert not room.joined_after(1, DAW, share_transport=True)


def test_a_session_may_merge_only_for_a_while_after_a_peer_was_joined():
    membership, merging = Membership(0.0), {}
    for tenths in range(100):
        membership.update(tenths / 10, [Announcement(b"daw", "127.0.0.1", True)], Settings())
        merging[tenths] = membership.merging(tenths / 10)
    assert (merging[10], merging[13], merging[50], merging[99]) == (False, True, True, False)
