import shutil
import subprocess
import sys
from dataclasses import replace
from itertools import groupby, pairwise
from pathlib import Path

import mido
import pytest
from hypothesis import given
from hypothesis import strategies as st

import miles_bridge
from miles_bridge.band import drums
from miles_bridge.band.band import Band
from miles_bridge.band.ending import closing_chord
from miles_bridge.band.styles import STYLES, style_for
from miles_bridge.music.backing import BandRequest
from miles_bridge.music.bars import TakeBar
from miles_bridge.music.chart import Bar, Change, Chart, Key
from miles_bridge.music.chords.grammar import parse_chord
from miles_bridge.music.notes import shifted
from miles_bridge.takes.file import read_take
from tests.support import BLUES, chart_of, plug_in

CYCLE = "Cm7 | F7 | Bbmaj7 | Ebmaj7 | Am7b5 | D7b9 | Gm6 | Gm6 G7"
SYMBOLS = [
    "C",
    "F#m7",
    "Bb7alt",
    "Ebmaj7#11",
    "Ddim7",
    "G13sus4",
    "Am7b5",
    "D/F#",
    "C7/G",
    "E5",
    "Abaug",
    "B6/9",
    "N.C.",
]


def request(chart, song_bar, style=None, tempo_bpm=140, occasion="bar", feel="straight"):
    def bar(index):
        size = len(chart.bars)
        place = (index, index // size, index % size, size)
        return TakeBar(
            chart.beat_of(index), chart.bar(index), *place, key=chart.key, feel=feel, style=style or chart.style
        )

    before, following = range(max(song_bar - 8, 0), song_bar), range(song_bar + 1, song_bar + 9)
    return BandRequest(occasion, bar(song_bar), tuple(map(bar, before)), tuple(map(bar, following)), tempo_bpm)


def four_choruses(chart, style, seed, tempo_bpm):
    band = Band(seed)
    return [band.play(request(chart, index, style, tempo_bpm)) for index in range(4 * len(chart.bars))]


def played(chart, backing, part):
    """One part in song beats."""
    return [
        moved
        for index, bar in enumerate(backing)
        for moved in shifted((note for name, note in bar if name == part), chart.beat_of(index))
    ]


def strikes(notes):
    return [(onset, sorted(n.pitch for n in chord)) for onset, chord in groupby(notes, lambda n: n.onset_beats)]


def chord_at(chart, beat):
    return chart.chorus.chord_at(beat % chart.chorus.length_beats)


@st.composite
def bars(draw):
    meter = draw(st.tuples(st.integers(1, 13), st.sampled_from([1, 2, 4, 8, 16])))
    symbols = draw(st.lists(st.sampled_from(SYMBOLS), min_size=1, max_size=4))
    step = meter[0] * 4 / meter[1] / len(symbols)
    return Bar(tuple(Change(i * step, parse_chord(symbol)) for i, symbol in enumerate(symbols)), meter)


@given(st.lists(bars(), min_size=1, max_size=6), st.sampled_from(STYLES), st.integers(0, 99), st.floats(20, 999))
def test_any_chart_gets_playable_parts(some_bars, style, seed, tempo_bpm):
    chart = Chart("Odd", tuple(some_bars))
    backing = four_choruses(chart, style, seed, tempo_bpm)
    assert backing == four_choruses(chart, style, seed, tempo_bpm)
    for index, bar in enumerate(backing):
        assert bar
        for _, note in bar:
            assert 0 <= note.onset_beats < chart.bar(index).beats
            assert note.length_beats > 0 and 0 < note.velocity < 128
    bass = played(chart, backing, "bass")
    assert all(28 <= note.pitch <= 55 for note in bass)
    assert all(a.end_beats <= b.onset_beats for a, b in pairwise(bass))
    for part in ("comping", "drums"):
        by_key = sorted(played(chart, backing, part), key=lambda note: note.pitch)
        assert all(a.end_beats <= b.onset_beats for a, b in pairwise(by_key) if a.pitch == b.pitch)


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("text", [BLUES, CYCLE])
def test_the_bass_states_every_change(text, style):
    chart = chart_of(text)
    pitches = {note.onset_beats: note.pitch for note in played(chart, four_choruses(chart, style, 1, 140), "bass")}
    for (_, before), (beat, chord) in pairwise(chart.chorus.chord_starts):
        assert chord == before or pitches[beat] % 12 == chord.root


@pytest.mark.parametrize("seed", range(8))
def test_a_walk_leads_into_every_bar(seed):
    chart = chart_of()
    backing = four_choruses(chart, None, seed, 140)
    line = played(chart, backing, "bass")
    assert [note.onset_beats for note in line] == list(range(4 * len(backing)))
    for before, note in pairwise(line):
        assert 0 < abs(note.pitch - before.pitch) <= 12
        if note.onset_beats % 4 == 0:
            assert before.pitch - note.pitch in (-1, 1, -2, 2, -5, 7)


@pytest.mark.parametrize(("style", "tempo_bpm"), [("ballad", 60), ("swing", 340)])
def test_ballads_and_very_fast_tunes_are_in_two(style, tempo_bpm):
    chart = chart_of(CYCLE)
    beats = [note.onset_beats % 4 for note in played(chart, four_choruses(chart, style, 1, tempo_bpm), "bass")]
    assert beats.count(0) == beats.count(2) > beats.count(3) > beats.count(1)


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("text", [BLUES, CYCLE])
def test_comping_is_smooth_soft_low_and_names_the_chord(text, style):
    chart = chart_of(text)
    backing = four_choruses(chart, style, 2, 140)
    notes = played(chart, backing, "comping")
    chords = strikes(notes)
    assert len(chords) <= 3 * len(backing)
    assert max(note.pitch for note in notes) <= 70 and max(note.velocity for note in notes) < 64
    assert max(abs(a[-1] - b[-1]) for (_, a), (_, b) in pairwise(chords)) <= 4
    for onset, pitches in chords:
        sounding = {pitch % 12 for pitch in pitches}
        options = (chord_at(chart, onset), chord_at(chart, onset + 0.5))
        assert any({c.core[1], c.core[3]} <= sounding <= set(c.scale) for c in options)


def test_swing_comping_is_silent_for_half_the_time():
    chart = chart_of()
    backing = four_choruses(chart, "swing", 3, 140)
    lengths = {note.onset_beats: note.length_beats for note in played(chart, backing, "comping")}
    assert 0.2 < sum(lengths.values()) / (4 * len(backing)) < 0.5


@pytest.mark.parametrize("style", STYLES)
def test_a_break_leaves_only_the_hi_hat(style):
    chart = chart_of("C7 | N.C. | F7 | G7")
    for seed in range(10):
        backing = four_choruses(chart, style, seed, 140)
        assert {(part, note.pitch) for part, note in backing[1]} == {("drums", drums.PEDAL_HAT)}
        assert all(note.end_beats <= 4 for _, note in backing[0])


def test_slash_chords_put_their_note_in_the_bass_and_a_pedal_stays():
    chart = chart_of("C/E | F/G | C/G | G7")
    bars_ = [[n.pitch % 12 for part, n in bar if part == "bass"] for bar in four_choruses(chart, None, 1, 140)]
    assert bars_[0][0] == 4 and set(bars_[1]) == {7} and bars_[2][0] == 7


def test_each_style_has_its_beat():
    def beats(chart, bar, drum):
        return [
            n.onset_beats for part, n in four_choruses(chart, None, 1, 140)[bar] if (part, n.pitch) == ("drums", drum)
        ]

    assert beats(chart_of(), 1, drums.PEDAL_HAT) == [1, 3]
    assert [beats(chart_of(style="bossa"), bar, drums.SIDE_STICK) for bar in (0, 1)] == [[0, 1.5, 3], [1, 2.5]]
    assert beats(chart_of(CYCLE, (3, 4), style="waltz"), 1, drums.KICK) == [0]
    assert beats(chart_of(CYCLE, (5, 4)), 1, drums.KICK) == [0, 3]


@pytest.mark.parametrize(("meter", "clicks"), [((4, 4), [0, 1, 2, 3]), ((3, 4), [0, 1, 2]), ((6, 8), [0, 1.5])])
def test_the_count_in_follows_the_meter(meter, clicks):
    assert [
        note.onset_beats for _, note in Band(1).play(request(chart_of(CYCLE, meter), 0, occasion="count-in"))
    ] == clicks


@pytest.mark.parametrize(
    ("text", "key", "symbol"),
    [
        (BLUES, None, "F7"),
        (BLUES, Key(5), "F7"),
        (CYCLE, None, "Gm6"),
        (CYCLE, Key(10), "Gm6"),
        ("Fm7 | Bbm7 | Eb7 | Abmaj7 | Gm7b5 C7", None, "Abmaj7"),
        ("Dm7 | Ebm7 | Dm7 | Dm7", None, "Dm7"),
        ("Dm7b5 G7b9 | Cm7", Key(2, minor=True), "Cm7"),
        ("Abm7 | Bbmaj7 Cmaj7", None, "Cmaj7"),
        ("N.C.", None, "N.C."),
    ],
)
def test_the_tune_ends_at_home_and_not_on_its_turnaround(text, key, symbol):
    chart = chart_of(text, key=key)
    assert closing_chord(chart.bars, chart.key).symbol == symbol
    band, last = Band(1), len(chart.bars) - 1
    for index in range(last + 1):
        band.play(request(chart, index))
    bass = [note.pitch % 12 for part, note in band.play(request(chart, last, occasion="ending")) if part == "bass"]
    assert bass == list(closing_chord(chart.bars, chart.key).tones[:1])


def test_choruses_and_seeds_differ():
    chart = chart_of()
    backing = four_choruses(chart, None, 1, 140)
    line = [note.pitch for note in played(chart, backing, "bass")]
    assert len({tuple(line[start : start + 48]) for start in range(0, len(line), 48)}) == 4
    assert backing != four_choruses(chart, None, 2, 140)


def test_each_bar_swings_by_its_own_feel_and_tempo():
    def offbeats(feel, tempo_bpm):
        bar = Band(1).play(request(chart_of(), 1, "bossa", tempo_bpm, feel=feel))
        return {round(note.onset_beats % 1, 2) for _, note in bar} - {0}

    assert [offbeats("straight", 100), offbeats("swing", 100), offbeats("swing", 300)] == [{0.5}, {0.67}, {0.54}]


@pytest.mark.parametrize("seed", range(8))
def test_the_band_follows_a_jump_and_a_change_of_tune_that_it_did_not_see_coming(seed):
    band, blues, other = Band(seed), chart_of(), chart_of("Emaj7 | A7")
    for chart, index in [(blues, 0), (blues, 8), (other, 9), (other, 0), (blues, 1)]:
        bar, chord = band.play(request(chart, index)), chart.bar(index).chords[0].chord
        assert next(note.pitch for part, note in bar if part == "bass") % 12 == chord.root
        assert {note.pitch % 12 for part, note in bar if part == "comping" and note.onset_beats < 1.5} <= set(
            chord.scale
        )


@pytest.mark.parametrize("seed", range(8))
def test_the_last_bar_leads_to_the_closing_chord_and_pushes_nothing(seed):
    band, chart = Band(seed), chart_of()
    last = replace(request(chart, 11), following=())
    bar, ending = band.play(last), band.play(replace(last, occasion="ending"))
    lead, home = [note.pitch for part, note in (*bar, *ending) if part == "bass"][-2:]
    assert lead - home in (-1, 1, -2, 2, -5, 7)
    assert all(note.end_beats <= 4 for _, note in bar)


@pytest.mark.parametrize(
    ("words", "meter", "style"),
    [
        ("", (4, 4), "swing"),
        ("medium swing ballad", (4, 4), "ballad"),
        ("latin ballad", (4, 4), "bossa"),
        ("bossa", (3, 4), "waltz"),
        ("waltz", (4, 4), "swing"),
    ],
)
def test_words_and_meter_choose_the_style(words, meter, style):
    assert style_for(words, meter) == style


def test_a_new_style_is_one_file(tmp_path):
    package = shutil.copytree(Path(miles_bridge.__file__).parent, tmp_path / "miles_bridge")
    (package / "band" / "styles" / "cow_punk.py").write_text(
        "from miles_bridge.band import bass, comping\n"
        "from miles_bridge.band.style import Style\n"
        "STYLE = Style('cowpunk', bass.in_two, comping.jabs, lambda *_: [(0.0, 56, 90)], feel='straight')\n"
    )
    (tmp_path / "named.txt").write_text("Style: Cowpunk\n| C7 | F7 | C7 | G7 |\n")
    (tmp_path / "plain.txt").write_text("| C7 | F7 | C7 | G7 |\n")
    keys = [mido.Message("note_on", note=60), mido.Message("note_off", note=60, time=480)]
    mido.MidiFile(tracks=[mido.MidiTrack(keys)]).save(tmp_path / "call.mid")
    for sheet, *options in (["named.txt"], ["plain.txt", "--band-style", "cow-punk"]):
        words = [
            "answer",
            sheet,
            "call.mid",
            "-o",
            f"{sheet}.mid",
            "--band",
            "--partner",
            plug_in("Quarters"),
            *options,
        ]
        subprocess.run([sys.executable, "-m", "miles_bridge", *words], cwd=tmp_path, check=True)
        cowbells = read_take(tmp_path / f"{sheet}.mid").band_notes["drums"][:4]
        assert [(note.onset_beats, note.pitch) for note in cowbells] == [(0, 56), (4, 56), (8, 56), (12, 56)]
