"""A SoundFont's zones as regions of SFZ, which is what the sampler reads."""

from __future__ import annotations

from miles_bridge.sound.sf2 import Gen, Zone

_FALL = 0.8
"""A SoundFont's decay and release are the time to fall by 96 dB, and the sampler's the time to fall by 78 dB."""
_FILTER_FALL = 4.0
"""A SoundFont's filter envelope falls in a line, and the sampler's exponentially, so it must be given longer."""
_ATTENUATION_DB = 0.04
"""For each unit. The specification says 0.1, but fonts are made for the hardware, which did this."""
_SHORTEST_RELEASE_S = 0.06
"""A quicker one clicks."""
_STROKES_RINGING, _OLD_STROKE_FADE_S = 3, 0.4
"""A ride cymbal's older strokes are masked by the newer ones, and would take most of the sampler's time."""
_OPEN_CENTS, _HIGHEST_CENTS = 12500, 13500
"""A filter that stays above the first, which is 11 kHz, is left out: it doubles a note's cost and is barely heard."""
_COARSE = 32768
_VELOCITY, _KEY, _FALLING, _BIPOLAR = 2, 3, 0x100, 0x200


def region(zone: Zone, sample_name: str, trim_db: float = 0.0, drum: bool = False) -> str:
    sample, values = zone.sample, zone.values
    root_key = values[Gen.ROOT_KEY] if values[Gen.ROOT_KEY] >= 0 else sample.root_key
    below_middle_c = 60 - (zone.keys[0] + zone.keys[-1]) / 2
    opcodes: dict[str, float | str] = {
        "lokey": zone.keys[0],
        "hikey": zone.keys[-1],
        "lovel": zone.velocities[0],
        "hivel": zone.velocities[-1],
        "pitch_keycenter": root_key if root_key < 128 else 60,
        "pitch_keytrack": values[Gen.CENTS_A_KEY],
        "transpose": values[Gen.SEMITONES],
        "tune": values[Gen.CENTS] + sample.cents,
        "offset": max(values[Gen.START] + _COARSE * values[Gen.START_COARSE], 0),
        "volume": trim_db - _ATTENUATION_DB * max(values[Gen.ATTENUATION], 0),
        "pan": min(max(values[Gen.PAN] / 5, -100), 100),
        "ampeg_attack": _seconds(values[Gen.ATTACK]),
        "ampeg_hold": _seconds(values[Gen.HOLD] + values[Gen.KEY_TO_HOLD] * below_middle_c),
        "ampeg_decay": _FALL * _seconds(values[Gen.DECAY] + values[Gen.KEY_TO_DECAY] * below_middle_c),
        "ampeg_sustain": 100 * 10 ** (-max(values[Gen.SUSTAIN], 0) / 200),
        "ampeg_release": max(_FALL * _seconds(values[Gen.RELEASE]), _SHORTEST_RELEASE_S),
        **_loop(zone),
        **_filter(zone),
    }
    if drum:
        opcodes |= {"polyphony": _STROKES_RINGING, "off_mode": "time", "off_time": _OLD_STROKE_FADE_S}
    if group := values[Gen.EXCLUSIVE_CLASS]:
        opcodes |= {"group": group, "off_by": group, "off_mode": "time", "off_time": _SHORTEST_RELEASE_S}
    words = (f"{name}={round(value, 4) if isinstance(value, float) else value}" for name, value in opcodes.items())
    return f"<region> {' '.join(words)} sample={sample_name}\n"


def _seconds(timecents: float) -> float:
    return float(2 ** (min(timecents, 7900) / 1200))


def _loop(zone: Zone) -> dict[str, float | str]:
    sample, values = zone.sample, zone.values
    origin = 0 if sample.compressed else sample.start
    start = sample.loop_start - origin + values[Gen.LOOP_START] + _COARSE * values[Gen.LOOP_START_COARSE]
    end = sample.loop_end - origin + values[Gen.LOOP_END] + _COARSE * values[Gen.LOOP_END_COARSE]
    if not (values[Gen.LOOP_MODE] & 1 and 0 <= start < end):
        return {"loop_mode": "no_loop"}
    mode = "loop_sustain" if values[Gen.LOOP_MODE] & 2 else "loop_continuous"
    return {"loop_mode": mode, "loop_start": start, "loop_end": end - 1}


def _filter(zone: Zone) -> dict[str, float | str]:
    """Of the font's modulators, only those that make the tone follow the key or the velocity are kept."""
    values = zone.values
    cents, depth, with_velocity = float(values[Gen.CUTOFF]), float(values[Gen.ENVELOPE_TO_CUTOFF]), 0.0
    for source, destination, amount in zone.modulators:
        controller = source & 0xFF
        if controller not in (_VELOCITY, _KEY):
            continue
        at_lowest, at_highest = -amount if source & _BIPOLAR else 0, amount
        if source & _FALLING:
            at_lowest, at_highest = at_highest, at_lowest
        span = zone.keys if controller == _KEY else zone.velocities
        at_middle = at_lowest + (at_highest - at_lowest) * (span[0] + span[-1]) / 254
        if destination == Gen.CUTOFF and controller == _VELOCITY:
            cents, with_velocity = cents + at_lowest, with_velocity + at_highest - at_lowest
        elif destination == Gen.CUTOFF:
            cents += at_middle
        elif destination == Gen.ENVELOPE_TO_CUTOFF:
            depth += at_middle
    if values[Gen.FILTER_SUSTAIN] <= 0 and _seconds(values[Gen.FILTER_ATTACK]) < 0.01:
        cents, depth = cents + depth, 0
    if cents + min(depth, 0) + min(with_velocity, 0) >= _OPEN_CENTS:
        return {}
    opcodes: dict[str, float | str] = {
        "fil_type": "lpf_2p",
        "cutoff": 8.176 * 2 ** (min(max(cents, 1500), _HIGHEST_CENTS) / 1200),
        "resonance": min(max(values[Gen.RESONANCE] / 10, 0), 20),
        "fil_veltrack": round(with_velocity),
    }
    if depth:
        opcodes |= {
            "fileg_depth": round(depth),
            "fileg_attack": _seconds(values[Gen.FILTER_ATTACK]),
            "fileg_hold": _seconds(values[Gen.FILTER_HOLD]),
            "fileg_decay": min(_FILTER_FALL * _seconds(values[Gen.FILTER_DECAY]), 100),
            "fileg_sustain": min(max(100 - values[Gen.FILTER_SUSTAIN] / 10, 0), 100),
            "fileg_release": min(_FILTER_FALL * _seconds(values[Gen.FILTER_RELEASE]), 100),
        }
    return opcodes
