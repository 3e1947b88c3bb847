"""The settings that persist, in one TOML file that the user may edit."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from miles_bridge.errors import MilesError
from miles_bridge.formats.files import write_whole
from miles_bridge.formats.toml import toml_table
from miles_bridge.protocol.settings import DECLARED, PAGES, Settings, declared

FORMAT_VERSION = 1
MAX_BYTES = 2_000_000
_DAMAGE = (MilesError, ValueError, RecursionError)


def _text(path: Path) -> str:
    if not path.exists():
        return ""
    if path.stat().st_size > MAX_BYTES:
        raise ValueError(f"it is over {MAX_BYTES // 1_000_000} MB")
    return path.read_text(encoding="utf-8-sig")


def read_settings(path: Path) -> tuple[Settings, str]:
    """Every stored setting that makes sense, and a sentence on what did not."""
    try:
        stored = toml_table(_text(path))
    except (OSError, *_DAMAGE) as error:
        return Settings(), f"The settings in {path} are damaged ({error}), so MILES uses its defaults."
    version = stored.pop("format_version", FORMAT_VERSION)
    faults = [] if version == FORMAT_VERSION else ["it is from another version of MILES"]
    values = {}
    for name, value in stored.items():
        try:
            values[name] = declared(name).checked(value)
        except MilesError as error:
            faults.append(str(error))
    settings = Settings()
    # A page is taken whole, since its settings may hold only together, as the two ends of a range do.
    for page in PAGES:
        own = {name: value for name, value in values.items() if DECLARED[name].page is page}
        try:
            settings = settings.changed(own)
        except MilesError as error:
            faults.append(str(error))
            for name, value in own.items():
                with suppress(MilesError):
                    settings = settings.changed({name: value})
    return settings, f"MILES passed over some of the settings in {path}: {'; '.join(faults[:3])}." if faults else ""


def store_settings(path: Path, changes: Mapping[str, object]) -> None:
    """Change those lines and leave the rest, comments included. A damaged file is refused and left as it is."""
    import tomlkit

    try:
        toml_table(text := _text(path))
        document = tomlkit.parse(text)
    except (*_DAMAGE, tomlkit.exceptions.TOMLKitError) as error:
        raise MilesError(f"{path} is damaged ({error}); mend or delete it") from None
    document.setdefault("format_version", FORMAT_VERSION)
    for name, value in changes.items():
        if value is None:
            document.pop(name, None)
        elif DECLARED[name].stored:
            document[name] = value
    write_whole(path, tomlkit.dumps(document).encode())
