from miles_bridge.app.processes.sound_line import SoundSender, open_line, receive_orders
from miles_bridge.protocol.sound import Play, Release


def test_orders_keep_their_order_and_a_loss_on_a_full_line_ends_in_a_release():
    near, far = open_line()
    far.setblocking(False)
    with near, far:
        sender, plays = SoundSender(near), [Play("bass", (0x90, 40, 80), at_s) for at_s in range(200)]
        sender.send(*plays)
        assert receive_orders(far) == plays
        for _ in range(20_000):
            sender.send(plays[0])
        assert len(receive_orders(far)) < 20_000
        sender.send(plays[1])
        assert receive_orders(far) == [Release(), plays[1]]
