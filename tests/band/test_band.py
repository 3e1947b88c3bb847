import shutil
import subprocess
import sys
from dataclasses import replace
from itertools import groupby, pairwise
from pathlib import Path
from statistics import fmean

import mido
import pytest
from hypothesis import given
from hypothesis import strategies as st

import miles_bridge
from miles_bridge.band import kit
from miles_bridge.band.band import Band
from miles_bridge.band.ending import closing_chord
from miles_bridge.band.styles import STYLES
from miles_bridge.music.chart import Bar, Change, Chart, Key
from miles_bridge.music.chords.grammar import parse_chord
from miles_bridge.music.grid import feel_over
from miles_bridge.music.notes import Note
from miles_bridge.takes.file import read_take
from tests.band.playing import backing, part_of, requests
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
    return replace(list(requests(chart, song_bar + 9, style, tempo_bpm, feel=feel))[song_bar], occasion=occasion)


def four_choruses(chart, style, seed, tempo_bpm, **options):
    """In even eighths, and not at the end of a take."""
    count = 4 * len(chart.bars)
    return backing(chart, count + 2, style, tempo_bpm, seed=seed, feel="straight", **options)[:count]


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


NOTES = st.lists(st.builds(Note, st.floats(0, 30), st.floats(0.01, 4), st.integers(21, 108), st.integers(1, 127)))


@given(
    st.lists(bars(), min_size=1, max_size=6),
    st.sampled_from(STYLES),
    st.integers(0, 99),
    st.floats(20, 999),
    st.fixed_dictionaries({"played": NOTES.map(sorted), "trade_bars": st.integers(0, 4), "head": st.booleans()}),
    NOTES,
)
def test_any_chart_and_playing_get_playable_parts(some_bars, style, seed, tempo_bpm, options, melody):
    chart = Chart("Odd", tuple(some_bars))
    chart = replace(chart, melody=tuple(note for note in melody if note.onset_beats < chart.chorus.length_beats))
    feel = feel_over(chart.changes(0, 2 * len(some_bars)), "swing" if seed % 2 else "straight")
    take = backing(chart, 4 * len(some_bars), style, tempo_bpm, seed=seed, feel=feel, **options)
    ending = Band(seed).play(request(chart, 0, style, tempo_bpm, "ending"))
    assert all(note.length_beats > 0 and 0 < note.velocity < 128 for _, note in ending)
    for index, bar in enumerate(take):
        assert bar
        for _, note in bar:
            assert 0 <= note.onset_beats < chart.bar(index).beats
            assert note.length_beats > 0 and 0 < note.velocity < 128
    bass = part_of(chart, take, "bass")
    assert all(28 <= note.pitch <= 55 for note in bass)
    assert all(a.end_beats <= b.onset_beats for a, b in pairwise(bass))
    for part in ("comping", "drums"):
        by_key = sorted(part_of(chart, take, part), key=lambda note: note.pitch)
        assert not [
            (part, a, b) for a, b in pairwise(by_key) if a.pitch == b.pitch and a.end_beats > b.onset_beats + 1e-9
        ]


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("text", [BLUES, CYCLE])
def test_the_bass_states_every_change_and_mostly_with_its_root(text, style):
    chart = chart_of(text)
    line = part_of(chart, four_choruses(chart, style, 1, 140), "bass")
    changes = [(beat, chord) for (_, was), (beat, chord) in pairwise(chart.chorus.chord_starts[:-2]) if chord != was]
    sounding = [
        (next(note.pitch % 12 for note in line if note.onset_beats <= top + beat < note.end_beats), chord)
        for top in range(0, 16 * len(chart.bars), 4 * len(chart.bars))
        for beat, chord in changes
    ]
    assert all(tone in chord.core for tone, chord in sounding)
    assert sum(tone == chord.root for tone, chord in sounding) >= 0.75 * len(sounding)


@pytest.mark.parametrize("seed", range(8))
def test_a_walk_leads_into_every_bar_and_travels(seed):
    chart = chart_of()
    take = four_choruses(chart, None, seed, 140)
    line = [note for note in part_of(chart, take, "bass") if note.onset_beats % 1 == 0]
    assert [note.onset_beats for note in line] == list(range(4 * len(take)))
    assert max(note.pitch for note in line) - min(note.pitch for note in line) >= 19
    for before, note in pairwise(line):
        assert abs(note.pitch - before.pitch) <= 12
        if note.onset_beats % 4 == 0:
            assert before.pitch - note.pitch in (-1, 1, -2, 2, -5, 7)


