"""`miles answer` and the command line's errors, through the installed command."""

import mido
import pytest

from miles_bridge.cli.main import main
from miles_bridge.music.midi_events import key_events
from miles_bridge.music.notes import Note, shifted
from miles_bridge.takes.file import read_take, turn_label
from tests.support import miles, plug_in, run_of

CALL = run_of([65, 68, 70, 71, 72, 75, 72, 70] * 3)
TWO_CALLS = CALL + shifted(CALL, 32, -2)


def write(path, tracks, ticks=480, bpm=140):
    midi = mido.MidiFile(ticks_per_beat=ticks)
    midi.tracks.append(mido.MidiTrack([mido.MetaMessage("set_tempo", tempo=mido.bpm2tempo(bpm))]))
    for name, notes in tracks:
        track, tick = midi.add_track(name), 0
        for beat, message in key_events(notes, channel=4):
            track.append(mido.Message.from_bytes(message, time=round(beat * ticks) - tick))
            tick = round(beat * ticks)
    midi.save(path)
    return path


@pytest.fixture
def answer(tmp_path, capsys):
    def run(*words, tracks=(("Keys", TWO_CALLS),), **options):
        calls, out = write(tmp_path / "calls.mid", tracks, **options), tmp_path / "out.mid"
        assert main(["answer", "blues", str(calls), "-o", str(out), *map(str, words)]) == 0, capsys.readouterr()
        return read_take(out)

    return run


