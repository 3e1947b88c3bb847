"""One small chart in each program's format, written for the tests."""

import io
import zipfile

ABC = """X:1
T:Little Tune
M:3/4
L:1/8
Q:1/4=150
K:G
D2 |: "G"G2 A>B (3cde | "C"f4- "D7/f#"f2 |1 "G"^c2 c2 z2 :|2 "Em"[EB]6 |]
"""
CHORDPRO = """{title: Grid Tune}
{time: 3/4}
{tempo: 90}
{start_of_grid 1+4x3}
A |: Am . . | D7 . . | %% . . | . . . |
|1 G . C~D7 :|2> G . . |.
|s dn . up | dn . up |
{end_of_grid}
"""
IMPROVISOR = """(title Little Waltz (Again))
(meter 3 4)
(key -1)
(tempo 150.0)
(style waltz (swing 0.67))
(part (type chords) (title ))
(section (style waltz))
FM7 | / | Gm7 / C7_ | F6 |
(part (type melody))
 a2. c+2+8 r8 bb8/3 g8/3 e-8/3 r2 f2.
(part (type melody))
 c1
"""
MUSESCORE = """<museScore version="4.20"><Score><metaTag name="workTitle">Untitled score</metaTag>
<Part><Staff id="1"/><Instrument><transposeDiatonic>-1</transposeDiatonic><transposeChromatic>-2</transposeChromatic>
</Instrument></Part><Staff id="1"><VBox><Text><style>title</style><text>For <b>Horn</b></text></Text></VBox>
<Measure len="1/4"><irregular>1</irregular><voice><KeySig><concertKey>-1</concertKey></KeySig>
<TimeSig><sigN>3</sigN><sigD>4</sigD></TimeSig><Tempo><tempo>2.5</tempo><text>Bossa</text></Tempo>
<Chord><durationType>quarter</durationType><Note><pitch>60</pitch></Note></Chord></voice></Measure>
<Measure><startRepeat/><voice><Harmony><root>15</root><name>t7</name></Harmony>
<Tuplet><normalNotes>2</normalNotes><actualNotes>3</actualNotes></Tuplet>
<Chord><durationType>quarter</durationType><Note><pitch>65</pitch></Note></Chord>
<Rest><durationType>eighth</durationType></Rest><endTuplet/>
<location><fractions>1/4</fractions></location>
<Harmony><harmonyInfo><root>16</root><name>7</name><bass>20</bass></harmonyInfo></Harmony>
<location><fractions>-1/4</fractions></location>
<Chord><durationType>half</durationType><Note><pitch>67</pitch></Note></Chord></voice></Measure>
<Measure><endRepeat>2</endRepeat><voice><Spanner type="Volta"><Volta><endings>1</endings></Volta>
<next><location><measures>1</measures></location></next></Spanner>
<MeasureRepeat><subtype>1</subtype></MeasureRepeat></voice></Measure>
<Measure><voice><Spanner type="Volta"><Volta><endings>2</endings></Volta></Spanner>
<Harmony><name>N.C.</name></Harmony><Chord><dots>1</dots><durationType>half</durationType>
<Note><Spanner type="Tie"><prev/></Spanner><pitch>67</pitch></Note></Chord></voice></Measure>
</Staff></Score></museScore>"""


def zipped(**files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(".".join(name.rsplit("_", 1)), text)
    return data.getvalue()


def _runs(values, length):
    data = bytearray()
    for place in range(max(values) + 1):
        data += bytes([values[place]] if place in values else [0, 1])
    left = length - max(values) - 1
    return bytes(data + b"\0\xff" * (left // 255) + bytes([0, left % 255 + 1]))


def band_in_a_box(style=4):
    """In F minor at 260: a bar of intro, a chorus of three bars, and an ending."""
    chords = {0: (1, 64), 4: (6, 19), 8: (8, 32), 10: (1 + 18 * 4, 76), 16: (6, 23)}
    kinds, roots = (_runs({slot: chord[n] for slot, chord in chords.items()}, 1020) for n in (1, 0))
    return b"\x49\x04Tune\0\0" + bytes([style, 23, 4, 1, 1]) + _runs({1: 1}, 254) + kinds + roots + b"\x02\x04\x03"
