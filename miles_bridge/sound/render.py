"""A take as an audio file."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from operator import itemgetter
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from miles_bridge.errors import MilesError
from miles_bridge.music.midi_events import CONTROL, SUSTAIN, is_press, key_events
from miles_bridge.music.take import Take
from miles_bridge.protocol.events import Performer
from miles_bridge.protocol.settings import Settings
from miles_bridge.protocol.settings.sound import FADERS
from miles_bridge.sound.instruments import SEATS
from miles_bridge.sound.libraries import needing_libraries
from miles_bridge.takes.replay import parts_of

if TYPE_CHECKING:
    from miles_bridge.sound.offline import Cue

_FORMATS = {
    ".wav": ("WAV", "PCM_16"),
    ".flac": ("FLAC", "PCM_16"),
    ".ogg": ("OGG", "VORBIS"),
    ".mp3": ("MP3", "MPEG_LAYER_III"),
}
SUFFIXES = tuple(_FORMATS)
RATE_HZ = 44100
_MAX_HOURS = 6
"""A WAV file holds little more."""


def render(
    take: Take,
    out: Path,
    settings: Settings,
    muted: Collection[str] = (),
    progress: Callable[[float], None] | None = None,
) -> float:
    """Write the take from its tick 0, with the font and levels of `settings`, and return its length in seconds.

    Only the parts in `muted` are left out, whatever the mixer mutes. `out` appears whole or not at all: until then
    it is written with `.part` after its name. `progress` is told the share that is done. Raises MilesError.
    """
    if out.suffix.lower() not in _FORMATS:
        raise MilesError(f"{out.name} must end in {', '.join(SUFFIXES[:-1])} or {SUFFIXES[-1]}")
    with needing_libraries():
        import soundfile

        from miles_bridge.sound.fonts import unpacked_font
        from miles_bridge.sound.offline import Job, mixed
    cues = _cues(take, muted)
    if cues[-1][0] > _MAX_HOURS * 3600 * RATE_HZ:
        raise MilesError(f"this take is longer than {_MAX_HOURS} hours, which is the most that MILES renders")
    unmuted = replace(settings, silent_parts=())
    gains = {part: unmuted.gain(part) for part in FADERS}
    job = Job(unpacked_font(settings.soundfont)[1], RATE_HZ, gains, cues, cues[-1][0])
    partial, (container, encoding), frames = out.with_name(out.name + ".part"), _FORMATS[out.suffix.lower()], 0
    try:
        partial.touch()
        with (
            soundfile.SoundFile(partial, "w", RATE_HZ, 2, encoding, format=container) as file,
            contextlib.closing(mixed(job)) as chunks,
            ThreadPoolExecutor(1) as encoder,
        ):
            written = encoder.submit(lambda: None)
            for audio in chunks:
                written.result()
                written = encoder.submit(file.write, audio.T)
                frames += audio.shape[1]
                if progress:
                    progress(min(frames / max(job.end_frame, 1), 1.0))
            written.result()
        partial.replace(out)
    except OSError as error:
        raise MilesError(f"{out} cannot be written ({error.strerror})") from None
    except (soundfile.SoundFileError, AssertionError):
        # soundfile asserts that every frame was written.
        raise MilesError(f"{out} could not be written to its end; the disk may be full") from None
    finally:
        with contextlib.suppress(OSError):
            partial.unlink()
    return frames / RATE_HZ


def _cues(take: Take, muted: Collection[str]) -> list[Cue]:
    """In order, and up to the take's end. Of what came before tick 0, only pedals and controllers count."""
    parts = [(who, key_events(notes)) for who, notes in parts_of(take)]
    parts += [("miles", take.miles_expression), ("player", take.player_events)]
    timed: list[tuple[float, Performer, tuple[int, ...] | str]] = [
        (bar.start_beats, who, bar.style) for bar in take.bars for who in ("bass", "drums", "drum-solo")
    ]
    for turn in take.turns:
        if turn.side == "miles" and (notes := take.miles_notes_in(turn)):
            timed.append((notes[0].onset_beats, "miles", turn.voice))
    timed += [(b, who, message) for who, events in parts for b, message in events if b >= 0 or not is_press(message)]
    timed.sort(key=itemgetter(0))
    end_beats = max([0.0, *(cue[0] for cue in timed[-1:]), *(turn.end_beats for turn in take.turns[-1:])])
    timed = [cue for cue in timed if SEATS[cue[1]].fader not in muted]
    timed += [(end_beats, "player", (CONTROL, SUSTAIN, 0))]
    beats = np.array([*(tempo.beat for tempo in take.tempos), max(end_beats, take.tempos[-1].beat) + 1])
    seconds = np.cumsum([0, *(np.diff(beats) * [60 / tempo.bpm for tempo in take.tempos])])
    frames = np.interp([cue[0] for cue in timed], beats, seconds) * RATE_HZ
    return [(round(frame), who, what) for frame, (_, who, what) in zip(frames.tolist(), timed, strict=True)]
