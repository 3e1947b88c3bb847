"""Fuzz one of the project's own parsers: `python benchmarks/fuzz.py TARGET [libFuzzer options]`.

It needs atheris, which runs on Linux and macOS. A parser may return or raise MilesError; anything else, or two seconds
spent on one input, is a fault, and libFuzzer saves the input in the current folder.
"""

import sys
import tempfile
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["miles_bridge"]):
    from miles_bridge.errors import MilesError
    from miles_bridge.formats.charts import reading_of
    from miles_bridge.formats.ireal.link import songs_in
    from miles_bridge.formats.ireal.song import read_song
    from miles_bridge.formats.midi import read_midi
    from miles_bridge.formats.musicxml.reader import read_musicxml
    from miles_bridge.formats.text.chart import read_text_chart
    from miles_bridge.music.chords.grammar import parse_chord, pretty
    from miles_bridge.music.transpose import transposed
    from miles_bridge.takes.file import take_bytes, take_of


def chord(data):
    parsed = parse_chord(data.decode(errors="replace"))
    pretty(parsed)
    with suppress(MilesError):
        assert parse_chord(parsed.symbol) == parsed
        return
    assert len(parsed.symbol) > 64, "its own symbol is refused"


def check(sheet):
    for bar in transposed(reading_of(sheet).chart, 1).bars:
        beats = [change.beat for change in bar.chords]
        assert beats[0] == 0 and beats == sorted(set(beats)) and beats[-1] < bar.beats, bar


def text_chart(data):
    check(read_text_chart(data.decode(errors="replace")))


def ireal(data):
    for song in songs_in(data.decode(errors="replace")):
        check(read_song(song))


def musicxml(data):
    check(read_musicxml(data))


TAKE = Path(__file__).parents[1] / "tests" / "takes" / "format_1" / "take.mid"
SONG = read_midi(TAKE)
with tempfile.TemporaryDirectory() as _folder:
    (_again := Path(_folder) / "take.mid").write_bytes(take_bytes(take_of(SONG, "take")))
    IN_TODAYS_FORMAT = read_midi(_again).private


def take_metadata(data):
    take = take_of(replace(SONG, private=data), "take")
    for turn in take.turns:
        take.phrase(turn)
    take_bytes(take)


SCORE = (
    "<score-partwise><part><measure number='1'><attributes><divisions>2</divisions><key><fifths>1</fifths></key>"
    "<time><beats>3</beats><beat-type>4</beat-type></time></attributes><harmony><root><root-step>C</root-step></root>"
    "<kind text='7'>dominant</kind><degree><degree-value>9</degree-value><degree-alter>1</degree-alter></degree>"
    "<offset>1</offset></harmony><note><duration>2</duration></note></measure><measure number='2'><note>"
    "<duration>4</duration></note><barline><ending number='1' type='start'/><repeat direction='backward' times='3'/>"
    "</barline><direction><direction-type><words>D.C. al Fine</words><coda/></direction-type></direction></measure>"
    "</part></score-partwise>"
)
TARGETS = {
    "chord": (chord, ["Bbm7b5/E", "C13sus4(b9,#11)add3no5", "F♯Δ9", "Cdim7addmaj7", "G7alt", "C79b13b", "Dm6/9"]),
    "text": (
        text_chart,
        [
            "Title: A\nTempo: 90, Key: Gm\nBossa 3/4\n"
            "[Intro] | G |\nA: |: Segno C / D | %% |1. E To Coda :|2. F Fine ||",
            "|: C |1,2. % :| x3\n[Solos] | D D.S. al Coda | Coda 6/8 E D.C. al 3rd ending |3. N.C. |\nTag\n| C |",
        ],
    ),
    "ireal": (
        ireal,
        [
            "irealbook://T=C=Ballad=A-=n=*i[T34G ]{*ASC^7(D) |N1 x Q}|N2 r|  <Fine>][pW/C,n<D.S. al Coda>]Y[QE<3x>Z",
            "<a href='irealb://T=C==Latin=C=3=1r34LbKcu7{T44CXyQKcl LZN1D-7 }N2E<D.C. al 2nd End.>Z=Jazz-Even=90=3'>",
        ],
    ),
    "musicxml": (musicxml, [SCORE]),
    "take": (take_metadata, [SONG.private, IN_TODAYS_FORMAT]),
}
"""Each name's function of bytes, and the inputs that it starts from."""


def main():
    if len(sys.argv) < 2 or sys.argv[1] not in TARGETS:
        sys.exit(f"usage: fuzz.py {{{','.join(TARGETS)}}} [libFuzzer options]")
    target, seeds = TARGETS[sys.argv[1]]

    def one_input(data):
        with suppress(MilesError):
            target(data)

    with tempfile.TemporaryDirectory() as corpus:
        for number, seed in enumerate(seeds):
            Path(corpus, str(number)).write_bytes(seed.encode() if isinstance(seed, str) else seed)
        atheris.Setup([sys.argv[0], corpus, "-max_total_time=120", "-timeout=2", *sys.argv[2:]], one_input)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
