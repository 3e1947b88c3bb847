"""Files that MILES does not read: what each is, and how to get a chart from it."""

from __future__ import annotations

import re

from miles_bridge.errors import MilesError

_TYPE = "type its chords, as in '| Dm7 G7 | Cmaj7 |'"
_SCAN = f"{_TYPE}, or scan it to MusicXML with a program such as Audiveris"
_AS_TEXT = "save the chart as plain text"
_KINDS = (
    ("sib", rb"\x0fSIBELIUS", "a Sibelius score", "export the chart as MusicXML from Sibelius"),
    ("mus|musx|etf", rb"ENIGMA ", "a Finale score", "export the chart as MusicXML from Finale"),
    ("dorico", None, "a Dorico project", "export the chart as MusicXML from Dorico"),
    ("gp[3-8x]?", rb".FICHIER GUITAR", "a Guitar Pro file", "export the chart as MusicXML from Guitar Pro"),
    ("capx?", None, "a capella score", "export the chart as MusicXML from capella"),
    ("sng", None, "a JJazzLab song", "export it as a MIDI file, which MILES reads"),
    (
        "i?ly",
        rb'(?s).*?\\(?:version "|chordmode\b|chords ?\{)',
        "a LilyPond file",
        f"have LilyPond write its chords to a MIDI file, or {_TYPE}",
    ),
    (
        "mma",
        rb"(?is)(?=.*?(?:^|\n)groove \w+\s).*?\n\d+[ \t]+[A-Gz][^|\n]*\n\d+[ \t]",
        "an MMA file",
        f"have mma write its MIDI file, which MILES reads, or {_TYPE}",
    ),
    ("pdf", rb"%PDF-", "a PDF", _SCAN),
    ("png|jpe?g|gif|tiff?|bmp|webp|heic|svg", rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*", "an image", _SCAN),
    (
        "wav|mp3|flac|ogg|aiff?|m4a",
        rb"ID3[\x02-\x04]|fLaC|OggS|(?s:RIFF....WAVE)",
        "a recording",
        f"{_TYPE}, or give MILES a MIDI file",
    ),
    ("als|flp|rpp|cpr|ardour|bwproject|song", None, "a DAW's project", "export its chord track as a MIDI file"),
    ("docx?|odt|pages|rtfd", rb"\xd0\xcf\x11\xe0", "a word processor's document", _AS_TEXT),
    ("xlsx?|ods|numbers", None, "a spreadsheet", "copy its cells into a plain text file"),
)


def refuse_other_programs(suffix: str, data: bytes) -> None:
    """By the file's name or by how it starts."""
    for suffixes, start, kind, remedy in _KINDS:
        if re.fullmatch(rf"\.(?:{suffixes})", suffix) or (start and re.match(start, data[:2000])):
            raise MilesError(f"it is {kind}, which MILES does not read; {remedy}")
