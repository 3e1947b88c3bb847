import json
from random import Random
from statistics import fmean

import pytest

from miles_bridge.errors import MilesError
from miles_bridge.formats.charts import load_chart
from miles_bridge.music.chart import Key
from miles_bridge.music.midi_events import MidiEvent
from miles_bridge.music.notes import Note, shifted
from tests.recognition.test_tracker import notes_of, text_of
from tests.recognition.voicings import TEXTURES, marks, voiced, write_song
from tests.support import chart_of, miles, run_of

POP = "Eb | Cm | Ab | Bb7 | Gm7 | Cm7 | Fm7 Bb7 | Eb"
DRUMS = [Note(beat / 2, 0.1, pitch) for beat in range(64) for pitch in (42, 36 + 2 * (beat % 4 == 2))]
TUNE = run_of([67, 68, 70, 72, 70, 68, 67, 65, 63, 65, 67, 70, 69, 70, 74, 75] * 4)


@pytest.fixture
def song(tmp_path):
    return lambda tracks, **fields: write_song(tmp_path / "My song.mid", tracks, **fields)


def test_the_command_prints_chords_meter_key_and_tempo(song):
    done = miles("sheet", song({"Keys": notes_of(POP)}, bpm=93), "--json")
    chart = json.loads(done.stdout)
    assert " | ".join(" ".join(chord["symbol"] for chord in bar["chords"]) for bar in chart["bars"]) == POP
    assert (chart["title"], chart["key"], chart["tempo"]) == ("My song", "Eb major", 93)
    assert not any(chord["doubtful"] for bar in chart["bars"] for chord in bar["chords"])


@pytest.mark.parametrize("texture", TEXTURES)
def test_nine_jazz_voicings_in_ten_are_right(song, texture):
    charts = map(load_chart, ("blues", "minor-blues", "rhythm-changes", "ballad", "bossa", "long-ago-and-far-away"))
    assert fmean(mark for chart in charts for mark in marks(chart, load_chart(song(voiced(chart, texture))))) >= 0.9


def test_tensions_and_slash_chords_are_named(song):
    text = "Dm7b5 | G7b9 | Cm(maj7) | F7sus4 | Bdim7 | Bb6 | Dsus4 | Caug"
    notes = [*notes_of(text.replace("G7b9", "G7")), Note(4, 3.9, 68), Note(32, 4, 40), *shifted(notes_of("C"), 32, 12)]
    assert text_of(load_chart(song({"Keys": notes}))) == text + " | C/E"


def test_drums_and_a_melody_track_change_nothing(song):
    assert text_of(load_chart(song({"Lead": TUNE, "Keys": notes_of(POP), "Drums": DRUMS, "Kick": DRUMS}))) == POP


def test_inverted_triads_and_power_chords_are_read_in_their_key(song):
    def heard(*bars):
        notes = [Note(4 * index, 4, pitch) for index, bar in enumerate(bars) for pitch in bar]
        return [bar.chords[0].chord.symbol.split("/")[0] for bar in load_chart(song({"Keys": notes})).bars]

    assert heard((60, 64, 67), (59, 62, 67), (60, 64, 69), (60, 65, 69)) == ["C", "G", "Am", "F"]
    assert heard((40, 47, 52), (36, 43, 48), (43, 50, 55), (38, 45, 50)) == ["Em", "C", "G", "D"]


def test_broken_chords(song):
    assert text_of(load_chart(song({"Arp": notes_of(POP, broken=True)}))) == POP


def test_the_pedal_holds_a_short_bass_under_a_later_chord(song):
    notes = [Note(bar * 4, 0.3, 45 - 7 * bar) for bar in (0, 1)]
    notes += [
        Note(bar * 4 + beat, 0.3, p) for bar in (0, 1) for beat in (2, 3) for p in ((60, 64, 67), (60, 65, 69))[bar]
    ]
    pedal = [MidiEvent(beat, (0xB0, 64, value)) for beat, value in ((0.1, 127), (4.05, 0), (4.2, 127), (8, 0))]
    assert text_of(load_chart(song({"Piano": notes}, extra=pedal))) == "Am7 | Dm7"


def test_a_pushed_chord_belongs_to_the_next_bar(song):
    pushed = [note.spanning(max(note.onset_beats - 0.5, 0), note.end_beats - 0.5) for note in notes_of(POP)]
    assert text_of(load_chart(song({"Keys": pushed}))) == POP


def test_bar_one_is_the_files_start(song):
    assert text_of(load_chart(song({"Keys": shifted(notes_of(POP), 8)}))) == f"N.C. | N.C. | {POP}"


