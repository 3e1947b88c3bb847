"""What follows a chord's root, such as "m7b5", read as steps of the scale and written back in one spelling."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

_MAJOR_SCALE = (0, 2, 4, 5, 7, 9, 11)
_SIGNS = {-2: "bb", -1: "b", 0: "", 1: "#"}


class Step(NamedTuple):
    """A degree of the root's major scale, moved by `alter` semitones."""

    degree: int
    alter: int = 0

    @property
    def semitones(self) -> int:
        return (_MAJOR_SCALE[(self.degree - 1) % 7] + self.alter) % 12

    def __str__(self) -> str:
        return f"{_SIGNS[self.alter]}{self.degree}"


Steps = frozenset[Step]


def spelled_steps(text: str) -> Steps:
    """Steps from a list such as "1 b3 5"."""
    return frozenset(Step(int(word.lstrip("b#")), word.count("#") - word.count("b")) for word in text.split())


_MAJOR = spelled_steps("1 3 5")
_ALTERED = spelled_steps("1 3 b5 #5 b7 b9 #9")
_TRIADS = {
    "minor": spelled_steps("1 b3 5"),
    "diminished": spelled_steps("1 b3 b5"),
    "half": spelled_steps("1 b3 b5 b7"),
    "augmented": spelled_steps("1 3 #5"),
}
_TOKEN = re.compile(
    r"""(?P<gap>[\s(),.\[\]]+|/(?=\(?[b\#+-]?\d|(?-i:M)|ma|add))
    |(?P<half>ø|half-?dim(?:inished)?|h)
    |(?P<remove>(?:omit|no)\s*(?:root|1[13]|[13579])(?:st|rd|th)?)
    |(?P<add>add\s*(?:(?:maj|ma|m|Δ|\^)7|[b\#+-]?(?:1[13]|[2-79]))(?:th)?)
    |(?P<dominant>dom(?:inant)?)
    |(?P<altered>alt(?:ered)?)
    |(?P<suspended>sus(?:[24](?!\d)|24|42)?)
    |(?P<delta>[Δ^])
    |(?P<major>major|maj|ma(?!dd|lt|ug)|(?-i:M)(?!i)|j)
    |(?P<diminished>dim(?:inished)?|[o°]|0(?=7|$))
    |(?P<augmented>aug(?:mented)?|^\+|\+(?!1[13]|[459]))
    |(?P<minor>minor|min(?!o)|mi|m|^-)
    |(?P<alter>[b\#+-](?:1[13]|[24569]))
    |(?P<number>1[13]|[245679])(?:th)?""",
    re.VERBOSE | re.IGNORECASE,
)
_WEIMAR = re.compile(r"((?:[-o+]|sus)?(?:j?7|6(?=911#$)))(9[b#]?(?:11#?)?(?:13b?)?)")
_SIGN_AFTER = re.compile(r"((?<![b#+-])5|(?<=[(/,. ])(?:1[13]|[469])|(?<=7)(?:9|1[13]))([b#+-])(?!\d)")
"""As in Brazil, where C7(9b) and C7/9- are C7b9."""
_WORDS = {
    "lyd": "maj7#11",
    "lydian": "maj7#11",
    "maj7lyd": "maj7#11",
    "phryg": "7sus4b9",
    "phrygian": "7sus4b9",
    "blues": "7",
    "bass": "no3no5",
}


def _signed_step(text: str) -> Step:
    sign, degree = re.findall(r"([bB#+-]?)(\d+)", text)[0]
    return Step(int(degree), 0 if not sign else 1 if sign in "#+" else -1)


def without(steps: Steps, degree: int) -> Steps:
    return frozenset(step for step in steps if step.degree != degree)


def altered(steps: Steps, step: Step) -> Steps:
    """The steps with `step` in place of its natural degree. Other alterations of that degree stay."""
    return steps - {Step(step.degree)} | {step}


def added(steps: Steps, step: Step) -> Steps:
    """The steps with one more. As in chord symbols, a plain 7 is the minor seventh and a raised one the major."""
    return steps | {Step(7, 0 if step.alter > 0 else -1) if step.degree == 7 else step}


def _tokens(suffix: str) -> list[tuple[str, str]] | None:
    """(kind, text) of each word, or None if something is left over."""
    if weimar := _WEIMAR.fullmatch(suffix):
        suffix = weimar[1] + re.sub(r"(9|11|13)([b#]?)", r"(\2\1)", weimar[2])
    suffix = _SIGN_AFTER.sub(
        lambda step: f"({'#' if step[2] in '#+' else 'b'}{step[1]})", _WORDS.get(suffix.lower(), suffix)
    )
    suffix = re.sub(r"add ?\(+([^()]*)\)+", r"add\1", suffix)
    tokens, at = [], 0
    while at < len(suffix):
        match = _TOKEN.match(suffix, at)
        if match is None or match.lastgroup is None:
            return None
        if match.lastgroup != "gap":
            tokens.append((match.lastgroup, match[match.lastgroup].lower()))
        at = match.end()
    return tokens


