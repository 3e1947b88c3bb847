"""Small MusicXML scores and iReal links, written for the tests."""

from urllib.parse import quote

from miles_bridge.formats.ireal.link import SCRAMBLED

OPEN = '<barline location="left"><repeat direction="forward"/></barline>'
CLOSE = '<barline location="right"><repeat direction="backward"/></barline>'
DOUBLE = '<barline location="right"><bar-style>light-light</bar-style></barline>'
FINAL = '<barline location="right"><bar-style>light-heavy</bar-style></barline>'


def harmony(root, kind="major", text=None, more=""):
    alter = {"": 0, "b": -1, "#": 1}[root[1:]]
    printed = "" if text is None else f' text="{text}"'
    return (
        f"<harmony><root><root-step>{root[0]}</root-step><root-alter> {alter} </root-alter></root>"
        f"<kind{printed}>{kind}</kind>{more}</harmony>"
    )


def degree(value, alter, action="add"):
    return (
        f"<degree><degree-value>{value}</degree-value><degree-alter>{alter}</degree-alter>"
        f"<degree-type>{action}</degree-type></degree>"
    )


def rest(beats=4):
    return f"<note><rest/><duration>{beats * 12:g}</duration></note>"


def note(name, beats=4, more=""):
    pitch = f"<pitch><step>{name[0]}</step><octave>{name[1]}</octave></pitch>"
    return f"<note>{pitch}<duration>{beats * 12:g}</duration>{more}</note>"


def bar(root, *marks, beats=4):
    """A bar of one major chord over a rest."""
    return harmony(root) + "".join(marks) + rest(beats)


def direction(inner, sound=""):
    return f"<direction><direction-type>{inner}</direction-type>{f'<sound {sound}/>' if sound else ''}</direction>"


def words(text):
    return direction(f"<words>{text}</words>")


def mark(text):
    return direction(f"<rehearsal>{text}</rehearsal>")


def ending(numbers, stop=True):
    start = f'<barline location="left"><ending number="{numbers}" type="start"/></barline>'
    return start + (f'<barline location="right"><ending number="{numbers}" type="stop"/></barline>' if stop else "")


def meter(count, unit=4):
    return f"<attributes><time><beats>{count}</beats><beat-type>{unit}</beat-type></time></attributes>"


def part(*bars, attributes="", name="P1"):
    first = f"<attributes><divisions>12</divisions>{attributes}</attributes>{meter(4)}"
    measures = (f'<measure number="{n}">{first if n == 1 else ""}{text}</measure>' for n, text in enumerate(bars, 1))
    return f'<part id="{name}">{"".join(measures)}</part>'


def score(*parts, title="Étude"):
    return (
        f'<score-partwise version="4.0"><work><work-title>{title}</work-title></work>{"".join(parts)}</score-partwise>'
    )


def ireal_song(music, title="Tune", style="Medium Swing", key="C", playing_key="", groove="", tempo=0):
    text = music.replace("   ", "XyQ").replace(" |", "LZ").replace("| x", "Kcl")
    scrambled = ""
    while len(text) > 51:
        a, b, c, d, e, f, g = (
            text[i:j] for i, j in zip((0, 5, 10, 24, 26, 40, 45), (5, 10, 24, 26, 40, 45, 50), strict=True)
        )
        scrambled, text = scrambled + g[::-1] + b + e[::-1] + d + c[::-1] + f + a[::-1], text[50:]
    return f"{title}=Nobody Anne=={style}={key}={playing_key}={SCRAMBLED}{scrambled}{text}={groove}={tempo}=0"


def ireal_link(*songs):
    return "irealb://" + quote("===".join(songs) + ("===My list" if songs[1:] else ""))


def grid(chart):
    """The bars as "Dm7 G7@2 | C", where @ gives the beat of each chord but a bar's first."""
    return " | ".join(
        " ".join(change.chord.symbol + (f"@{change.beat:g}" if change.beat else "") for change in bar.chords)
        for bar in chart.bars
    )


def roots(chart):
    return " ".join(bar.chords[0].chord.symbol for bar in chart.bars)
