"""How a setting is declared. Its option, file key, MIDI controller and window field all come from this."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from copy import copy
from dataclasses import dataclass, field, fields, replace
from typing import Any, ClassVar, NamedTuple

from miles_bridge.errors import MilesError
from miles_bridge.protocol.settings.kinds import Kind

MUSIC: tuple[str, ...] = ("play", "demo", "answer", "solo")
"""The commands that make a take."""
RIG: tuple[str, ...] = ("play", "study")
"""The commands that fit MILES to a DAW."""


class SettingError(MilesError):
    """A value that one setting cannot take. The command line words it with the option in place of the name."""

    def __init__(self, name: str, problem: str) -> None:
        super().__init__(name, problem)
        self.name, self.problem = name, problem

    def __str__(self) -> str:
        return f"{self.name} {self.problem}"


class JointOption(NamedTuple):
    """An option that sets several settings. `read` gives their values by name, or raises ValueError."""

    flag: str
    metavar: str
    help: str
    wanted: str
    read: Callable[[str], dict[str, object]]


@dataclass(frozen=True, eq=False)
class Page:
    """Settings that belong together: a tab of the window, and a heading in a command's help."""

    title: ClassVar[str]
    commands: ClassVar[tuple[str, ...]] = ()
    """The commands that take its options, unless a setting names its own."""
    free_in_a_study: ClassVar[bool] = False
    """Whether it only fits MILES to the rig, so that a participant may change it."""

    def check(self) -> None:
        """Raise MilesError if its settings do not go together."""


@dataclass(frozen=True)
class Setting:
    default: Any
    kind: Kind
    label: str
    help: str
    option: str | JointOption
    commands: tuple[str, ...]
    unset: str
    knob: str
    turn: Callable[[int, Any], object] | None
    resets: tuple[str, ...]
    on_page: bool
    stored: bool
    name: str = ""
    annotation: Any = None
    page: type[Page] = Page

    @property
    def flag(self) -> str:
        return self.option if isinstance(self.option, str) else self.option.flag

    def checked(self, value: object) -> Any:
        """The value in the setting's own type. Raises SettingError."""
        import msgspec

        try:
            typed = msgspec.convert(value, self.annotation)
            if typed is None or self.kind.allows(typed):
                return typed
        except msgspec.ValidationError:
            pass
        raise SettingError(self.name, f"takes {self.kind.wanted}, not {value!r:.60}")


def setting(
    default: object,
    kind: Kind,
    label: str = "",
    help: str = "",
    option: str | JointOption = "",
    *,
    commands: tuple[str, ...] = (),
    unset: str = "",
    knob: str = "",
    turn: Callable[[int, Any], object] | None = None,
    resets: tuple[str, ...] = (),
    on_page: bool = True,
    stored: bool = True,
) -> Any:
    """A field of a `Page`. Its name is its key in the settings file, unless it is not `stored`.

    With a `label` it gets a field in the window, unless a toolbar shows it and it is not `on_page`. `help` is that
    field's tip, and the help of its `option`. `unset` says what None or an empty list means.

    `knob` is its name as a MIDI controller. `turn(position, settings)` replaces the kind's own run of values.
    Setting it from a knob or a menu puts the settings in `resets` back to their defaults.
    """
    declared = Setting(default, kind, label, help, option, commands, unset, knob, turn, resets, on_page, stored)
    if isinstance(default, dict):
        return field(default_factory=lambda: copy(default), metadata={"setting": declared})
    return field(default=default, metadata={"setting": declared})


def settings_of(page: type[Page]) -> Iterator[Setting]:
    for one in fields(page):
        declared: Setting = one.metadata["setting"]
        commands = declared.commands or page.commands
        yield replace(declared, name=one.name, annotation=one.type, page=page, commands=commands)
