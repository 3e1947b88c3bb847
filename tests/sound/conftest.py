import pytest


@pytest.fixture(autouse=True)
def only_the_bundled_font(monkeypatch):
    """Whatever fonts this machine has installed."""
    pytest.importorskip("pysfizz", reason="the sampler has no wheel for this platform")
    monkeypatch.setattr("miles_bridge.sound.fonts._font_folders", lambda: ())
