"""What a SHEET names: a file, a bundled tune, an iReal Pro link or chords typed on the spot."""

from __future__ import annotations

import re
from pathlib import Path

from miles_bridge.errors import MilesError
from miles_bridge.formats.chart_titles import best_title, nearest
from miles_bridge.formats.text.rows import plain_lines, words_in
from miles_bridge.formats.text.spelling import could_be_chord
from miles_bridge.music.chords.grammar import chord_or_none

MAX_FILE_BYTES = 8_000_000
IREAL_LINK = re.compile(r"irealb(?:ook)?://", re.IGNORECASE)


def is_link(source: str) -> bool:
    return IREAL_LINK.match(source.lstrip(" \n\"'<")) is not None


def is_typed(source: str) -> bool:
    """Whether `source` is a chart itself and not the name of one: it has bars or lines, or is mostly chords."""
    if is_link(source) or _exists(source):
        return False
    text = source.strip()
    if re.search(r"[\n\r]", text) or "|" in "".join(plain_lines(text[:1000])):
        return True
    is_name = re.search(r"\.[A-Za-z]\w{1,7}$", text) or (text.isalpha() and (text.islower() or len(text) > 5))
    words = words_in(text[:1000])
    is_chords = all(map(could_be_chord, words)) or 2 * sum(bool(chord_or_none(word)) for word in words) > len(words)
    return bool(words) and is_chords and not is_name


def _exists(source: str) -> bool:
    try:
        return Path(source).expanduser().exists()
    except (OSError, ValueError, RuntimeError):
        return False


def bundled_tunes() -> dict[str, str]:
    """Each tune's name and title."""
    tunes = {}
    for name, path in _bundled_files().items():
        title = re.match("Title: (.*)", path.read_text(encoding="utf-8"))
        tunes[name] = title[1] if title else name
    return tunes


def _bundled_files() -> dict[str, Path]:
    """The tunes are typed charts, which load without importing music21."""
    package = Path(__file__).parent.parent
    folder = package / "leadsheets" if (package / "leadsheets").is_dir() else package.parent / "leadsheets"
    return {path.stem: path for path in sorted(folder.glob("*.txt"), key=lambda path: path.stem)}


def path_of(source: str) -> Path:
    """A file of that name, else a bundled tune by name or title."""
    path, files = Path(source), _bundled_files()
    if _exists(source) and not (path.is_dir() and source in files):
        return path.expanduser()
    if source in files:
        return files[source]
    if re.fullmatch(r"\.\w{2,8}", path.suffix) or len(path.parts) > 1:
        raise MilesError("no such file")
    tunes = bundled_tunes()
    names = [*tunes, *tunes]
    if (index := best_title(source, [*tunes, *tunes.values()], partly=False)) is not None:
        return files[names[index]]
    raise MilesError(f"no such file or bundled tune{nearest(source, list(tunes))} ('miles tunes' lists the tunes)")


def bytes_of(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise MilesError("it is a folder, not a chart" if path.is_dir() else str(error.strerror)) from error
    if len(data) <= MAX_FILE_BYTES and not data.strip():
        raise MilesError("the file is empty")
    return data
