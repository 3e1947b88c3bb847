"""Playing timed messages into audio, as fast as the machine allows.

The sampler holds Python's lock, so a second process, which runs this module, plays a long take's drums and comping.
"""

from __future__ import annotations

import os
import pickle
import subprocess
import sys
from collections import deque
from collections.abc import Generator, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

import numpy as np

from miles_bridge.errors import MilesError
from miles_bridge.protocol.events import Performer
from miles_bridge.protocol.settings.sound import Fader
from miles_bridge.sound.effects import Limiter
from miles_bridge.sound.ensemble import Ensemble
from miles_bridge.sound.sampler import Audio

Cue = tuple[int, Performer, tuple[int, ...] | str]
"""A frame, with a MIDI message or the voice or style that picks an instrument."""
_BLOCK_FRAMES, _CHUNK_BLOCKS = 1024, 32
_CHUNK_FRAMES = _BLOCK_FRAMES * _CHUNK_BLOCKS
_LONGEST_TAIL_S = 5.0
_SECOND_PARTS = ("drums", "comping")
"""They are about half of the work."""
_WORTH_A_PROCESS = 1000
"""The number of their cues that repays the start of one."""


class Job(NamedTuple):
    font: Path
    rate_hz: int
    gains: Mapping[Fader, float]
    cues: list[Cue]
    """In order."""
    end_frame: int


def mixed(job: Job) -> Generator[Audio, None, None]:
    """The audio in chunks, up to the end and until the last note has died."""
    limiter, band = Limiter(job.rate_hz, _BLOCK_FRAMES), [cue for cue in job.cues if cue[1] in _SECOND_PARTS]
    with ExitStack() as stack:
        band_chunks: Iterable[Audio] = ()
        if len(band) > _WORTH_A_PROCESS and (os.cpu_count() or 1) > 1:
            band_chunks = stack.enter_context(_in_another_process(job._replace(cues=band)))
            job = job._replace(cues=[cue for cue in job.cues if cue[1] not in _SECOND_PARTS])
        for chunks in zip_longest(_chunks(job), band_chunks):
            mix: Audio = np.sum([chunk for chunk in chunks if chunk is not None], axis=0)
            for block in np.hsplit(mix, _CHUNK_BLOCKS):
                limiter.limit(block)
            yield mix


def _chunks(job: Job) -> Iterator[Audio]:
    """A note that rings on long after the end is faded out."""
    ensemble = Ensemble(job.font, job.rate_hz, _BLOCK_FRAMES, performers={cue[1] for cue in job.cues})
    ensemble.set_gains(job.gains)
    ensemble.render()
    waiting, start, silent = deque(job.cues), 0, job.end_frame + _LONGEST_TAIL_S * job.rate_hz
    while start <= job.end_frame or (ensemble.sounding and start < silent):
        chunk = np.empty((2, _CHUNK_FRAMES), np.float32)
        for block in np.hsplit(chunk, _CHUNK_BLOCKS):
            while waiting and waiting[0][0] < start + _BLOCK_FRAMES:
                frame, performer, what = waiting.popleft()
                if isinstance(what, str):
                    ensemble.choose(frame - start, performer, what)
                else:
                    ensemble.send(frame - start, performer, what)
            block[:] = ensemble.render()
            start += _BLOCK_FRAMES
        if silent - start < job.rate_hz:
            chunk *= np.clip((silent - np.arange(start - _CHUNK_FRAMES, start)) / job.rate_hz, 0, 1)
        yield chunk


@contextmanager
def _in_another_process(job: Job) -> Iterator[Iterator[Audio]]:
    """It cannot outlive this process, as its next chunk would have nowhere to go."""
    command, pipe = [sys.executable, "-P", "-m", __name__], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL) as process:

        def chunks() -> Iterator[Audio]:
            assert process.stdin and process.stdout
            with suppress(BrokenPipeError), process.stdin:
                pickle.dump(tuple(job), process.stdin)
            while len(data := process.stdout.read(8 * _CHUNK_FRAMES)) == 8 * _CHUNK_FRAMES:
                yield np.frombuffer(data, np.float32).reshape(2, -1)
            if status := process.wait():
                raise MilesError(f"the process that renders the band stopped (status {status})")

        try:
            yield chunks()
        finally:
            process.kill()


if __name__ == "__main__":
    with os.fdopen(os.dup(1), "wb") as to_parent:
        # Whatever the sampler prints must stay out of the audio.
        os.dup2(2, 1)
        for audio in _chunks(Job(*pickle.load(sys.stdin.buffer))):
            to_parent.write(audio.tobytes())
