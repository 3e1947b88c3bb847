"""ChordPro, put line for line into the words of a typed chart."""

from __future__ import annotations

import re

from miles_bridge.formats.text.chart import check_size, read_text_chart
from miles_bridge.formats.text.rows import is_mostly_chords
from miles_bridge.music.form.marks import Sheet

_DIRECTIVE = re.compile(r"\{ *(?:meta[: ] *)?([\w-]{1,40})(?:[: ] *(.*))?\}")
_SHORT_NAMES = {"t": "title", "st": "subtitle", "c": "comment", "ci": "comment", "cb": "comment"} | {
    f"{edge[0]}o{part[0]}": f"{edge}_of_{part}"
    for edge in ("start", "end")
    for part in ("chorus", "verse", "bridge", "tab", "grid")
}
_FACTS = ("title", "composer", "artist", "key", "time", "tempo", "capo", "transpose", "style", "feel", "form")
_ONLY_PRINT = re.compile(
    r".*(?:font|size|colou?r)|[tc][fs]|subtitle|sort\w+|lyricist|arranger|copyright|album|year|duration|tag|define"
    r"|chord|new_(?:physical_)?page|npp?|col(?:umns?|b|umn_break)?|(?:no_)?grid|n?g|titles|diagrams|image|pagetype|x_.*"
)
_NOT_CHORDS = ("tab", "abc", "ly", "svg", "textblock")
_ASIDE = re.compile(r"(?i)intro|outro|ending|tag|coda|interlude|instrumental|turnaround")
_NEW_SONG = re.compile(r"(?m)^[ \t]*\{(?:new_song|ns)\b[^{}\n]*\}")


def songs_in(text: str) -> list[tuple[str, str]]:
    """The title and text of each."""
    songs = [song for song in _NEW_SONG.split(text) if re.search(r"(?m)^ *[^#\s]", song)] or [text]
    titles = (re.search(r"(?i)\{ *t(?:itle)?[: ]([^{}\n]*)\}", song) for song in songs)
    return [(title[1].strip() if title else "", song) for title, song in zip(titles, songs, strict=True)]


def read_song(text: str) -> Sheet:
    """Grids say how long each chord lasts, so chords over words count only if no grid holds the tune."""
    check_size(text)
    lines: list[str] = []
    sung: list[int] = []
    block, label, has_tune_grid = "", "", False
    for line in map(str.strip, text.splitlines()):
        if directive := _DIRECTIVE.fullmatch(line):
            name, value = _SHORT_NAMES.get(directive[1].lower(), directive[1].lower()), (directive[2] or "").strip()
            if name.startswith(("start_of_", "end_of_")):
                block = name.removeprefix("start_of_") if name.startswith("start") else ""
            line = _directive(name, value)
            label = line if line.startswith("[") or name.startswith("comment") else label
        elif block in _NOT_CHORDS or line.startswith("#") or re.match(r"[^|]*\|+[Ss]\b(?!ol|i)", line):
            line = ""
        elif block == "grid" or ("|" in line and "[" not in line and is_mostly_chords(line)):
            line = _grid_row(line)
            has_tune_grid |= bool(line) and not _ASIDE.search(label + line.partition("|")[0])
        elif "[" in line:
            line = _sung_row(line)
            sung += [len(lines)] * ("|" in line)
        else:
            line = ""
        lines.append(line)
    for index in sung if has_tune_grid else ():
        lines[index] = ""
    sheet = read_text_chart("\n".join(lines))
    if sung:
        outcome = "they are left out for the grids" if has_tune_grid else "each gets one bar; a grid says otherwise"
        sheet.guess(sheet.bars[0], f"chords over words have no lengths, so {outcome}")
    return sheet


def _directive(name: str, value: str) -> str:
    if name in _FACTS:
        return f"{name}: {value}"
    if name == "chorus":
        return "[Chorus]"
    if name.startswith("start_of_"):
        part = name.removeprefix("start_of_")
        named = re.search(r"""label=["']([^"']*)""", value)
        label = named[1] if named else "" if "=" in value else re.sub(r"^[\d+x]+(?: |$)", "", value)
        label = label or part * (part != "grid")
        return f"[{label[:24]}]" if label and part not in _NOT_CHORDS else ""
    if name.startswith("end_of_") or _ONLY_PRINT.fullmatch(name):
        return ""
    if name.startswith("comment") or name == "highlight":
        return _sung_row(value) if "[" in value else value
    return f"{{{name}: {value}}}"


def _grid_row(line: str) -> str:
    """Words in the left margin name the row, "|." ends the piece, and ":|2>" is a second ending."""
    margin, bar, rest = line.partition("|")
    rest = re.sub(r"(?<=\|)(\d)>?", r"\1. ", re.sub(r"\|\.(?=\s*$| \w{3})", "||", bar + rest))
    is_label = bar and margin.strip(" :") and (len(margin.split()) == 1 or not is_mostly_chords(margin))
    return (
        f"[{margin.strip(' :[]')[:24]}] {rest}" if is_label else (margin + rest if bar or not line else f"| {line} |")
    )


def _sung_row(line: str) -> str:
    """The bracketed chords of a line of words, in its own bars if it has barlines. "[*...]" is a remark."""
    marks = [mark.strip("[]") for mark in re.findall(r"\[[^\[\]*][^\[\]]*\]|:?\|+:?", line)]
    if re.fullmatch(r"\[[^\[\]]{4,}\]", line) and not is_mostly_chords(marks[0] if marks else ""):
        return line
    if any("|" in mark for mark in marks):
        return " ".join(marks)
    return f"| {' | '.join(marks)} |" if marks else ""