def _stack(top: int, seventh: Step, minor: bool) -> set[Step]:
    """The thirds from the seventh up to `top`. A 13th chord has the 11th only if it is minor."""
    return {seventh} | {Step(d) for d in (9, 11, 13) if d <= top and (d != 11 or top == 11 or minor)}


@lru_cache(maxsize=1024)
def read_steps(suffix: str) -> Steps | None:
    """The steps that a suffix in plain signs (b, #, -, Δ, ø, °) names, or None if it is not one."""
    tokens = _tokens(suffix)
    if tokens is None:
        return None
    kinds = [kind for kind, _ in tokens]
    numbers = [int(text) for kind, text in tokens if kind == "number"]
    triads = [kind for kind in kinds if kind in _TRIADS]
    majors = kinds.count("major") + kinds.count("delta")
    if majors > 1 or len(set(numbers)) < len(numbers) or (len(triads) > 1 and triads != ["minor", "augmented"]):
        return None
    if numbers == [5] and len(kinds) == 1:
        return spelled_steps("1 5")
    if 5 in numbers and "augmented" not in kinds and "diminished" not in kinds:
        return None
    if suffix.startswith("(") and kinds[:1] == ["number"] and 7 not in numbers:
        return _MAJOR | set(map(Step, numbers)) if set(kinds) == {"number"} else None
    steps = _TRIADS[triads[0]] if triads else _MAJOR
    if len(triads) > 1:
        steps = altered(steps, Step(5, 1))
    if "delta" in kinds or "dominant" in kinds or (majors and triads and not numbers):
        numbers = numbers or [7]
    seventh = Step(7, 0 if majors else -2 if triads == ["diminished"] else -1)
    top = 7 if 7 in numbers else numbers[0] if numbers else 0
    if top >= 7:
        steps |= _stack(top, seventh, Step(3, -1) in steps)
    steps |= {Step(number) for number in numbers if number not in (5, 7)}
    if 4 in numbers and not triads:
        steps = without(steps, 3)
    if "altered" in kinds:
        steps = steps - spelled_steps("5 9 13") | {step for step in _ALTERED if step.degree not in (3, 7)}
        steps |= set() if any(step.degree == 7 for step in steps) else {Step(7, -1)}
    return _modified(steps, tokens)


def _modified(steps: Steps, tokens: list[tuple[str, str]]) -> Steps:
    for kind, text in tokens:
        if kind == "suspended":
            steps = without(steps, 3) | {Step(int(degree)) for degree in text[3:] or "4"}
        elif kind == "alter":
            steps = altered(steps, _signed_step(text))
        elif kind == "remove":
            steps = without(steps, 1 if "root" in text else _signed_step(text).degree)
        elif kind == "add":
            steps = added(steps, Step(7, 1) if re.search("[mδ^]", text) else _signed_step(text))
    return steps


def _base_name(steps: Steps) -> str:
    """The longest usual name that the steps fill."""

    def has(text: str) -> bool:
        return spelled_steps(text) <= steps

    degrees = {step.degree for step in steps}
    minor = has("b3") and not has("3")
    sus = "" if 3 in degrees else "sus4" if has("4") else "sus2" if has("2") else ""
    top = 9 if has("9") else 7
    if 9 in degrees and has("11"):
        top = 11
    if 9 in degrees and has("13") and (11 in degrees or not minor):
        top = 13
    if steps == spelled_steps("1 5"):
        return "5"
    if steps >= _ALTERED and not has("5"):
        return "7alt"
    if has("bb7"):
        return f"dim{top}"
    if minor and has("b5") and not has("5") and not has("b7"):
        return f"dim(maj{top})" if has("7") else "dim"
    if has("b7"):
        return f"{'m' * minor}{top}{sus}"
    if has("7"):
        return f"m(maj{top})" if minor else f"maj{top}{sus}"
    if has("6"):
        return f"{'m' * minor}6{'/9' * has('9')}{sus}"
    return "aug" if has("3 #5") and not has("5") and not has("b5") else "m" * minor + sus


def suffix_of(steps: Steps) -> str:
    """The usual spelling, which `read_steps` reads back to the same steps."""
    base = _base_name(steps)
    implied = read_steps(base)
    assert implied is not None
    alterations, removals, additions = "", "", ""
    for step in sorted(steps - implied):
        if step.alter and step.degree not in (3, 7) and Step(step.degree) not in steps:
            alterations += str(step)
            implied = altered(implied, step)
    for degree in sorted({step.degree for step in implied - steps}):
        removals += f"no{degree}"
        implied = without(implied, degree)
    for step in sorted(steps - implied):
        additions += f"add{step}" if step.degree != 7 else "add7" if step.alter else "addmaj7"
    return base + (f"({alterations})" if alterations and not base else alterations) + removals + additions
