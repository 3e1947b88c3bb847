"""The installed command under Xvfb, with real key presses."""

from miles_bridge.app.settings_file import read_settings
from miles_bridge.folders import settings_file, takes_folder
from tests.support import needs
from tests.ui.desktop import Demo, x_server


def test_keys_steer_the_demo_and_the_music_outlasts_a_frozen_or_killed_window(qtbot):
    needs("Xvfb", "xdotool")
    with x_server() as env, Demo(env, "--tempo", 480, "--choruses", 1) as demo:
        first = demo.next_take()
        demo.xdotool("key", "b", "Up", "Return")
        qtbot.waitUntil(lambda: read_settings(settings_file())[0].trade_bars == 2, timeout=60_000)
        demo.xdotool("key", "w", "Down", "Return")
        qtbot.waitUntil(lambda: read_settings(settings_file())[0].first == "miles", timeout=60_000)
        demo.xdotool("key", "space")
        qtbot.waitUntil(lambda: any(path.suffix != ".mid" for path in takes_folder().iterdir()), timeout=60_000)
        frozen = demo.window
        frozen.suspend()
        second = demo.next_take()
        frozen.kill()
        demo.read_until("The window stopped")
        demo.find_window()
        assert demo.window.pid != frozen.pid
    assert [(turn.side, turn.bar_count) for turn in first.turns] == [("player", 4), ("miles", 4), ("player", 4)]
    assert [(turn.side, turn.bar_count) for turn in second.turns] == [("miles", 2), ("player", 2)] * 3
    assert second.phrase(second.turns[4]).notes
