import pytest

from miles_bridge.band.choice import feel_and_style
from miles_bridge.band.styles import feel_of
from tests.support import BLUES, chart_of

STANDARD = "Cm7 | F7 | Bbmaj7 | Ebmaj7"


@pytest.mark.parametrize(
    ("words", "text", "meter", "tempo_bpm", "wanted"),
    [
        ("", BLUES, (4, 4), None, ("swing", "swing")),
        ("", "Dm7 | Ebm7", (4, 4), 100, ("swing", "swing")),
        ("", "N.C.", (4, 4), None, ("swing", "swing")),
        ("", STANDARD, (3, 4), None, ("swing", "waltz")),
        ("", STANDARD, (4, 4), 60, ("swing", "ballad")),
        ("", "Am | F | C | G", (4, 4), None, ("straight", "pop")),
        ("", "Bb|" * 12 + "D7|G7|C7|F7", (4, 4), None, ("swing", "swing")),
        ("", "E5 | G5 | A5", (4, 4), None, ("straight", "rock")),
        ("", "E9 | A9", (4, 4), None, ("straight", "funk")),
        ("", "Em7 | A7", (4, 4), 100, ("straight", "funk")),
        ("", "A|A|A|A|D|D|A|A|E|D|A|E", (4, 4), None, ("swing", "shuffle")),
        ("medium swing", "Am | F | C | G", (4, 4), None, ("swing", "swing")),
        ("straight ahead", STANDARD, (4, 4), None, ("swing", "swing")),
        ("medium swing ballad", STANDARD, (4, 4), None, ("swing", "ballad")),
        ("pop ballad", STANDARD, (4, 4), None, ("straight", "pop")),
        ("rock shuffle", STANDARD, (4, 4), None, ("swing", "shuffle")),
        ("latin ballad", STANDARD, (4, 4), None, ("straight", "bossa")),
        ("latin", STANDARD, (4, 4), 210, ("straight", "samba")),
        ("latin", "Cm7 | F7", (4, 4), None, ("straight", "afro-cuban")),
        ("mambo", STANDARD, (4, 4), None, ("straight", "afro-cuban")),
        ("even 8ths", STANDARD, (4, 4), None, ("straight", "bossa")),
        ("bossa", STANDARD, (3, 4), None, ("straight", "bossa")),
        ("waltz", STANDARD, (4, 4), None, ("swing", "swing")),
    ],
)
def test_words_choose_the_style_or_else_chords_meter_and_tempo(words, text, meter, tempo_bpm, wanted):
    assert feel_and_style(words, chart_of(text, meter).bars, tempo_bpm) == wanted


def test_a_chosen_style_brings_its_feel_but_a_ballad_takes_the_charts():
    assert feel_of("funk", "swing", "swing") == feel_of("ballad", "bossa", "straight") == "straight"
    assert feel_of("shuffle", "pop", "straight") == feel_of(None, "funk", "swing") == "swing"
