"""A new study's folder, from one of the example configs."""

from __future__ import annotations

import secrets
import shutil
from importlib.resources import files
from pathlib import Path

from miles_bridge.errors import MilesError
from miles_bridge.formats.files import write_whole
from miles_bridge.study.config import CONFIG_NAME
from miles_bridge.study.folder import Study, book_takes

EXPERIMENTS = {1: "comparison", 2: "iteration"}


def _example(name: str) -> str:
    return files("miles_bridge.study").joinpath("examples", f"{name}.toml").read_text(encoding="utf-8")


def create_study(folder: Path, experiment: int = 1, book: Path | None = None) -> Study:
    """The seed is drawn here, so that nobody can learn a study's orders from the example."""
    for name in (CONFIG_NAME, "participants", "answers", *["book"] * (book is not None)):
        if (folder / name).exists():
            raise MilesError(f"{folder / name} already exists: choose another folder for the new study")
    if book is None:
        text = _example(EXPERIMENTS[experiment]).replace("seed = 1", f"seed = {secrets.randbelow(10**6)}")
        text += _example("sittings")
    else:
        source = book / "book" if (book / "book").is_dir() else book
        copied = [*book_takes(source), *source.glob("*.musicxml")]
        (folder / "book").mkdir(parents=True)
        for path in copied:
            shutil.copy(path, folder / "book")
        text = _example("book")
    write_whole(folder / CONFIG_NAME, text.encode())
    return Study(folder)
