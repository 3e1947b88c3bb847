"""Keeping time with a DAW."""

from dataclasses import dataclass
from typing import Literal, get_args

from miles_bridge.protocol.settings.declare import RIG, Page, setting
from miles_bridge.protocol.settings.kinds import Choice, Number, Switch, Whole

Sync = Literal["auto", "link", "midi-clock", "internal"]

_CLOCKS = {"auto": "Automatic", "link": "Ableton Link", "midi-clock": "MIDI clock", "internal": "Own clock"}
_LATENCY = Number(-100, 250, "MS")


# fmt: off
@dataclass(frozen=True, kw_only=True)
class SyncPage(Page):
    title = "Sync"
    commands = RIG
    free_in_a_study = True

    sync: Sync = setting(
        "auto", Choice(get_args(Sync), _CLOCKS), "Clock", "what to follow", "--sync", commands=(*RIG, "doctor"))
    quantum_beats: float | None = setting(
        None, Number(0.5, 64, "BEATS", usual=4), "DAW's bar, beats", "the DAW's bar in quarter notes", "--quantum",
        unset="the chart's bar", commands=(*RIG, "doctor"))
    launch_beats: float | None = setting(
        None, Number(0.25, 64, "BEATS", usual=4), "DAW's launch quantization, beats",
        "the grid, in quarter notes, on which the DAW starts under Link", "--launch-quantum",
        unset="one bar", commands=(*RIG, "doctor"))
    form_start_bar: int = setting(
        1, Whole(1, 9999, "BAR"), "Form starts on bar", "the bar of the DAW's project on which the form begins",
        "--form-start", commands=(*RIG, "answer", "analyze"))
    share_transport: bool = setting(
        False, Switch(), "Start and stop Link peers too", "Start and Stop also drive Link peers", "--share-transport")
    input_latency_ms: float = setting(
        0.0, _LATENCY, "Input latency, ms", "how late your notes reach MILES", "--input-latency")
    output_latency_ms: float = setting(
        0.0, _LATENCY, "Output latency, ms", "how early MILES must send", "--output-latency")

    @property
    def joins_link(self) -> bool:
        return self.sync in ("auto", "link")
