"""Chords that mean what they do only in their own chart: German and Latin names, Brazilian sevenths and numerals."""

from __future__ import annotations

import re
from collections.abc import Sequence

from miles_bridge.music.chart import Key
from miles_bridge.music.chords.chord import Chord
from miles_bridge.music.chords.grammar import chord_or_none, plain_signs
from miles_bridge.music.chords.key import key_name
from miles_bridge.music.transpose import fifths_of, note_name

NUMERALS = ("I", "II", "III", "IV", "V", "VI", "VII")

_SYLLABLES = dict(zip(("do", "re", "mi", "fa", "so", "la", "si"), "CDEFGAB", strict=True))
_UNACCENTED = str.maketrans("óéá", "oea")
_LATIN = re.compile(r"(?:^|(?<=/))(?:d[oó]|r[eé]|mi|f[aá](?!dd|ug|lt)|sol|l[aá]|si)", re.IGNORECASE)
_GERMAN = re.compile(r"(?:^|(?<=/))(?:([A-H])is|([B-DFGH])es|([AE])s(?!us)|(H)|(B)(?![b#]))", re.IGNORECASE | re.ASCII)
_DEGREE = r"([b#]?)(VII|VI|V|IV|III|II|I|vii|vi|v|iv|iii|ii|i)"
_NUMERAL = re.compile(rf"{_DEGREE}(.*?)(?:/(?:{_DEGREE}|([b#]?)([1-7])))?")
_BRAZILIAN = re.compile(r"[(/]\d+[b#+-](?!\d)|7M(?![a-zA-Z])|7[(/](?:4|9|11|13)\b|m7\+|º")
_MAJOR_SEVENTH = re.compile(r"(?i:maj?)[79]|M[79]|[Δ∆△^]")
_FIFTHS_UP = (0, 2, 4, -1, 1, 3, 5)


def _from_latin(symbol: str) -> str:
    return _LATIN.sub(lambda name: _SYLLABLES[name[0].lower().translate(_UNACCENTED)[:2]], symbol)


def _from_german(symbol: str, b_is_flat: bool = True) -> str:
    def letter(name: re.Match[str]) -> str:
        sign = {1: "#", 4: "", 5: "b" * b_is_flat}.get(name.lastindex or 0, "b")
        return name[0][0].upper().replace("H", "B") + sign

    return _GERMAN.sub(letter, re.sub(r"(?i)-?moll", "m", re.sub(r"(?i)-?dur", "", symbol)))


def could_be_chord(word: str) -> bool:
    """In any of the spellings."""
    word = plain_signs(word)
    return any(map(chord_or_none, (word, _from_latin(word), _from_german(word)))) or bool(Spelling([]).chord(word))


class Spelling:
    """How one chart names its chords, judged from all the words in its bars."""

    def __init__(self, words: Sequence[str], is_portuguese: bool = False) -> None:
        self.key: Key | None = None
        """What numerals count from."""
        chords = [word for word in dict.fromkeys(map(plain_signs, words)) if could_be_chord(word)]
        foreign = [word for word in chords if not chord_or_none(word)]
        self._latin = any(chord_or_none(_from_latin(word)) for word in foreign)
        self._german = not self._latin and any(chord_or_none(_from_german(word)) for word in foreign)
        self._has_b_flat = any(word.startswith("Bb") for word in chords)
        self._has_capitals = any(re.match("[A-H]", word) for word in chords)
        self._flattens_numerals = any(re.match(r"(?i)b(?:iii|vi)", word) for word in chords)
        text = " ".join(words)
        self._has_major_seventh = _MAJOR_SEVENTH.search(text) is not None
        self._plus_is_major = is_portuguese or self._latin or _BRAZILIAN.search(text) is not None

    def chord(self, symbol: str) -> Chord | None:
        return chord_or_none(self.lettered(symbol)[0])

    def lettered(self, symbol: str) -> tuple[str, str]:
        """The symbol as the chord grammar spells it, and what had to be assumed, if anything."""
        if numeral := _NUMERAL.fullmatch(re.sub(r"^([IViv]+)([b#])(?!\d)", r"\2\1", symbol)):
            return self._from_numeral(numeral)
        doubt, is_small = "", self._has_capitals and re.fullmatch(r"[a-h](?:[ie]?s|[b#])?\d*", symbol) is not None
        if self._latin:
            symbol = _from_latin(symbol)
        elif self._german:
            doubt = "the chords have German names, so H is B" + " and B is B flat" * (not self._has_b_flat)
            symbol = _from_german(symbol, not self._has_b_flat)
            symbol = re.sub(r"^.[b#]?", r"\g<0>m", symbol) if is_small else symbol
        elif is_small:
            doubt = "a chord in small letters is read as major; write m for minor"
        if re.search(r"(?<![A-G][b#]M)(?<![A-G]M)7\+(?!\d)", symbol) and not self._has_major_seventh:
            meaning = "a major seventh, as in Brazil and Italy" if self._plus_is_major else "7#5; write maj7 otherwise"
            symbol, doubt = symbol.replace("7+", "7M") if self._plus_is_major else symbol, f"7+ is read as {meaning}"
        return symbol, doubt

    def _from_numeral(self, numeral: re.Match[str]) -> tuple[str, str]:
        """V7/ii counts from the second degree, and I/3 has the third degree in the bass."""
        sign, degree, suffix, target_sign, target, bass_sign, bass = numeral.groups("")
        key = self.key or Key(0)
        doubt = "" if self.key else "no key is given, so the numerals count from C; --key moves them"
        natural_minor = key.minor and not self._flattens_numerals

        def fifths(sign: str, degree: str, minor: bool) -> int:
            index = NUMERALS.index(degree.upper())
            lowered = minor and not sign and index in (2, 5, 6)
            return _FIFTHS_UP[index] + 7 * (sign.count("#") - sign.count("b") - lowered)

        tonic = fifths_of(key_name(key).split()[0])
        diminished = re.match(r"dim|[o°]", suffix) is not None
        root = tonic + fifths(sign, degree, natural_minor and not target and not (diminished and degree == "vii"))
        root += fifths(target_sign, target, natural_minor) if target else 0
        if natural_minor and not doubt and degree.upper() in ("III", "VI", "VII"):
            doubt = "the numerals count along the natural minor scale"
        minor = degree.islower() and not diminished and not re.match(r"m(?!a)|madd|[-øh]", suffix)
        below = f"/{note_name(tonic + fifths(bass_sign, NUMERALS[int(bass) - 1], natural_minor))}" if bass else ""
        return f"{note_name(root)} {'m' * minor}{suffix}{below}".strip(), doubt
