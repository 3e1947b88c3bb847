"""The one form unroller: the order in which written bars are played."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field

from miles_bridge.errors import MilesError
from miles_bridge.music.form.marks import MAX_BARS, Jump, Sheet, WrittenBar
from miles_bridge.music.form.repeats import Ending, Repeat, find_repeats


@dataclass(frozen=True, slots=True)
class Route:
    """Where a D.C. or D.S. leads. Bars are indices into the sheet."""

    jump: Jump
    source: int
    target: int
    leave: int | None = None
    """The last bar before the coda or the end."""
    coda: int | None = None


@dataclass(slots=True)
class Form:
    repeats: list[Repeat]
    departures: list[int]
    """Bars after which one may leave for a coda."""
    codas: list[int]
    order: list[int] = field(default_factory=list)
    """The whole piece, as indices into the sheet."""
    taken: list[tuple[int, Route]] = field(default_factory=list)
    """Each jump, with the number of bars played before it."""


def unroll(sheet: Sheet) -> Form:
    """Follow every sign. After a jump, repeats already played are left out and their last ending is taken."""
    form = Form(find_repeats(sheet), *_coda_signs(sheet))
    routes = {i: _route(sheet, form, i, bar.jump) for i, bar in enumerate(sheet.bars) if bar.jump}
    _Walk(sheet, form, routes).run()
    return form


def _coda_signs(sheet: Sheet) -> tuple[list[int], list[int]]:
    """Tell the signs that send to a coda from those that start one: people use one sign for both."""
    bars = sheet.bars
    departures = [i for i, bar in enumerate(bars) if bar.to_coda]
    signs = [i for i, bar in enumerate(bars) if bar.coda and not bar.to_coda]
    if len(departures) > 1 and not signs and departures[-1] and bars[departures[-1] - 1].jump:
        signs.append(departures.pop())
    codas = [i for i in signs if i and (i == signs[-1] or bars[i - 1].jump)]
    for sign in signs:
        if sign not in codas and codas and not any(0 <= sign - known <= 1 for known in departures):
            replayed = sign - next((i for i in range(sign, -1, -1) if bars[i].segno), 0)
            before = replayed >= 4 and replayed % 2 == 0 and (len(bars) - codas[-1]) % 2 == 0
            departures.append(sign - before)
            if any(bar.jump for bar in bars):
                sheet.guess(bars[sign], f"the coda sign is read as leaving {'before' if before else 'after'} this bar")
    return sorted(departures), codas


def _route(sheet: Sheet, form: Form, source: int, jump: Jump) -> Route:
    bars, bar = sheet.bars, sheet.bars[source]
    segnos = _named(bars, [i for i in range(source + 1) if bars[i].segno], "segno", bar.names.get("dalsegno"))
    target = segnos[-1] if jump.to_segno and segnos else 0
    if jump.to_segno and not segnos:
        sheet.guess(bar, "there is no segno for this D.S., so it goes back to the start")
    coda = next((i for i in form.codas if i > source), None)
    name = None if coda is None else bars[coda].names.get("coda")
    departure = next(iter(_named(bars, [i for i in form.departures if i >= target], "tocoda", name)), None)
    fine = next((i for i in range(target, len(bars)) if bars[i].fine), None)
    if jump.until == "coda" or (not jump.until and not jump.ending and fine is None and departure is not None):
        if coda is None and departure is not None and source + 1 < len(bars):
            coda = source + 1
            sheet.guess(bars[coda], "the coda has no sign, so it is taken to start here")
        if departure is None and coda is not None:
            departure = source
            sheet.guess(bar, "no sign says where to leave for the coda, so it follows this bar")
        if coda is not None:
            return Route(jump, source, target, departure, coda)
        sheet.guess(bar, "there is no coda to go to")
    if jump.ending:
        endings = [e for r in form.repeats for e in r.endings + r.detached if jump.ending in e.numbers]
        ending = next((e for e in endings if e.first >= target), None)
        if ending is None:
            sheet.guess(bar, f"there is no ending {jump.ending} to go to")
        elif ending.first > source:
            fine = fine if fine is not None and fine >= ending.first else None
        elif fine is None or fine < ending.first:
            fine = _section_end(sheet, ending.last)
    elif jump.until == "fine" and fine is None:
        fine = next((i for i in range(target, source) if bars[i].final and not bars[i].closes), None)
        outcome = "the form just goes round" if fine is None else f"it ends at the barline of bar {bars[fine].number}"
        sheet.guess(bar, f"no bar is marked Fine, so {outcome}")
    return Route(jump, source, target, fine)


def _named(bars: list[WrittenBar], places: list[int], sign: str, name: str | None) -> list[int]:
    """The places whose sign has this name or, if none has, all of them."""
    return [i for i in places if name and bars[i].names.get(sign) == name] or places


def _section_end(sheet: Sheet, index: int) -> int:
    bars = sheet.bars
    return next((i for i in range(index, len(bars) - 1) if bars[i].ends_section or bars[i + 1].section), index)


class _Walk:
    def __init__(self, sheet: Sheet, form: Form, routes: dict[int, Route]) -> None:
        self._sheet, self._form, self._routes = sheet, form, routes
        self._forks = {repeat.endings[0].first: repeat for repeat in form.repeats if repeat.endings}
        self._closings = {ending.last: repeat for repeat in form.repeats for ending in repeat.endings}
        self._closings |= {repeat.last: repeat for repeat in form.repeats if not repeat.endings}
        self._played = dict.fromkeys(form.repeats, 0)
        self._spent: set[Repeat] = set()
        self._route: Route | None = None
        self._visits: Counter[int] = Counter()

    def run(self) -> None:
        order, index = self._form.order, 0
        while (index := self._arrive(index)) < len(self._sheet.bars):
            if len(order) == MAX_BARS:
                raise MilesError(f"with its repeats it has more than {MAX_BARS} bars, which is the limit")
            order.append(index)
            index = self._leave(index)

    def _arrive(self, index: int) -> int:
        repeat = self._forks.get(index)
        if repeat is None:
            return index
        ending = self._way_out(repeat) if repeat in self._spent else repeat.passes[self._played[repeat]]
        return ending.first if ending else self._arrive(repeat.last + 1)

    def _way_out(self, repeat: Repeat) -> Ending | None:
        """The ending to take when a jump leads through a repeat again."""
        if route := self._route:
            for ending in repeat.detached + repeat.endings:
                if route.jump.ending in ending.numbers:
                    return ending
            for ending in repeat.endings:
                if route.leave is not None and ending.first <= route.leave <= ending.last:
                    return ending
        return repeat.detached[0] if repeat.detached else repeat.passes[-1]

    def _has_passes_left(self, repeat: Repeat) -> bool:
        return repeat not in self._spent and self._played[repeat] + 1 < len(repeat.passes)

    def _leave(self, index: int) -> int:
        bar, end = self._sheet.bars[index], len(self._sheet.bars)
        self._visits[index] += 1
        if self._visits[index] in bar.leave_passes:
            self._route = None
            return end if bar.fine else next((coda for coda in self._form.codas if coda > index), index + 1)
        if self._visits[index] in bar.jump_passes and index in self._routes:
            return self._jump(self._routes[index])
        repeat = self._closings.get(index)
        if repeat and self._has_passes_left(repeat):
            self._played[repeat] += 1
            self._rewind(repeat.start, repeat.last, but=repeat)
            return repeat.start
        route = self._route
        leaving = route is not None and route.leave == index and not bar.leave_passes
        if (leaving or (index in self._routes and not bar.jump_passes)) and not self._will_come_again(index):
            if route and leaving:
                self._route = None
                return end if route.coda is None else route.coda
            return self._jump(self._routes.pop(index))
        return repeat.last + 1 if repeat else index + 1

    def _will_come_again(self, index: int) -> bool:
        return any(
            r.start <= index < (r.endings[0].first if r.endings else r.last) and self._has_passes_left(r)
            for r in self._form.repeats
        )

    def _rewind(self, first: int, last: int, but: Repeat | None = None) -> None:
        for repeat in self._form.repeats:
            if repeat is not but and first <= repeat.start and repeat.last <= last:
                self._played[repeat] = 0

    def _jump(self, route: Route) -> int:
        self._form.taken.append((len(self._form.order), route))
        self._route = route
        self._rewind(route.target, route.source)
        if not route.jump.with_repeats:
            passed = (repeat for repeat in self._form.repeats if repeat.start <= route.source)
            self._spent |= {repeat for repeat in passed if not self._sheet.bars[repeat.last].repeats_after_jump}
        return route.target
