"""What the whole mix goes through: a small room, and a limiter."""

from __future__ import annotations

import math

import numpy as np

from miles_bridge.sound.sampler import Audio

_DELAYS_S = (0.0253, 0.0293, 0.0337, 0.0389, 0.0443, 0.0509, 0.0587, 0.0673)
_REVERBERATION_S, _WET = 0.9, 0.11
_KNEE, _CEILING = 0.8, 0.89
"""The ceiling is 1 dB below full scale, which leaves room for the overshoot of resampling and of MP3."""
_RECOVERY_S = 0.4


class Room:
    """A feedback delay network. A block must be shorter than its shortest delay, which is 25 ms."""

    def __init__(self, rate_hz: int, block_frames: int) -> None:
        self._delays = [round(delay_s * rate_hz) for delay_s in _DELAYS_S]
        self._kept = max(self._delays) + 1
        self._lines = np.zeros((len(_DELAYS_S), 4 * self._kept), np.float32)
        self._at = self._kept
        self._taps = np.zeros((len(_DELAYS_S), block_frames + 1), np.float32)
        pair = np.array([[1, 1], [1, -1]])
        hadamard = np.kron(pair, np.kron(pair, pair)) / math.sqrt(8)
        losses = 10 ** (-3 * np.array(_DELAYS_S) / _REVERBERATION_S)
        # Halved, as each pass adds neighbouring samples, which dulls the tail as air does.
        self._feedback = (hadamard * losses / 2).astype(np.float32)
        self._outputs = (hadamard[1:3] * math.sqrt(8) * _WET / 2).astype(np.float32)
        self._inputs = (hadamard[[4, 7]].T * math.sqrt(2)).astype(np.float32)

    def reverberation(self, sent: Audio) -> Audio:
        frames = sent.shape[1]
        if self._at + frames > self._lines.shape[1]:
            self._lines[:, : self._kept] = self._lines[:, self._at - self._kept : self._at]
            self._at = self._kept
        for line, delay in enumerate(self._delays):
            self._taps[line] = self._lines[line, self._at - delay - 1 : self._at - delay + frames]
        dulled = self._taps[:, 1:] + self._taps[:, :-1]
        self._lines[:, self._at : self._at + frames] = self._feedback @ dulled + self._inputs @ sent
        self._at += frames
        return self._outputs @ dulled

    def clear(self) -> None:
        self._lines[:] = 0


class Limiter:
    """Turns a loud mix down, without looking ahead, and rounds off the peaks that come before it has."""

    def __init__(self, rate_hz: int, block_frames: int) -> None:
        self._gain, self._recovery = 1.0, block_frames / rate_hz / _RECOVERY_S
        self._ramp = np.minimum(np.arange(1, block_frames + 1, dtype=np.float32) / min(block_frames, 128), 1)

    def limit(self, mix: Audio) -> None:
        peak = float(np.abs(mix).max())
        if peak <= _KNEE and self._gain == 1:
            return
        gain = min(self._gain * (1 + self._recovery), _KNEE / max(peak, _KNEE))
        mix *= self._gain + (gain - self._gain) * self._ramp
        self._gain = gain
        over = np.maximum(np.abs(mix) - _KNEE, 0)
        mix -= np.sign(mix) * (over - (_CEILING - _KNEE) * np.tanh(over / (_CEILING - _KNEE)))
