"""The options that come from the declarations of the settings."""

from __future__ import annotations

import argparse
from typing import Any

from miles_bridge.errors import MilesError
from miles_bridge.protocol.settings import DECLARED, PAGES, Settings
from miles_bridge.protocol.settings.declare import JointOption, Setting, SettingError
from miles_bridge.protocol.settings.kinds import Choice, Switch

_LONGEST_METAVAR = 40


class _SetEach(argparse.Action):
    """Stores what the option in `const` reads, each under its setting's name. A mapping given again is added to."""

    def __call__(self, parser: object, args: argparse.Namespace, text: Any, flag: str | None = None) -> None:
        try:
            values = self.const.read(text)
        except ValueError:
            raise argparse.ArgumentError(self, f"takes {self.const.wanted}, not {text!r:.60}") from None
        for name, value in values.items():
            setattr(args, name, getattr(args, name, {}) | value if isinstance(value, dict) else value)


def _option_of(setting: Setting) -> JointOption:
    if isinstance(setting.option, JointOption):
        return setting.option
    kind = setting.kind
    default = setting.unset if setting.default in (None, (), {}) else kind.written(setting.default)
    help_text = f"{setting.help} (default: {default})" if default else setting.help
    return JointOption(setting.flag, kind.metavar, help_text, kind.wanted, lambda text: {setting.name: kind.read(text)})


def _arguments(setting: Setting) -> dict[str, Any]:
    if isinstance(setting.kind, Switch):
        return {"help": setting.help, "action": argparse.BooleanOptionalAction if setting.default else "store_true"}
    option = _option_of(setting)
    help_text, metavar = option.help, option.metavar
    if isinstance(setting.kind, Choice) and len(metavar) > _LONGEST_METAVAR:
        help_text, metavar = f"{help_text}; {option.wanted}", "NAME"
    return {"help": help_text.replace("%", "%%"), "metavar": metavar, "const": option, "action": _SetEach}


def add_settings(parser: argparse.ArgumentParser, command: str) -> None:
    """Add the options that are declared for this command. One that is not given leaves nothing in the arguments."""
    for page in PAGES:
        taken = {s.flag: s for s in DECLARED.values() if s.flag and s.page is page and command in s.commands}
        group = parser.add_argument_group(page.title)
        for flag, setting in taken.items():
            group.add_argument(flag, dest=setting.name, default=argparse.SUPPRESS, **_arguments(setting))


def changes_from(args: argparse.Namespace) -> dict[str, object]:
    """The settings that the command line gives."""
    return {name: value for name, value in vars(args).items() if name in DECLARED and DECLARED[name].flag}


def applied(settings: Settings, changes: dict[str, object]) -> Settings:
    """`settings` with the command line's changes; an error names the flag. A flag that cannot apply is refused."""
    from miles_bridge.partners.registry import check_partner, heeding, ignores

    if isinstance(mapped := changes.get("cc"), dict):
        changes = changes | {"cc": {c: n for c, n in settings.cc.items() if n not in mapped.values()} | mapped}
    try:
        settings = settings.changed(changes)
    except SettingError as error:
        raise MilesError(f"{DECLARED[error.name].flag or error.name} {error.problem}") from None
    if "partner" in changes:
        check_partner(settings.partner)
    if idle := next((name for name in changes if ignores(settings.partner, name)), None):
        raise MilesError(
            f"{DECLARED[idle].flag} has no effect on {settings.partner}; "
            f"leave it out, or choose a --partner that it applies to: {', '.join(heeding(idle))}"
        )
    if changes.get("share_transport") and not settings.joins_link:
        raise MilesError(f"--share-transport needs Link, and has no effect with --sync {settings.sync}")
    return settings
