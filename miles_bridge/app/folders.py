"""Where MILES keeps the user's files. `MILES_HOME` puts them all under one folder."""

from __future__ import annotations

import os
from pathlib import Path

import platformdirs


def data_folder() -> Path:
    return Path(os.environ.get("MILES_HOME") or platformdirs.user_data_path("miles", appauthor=False))


def takes_folder() -> Path:
    return data_folder() / "takes"


def corpus_folder() -> Path:
    return data_folder() / "corpus"


def settings_file() -> Path:
    return (
        Path(os.environ.get("MILES_HOME") or platformdirs.user_config_path("miles", appauthor=False)) / "settings.toml"
    )