def test_a_static_chord_gets_pedals_and_many_voicings():
    chart = chart_of("|".join(["Dm7"] * 16))
    take = four_choruses(chart, "swing", 1, 140)
    pedals = [{note.pitch % 12 for part, note in bar if part == "bass"} <= {2, 9} for bar in take]
    assert 0 < sum(pedals) < len(take) / 2
    voicings = {tuple(pitches) for _, pitches in strikes(part_of(chart, take[:16], "comping"))}
    assert len(voicings) >= 5
    assert {pitch % 12 for voicing in voicings for pitch in voicing} <= set(chart.bars[0].chords[0].chord.scale)


@pytest.mark.parametrize(("style", "tempo_bpm", "head"), [("ballad", 60, 0), ("swing", 340, 0), ("swing", 140, 1)])
def test_ballads_heads_and_very_fast_tunes_are_in_two(style, tempo_bpm, head):
    chart = chart_of(CYCLE)
    beats = [
        note.onset_beats % 4 for note in part_of(chart, four_choruses(chart, style, 1, tempo_bpm, head=head), "bass")
    ]
    assert beats.count(0) == beats.count(2) > beats.count(3) > beats.count(1)


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("text", [BLUES, CYCLE])
def test_comping_is_smooth_soft_low_and_names_the_chord(text, style):
    chart = chart_of(text)
    take = four_choruses(chart, style, 2, 140)
    notes = part_of(chart, take, "comping")
    chords = strikes(notes)
    assert max(note.velocity for note in notes) < 85
    whole = [(onset, pitches) for onset, pitches in chords if len(pitches) > 2]
    assert max(pitches[-1] for _, pitches in whole) <= 72
    assert fmean(abs(a[-1] - b[-1]) for (_, a), (_, b) in pairwise(whole)) <= 2.5
    for onset, pitches in whole:
        sounding = {pitch % 12 for pitch in pitches}
        options = (chord_at(chart, onset), chord_at(chart, onset + 0.5))
        assert any({c.core[1], c.core[3]} <= sounding <= set(c.scale) for c in options)


