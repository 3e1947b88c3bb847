"""The first run's hint."""

from miles_bridge.protocol.window import Ports


def test_the_keyboard_is_routed_in_the_daw_only_if_no_input_is_chosen(opened):
    session = opened(hint_seen=False)
    session.click(session.window.hint.other)
    step = session.window.hint.steps[0]
    assert "DAW" in step.text() and "MILES\N{NO-BREAK SPACE}In" in step.text()
    session.window.session.change("in_port", "Piano")
    assert step.text() == "MILES listens to “Piano”."


def test_with_no_port_of_its_own_it_asks_for_one(session):
    session.tell(Ports(own_in="", own_out="", daw=True))
    assert session.window.hint.steps[0].text() == "Choose an input under More, Ports."


def test_a_pianist_is_told_of_the_keyboard_and_of_no_routing(opened):
    session = opened(hint_seen=False)
    hint = session.window.hint
    assert "“Piano”" in hint.steps[0].text() and session.window.stage.keys.isVisible()
    session.tell(Ports())
    assert "computer's keys" in hint.steps[0].text()
    assert not any("DAW" in step.text() for step in hint.steps)
    session.tell(Ports(offered=("Digital Piano 1",)))
    session.click(hint.take_keyboard)
    assert session.settings.in_port == "Digital Piano 1"
