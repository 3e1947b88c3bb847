"""Who answers, and how. A setting that shares its name with a field of `Controls` reaches the partner in that."""

import re
from dataclasses import dataclass
from typing import get_args

from miles_bridge.errors import MilesError
from miles_bridge.music.exchange import Controls
from miles_bridge.music.expression import Voice
from miles_bridge.music.notes import HIGHEST_KEY, LOWEST_KEY
from miles_bridge.protocol.settings.declare import MUSIC, JointOption, Page, setting
from miles_bridge.protocol.settings.kinds import Choice, Pitch, Share, Text, Whole

_USUAL = Controls()
_OCTAVE = 12
_NOTE_NAME = r"(\d{1,3}|[A-G][#b♯♭]?\d)"


def _pitch(name: str) -> int:
    if name.isdecimal():
        return int(name)
    accidental = {"": 0, "#": 1, "♯": 1}.get(name[1:-1], -1)
    return "C D EF G A B".index(name[0].upper()) + accidental + _OCTAVE * (int(name[-1]) + 1)


def _range(text: str) -> dict[str, object]:
    match = re.fullmatch(rf"\s*{_NOTE_NAME}\s*[-–:]\s*{_NOTE_NAME}\s*", text, re.IGNORECASE)
    if match is None:
        raise ValueError(text)
    return {"lowest_pitch": _pitch(match[1]), "highest_pitch": _pitch(match[2])}


_RANGE = JointOption(
    "--range",
    "LOW-HIGH",
    "the partner's range, with middle C as C4 (default: C3-C7)",
    "two notes, such as C3-C6 or 48-84",
    _range,
)


# fmt: off
@dataclass(frozen=True, kw_only=True)
class PartnerPage(Page):
    title = "Partner"
    commands = MUSIC

    partner: str = setting(
        "sideman", Text(), "Partner", "who answers; see 'miles partners'", "--partner", on_page=False)
    voice: Voice = setting(
        _USUAL.voice, Choice(get_args(Voice), {"line": "One line", "piano": "Piano, two hands", "sax": "Tenor sax"}),
        "Voice", "what MILES plays", "--voice")
    response: float = setting(
        _USUAL.response, Share("independent", "loose", "answering", "imitative"),
        "Response", "independent to imitative", "--response", knob="response")
    density: float = setting(
        _USUAL.density, Share("sparse", "lighter", "like you", "fuller", "busy"),
        "Density", "sparse to busy; the middle matches you", "--density", knob="density")
    adventure: float = setting(
        _USUAL.adventure, Share("inside", "colourful", "outside"),
        "Adventure", "inside to outside the chords", "--adventure", knob="adventure")
    # Not stored, as a MILES that always played the same would seem broken.
    seed: int | None = setting(
        None, Whole(0, 2**53), "Seed", "the same seed and playing give the same answers", "--seed",
        unset="new for each live take", stored=False)
    lowest_pitch: int = setting(
        _USUAL.lowest_pitch, Pitch(), "Lowest note", option=_RANGE,
        knob="lowest", turn=lambda key, now: min(max(key, LOWEST_KEY), now.highest_pitch - _OCTAVE))
    highest_pitch: int = setting(
        _USUAL.highest_pitch, Pitch(), "Highest note", option=_RANGE,
        knob="highest", turn=lambda key, now: max(min(key, HIGHEST_KEY), now.lowest_pitch + _OCTAVE))
    artist: str | None = setting(
        None, Text(), "Artist", "whose solos the thesis's partners learn from", "--artist", unset="any in the corpus")
    solo: str | None = setting(
        None, Text(), "Solo", "the reference solo of the thesis's partners", "--solo", unset="best fit in the corpus")

    def check(self) -> None:
        if self.highest_pitch - self.lowest_pitch < _OCTAVE:
            raise MilesError("the range must span at least an octave")