@pytest.mark.parametrize("seed", range(8))
def test_comping_keeps_under_the_melody_and_does_not_rub_against_it(seed):
    chart = chart_of(
        "Cmaj7 | Am7 | Fmaj7 | C7", melody=tuple(Note(4 * i, 4, p) for i, p in enumerate((72, 72, 77, 77)))
    )
    for note in part_of(chart, backing(chart, 4, "ballad", seed=seed, head=True), "comping"):
        above = chart.melody[int(note.onset_beats // 4)].pitch - note.pitch
        assert above > 1 and above != 13


def test_swing_comping_is_silent_for_most_of_the_time():
    chart = chart_of()
    take = four_choruses(chart, "swing", 3, 140)
    lengths = {note.onset_beats: note.length_beats for note in part_of(chart, take, "comping")}
    assert 0.2 < sum(lengths.values()) / (4 * len(take)) < 0.5


@pytest.mark.parametrize("style", STYLES)
def test_a_break_leaves_only_the_hi_hat(style):
    chart = chart_of("C7 | N.C. | F7 | G7")
    for seed in range(10):
        take = four_choruses(chart, style, seed, 140)
        assert {(part, note.pitch) for part, note in take[1]} == {("drums", kit.PEDAL_HAT)}
        assert all(note.end_beats <= 4 for _, note in take[0])


def test_slash_chords_put_their_note_in_the_bass_and_a_pedal_stays():
    chart = chart_of("C/E | F/G | C/G | G7")
    bars_ = [[n.pitch % 12 for part, n in bar if part == "bass"] for bar in four_choruses(chart, None, 1, 140)]
    assert bars_[0][0] == 4 and set(bars_[1]) == {7} and bars_[2][0] == 7


def test_bars_of_unknown_chords_get_time_and_nothing_else():
    chart = chart_of("|".join(["N.C."] * 8))
    notes = {(part, note.pitch) for bar in four_choruses(chart, "swing", 1, 140) for part, note in bar}
    assert notes == {("drums", drum) for drum in (kit.RIDE, kit.PEDAL_HAT, kit.KICK)}


@pytest.mark.parametrize(
    ("style", "meter", "drum", "first", "second"),
    [
        ("swing", (4, 4), kit.PEDAL_HAT, [1, 3], [1, 3]),
        ("swing", (5, 4), kit.PEDAL_HAT, [1, 2, 4], [1, 2, 4]),
        ("waltz", (3, 4), kit.PEDAL_HAT, [1, 2], [1, 2]),
        ("bossa", (4, 4), kit.SIDE_STICK, [0, 1.5, 3], [1, 2.5]),
        ("afro-cuban", (4, 4), kit.SIDE_STICK, [1, 2], [0, 1.5, 3]),
        ("afro-cuban", (6, 8), kit.RIDE_BELL, [1, 2, 2.5], [0.5, 1.5, 2.5]),
        ("samba", (4, 4), kit.KICK, [0, 1.5, 2, 3.5], [0, 1.5, 2, 3.5]),
        *((style, (4, 4), kit.SNARE, [1, 3], [1, 3]) for style in ("funk", "rock", "pop", "shuffle")),
        ("rock", (6, 8), kit.SNARE, [1.5], [1.5]),
    ],
)
def test_each_style_has_its_beat(style, meter, drum, first, second):
    bars_ = backing(chart_of(CYCLE, meter), 60, style, feel="straight")[40:42]
    softest = 58 if drum == kit.SNARE else 0
    struck = [[n for part, n in bar if (part, n.pitch) == ("drums", drum) and n.velocity > softest] for bar in bars_]
    assert [[round(note.onset_beats * 4) / 4 for note in bar] for bar in struck] == [first, second]


def test_fills_end_sections_and_turns_and_a_crash_follows():
    chart = chart_of("|".join([CYCLE] * 2))
    take = backing(chart, 160, "rock", 110, trade_bars=4)
    toms = {i % 4 for i, bar in enumerate(take) for part, n in bar if part == "drums" and n.pitch in kit.TOMS}
    assert toms == {3}
    drums = [[note for part, note in bar if part == "drums"] for bar in take]
    assert all(n.onset_beats < 2.1 for bar in drums[7::8] for n in bar if n.pitch in kit.TIME_CYMBALS)
    assert {i % 8 for i, bar in enumerate(drums) if kit.CRASH in {note.pitch for note in bar}} == {0}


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


@pytest.mark.parametrize("style", STYLES)
def test_choruses_and_seeds_differ(style):
    chart = chart_of()
    take = backing(chart, 12 * 24, style)
    line = part_of(chart, take, "bass")
    choruses = {tuple((n.onset_beats % 48, n.pitch) for n in line if n.onset_beats // 48 == i) for i in range(24)}
    assert len(choruses) == 24
    assert take[:4] != backing(chart, 12, style, seed=2)[:4]


def test_a_count_in_changes_nothing_that_follows():
    chart, band = chart_of(), Band(1)
    band.play(request(chart, 0, occasion="count-in"))
    assert [band.play(one) for one in requests(chart, 12)] == backing(chart, 12)


def test_each_bar_swings_by_its_own_feel_and_tempo():
    def offbeats(feel, tempo_bpm):
        bar = Band(1).play(request(chart_of(), 1, "bossa", tempo_bpm, feel=feel))
        return {round(note.onset_beats % 1, 2) for part, note in bar if part != "drums"} - {0}

    assert [offbeats("straight", 100), offbeats("swing", 100), offbeats("swing", 300)] == [{0.5}, {0.67}, {0.54}]


@pytest.mark.parametrize("seed", range(8))
def test_the_band_follows_a_jump_and_a_change_of_tune_that_it_did_not_see_coming(seed):
    band, blues, other = Band(seed), chart_of(), chart_of("Emaj7 | A7")
    for chart, index in [(blues, 0), (blues, 8), (other, 9), (other, 0), (blues, 1)]:
        bar, chord = band.play(request(chart, index)), chart.bar(index).chords[0].chord
        assert next(note.pitch for part, note in bar if part == "bass") % 12 in chord.core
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


def test_a_new_style_is_one_file(tmp_path):
    package = shutil.copytree(Path(miles_bridge.__file__).parent, tmp_path / "miles_bridge")
    (package / "band" / "styles" / "cow_punk.py").write_text(
        "from miles_bridge.band.style import Drums, Style\n"
        "DRUMS = Drums(lambda moment: {56: 'x . . .'}, 'rock', 'rock')\n"
        "STYLE = Style('cowpunk', lambda moment: 'R - v -', lambda moment: '. x', DRUMS, feel='straight')\n"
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
        drums = read_take(tmp_path / f"{sheet}.mid").band_notes["drums"]
        assert [round(note.onset_beats) for note in drums if note.pitch == 56][:4] == [0, 4, 8, 12]
