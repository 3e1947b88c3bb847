"""The ways of answering, and how often each is used."""

from __future__ import annotations

from enum import StrEnum

import numpy as np


class Device(StrEnum):
    QUOTE = "quote"
    RHYTHM = "same rhythm"
    PICK_UP = "pick-up"
    INVERSION = "inversion"
    SEQUENCE = "sequence"
    RIFF = "riff"
    CONTRAST = "contrast"
    OWN_LINE = "own line"

    @property
    def repeats(self) -> bool:
        """Whether it states a short motif more than once: on other pitches in a sequence, on the same in a riff."""
        return self in (Device.SEQUENCE, Device.RIFF)


_RESPONSES = (0.0, 0.35, 0.7, 1.0)
_SHARES = {
    Device.QUOTE: (0.0, 0.14, 0.31, 0.36),
    Device.RHYTHM: (0.0, 0.14, 0.08, 0.0),
    Device.PICK_UP: (0.0, 0.12, 0.25, 0.31),
    Device.INVERSION: (0.0, 0.11, 0.05, 0.0),
    Device.SEQUENCE: (0.0, 0.07, 0.18, 0.22),
    Device.RIFF: (0.0, 0.03, 0.08, 0.11),
    Device.CONTRAST: (0.0, 0.14, 0.05, 0.0),
    Device.OWN_LINE: (1.0, 0.25, 0.0, 0.0),
}


def device_at(dial: float, response: float) -> Device:
    """The device at a point, from 0 to 1, on a wheel that gives each its share."""
    edges = np.cumsum([np.interp(response, _RESPONSES, shares) for shares in _SHARES.values()])
    return list(_SHARES)[int(edges.searchsorted(dial * edges[-1], side="right"))]