def test_it_writes_a_take_that_runs_to_the_end_of_the_last_answer(tmp_path):
    done = miles("answer", "blues", write(tmp_path / "calls.mid", [("", TWO_CALLS)]), "-o", tmp_path / "out.mid")
    assert (done.returncode, done.stderr) == (0, "")
    midi = mido.MidiFile(tmp_path / "out.mid")
    assert [track.name for track in midi.tracks[1:]] == ["Player", "MILES"]
    assert [m.text for m in midi.tracks[0] if m.type == "marker"][1::2] == [
        "MILES: chorus 1, bar 5",
        "MILES: chorus 2, bar 1",
    ]
    assert [m.tempo for m in midi.tracks[0] if m.type == "set_tempo"] == [mido.bpm2tempo(140)]
    take = read_take(tmp_path / "out.mid")
    assert [note.pitch for note in take.player_notes] == [note.pitch for note in TWO_CALLS]
    assert {note.onset_beats // 16 for note in take.miles_notes} == {1, 3}


def test_one_seed_gives_one_answer_at_any_resolution_and_another_seed_another(answer):
    first = answer("--seed", 1)
    assert answer("--seed", 1, ticks=960) == first
    assert answer("--seed", 2).miles_notes != first.miles_notes


def test_the_calls_last_beat_can_change_the_answer(answer):
    endings = [CALL + run_of(ending, start=15) for ending in ([60, 62], [84, 80])]
    pairs = [[answer("--seed", seed, tracks=[("", call)]).miles_notes for call in endings] for seed in range(3)]
    assert any(one != other for one, other in pairs)
    assert all(
        [n for n in one if n.onset_beats < 17] == [n for n in other if n.onset_beats < 17] for one, other in pairs
    )


def test_alternatives_differ(answer, tmp_path):
    answer("--alternatives", 3)
    assert len({read_take(tmp_path / name).miles_notes for name in ("out.mid", "out-2.mid", "out-3.mid")}) == 3


def test_the_band_is_added_on_request(answer):
    assert answer().band_notes == {}
    band = answer("--band", "--mute", "comping").band_notes
    assert sorted(band) == ["bass", "drums"]
    assert 62 <= band["bass"][-1].onset_beats < 64


def test_form_options_and_the_range(answer):
    take = answer("--trade", "chorus", "--first", "miles", "--choruses", 3, "--range", "C4-C5", "--tempo", 90)
    assert [(turn.side, turn.bar_count) for turn in take.turns] == [("miles", 12), ("player", 12), ("miles", 12)]
    assert all(60 <= note.pitch <= 72 for note in take.miles_notes)
    assert round(take.tempos[0].bpm) == 90


def test_hands_on_two_tracks_of_one_name_are_merged_and_a_named_track_is_picked(answer):
    left = [Note(0, 2, 45)]
    assert len(answer(tracks=[("Piano", CALL), ("Piano", left)]).player_notes) == 25
    assert len(answer("--track", "keys", tracks=[("Keys", CALL), ("Bass", left)]).player_notes) == 24


def test_silence_is_answered(answer, capsys):
    assert answer(tracks=[("Keys", [])]).miles_notes
    assert "played its turns alone" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("name", "word"), [("Raises", "no such lick"), ("Dies", "stopped"), ("Hangs", "hung"), ("Babbles", "impossible")]
)
def test_a_bad_plug_in_costs_one_fallback_and_a_message(name, word, tmp_path):
    calls = write(tmp_path / "calls.mid", [("", TWO_CALLS)])
    done = miles("answer", "blues", calls, "-o", tmp_path / "out.mid", "--partner", plug_in(name))
    assert (done.returncode, word in done.stderr, "Traceback" in done.stderr) == (0, True, False)
    take = read_take(tmp_path / "out.mid")
    assert [(turn.device, turn.misses) for turn in take.turns[1::2]] == [("fallback", ("draft",)), ("", ())]
    assert [note.pitch for note in take.phrase(take.turns[3]).notes] == [70] * 16


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("answer blues missing.mid -o out.mid", "missing.mid: No such file"),
        ("answer blues text.mid -o out.mid", "text.mid is not a MIDI file"),
        ("answer blues cut.mid -o out.mid", "cut.mid is a damaged MIDI file"),
        ("answer blues band.mid -o out.mid", "say which are yours with --track"),
        ("answer blues calls.mid -o calls.mid", "will not overwrite"),
        ("answer blues calls.mid -o band.mid", "will not overwrite"),
        ("answer blues calls.mid -o out.mid --response 2", "--response takes a number from 0 to 1, not 2.0"),
        ("answer blues calls.mid -o out.mid --tempo nan", "--tempo takes a number from 20 to 999"),
        ("answer blues calls.mid -o out.mid --range C4-D4", "at least an octave"),
        ("answer blues calls.mid -o out.mid --partner sidman", "did you mean 'sideman'"),
        ("answer blues calls.mid -o out.mid --choruses 9999", "limit"),
        ("answer blues calls.mid -o out.mid --form-start 9", "no notes from bar 9 on"),
        ("answer blues calls.mid -o out.mid --artist Parker", "--artist has no effect on sideman"),
        ("answer blues calls.mid -o out.mid --partner shuffle --density 1", "applies to: sideman"),
        ("answer blues calls.mid -o out.mid --mute bass", "--mute has no effect without --band"),
        ("answer blues calls.mid -o out.mid --band-style bossa", "--band-style has no effect without --band"),
        ("demo --solo Ornithology", "--solo has no effect on sideman"),
        ("play --sync internal --share-transport", "--share-transport needs Link"),
        ("sheet blues --list --key G", "--key has no effect with --list"),
        ("replay calls.mid", "not a take"),
        ("demo --takes calls.mid", "--takes needs a folder"),
        ("play --cc volume=7", "--cc takes"),
    ],
)
def test_bad_input_gets_one_message_that_names_the_cause(words, cause, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    whole = write(tmp_path / "calls.mid", [("", CALL)]).read_bytes()
    write(tmp_path / "band.mid", [("Keys", CALL), ("Bass", CALL)])
    (tmp_path / "cut.mid").write_bytes(whole[:-20])
    (tmp_path / "text.mid").write_text("C D E")
    assert main(words.split()) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert ((tmp_path / "calls.mid").read_bytes(), (tmp_path / "out.mid").exists()) == (whole, False)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["nowhere.txt"], "no such file"),
        (["--trade", "0"], "--trade"),
        (["--partner", plug_in("NeverStarts")], "no weights"),
    ],
)
def test_a_session_that_cannot_start_says_why(words, cause):
    done = miles("demo", "--no-window", *words)
    (line,) = done.stderr.splitlines()
    assert (done.returncode > 0, cause in line, done.stdout) == (True, True, "")


def test_the_demo_needs_no_display_and_saves_a_take(home):
    done = miles("demo", "--choruses", 1, "--tempo", 720, DISPLAY="", WAYLAND_DISPLAY="", QT_QPA_PLATFORM="")
    assert (done.returncode, "ready" in done.stdout, "no display" in done.stderr) == (0, True, True)
    take = read_take(next(home.glob("takes/*.mid")))
    assert take.player_notes
    assert take.miles_notes


