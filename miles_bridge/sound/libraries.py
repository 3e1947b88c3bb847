"""The sampler has no wheel for some platforms, where MILES is installed without it."""

from __future__ import annotations

import platform
from collections.abc import Iterator
from contextlib import contextmanager

from miles_bridge.errors import MilesError


@contextmanager
def needing_libraries() -> Iterator[None]:
    """Around the imports of the sound's libraries."""
    try:
        yield
    except (ImportError, OSError) as error:
        where = f"{platform.system()} on {platform.machine()}"
        raise MilesError(f"the built-in sound's libraries are not available for {where} ({error})") from None
