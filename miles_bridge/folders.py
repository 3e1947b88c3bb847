"""Where MILES keeps the user's files. `MILES_HOME` puts them all under one folder."""

from __future__ import annotations

import os
from collections.abc import Callable
from pathlib import Path

import platformdirs


def _home_or(usual: Callable[..., Path]) -> Path:
    return Path(os.environ.get("MILES_HOME") or usual("miles", appauthor=False))


def data_folder() -> Path:
    return _home_or(platformdirs.user_data_path)


def takes_folder() -> Path:
    return data_folder() / "takes"


def spare_folders() -> list[Path]:
    """Where takes go when their own folder is full or read-only."""
    return [takes_folder(), _home_or(platformdirs.user_state_path) / "rescued"]


def corpus_folder() -> Path:
    return data_folder() / "corpus"


def licks_folder() -> Path:
    return data_folder() / "licks"


def cache_folder() -> Path:
    """What can always be made again."""
    return _home_or(platformdirs.user_cache_path)


def reports_folder() -> Path:
    """Reports that the window opens."""
    return cache_folder() / "reports"


def settings_file() -> Path:
    return _home_or(platformdirs.user_config_path) / "settings.toml"
