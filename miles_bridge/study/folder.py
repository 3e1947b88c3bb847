"""A study on disk. Everything about one participant lies under `participants/NAME`; see docs/studies.md."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from miles_bridge.errors import MilesError
from miles_bridge.study.config import CONFIG_NAME, Design, Tune, read_config
from miles_bridge.study.plan import Sitting, Slot, sittings_of
from miles_bridge.study.records import Consent, SelfRating, ratings_path, read_record, write_record


@dataclass(frozen=True)
class StudyTake:
    """A take that counts."""

    name: str
    path: Path
    slot: Slot | None = None
    rating: SelfRating | None = None
    """A four from a book has neither slot nor rating."""


class Study:
    def __init__(self, path: Path) -> None:
        self.root = (path.parent if path.name == CONFIG_NAME else path).resolve()
        if not (self.root / CONFIG_NAME).is_file():
            raise MilesError(f"{path} is not a study: it has no {CONFIG_NAME} ('miles study new' makes one)")
        self.config = read_config(self.root / CONFIG_NAME)
        self._design_path = self.root / "design.json"
        begun = self._design_path.exists() and self._present("participants")
        self.design = read_record(self._design_path, Design) if begun else self.config.design

    def check_design(self) -> None:
        """Refuse to go on with a config that no longer matches the takes already played."""
        for name in Design.__struct_fields__:
            if name != "format_version" and getattr(self.config, name) != getattr(self.design, name):
                raise MilesError(
                    f"`{name}` in {CONFIG_NAME} changed after the study began, which would unbalance it: "
                    f"put back the value in {self._design_path}, or make a new study"
                )

    def _present(self, folder: str) -> set[str]:
        return {path.stem for path in (self.root / folder).glob("[PE][0-9]*") if re.fullmatch(r".\d{1,3}", path.stem)}

    def _people(self, letter: str, count: int, folder: str) -> list[str]:
        """Lowering a count in the config hides nobody who has data."""
        names = {f"{letter}{number + 1}" for number in range(count)}
        names |= {name for name in self._present(folder) if name[0] == letter}
        return sorted(names - self.withdrawn, key=lambda name: int(name[1:]))

    @property
    def withdrawn(self) -> set[str]:
        return self._present("withdrawn")

    @property
    def participants(self) -> list[str]:
        return self._people("P", self.config.participants, "participants")

    @property
    def experts(self) -> list[str]:
        return self._people("E", self.config.experts, "answers")

    @property
    def raters(self) -> list[str]:
        return self.experts + [name for name in self.participants if self.config.peers and self.has_consented(name)]

    def person(self, typed: str, among: list[str], role: str) -> str:
        """The pseudonym as the study spells it. A bare number is a participant's."""
        match = re.fullmatch(r"([PE]?)0*(\d{1,3})", typed.strip().upper())
        name = f"{match[1] or 'P'}{match[2]}" if match else typed
        if name in among:
            return name
        if name in self.withdrawn:
            raise MilesError(f"{name} has withdrawn from this study")
        known = ", ".join(among if len(among) < 9 else [*among[:3], "...", among[-1]])
        raise MilesError(f"this study has no {role} {typed!r}: it has {known or 'none'}")

    def folder_of(self, participant: str) -> Path:
        return self.root / "participants" / participant

    def slot_folder(self, slot: Slot) -> Path:
        return self.root / "participants" / slot.name

    def thoughts_path(self, sitting: Sitting) -> Path:
        return self.slot_folder(sitting.slots[0]).parent / "thoughts.json"

    def answers_path(self, rater: str) -> Path:
        return self.root / "answers" / f"{rater}.json"

    @contextmanager
    def holding(self, name: str) -> Iterator[None]:
        """Keep a second sitting, or a withdrawal, from running at the same time for one person."""
        import filelock

        try:
            lock = filelock.FileLock(self.root / ".locks" / name, timeout=0).acquire()
        except filelock.Timeout:
            raise MilesError(f"a sitting of {name} is running: close its window first") from None
        with lock:
            yield

    def has_consented(self, participant: str) -> bool:
        return (self.folder_of(participant) / "consent.json").exists()

    def record_consent(self, participant: str) -> None:
        write_record(self._design_path, self.design)
        write_record(self.folder_of(participant) / "consent.json", Consent(text=self.config.consent.strip()))

    def sittings(self, participant: str) -> list[Sitting]:
        return sittings_of(self.design, participant)

    def next_sitting(self, participant: str) -> Sitting | None:
        """The first that has not been closed."""
        return next((one for one in self.sittings(participant) if not self.thoughts_path(one).exists()), None)

    def _takes(self, slot: Slot) -> list[Path]:
        """Oldest first: a take's name begins with the time at which it started."""
        return sorted(self.slot_folder(slot).glob("[!.]*.mid"))

    def played(self, slot: Slot) -> StudyTake | None:
        for path in self._takes(slot):
            if ratings_path(path).exists() and (rating := read_record(ratings_path(path), SelfRating)).scores:
                return StudyTake(slot.name, path, slot, rating)
        return None

    def unrated(self, slot: Slot) -> Path | None:
        """The latest take, if it was neither rated nor set aside. Nobody could still rate an earlier one."""
        return next((path for path in self._takes(slot)[-1:] if not ratings_path(path).exists()), None)

    def all_played(self) -> list[StudyTake]:
        if self.config.book is not None:
            return [StudyTake(f"book/{path.stem}", path) for path in book_takes(self.root / self.config.book)]
        slots = (slot for name in self.participants for sitting in self.sittings(name) for slot in sitting.slots)
        return [played for slot in slots if (played := self.played(slot))]

    def conditions(self, tune: Tune) -> dict[str, Any]:
        """Settings for a take of the tune. A sheet's path counts from the study's folder."""
        conditions = self.design.conditions(tune)
        if "://" not in conditions["tune"] and (sheet := self.root / conditions["tune"]).is_file():
            conditions["tune"] = str(sheet)
        return conditions

    def partner(self, name: str) -> str:
        """The name for the registry. In `FILE.py:CLASS`, the file counts from the study's folder."""
        file, _, class_name = name.rpartition(":")
        return f"{self.root / Path(file).expanduser()}:{class_name}" if file.endswith(".py") else name


def study_around(path: Path) -> Study | None:
    """The study in whose folder the path lies."""
    return next((Study(folder) for folder in path.resolve().parents if (folder / CONFIG_NAME).is_file()), None)


def book_takes(folder: Path) -> list[Path]:
    takes = sorted(folder.glob("[!.]*.mid"), key=lambda path: (len(path.stem), path.stem))
    if not takes:
        raise MilesError(f"{folder} holds no takes to rate: give the `book` folder that 'miles evaluate' writes")
    return takes
