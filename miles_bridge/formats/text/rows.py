"""A typed chart's lines in one layout, with "|" for every barline, whatever was typed or left out."""

from __future__ import annotations

import re
from itertools import pairwise, takewhile

from miles_bridge.formats.text.spelling import NUMERALS, could_be_chord
from miles_bridge.music.chords.grammar import chord_or_none

BARLINE = re.compile(r"((?:: ?)?\|+\]?(?: ?:(?! ?\|))?)")
COUNT = r"\(?(?:[x×][ ]?\d{1,4}|\d{1,4}[ ]?(?:[x×]|times)|twice)\)?"

_SIGNS = str.maketrans(
    dict.fromkeys("│¦｜┃∣ǀ𝄀", "|")
    | dict.fromkeys("‖║∥𝄁𝄂", "||")
    | {"𝄆": "|:", "𝄇": ":|", "\u00a0": " "}
    | dict.fromkeys("\ufeff\u200b`", "")
)
_STAND_INS = (r"!", r"(?<![^\s:])[Il]{1,2}(?![^\s:])", r"\\")
_TABLE_RULE = re.compile(r"(?=.*(?:--|:-:))[-|:+ \t]+")
_MARGIN_HEADS = re.compile(r"(?i)section|part|form|bars?|measures?|m\.?|#|line|row|")
_CHORD_HEADS = re.compile(r"(?i)chords?|chord symbols?|harmony|changes|progression")
_BAR_NUMBERS = re.compile(r"(?i)(?:\|{0,3} ?(?:bar |measure |m\.? ?)?\d{1,3} ?(?=\||$)){2,}\|*")
_DIGIT_CHORD = re.compile(r"(?<![^\s|:(])([b#♭♯]?)([1-7])(?![.)x×]| ?times|st|nd|rd|th)")
_HOLD = re.compile(r"[/.%-]+")
_SEPARATOR = re.compile(r"[,;](?![^()]*\))|\s(?:[-–—]+|-?>|→)\s|[–—→]")
_JOINT = re.compile(r"[-~_/,](?=[A-HIV]|[b#]?[iv])")


def joined_chords(word: str) -> list[str]:
    """The chords of a word such as "Gm7-C7", or else just the word."""
    if could_be_chord(word):
        return [word]
    for joint in dict.fromkeys(_JOINT.findall(word)):
        parts = re.split(rf"{joint}(?=[A-HIV]|[b#]?[IViv])", word)
        if all(map(could_be_chord, parts)):
            return parts
    return [word]


def words_in(line: str) -> list[str]:
    """What might be chords."""
    line = re.sub(r"(?<![Nn])[/.]+(?!\S)|\.{2,}", " ", line)
    words = (word.strip(",;:?") for word in re.split(r"[\s|~→–—]+", re.sub(r'"[^"]*"|\[[^\[\]]*\]', " ", line)))
    bare = (word.strip("()") if word.startswith("(") or "(" not in word else word for word in words)
    return [part for word in bare if word and not re.fullmatch(r"[/.%>-]+", word) for part in joined_chords(word)]


def is_mostly_chords(line: str) -> bool:
    words = words_in(line)
    return 2 * sum(map(could_be_chord, words)) > len(words)


def plain_lines(text: str) -> list[str]:
    """Line for line, without Markdown and with plain barlines. Spaces are kept, as they may set bars apart."""
    text = re.sub(r"(?m)^```\w*|\x1b\[[\d;]*m", "", text)
    text = re.sub(r"\r?\n: {1,9}(?=\w)([^\r\n|]*)$", r": \1\n", text.translate(_SIGNS), flags=re.MULTILINE)
    lines = _without_tables([_with_barlines(_without_markdown(line)) for line in text.splitlines()])
    rows = [line for line in lines if "|" in line and not re.match(r"#|\w[\w ]*=|(?i:key|tempo|time|meter)", line)]
    words = [word for row in rows for word in words_in(row)]
    if 2 * sum(_DIGIT_CHORD.match(word) is not None for word in words) > len(words) and not any(
        map(chord_or_none, (word for row in rows for word in words_in(row[row.index("|") :])))
    ):
        numbered = set(rows)
        return [_DIGIT_CHORD.sub(_numeral, line) if line in numbered else line for line in lines]
    return ["" if _BAR_NUMBERS.fullmatch(" ".join(line.split())) and "|" in line else line for line in lines]


def _numeral(digit: re.Match[str]) -> str:
    """Nashville numbers are numerals in another script."""
    return digit[1] + NUMERALS[int(digit[2]) - 1]


def _without_markdown(line: str) -> str:
    line = re.sub(r"<(su[bp])>([^<>]*)</\1>", r"\2", re.sub(r"\s(?:<(su[bp])>[^<>]*</\1>)+", " ", line))
    line = re.sub(r"(?<!\S)([_*])(\w[^_*|]{0,80})\1(?!\S)", r"\2", line)
    return re.sub(r"^(?:[-*•>] (?=[\w|\[])|#{2,6} |% (?=\w+:))|\*\*|<br ?/?>|&nbsp;", " ", line.strip()).strip()


