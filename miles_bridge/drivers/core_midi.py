"""Giving a virtual port the same identity at every start, on macOS.

CoreMIDI draws a new unique ID for each, and a DAW that remembers ports by ID would take it for another device.
"""

from __future__ import annotations

import contextlib
import ctypes
import zlib

_FRAMEWORK = "/System/Library/Frameworks/{0}.framework/{0}"
_UTF8 = 0x08000100


def unique_id(name: str) -> int:
    """A signed 32-bit number, and never 0, which means none. DAW projects store it, so it must not change."""
    return zlib.crc32(f"miles-bridge {name}".encode()) >> 1 or 1


def keep_identity(name: str, listens: bool) -> None:
    """If CoreMIDI refuses, as when the ID is taken, the port keeps the one that it drew."""
    with contextlib.suppress(OSError, AttributeError, ValueError):
        midi, foundation = (ctypes.CDLL(_FRAMEWORK.format(framework)) for framework in ("CoreMIDI", "CoreFoundation"))
        count = midi.MIDIGetNumberOfDestinations if listens else midi.MIDIGetNumberOfSources
        endpoint_at = midi.MIDIGetDestination if listens else midi.MIDIGetSource
        count.restype, endpoint_at.restype = ctypes.c_ulong, ctypes.c_uint32
        for index in range(count()):
            endpoint, entity = ctypes.c_uint32(endpoint_at(ctypes.c_ulong(index))), ctypes.c_uint32()
            midi.MIDIEndpointGetEntity(endpoint, ctypes.byref(entity))
            # Only a device's ports, such as an IAC bus of the same name, have an entity.
            if not entity.value and _name_of(endpoint, midi, foundation) == name.encode():
                key = ctypes.c_void_p.in_dll(midi, "kMIDIPropertyUniqueID")
                midi.MIDIObjectSetIntegerProperty(endpoint, key, ctypes.c_int32(unique_id(name)))


def _name_of(endpoint: ctypes.c_uint32, midi: ctypes.CDLL, foundation: ctypes.CDLL) -> bytes:
    string, text = ctypes.c_void_p(), ctypes.create_string_buffer(256)
    midi.MIDIObjectGetStringProperty(endpoint, ctypes.c_void_p.in_dll(midi, "kMIDIPropertyName"), ctypes.byref(string))
    if string:
        foundation.CFStringGetCString(string, text, ctypes.c_long(len(text)), ctypes.c_uint32(_UTF8))
        foundation.CFRelease(string)
    return text.value
