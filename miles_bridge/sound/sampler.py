"""The sfizz sampler, played by MIDI messages, a block at a time."""

from __future__ import annotations

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from pysfizz import _sfizz

from miles_bridge.music.expression import BEND, EXPRESSION
from miles_bridge.music.midi_events import CONTROL, SUSTAIN, is_press, is_release

Audio = NDArray[np.float32]
"""A row for the left and a row for the right."""
CHOICE = 102
"""The controller that picks one of a file's instruments."""
_CUBIC = 2


class Sampler:
    """Use from one thread at a time."""

    def __init__(self, sfz: Path, rate_hz: int, block_frames: int, polyphony: int = 32) -> None:
        self._synth = _sfizz.Synth(rate_hz, block_frames)
        self._synth.set_num_voices(polyphony)
        self._synth.set_sample_quality(_CUBIC)
        self.loaded: bool = self._synth.load_sfz_file(str(sfz)) and self._synth.get_num_regions() > 0
        self.sounding = False
        """Whether the next block must be rendered."""

    def send(self, frame: int, message: tuple[int, ...]) -> None:
        """Play a message at this frame of the next block. Frames must come in order."""
        kind = message[0] & 0xF0
        if is_press(message):
            self._synth.note_on(frame, message[1], message[2])
        elif is_release(message):
            self._synth.note_off(frame, message[1], 0)
        elif kind == CONTROL and message[1] in (SUSTAIN, EXPRESSION):
            # The sampler would take a barely touched pedal for one that is down.
            self._synth.cc(frame, message[1], 127 * (message[2] >= 64) if message[1] == SUSTAIN else message[2])
        elif kind == BEND:
            self._synth.pitch_wheel(frame, (message[2] << 7 | message[1]) - 8192)
        self.sounding = True

    def choose(self, frame: int, instrument: int) -> None:
        """For the notes that follow. Those that are sounding ring on."""
        self._synth.cc(frame, CHOICE, instrument)

    def render(self, out: Audio) -> None:
        out[0], out[1] = self._synth.render_block()
        self.sounding = self._synth.get_num_active_voices() > 0

    def cut(self) -> None:
        self._synth.all_sound_off()
