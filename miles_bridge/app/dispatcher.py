"""The engine's other half, for live play, offline play and tests: it records the take and serves the requests."""

from __future__ import annotations

from collections.abc import Callable

from miles_bridge.app.partner_runner import Job, job_for
from miles_bridge.band.band import Band
from miles_bridge.engine.requests import band_request
from miles_bridge.protocol.band import AskBand, BandReply
from miles_bridge.protocol.events import Began, TakeEvent
from miles_bridge.protocol.partner import PartnerOrder, Reply
from miles_bridge.takes.recording import Recording


class Dispatcher:
    """The band answers through `reply` at once. The partner's replies are for whoever runs it to pass on."""

    def __init__(self, reply: Callable[[Reply | BandReply], None], ask_partner: Callable[[Job], None]) -> None:
        self._reply, self._ask_partner = reply, ask_partner
        self.recording: Recording | None = None
        """The latest take, which may have ended."""
        self._band = Band(0)

    def take_in(self, report: object) -> None:
        """Give it all that the engine reports, in order."""
        if isinstance(report, PartnerOrder):
            self._ask_partner(job_for(report, self.recording))
        elif isinstance(report, Began):
            self.recording, self._band = Recording(report), Band(report.seed)
        elif self.recording is None:
            return
        elif isinstance(report, AskBand):
            self._reply(BandReply(report.ticket, self._band.play(band_request(report, self.recording))))
        elif isinstance(report, TakeEvent):
            self.recording.apply(report)
