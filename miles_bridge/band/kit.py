"""The General MIDI drum kit."""

KICK, SIDE_STICK, SNARE, CLOSED_HAT, PEDAL_HAT, OPEN_HAT = 36, 37, 38, 42, 44, 46
FLOOR_TOM, MID_TOM, HIGH_TOM, CRASH, RIDE, RIDE_BELL = 43, 45, 48, 49, 51, 53
TOMS = (HIGH_TOM, MID_TOM, FLOOR_TOM)
TIME_CYMBALS = (CLOSED_HAT, OPEN_HAT, RIDE, RIDE_BELL)
"""Those on which a hand keeps time."""
LETTERS = {"k": KICK, "s": SNARE, "g": SNARE, "h": HIGH_TOM, "l": MID_TOM, "f": FLOOR_TOM}
"""The drums as the learned tables spell them. A `g` is a ghost note."""
FAINTEST = 12
"""The least velocity that is a stroke, and not a stick's bounce."""
STROKE_BEATS = 0.05