def test_drums_and_odd_meta_events_do_not_disturb_the_call(tmp_path, capsys):
    events = b"\0\xff\x59\2\x08\xff" + b"\x60\xff\x4b\1\0" + b"\0\x90\x3c\x50\0\x99\x33\x50\x60\x80\x3c\0\0\x89\x33\0"
    header = b"MThd\0\0\0\6\0\0\0\1\0\x60MTrk" + len(events).to_bytes(4, "big")
    (tmp_path / "clip.mid").write_bytes(header + events)
    assert main(["answer", "blues", str(tmp_path / "clip.mid"), "-o", str(tmp_path / "out.mid")]) == 0
    assert read_take(tmp_path / "out.mid").player_notes == (Note(1, 1, 60),)
    assert "has no tempo" in capsys.readouterr().err


def test_stored_settings_that_no_longer_work_do_not_stop_it(home):
    (home / "settings.toml").write_text('key = "H"\nmidi_api = "oss"\npartner = "gone.py:Gone"\n')
    done = miles("demo", "--no-window", "--choruses", 1, "--tempo", 999)
    assert (done.returncode, "settings.toml" in done.stderr, "gone.py" in done.stderr) == (0, True, True)


def type_0(path, parts, name="My song"):
    events = sorted((e for channel, notes in parts.items() for e in key_events(notes, channel)), key=lambda e: e.beat)
    midi, tick = mido.MidiFile(type=0), 0
    track = midi.add_track(name)
    for beat, message in events:
        track.append(mido.Message.from_bytes(message, time=round(beat * 480) - tick))
        tick = round(beat * 480)
    midi.save(path)
    return str(path)


def test_the_channels_of_a_type_0_file_count_as_tracks(tmp_path, capsys):
    bass, drums, out = run_of([41, 45] * 8), run_of([51] * 16), tmp_path / "out.mid"
    words = ["answer", "blues", type_0(tmp_path / "trio.mid", {1: bass, 3: CALL, 9: drums}), "-o", str(out)]
    assert main(words) == 1
    assert "1 'channel 2', 2 'channel 4', 3 'channel 10'" in capsys.readouterr().err
    for track in ("2", "Channel 4"):
        assert main([*words, "--track", track]) == 0
        assert [note.pitch for note in read_take(out).player_notes] == [note.pitch for note in CALL]
    assert main([*words, "--track", "my song"]) == 0
    assert len(read_take(out).player_notes) == len(CALL + bass + drums)


@pytest.mark.parametrize(
    ("start", "words", "bar"),
    [
        (16, (), 5),
        (15.6, (), 5),
        (0, ("--first", "miles"), 1),
        (24, ("--form-start", 3), 7),
        (16, ("--first", "miles"), None),
        (14.5, ("--first", "miles"), None),
        (16, ("--form-start", 5), None),
        (16, ("--head", 1), None),
    ],
)
def test_playing_that_starts_in_miles_turn_is_pointed_out(answer, capsys, start, words, bar):
    answer("--partner", "note-random", *words, tracks=[("Keys", shifted(CALL, start))])
    said = capsys.readouterr().err
    assert all(part in said for part in (f"bar {bar},", "--first", "--form-start")) if bar else said == ""


def test_a_form_that_starts_later_gives_the_same_take(answer):
    assert answer("--form-start", 3, tracks=[("Keys", shifted(TWO_CALLS, 8))]) == answer()


def test_a_pickup_before_a_later_form_is_kept(answer):
    assert answer("--form-start", 3, tracks=[("Keys", shifted(CALL, 7))]).player_notes[0].onset_beats == -1


def test_a_take_has_no_later_form_start(answer, tmp_path, capsys):
    answer()
    assert main(["answer", "blues", str(tmp_path / "out.mid"), "-o", str(tmp_path / "b.mid"), "--form-start", "2"]) == 1
    assert "it is a take" in capsys.readouterr().err


def test_markers_give_the_bar_numbers_that_the_bars_option_takes(answer):
    take = answer("--bars", "5-12", "--partner", "note-random")
    assert [turn_label(take, turn) for turn in take.turns[1:3]] == [
        "MILES: chorus 1, bar 9",
        "Player: chorus 2, bar 5",
    ]
