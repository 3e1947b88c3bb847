"""The slow work behind the panels for licks and takes. Only a background process pays for the imports."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from miles_bridge.app.processes.background import report_progress
from miles_bridge.errors import MilesError, reason_for
from miles_bridge.folders import cache_folder
from miles_bridge.formats.files import write_whole
from miles_bridge.licks.clips import licks_midi, write_clip
from miles_bridge.music.lick import Lick
from miles_bridge.protocol.practice import Engraved, Passage, RenderTake, WeakPlaces
from miles_bridge.protocol.settings import Settings
from miles_bridge.takes.file import read_take


def engrave(lick: Lick) -> Engraved:
    """Either of the staff and the clip is still useful without the other."""
    from miles_bridge.licks.staff import staff_of

    staff, clip, trouble = None, "", ""
    try:
        clip = str(write_clip(lick, cache_folder() / "clips"))
    except OSError as error:
        trouble = f"There is no clip to drag: {reason_for(error)}"
    try:
        staff = None if lick.drums else staff_of(lick)
    except MilesError as error:
        trouble = f"There is no notation: {error}"
    return Engraved(lick, staff, clip, trouble)


def export(licks: Sequence[Lick], path: Path) -> None:
    if path.suffix.lower() in (".mid", ".midi"):
        write_whole(path, licks_midi(licks, path.stem))
    elif path.suffix.lower() in (".musicxml", ".xml"):
        from miles_bridge.analysis.notation import passages_musicxml

        if not (lines := [(lick.name, lick.as_take()) for lick in licks if not lick.drums]):
            raise MilesError("a turn on the drums can be exported only as MIDI")
        write_whole(path, passages_musicxml(path.stem, lines, ("", "")))
    else:
        raise MilesError(f"licks are exported as .musicxml or .mid, and not as {path.name}")


def weak_places(path: str) -> WeakPlaces:
    from miles_bridge.analysis.form_fit import weakest_places

    places = weakest_places(read_take(Path(path), band=False))
    return WeakPlaces(path, tuple(Passage(one.first_bar, one.last_bar, one.reason) for one in places))


def render_take(order: RenderTake, settings: Settings) -> None:
    from miles_bridge.sound.render import render

    muted = ("player",) if order.play_along else ()
    render(read_take(Path(order.path)), Path(order.audio_path), settings, muted, report_progress)
