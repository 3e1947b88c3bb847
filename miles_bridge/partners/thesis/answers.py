"""What the thesis's partners share: making a line of notes or tokens into the answer to a request."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from miles_bridge.music.exchange import Answer, Request
from miles_bridge.music.notes import TICKS_PER_BEAT, Note, folded, to_ticks
from miles_bridge.music.phrase import Phrase
from miles_bridge.music.swing import offbeat_at
from miles_bridge.partners.thesis.tokens.bars import limited
from miles_bridge.partners.thesis.tokens.pipelines import Pipeline
from miles_bridge.partners.thesis.tokens.vocabulary import BARLINE

BAR_LIMIT = 10
"""The thesis's usual setting of the bar limiter."""


def offbeat_of(request: Request) -> float:
    return offbeat_at(request.tempo_bpm, request.feel)


def temperature_of(request: Request) -> float:
    """For sampling: from 0.5 to 2 as the adventure control rises, and the thesis's 1 in the middle."""
    return float(2 ** (2 * request.controls.adventure - 1))


def heard_tokens(pipeline: Pipeline, phrase: Phrase) -> str:
    """The phrase's tokens; none for silence, from which there is nothing to learn."""
    tokens = pipeline.encode(phrase)
    return tokens if tokens.strip(BARLINE) else ""


def answer_of_notes(request: Request, notes: Iterable[Note], device: str = "") -> Answer:
    """A sorted line, cut to the turn, moved into the asked register and joined to the opening that is under way."""
    lowest, highest = request.controls.lowest_pitch, request.controls.highest_pitch
    line = list(notes)
    octaves = sorted(range(-48, 49, 12), key=abs)
    shift = max(octaves, key=lambda shift: sum(lowest <= note.pitch + shift <= highest for note in line))
    free_tick = to_ticks(max([request.free_from_beats, *(note.end_beats for note in request.opening)]))
    onsets = [to_ticks(note.onset_beats) for note in line]
    last_tick = to_ticks(request.changes.length_beats)
    played = list(request.opening)
    for note, onset, next_onset in zip(line, onsets, [*onsets[1:], last_tick], strict=False):
        end = min(to_ticks(note.end_beats), next_onset, last_tick)
        if free_tick <= onset < end:
            pitch = folded(note.pitch + shift, lowest, highest)
            played.append(Note(onset / TICKS_PER_BEAT, (end - onset) / TICKS_PER_BEAT, pitch, note.velocity))
    return Answer(tuple(played), device)


def answer_of_tokens(request: Request, pipeline: Pipeline, tokens: str, device: str = "") -> Answer:
    return answer_of_notes(request, pipeline.decode(tokens, request.changes, offbeat_of(request)), device)


def answer_of_stream(
    request: Request, pipeline: Pipeline, stream: Iterator[str], limit: int = BAR_LIMIT, device: str = ""
) -> Answer:
    """The turn's worth of a model's tokens, through the bar limiter."""
    tokens = limited(lambda _: next(stream, BARLINE), request.changes.bars, limit)
    return answer_of_tokens(request, pipeline, tokens, device)
