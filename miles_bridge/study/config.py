"""`study.toml`: who plays what with which partners."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from miles_bridge.errors import MilesError
from miles_bridge.formats.toml import toml_table
from miles_bridge.formats.versions import check_version
from miles_bridge.protocol.settings import DECLARED, Settings
from miles_bridge.protocol.settings.band import BandPage
from miles_bridge.protocol.settings.partner import PartnerPage
from miles_bridge.protocol.settings.take import TakePage
from miles_bridge.study.records import FORMAT_VERSION, plain_reason, read_limited

CONFIG_NAME = "study.toml"
CONDITIONS = (
    *("tune", "song", "key", "solo", "artist", "feel", "tempo_bpm", "band_style", "muted_parts", "band_follow"),
    *("response", "density", "adventure", "lowest_pitch", "highest_pitch", "voice"),
    *("trade_bars", "first", "head_choruses", "choruses"),
)
"""The settings that a study fixes, so that nobody's own preferences change a take."""
_NOT_FIXED = ("partner", "seed", "count_in_bars", "start_on_note", "ask_ratings")
_FIXED = tuple(
    name for name, one in DECLARED.items() if one.page in (PartnerPage, TakePage, BandPage) and name not in _NOT_FIXED
)
"""All that shapes the music. What is no condition keeps its default, so a take has one key, tempo and trade length."""

_USUAL = Settings(choruses=2)
_MAX_CONFIG_BYTES = 200_000
_People = Annotated[int, Meta(ge=0, le=999)]
Tune = str | dict[str, Any]
"""A sheet, or a table of conditions with the sheet as `tune`."""


class Design(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """What decides the orders and the takes. It cannot change once someone has consented."""

    format_version: int = FORMAT_VERSION
    seed: int = 0
    tunes: Annotated[tuple[Tune, ...], Meta(max_length=24)] = ()
    partners: Annotated[tuple[str, ...], Meta(max_length=24)] = ()
    repeat_first_sitting: bool = False
    warm_up_tune: Tune | None = None
    warm_up_partner: str = "token-random"
    settings: dict[str, Any] = {}

    def conditions(self, tune: Tune) -> dict[str, Any]:
        """A value for each of `CONDITIONS`, without the user's own routine or corrected chords."""
        given = self.settings | ({"tune": tune} if isinstance(tune, str) else tune)
        if unknown := sorted(set(given) - set(CONDITIONS)):
            raise MilesError(f"a study cannot set {unknown[0]!r}; it can set {', '.join(CONDITIONS)}")
        if "tune" not in given:
            raise MilesError('a tune written as a table needs its sheet, as in { tune = "blues", tempo_bpm = 120 }')
        settings = _USUAL.changed(given)
        return {name: getattr(settings, name) for name in (*_FIXED, "tunes")}

    @property
    def all_tunes(self) -> tuple[Tune, ...]:
        return self.tunes if self.warm_up_tune is None else (self.warm_up_tune, *self.tunes)


class Config(Design, frozen=True, kw_only=True):
    title: str = "A study of trading fours"
    participants: _People = 0
    experts: _People = 0
    peers: bool = False
    consent: str = ""
    instructions: str = ""
    """For raters, at the top of their page."""
    book: str | None = None
    """A folder of numbered fours to rate."""

    @property
    def design(self) -> Design:
        return Design(**{name: getattr(self, name) for name in Design.__struct_fields__})


def _check(config: Config) -> None:
    if config.book is not None:
        if config.participants:
            raise MilesError("a study of a book has experts, but no participants")
        return
    for name in ("participants", "tunes", "partners"):
        if not getattr(config, name):
            raise MilesError(f"`{name}` is missing or empty")
    if not config.consent.strip():
        raise MilesError("`consent` must hold the text that participants agree to")
    if len(set(config.partners)) < len(config.partners):
        raise MilesError("a partner is listed twice")
    tunes = [config.conditions(tune) for tune in config.all_tunes][-len(config.tunes) :]
    if any(tune in tunes[:index] for index, tune in enumerate(tunes)):
        raise MilesError("a tune is listed twice")


def read_config(path: Path) -> Config:
    try:
        table = toml_table(read_limited(path, _MAX_CONFIG_BYTES).decode("utf-8-sig"))
        check_version(table.get("format_version"), FORMAT_VERSION, "it", "study")
        config = msgspec.convert(table, Config)
        _check(config)
    except UnicodeDecodeError:
        raise MilesError(f"{path} is not UTF-8 text: save it again as UTF-8") from None
    except (msgspec.ValidationError, RecursionError, MilesError) as error:
        raise MilesError(f"{path}: {plain_reason(error)}") from None
    return config
