"""What a process must ask of macOS and Windows. Each request may be refused, and MILES then runs without it."""

from __future__ import annotations

import contextlib
import signal
import sys
import time
from functools import cache

_CTRL_CLOSE_EVENT = 2
"""Ctrl-C and Ctrl-Break come before it, and logging off and shutting down after."""
_CLOSING_S = 30.0
"""Longer than Windows waits."""
_THREAD_PRIORITY_TIME_CRITICAL = 15
"""The highest in an ordinary process, which is still below a DAW's audio threads."""
_CURRENT_THREAD = -2
_QOS_CLASS_USER_INTERACTIVE = 0x21


def console_event(event: int) -> bool:
    """Windows ends the process as soon as this returns from a closing console, so it waits for the process to exit."""
    if event < _CTRL_CLOSE_EVENT:
        return False
    signal.raise_signal(signal.SIGTERM)
    time.sleep(_CLOSING_S)
    return True


@cache
def terminate_with_console() -> object:
    """On Windows, make a closing console a SIGTERM, with five seconds to act. The cache keeps the handler alive."""
    handler = None
    if sys.platform == "win32":
        import ctypes

        handler = ctypes.WINFUNCTYPE(ctypes.c_int, ctypes.c_ulong)(console_event)
        ctypes.windll.kernel32.SetConsoleCtrlHandler(handler, True)
    return handler


def raise_thread_priority() -> None:
    """Let this thread wake ahead of ordinary ones. Neither system asks for a privilege."""
    import ctypes

    with contextlib.suppress(OSError, AttributeError):
        if sys.platform == "win32":
            ctypes.windll.kernel32.SetThreadPriority(ctypes.c_void_p(_CURRENT_THREAD), _THREAD_PRIORITY_TIME_CRITICAL)
        elif sys.platform == "darwin":
            ctypes.CDLL("/usr/lib/libSystem.B.dylib").pthread_set_qos_class_self_np(_QOS_CLASS_USER_INTERACTIVE, 0)