def _with_barlines(line: str) -> str:
    for sign in _STAND_INS:
        barred, count = re.subn(sign, lambda match: "|" * len(match[0]), line)
        if "|" not in line and count >= (1 if sign == "!" else 2):
            words = words_in(barred)
            if 2 * sum(chord_or_none(word) is not None for word in words) > len(words) and words[1:]:
                line = barred
    if "|" not in line and not (re.search(r"[{}]|\[:|:\]", line) and is_mostly_chords(re.sub(r"[][{}]", " ", line))):
        return {"{": "|:", "}": ":|"}.get(line, line)
    line = re.sub(r"\|{0,3} ?(?:\{|\[\|*:) ?\|*", " |: ", line)
    line = re.sub(r"\|{0,3} ?(?:\}|:\|*\]) ?\|*", " :| ", line)
    line = re.sub(r"^[\[(]([^\[\]()|]*\|[^\[\]()]*)[\])]", lambda group: f"|| {group[1].strip('| ')} ||", line.strip())
    return re.sub(r"^\[ (?=[^\]]*$)|\[\||(?<=\s)\]$", "||", line)


def _without_tables(lines: list[str]) -> list[str]:
    """A table's top row may be chords, the name of a section, or headings that say what its columns hold."""
    plain: list[str] = []
    heads: list[str] = []
    for line, following in pairwise([*lines, ""]):
        first, *others = cells = [cell.strip() for cell in line.removeprefix("|").removesuffix("|").split("|")]
        if _TABLE_RULE.fullmatch(line):
            line = ""
        elif "|" not in line:
            heads = []
        elif "|" in following and _TABLE_RULE.fullmatch(following):
            heads = []
            if not any(others) and (not chord_or_none(first) or re.fullmatch(r"[A-G][1-4]?", first)):
                line = first and f"[{first}]"
            elif not is_mostly_chords(line):
                line, heads = "", cells
        elif heads:
            line = _table_row(heads, cells, plain)
        plain.append(line)
    return plain


def _table_row(heads: list[str], cells: list[str], before: list[str]) -> str:
    """Under a heading such as "Chord" only that column is music, and a range of bars beside it holds the chord."""
    margin = list(takewhile(lambda place: _MARGIN_HEADS.fullmatch(heads[place]), range(len(heads) - 1)))
    columns = [place for place, head in enumerate(heads) if _CHORD_HEADS.fullmatch(head)]
    bars = [cell for place, cell in enumerate(cells) if (place in columns if columns else place not in margin)]
    names = [cell for cell in cells[: len(margin)] if cell[:1].isalpha()]
    label = f"[{names[0]}]" if names else ""
    if not any(bars):
        return label
    spans = (re.fullmatch(r"(\d{1,3}) ?[-–] ?(\d{1,3})", cell) for cell in cells[: len(margin)])
    if columns and (span := next(filter(None, spans), None)) and len(bars) == 1:
        count, chords = int(span[2]) - int(span[1]) + 1, words_in(bars[0])
        bars = chords if len(chords) == count else bars * count if len(chords) == 1 else [f"{bars[0]} ({span[0]})"]
    goes_on = columns and next((line for line in reversed(before[-64:]) if line[:1] == "["), "").startswith(label)
    return "|".join(["" if goes_on else label, *bars, ""])


def barred(line: str, beats_in_bar: int, by_spacing: bool) -> str | None:
    """A line of nothing but chords, with barlines put in. Any commas, dashes or wider gaps set bars apart."""
    line, count = re.fullmatch(rf"(?s)(.*?)((?<!\S){COUNT})?", line.strip()).groups("")  # type: ignore[union-attr]
    words = words_in(line)
    if not words or not all(map(could_be_chord, words)) or re.search(r'["\[]', line):
        return None
    cells = re.sub(r"(?<=[^\s/])(?=/+(?:\s|$))", " ", line).split()
    signs = [sign for cell in cells for sign in (cell if _HOLD.fullmatch(cell) else [cell])]
    starts = [word.start() for word in re.finditer(r"\S+", line.expandtabs())]
    if len(signs) % 2 and len(set(signs[1::2])) == 1 and signs[1] in "/-" and len(words) > len(signs) // 2:
        bars = signs[::2]
    elif len(signs) % beats_in_bar == 0 and {"/", "."} & set(signs):
        bars = [" ".join(signs[at : at + beats_in_bar]) for at in range(0, len(signs), beats_in_bar)]
    elif _SEPARATOR.search(line) and not (by_spacing and re.search(r"\w(?:\t|\s\s)\s*\w", line)):
        bars = _SEPARATOR.split(line)
    elif " / " in line:
        bars = line.split(" / ")
    elif by_spacing and re.search(r"\S(?:\t|\s\s)\s*\S", line) and len({b - a for a, b in pairwise(starts)}) > 1:
        bars = re.split(r"\s{2,}|\t", line)
    else:
        bars = joined_chords(cells[0]) if len(cells) == 1 else re.findall(r"(?:[^\s(]|\([^()]*\)?)+", line)
    return f"| {' | '.join(bar.strip() for bar in bars if bar.strip())} | {count}".strip()