@pytest.mark.parametrize("meter", [(3, 4), (6, 8), (5, 4), (7, 8), (12, 8), (2, 2)])
def test_meters(song, meter):
    text = "Am | F | C | G7 | Am"
    chart = load_chart(song({"Keys": notes_of(text, meter)}, meters=[(0.0, meter)]))
    assert (text_of(chart), {bar.meter for bar in chart.bars}) == (text, {meter})


def test_a_change_of_meter_and_a_waltz_with_no_signature(song):
    notes = [*notes_of("C | Am"), *shifted(notes_of("F | G7", (3, 4)), 8)]
    chart = load_chart(song({"Keys": notes}, meters=[(0.0, (4, 4)), (8.0, (3, 4))]))
    assert (text_of(chart), [bar.beats for bar in chart.bars]) == ("C | Am | F | G7", [4, 4, 3, 3])
    waltz = load_chart(song({"Keys": notes_of("Am | Dm | E7 | Am", (3, 4))}, meters=[]))
    assert (waltz.bars, waltz.key) == (chart_of("Am | Dm | E7 | Am", (3, 4)).bars, Key(9, minor=True))


def test_the_feel_is_that_of_the_offbeats(song):
    chart = load_chart("blues")
    assert [load_chart(song(voiced(chart, texture))).feel for texture in ("walking", "melody")] == ["swing", "straight"]


def test_a_track_can_be_picked(song):
    source = song({"Keys": notes_of(POP), "Pad": notes_of("D | A"), "Lead": TUNE})
    assert text_of(load_chart(source, chord_track="pad")) == "D | A"
    with pytest.raises(MilesError, match=r"no track 'Organ'.*'Keys'"):
        load_chart(source, chord_track="Organ")
    with pytest.raises(MilesError, match=r"'Lead' has no harmony.*'Keys'"):
        load_chart(source, chord_track="Lead")


@pytest.mark.parametrize("notes", [notes_of("C | C | F | G"), TUNE[:32], []])
def test_markers_win(song, notes):
    markers = [(0, "Verse"), (0, "Am7"), (4, "A"), (4, "D7b9"), (8, "G"), (10, "E7/G#"), (12, "A-")]
    assert text_of(load_chart(song({"Keys": notes}, markers=markers))) == "Am7 | D7b9 | G E7/G# | Am"


@pytest.mark.parametrize("names", [("A", "B"), ("Intro", "A"), ("Verse 1", "Chorus"), ("A1", "A2"), ("B", "C")])
def test_rehearsal_marks_are_not_chords(song, names):
    assert text_of(load_chart(song({"Keys": notes_of(POP)}, markers=zip((0, 16), names, strict=True)))) == POP


def test_an_unclear_chord_is_doubtful(song):
    cluster = [Note(8, 4, pitch) for pitch in (59, 60, 61, 62)]
    chart = load_chart(song({"Keys": [*notes_of("C | G7 | N.C. | F"), *cluster]}))
    assert [bar.chords[0].doubtful for bar in chart.bars] == [False, False, True, False]


@pytest.mark.parametrize(
    ("tracks", "cause"),
    [
        ({"Drums": DRUMS}, "no harmony: it holds only drums"),
        ({"Lead": TUNE, "Drums": DRUMS}, "no harmony: it holds a single line"),
        ({"Lead": [*TUNE, *shifted(TUNE, 0, 12)]}, "no harmony: it holds a single line"),
        ({"Bass": voiced(load_chart("blues"), "walking")["Bass"]}, "no harmony: it holds a single line"),
        ({"Keys": []}, "no harmony: it holds no notes"),
        ({"Keys": shifted(notes_of("C"), 9000)}, "longer than the limit"),
    ],
)
def test_a_file_with_no_chart_in_it_says_why(song, tracks, cause):
    with pytest.raises(MilesError, match=cause):
        load_chart(song(tracks))


@pytest.mark.parametrize("stretch", [0.87, 1.07, 1.21, 1.44])
def test_playing_with_no_click_is_refused_and_loose_playing_is_not(song, stretch):
    rng, notes = Random(1), notes_of(f"{POP} | {POP} | {POP}")
    loose = [note.spanning(abs(note.onset_beats + rng.gauss(0, 0.05)), note.end_beats) for note in notes]
    assert text_of(load_chart(song({"Keys": loose}))) == f"{POP} | {POP} | {POP}"
    with pytest.raises(MilesError, match="not played to a click"):
        load_chart(
            song({"Keys": [note.spanning(note.onset_beats * stretch, note.end_beats * stretch) for note in loose]})
        )
