"""The band beside real players. A range runs from the least to the greatest of their recordings.

The bass plays the chords of each recording of eight bars or more, and its figure is the median over them. The drums are
set beside the test split's beats, which training never sees.
"""

from collections import defaultdict
from itertools import accumulate, pairwise
from statistics import fmean, median, pstdev

import mido

from miles_bridge.band import kit
from miles_bridge.band.bass import lowest_tone
from miles_bridge.music.chart import Bar, Change, Chart
from miles_bridge.music.chords.grammar import parse_chord
from tests.band.playing import backing, part_of
from tests.support import chart_of
from training.drums import GROOVES, chosen
from training.grooves import Hit, Recording, read_grooves

TEMPOS_BPM = {"swing": 130, "waltz": 150, "ballad": 66, "bossa": 130, "samba": 190, "afro-cuban": 200}


def cell(ours, theirs):
    digits = 2 if max(theirs) <= 1 else 1
    mark = "" if min(theirs) <= ours <= max(theirs) else " **outside**"
    return f"{ours:.{digits}f} ({min(theirs):.{digits}f} to {max(theirs):.{digits}f}){mark}"


def bass_recordings(path):
    """(chart, [(beat, pitch)]) for each recording in 4/4."""
    midi = mido.MidiFile(path)
    timed = [
        (ticks / midi.ticks_per_beat, message)
        for track in midi.tracks
        for ticks, message in zip(accumulate(one.time for one in track), track, strict=True)
    ]
    marks = [(round(beat), one.text) for beat, one in timed if one.type == "marker"]
    in_three = [beat for beat, one in timed if one.type == "time_signature" and one.numerator != 4]
    notes = [(beat, one.note) for beat, one in timed if one.type == "note_on" and one.velocity]
    for start, end in pairwise(beat for beat, text in marks if text.startswith("_")):
        chords = {beat - start: text for beat, text in marks if start <= beat < end and text[0] not in "_#"}
        line = [(beat - start, pitch) for beat, pitch in notes if start - 0.2 <= beat < end - 0.2]
        count = round(line[-1][0]) // 4 if line else 0
        if count >= 8 and 0 in chords and len(line) >= 1.5 * count and not any(start <= b < end for b in in_three):
            bars = []
            for first in range(0, 4 * count, 4):
                own = {0: chords[max(b for b in chords if b <= first)]}
                own |= {beat - first: text for beat, text in chords.items() if first < beat < first + 4}
                bars.append(Bar(tuple(Change(beat, parse_chord(text)) for beat, text in own.items())))
            yield Chart("", tuple(bars)), [note for note in line if note[0] < 4 * count - 0.2]


def bass_measures(chart, line):
    pitches = [pitch for _, pitch in line]
    leaps = [abs(b - a) for a, b in pairwise(pitches)]
    on_beat = {round(beat): pitch for beat, pitch in line if abs(beat - round(beat)) < 0.2}
    changes = [(beat, chord) for (_, was), (beat, chord) in pairwise(chart.chorus.chord_starts) if chord != was]
    changes = [(beat, chord) for beat, chord in changes if beat in on_beat] or [(0, chart.chorus.chord_at(0))]
    return {
        "Mean interval, semitones": fmean(leaps),
        "Steps of one or two semitones": fmean(leap in (1, 2) for leap in leaps),
        "Leaps beyond a fifth": fmean(leap > 7 for leap in leaps),
        "Repeated notes": fmean(leap == 0 for leap in leaps),
        "Range, semitones": max(pitches) - min(pitches),
        "Mean pitch": fmean(pitches),
        "Roots on the change": fmean(on_beat.get(beat, -1) % 12 == lowest_tone(chord) for beat, chord in changes),
        "Notes a bar": len(line) / len(chart.bars),
    }


def compare_bass(folder):
    for name, files, head in (("Walking", "WalkingBassMidiDB.mid", False), ("In two", "*2feel*.mid", True)):
        recordings = [one for path in sorted(folder.glob(files)) for one in bass_recordings(path)]
        theirs, ours = [bass_measures(*one) for one in recordings], []
        for seed, (chart, _) in enumerate(recordings):
            line = part_of(chart, backing(chart, len(chart.bars), "swing", 130, seed=seed, head=head), "bass")
            ours.append(bass_measures(chart, [(note.onset_beats, note.pitch) for note in line]))
        print(f"\n| {name}, {len(recordings)} recordings | Band (players' range) | Players' median |\n|---|---|---|")
        for measure in theirs[0]:
            real = [one[measure] for one in theirs]
            print(f"| {measure} | {cell(median(one[measure] for one in ours), real)} | {median(real):.2f} |")


def drum_measures(recording):
    hits, steps = recording.hits, 3 if recording.in_triplets else 4
    seconds = (hits[-1].beat - hits[0].beat) * 60 / recording.tempo_bpm
    late_ms, bars = defaultdict(list), defaultdict(set)
    for hit in hits:
        step = round(hit.beat * steps)
        late_ms[step % steps].append((hit.beat - step / steps) * 60_000 / recording.tempo_bpm)
        bar, place = divmod(step, steps * recording.beats_per_bar)
        bars[bar].add((place, hit.drum))
    pairs = [(bars[bar], bars[bar + 2]) for bar in list(bars) if bar + 2 in bars]
    return {
        "Strokes a second": len(hits) / seconds,
        "Mean velocity": fmean(hit.velocity for hit in hits),
        "Velocity spread": pstdev(hit.velocity for hit in hits),
        "Timing spread on the beat, ms": pstdev(late_ms[0]),
        "Kick and snare's share": fmean(hit.drum in (kit.KICK, kit.SNARE, kit.SIDE_STICK) for hit in hits),
        "Change from two bars before": fmean(len(a ^ b) / len(a | b) for a, b in pairs),
    }


def compare_drums(folder):
    """Against all the test beats, and against the style's own where the split has five or more."""
    beats = [one for one in read_grooves(folder, "test") if not one.is_fill and one.hits[-1].beat >= 16]
    names = drum_measures(beats[0])
    print("\n| Drums (players' range) | Set beside |", " | ".join(names), "|\n" + "|---" * (len(names) + 2) + "|")
    for style in (*GROOVES, "ballad"):
        own = chosen(beats, GROOVES[style]._replace(doubled=False), fills=False) if style in GROOVES else []
        theirs = [drum_measures(one) for one in (own if len(own) >= 5 else beats)]
        chart = chart_of(meter=(3, 4) if style == "waltz" else (4, 4))
        tempo_bpm = TEMPOS_BPM.get(style, 104)
        notes = part_of(chart, backing(chart, 96, style, tempo_bpm, trade_bars=4), "drums")
        hits = tuple(Hit(note.onset_beats, note.pitch, note.velocity) for note in notes)
        ours = drum_measures(Recording(style, False, chart.bars[0].meter[0], tempo_bpm, hits))
        cells = [cell(ours[name], [one[name] for one in theirs]) for name in names]
        print(f"| {style} | {len(theirs)} {style if len(own) >= 5 else 'of all styles'} |", " | ".join(cells), "|")
