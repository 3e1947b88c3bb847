import pytest

from miles_bridge.app.doctor_report import anonymous, report_text
from miles_bridge.protocol.settings import Settings


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("ok Settings /Users/Zoë Q/Library/Application Support/settings.toml", "ok Settings <path>"),
        (r"The settings in C:\Users\Zoë Q\settings.toml are damaged", "The settings in <path>"),
        (r"font '\\nas\zq\a.sf2' is missing", "font '<path>"),
        ("in ~/Music/x", "in <path>"),
        ("on another computer (192.0.2.7).", "on another computer (<address>)."),
        ("played through Zoë\u2019s AirPods", "played through <name>\u2019s AirPods"),
        ("Network ZQUINN_2 Session", "Network <name>_2 Session"),
    ],
)
def test_what_names_the_user_is_masked(text, kept):
    assert anonymous(text, ["zquinn"]) == kept


def test_what_helps_is_kept():
    text = "MILES's notes come back after 3.5 ms on USB In/Out 20:0, or one A/B pair at 120.0 bpm"
    assert anonymous(text, ["miles", "ill", ""]) == text


def test_the_report_has_versions_and_settings_but_no_files_or_names(monkeypatch):
    monkeypatch.setenv("LOGNAME", "zquinn")
    private = {"tune": "gigs/wedding.txt", "soundfont": "mine/secret.sf2", "recent_files": ("/srv/wedding.txt",)}
    settings = Settings(sync="link", tempo_bpm=97, in_port="zquinn keys", partner="wedding.py:Band", **private)
    text = report_text(["with the font secret.sf2", "mine/secret.sf2 is missing"], settings)
    for expected in ("miles-bridge 0.", "aalink ", "sync = link", "tempo_bpm = 97", "<name> keys", "tune = <set>"):
        assert expected in text
    assert not any(word in text for word in ("zquinn", "wedding", "secret", "mine/", "gigs"))
