"""What one rater is shown, under codes and in an order that tell nothing without the study's secret salt."""

from __future__ import annotations

import hmac
import secrets

from miles_bridge.formats.files import write_whole
from miles_bridge.study.folder import Study, StudyTake

Pair = tuple[StudyTake, StudyTake]


def repeated_pairs(study: Study, takes: list[StudyTake]) -> list[Pair]:
    """Each take of the first sitting with its repeat in the last, in that order."""
    if not study.design.repeat_first_sitting:
        return []
    last = min(len(study.design.tunes), len(study.design.partners)) + 1
    by_slot = {(take.slot.participant, take.slot.sitting, take.slot.place): take for take in takes if take.slot}
    return [
        (take, by_slot[person, last, place])
        for (person, sitting, place), take in by_slot.items()
        if sitting == 1 and (person, last, place) in by_slot
    ]


class Blinding:
    """Codes stay the same as takes are added, so that a newer page keeps the answers given on an older one."""

    def __init__(self, study: Study, rater: str) -> None:
        salt_path = study.root / "blinding.salt"
        if not salt_path.exists():
            write_whole(salt_path, secrets.token_hex(32).encode())
        self._salt, self.rater = salt_path.read_bytes().strip(), rater
        self.page = self._code("page")
        heard = [take for take in study.all_played() if not (take.slot and take.slot.participant == rater)]
        self.takes = {self._code("take", take.name): take for take in heard}
        self.pairs = {self._code("pair", pair[0].name): pair for pair in repeated_pairs(study, heard)}

    def _code(self, *words: str) -> str:
        return hmac.new(self._salt, " ".join((self.rater, *words)).encode(), "sha256").hexdigest()[:16]

    def sides(self, pair: Pair) -> dict[str, StudyTake]:
        """The two takes by code, in the order shown."""
        coded = {self._code("side", take.name): take for take in pair}
        return dict(sorted(coded.items()))
