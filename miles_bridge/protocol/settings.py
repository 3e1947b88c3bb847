"""Everything that the user can set, from the command line, the window or a pedal."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, Literal, get_type_hints

import msgspec
from msgspec import Meta

from miles_bridge.errors import MilesError
from miles_bridge.music.backing import Part
from miles_bridge.music.bars import Side
from miles_bridge.music.chart import Chart, Style
from miles_bridge.music.exchange import Controls
from miles_bridge.music.notes import FASTEST_BPM, HIGHEST_KEY, LOWEST_KEY, SLOWEST_BPM
from miles_bridge.music.swing import Feel

Sync = Literal["auto", "link", "midi-clock", "internal"]
Action = Literal["start", "stop", "last-chorus", "bar-one", "nudge-back", "nudge-forward", "panic", "next-partner"]
Knob = Literal["armed", "trade", "response", "density", "adventure", "lowest", "highest"]
Mappable = Action | Knob
"""What a MIDI CC can drive."""

DEFAULT_BPM = 120.0
WHOLE_CHORUS = 0
"""As `trade_bars`: each turn is one chorus."""

_Share = Annotated[float, Meta(ge=0, le=1)]
_Pitch = Annotated[int, Meta(ge=LOWEST_KEY, le=HIGHEST_KEY)]
_Latency = Annotated[float, Meta(ge=-100, le=250)]
_USUAL = Controls()


@dataclass(frozen=True)
class Settings:
    """None means: as the chart says, or as suits the situation."""

    tune: str = "blues"
    song: str | None = None
    key: str | None = None
    """A key to move the chart to, such as "Bb"."""
    partner: str = "sideman"
    seed: Annotated[int, Meta(ge=0, le=2**53)] | None = None
    solo: str | None = None
    artist: str | None = None
    response: _Share = _USUAL.response
    density: _Share = _USUAL.density
    adventure: _Share = _USUAL.adventure
    lowest_pitch: _Pitch = _USUAL.lowest_pitch
    highest_pitch: _Pitch = _USUAL.highest_pitch
    feel: Feel | None = None

    trade_bars: Annotated[int, Meta(ge=0, le=256)] = 4
    later_trades: tuple[Annotated[int, Meta(ge=0, le=256)], ...] = ()
    """The trade length of the second chorus, the third, and so on; the last one stays."""
    first: Side = "player"
    key_step: Annotated[int, Meta(ge=-11, le=11)] = 0
    tempo_step_bpm: Annotated[float, Meta(ge=-100, le=100)] = 0.0
    """Semitones and bpm that are added at each new chorus."""
    head_choruses: Annotated[int, Meta(ge=0, le=99)] = 0
    choruses: Annotated[int, Meta(ge=1, le=9999)] | None = None
    """The length of a take, head included."""
    armed: bool = True

    sync: Sync = "auto"
    tempo_bpm: Annotated[float, Meta(ge=SLOWEST_BPM, le=FASTEST_BPM)] | None = None
    count_in_bars: Annotated[int, Meta(ge=0, le=16)] | None = None
    """None: two bars on MILES's own clock, and none under a DAW's."""
    quantum_beats: Annotated[float, Meta(ge=0.5, le=64)] | None = None
    form_start_bar: Annotated[int, Meta(ge=1, le=9999)] = 1
    """The bar of the DAW's project on which the form begins."""
    start_on_note: bool = False
    share_transport: bool = False
    """Whether starting and stopping MILES starts and stops Link peers too."""
    input_latency_ms: _Latency = 0.0
    output_latency_ms: _Latency = 0.0

    midi_api: str | None = None
    in_port: str | None = None
    out_port: str | None = None
    band_port: str | None = None
    """Existing ports to use, by name."""
    band_style: Style | None = None
    muted_parts: tuple[Part, ...] = ()
    cc: dict[Mappable, Annotated[int, Meta(ge=0, le=119)]] = field(default_factory=dict)

    on_top: bool = False
    ask_ratings: bool = False
    hint_seen: bool = False
    recent_files: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.highest_pitch - self.lowest_pitch < 12:
            raise ValueError("the range must span at least an octave")
        if len(set(self.cc.values())) < len(self.cc):
            raise ValueError("one CC is mapped to two controls")

    @property
    def controls(self) -> Controls:
        return Controls(self.response, self.density, self.adventure, self.lowest_pitch, self.highest_pitch)

    @property
    def joins_link(self) -> bool:
        return self.sync in ("auto", "link")

    def tempo_for(self, chart: Chart) -> float:
        """The tempo of MILES's own clock."""
        return min(max(self.tempo_bpm or chart.tempo_bpm or DEFAULT_BPM, SLOWEST_BPM), FASTEST_BPM)

    def changed(self, changes: Mapping[str, object]) -> "Settings":
        """A copy with `changes`, which are checked. An error's first word is the setting at fault, if one is."""
        fields = msgspec.to_builtins(self)
        if unknown := sorted(set(changes) - set(fields)):
            raise MilesError(f"there is no setting called {unknown[0]!r}")
        try:
            return msgspec.convert({**fields, **changes}, Settings)
        except msgspec.ValidationError as error:
            where = re.search(r"\$\.(\w+)", str(error))
            if where is None:
                raise MilesError(str(error)) from None
            wanted = _described(msgspec.inspect.type_info(get_type_hints(Settings, include_extras=True)[where[1]]))
            raise MilesError(f"{where[1]} takes {wanted}, not {changes.get(where[1])!r:.60}") from None


def _described(kind: msgspec.inspect.Type) -> str:
    types = msgspec.inspect
    match kind:
        case types.UnionType(types=options):
            return " or ".join(filter(None, map(_described, options)))
        case types.IntType() | types.FloatType():
            whole = "whole " if isinstance(kind, types.IntType) else ""
            return f"a {whole}number from {kind.ge} to {kind.le}"
        case types.LiteralType(values=values):
            return ", ".join(map(str, values))
        case types.VarTupleType(item_type=item):
            return f"a list ({_described(item)})"
        case types.DictType(key_type=key, value_type=value):
            return f"{_described(value)} for each of {_described(key)}"
    return {types.BoolType: "true or false", types.StrType: "text"}.get(type(kind), "")
