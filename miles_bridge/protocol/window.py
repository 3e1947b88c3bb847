"""What passes between the session and its window, besides the engine's events."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Protocol

from miles_bridge.music.chart import Chart
from miles_bridge.protocol.events import FeedEvent
from miles_bridge.protocol.practice import PracticeCommand, PracticeUpdate
from miles_bridge.protocol.settings import Action, Mappable, Settings
from miles_bridge.protocol.sound import SoundState


@dataclass(frozen=True, slots=True)
class Act:
    action: Action


@dataclass(frozen=True, slots=True)
class Configure:
    """New values for fields of `Settings`. The session answers with the settings in force."""

    changes: dict[str, object]


@dataclass(frozen=True, slots=True)
class OpenTune:
    """`source` is a bundled tune's name, a path, an iReal link or chords. A playlist's songs join the `Tunes`."""

    source: str
    song: str | None = None


@dataclass(frozen=True, slots=True)
class LoopBars:
    """Play only a passage of the loaded tune: its first and last written bars. None is the whole tune again."""

    written: tuple[int, int] | None


@dataclass(frozen=True, slots=True)
class LoopSelection:
    """As `LoopBars`, with the bars counted from 0 through the `Loaded` chart, which tells repeated bars apart."""

    first: int
    last: int


@dataclass(frozen=True, slots=True)
class CorrectChord:
    """Other chords, or none, for the one on `beat` of a bar of the `Loaded` chart."""

    form_bar: int
    beat: float
    text: str
    semitones: int = 0
    """How far above the chart's key they were typed, since a routine may have moved it."""


@dataclass(frozen=True, slots=True)
class UndoCorrections:
    pass


@dataclass(frozen=True, slots=True)
class SaveChart:
    """Write the whole tune, as corrected and in the present key. The suffix chooses text or MusicXML."""

    path: str


@dataclass(frozen=True, slots=True)
class KeyPress:
    """A computer key or a key on the screen, played as if on a MIDI keyboard. Velocity 0 releases it."""

    pitch: int
    velocity: int


@dataclass(frozen=True, slots=True)
class Learn:
    """Map the next CC that arrives; None gives up waiting."""

    control: Mappable | None


@dataclass(frozen=True, slots=True)
class PlayDemo:
    """Start a take with the built-in player."""


@dataclass(frozen=True, slots=True)
class PlayTake:
    path: str
    turn: int = 0
    """Index of the turn to start from."""


@dataclass(frozen=True, slots=True)
class OpenReport:
    """Show a take's report in the browser."""

    path: str


@dataclass(frozen=True, slots=True)
class FormReply:
    name: str
    accepted: bool
    ratings: tuple[int, ...] = ()
    comment: str = ""


Command = (
    Act
    | Configure
    | OpenTune
    | LoopBars
    | LoopSelection
    | CorrectChord
    | UndoCorrections
    | SaveChart
    | KeyPress
    | Learn
    | PlayDemo
    | PlayTake
    | OpenReport
    | FormReply
    | PracticeCommand
)


@dataclass(frozen=True, slots=True)
class Loaded:
    """The chart that the next take will use."""

    chart: Chart
    passage: tuple[int, int] | None = None
    """Its first and last written bars, if it is only a part of the tune."""
    corrected: bool = False


@dataclass(frozen=True, slots=True)
class TuneEntry:
    title: str
    source: str
    song: str | None = None


@dataclass(frozen=True, slots=True)
class Tunes:
    """The bundled tunes, then the songs of recent playlists."""

    entries: tuple[TuneEntry, ...]
    playlist: str = ""
    """The source that has just been opened, if the user must now choose one of its songs."""
    suffixes: tuple[str, ...] = ()
    """Those of the files that MILES opens."""


@dataclass(frozen=True, slots=True)
class Partners:
    summaries: dict[str, str]
    thesis: tuple[str, ...] = ()
    """Those of them that come from the thesis."""


@dataclass(frozen=True, slots=True)
class Ports:
    """Other programs' ports, and the names of MILES's own."""

    inputs: tuple[str, ...] = ()
    outputs: tuple[str, ...] = ()
    own_in: str = "MILES In"
    own_out: str = "MILES Out"
    wires: tuple[tuple[str, str], ...] = ()
    """What is connected to MILES's own ports, as ("in", "out", "band" or "chords", the other port)."""
    keyboards: tuple[str, ...] = ()
    """The inputs that MILES has opened, by the names that people know them by."""
    offered: tuple[str, ...] = ()
    """Keyboards that are left closed, because opening one could take it from the DAW."""
    daw: bool = False
    """Whether a DAW is there."""


@dataclass(frozen=True, slots=True)
class TakeEntry:
    path: str
    title: str
    started: str
    partner: str
    length_s: float
    turns: tuple[str, ...]
    """A label for each turn."""
    key: str = ""
    tempo_bpm: float = 120.0
    name: str = ""
    """The user's, if it has been renamed."""
    starred: bool = False


@dataclass(frozen=True, slots=True)
class Takes:
    """All takes, newest first."""

    entries: tuple[TakeEntry, ...]
    saved: str = ""
    """The path of a take that has just been saved."""


@dataclass(frozen=True, slots=True)
class Form:
    """Questions to put to the user, who answers with a `FormReply`. It is shown in place of the music."""

    name: str
    title: str
    text: str = ""
    statements: tuple[str, ...] = ()
    """Each is rated from 1 (strongly disagree) to 5 (strongly agree); accepting needs them all."""
    comment_label: str = ""
    """Empty for no comment box."""
    accept_label: str = "Save"
    decline_label: str = ""
    """Empty if the form cannot be declined."""


@dataclass(frozen=True, slots=True)
class Blind:
    """A study is running: show `caption`, and nothing that names or changes the partner, the tune or the trade."""

    caption: str


@dataclass(frozen=True, slots=True)
class Watching:
    """The session is a demo or a replay, in which nobody plays."""


Update = (
    FeedEvent
    | Settings
    | Loaded
    | Tunes
    | Partners
    | Ports
    | Takes
    | Form
    | Blind
    | Watching
    | SoundState
    | PracticeUpdate
)


class SessionConnection(Protocol):
    """The window's end of its connection to the session. No call blocks."""

    def fileno(self) -> int:
        """A socket that is readable when `receive` has something."""
        ...

    @property
    def backlog_bytes(self) -> int:
        """What the socket could not take yet. `receive` sends more of it."""
        ...

    def receive(self) -> list[Update]:
        """What has arrived, perhaps nothing. Raises EOFError once the session has gone."""
        ...

    def send(self, message: Command) -> None: ...
