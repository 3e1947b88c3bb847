"""The practice commands with their real background processes."""

import os
import time
from functools import partial

import pytest
import soundfile

from miles_bridge.app.loop import Loop
from miles_bridge.app.practice import Practice
from miles_bridge.app.processes.background import BackgroundProcess
from miles_bridge.app.user_interface import UserInterface
from miles_bridge.protocol.practice import CancelRender, Rendering, RenderTake
from miles_bridge.takes.file import take_bytes
from tests.takes.builders import changing_take


def run_until(loop, done):
    limit = time.monotonic() + 120
    while not done():
        assert time.monotonic() < limit
        loop.run_once()


def test_a_job_that_fails_dies_or_hangs_is_reported_and_the_next_one_runs():
    loop, process, results = Loop(), BackgroundProcess(limit_s=60), []
    loop.watch(process, process.poll)
    for job in (partial(open, "no such file"), partial(os._exit, 1), os.getpid):
        process.run(job, results.append, lambda error: results.append(str(error)))
    run_until(loop, lambda: len(results) == 3)
    process._limit_s = 0.1
    process.run(partial(time.sleep, 100), results.append, lambda error: results.append(str(error)))
    run_until(loop, lambda: len(results) == 4)
    assert "no such file" in results[0] and "stopped" in results[1] and "took over" in results[3]
    assert (results[2] != os.getpid(), process.channel) == (True, None)


@pytest.mark.parametrize("cancelled", [False, True])
def test_a_take_is_rendered_with_progress_or_cancelled_without_a_trace(tmp_path, cancelled):
    loop, ui, shown = Loop(), UserInterface(window=False), []
    ui.show = lambda *updates: shown.extend(updates)
    practice = Practice(loop, ui, None, None)
    (tmp_path / "take.mid").write_bytes(take_bytes(changing_take()))
    practice.obey(RenderTake(str(tmp_path / "take.mid"), str(tmp_path / "out.wav"), play_along=True))
    if cancelled:
        practice.obey(CancelRender())
    run_until(loop, lambda: Rendering(None) in shown)
    practice.close()
    assert {path.name for path in tmp_path.iterdir()} == {"take.mid", *["out.wav"] * (not cancelled)}
    if not cancelled:
        assert soundfile.info(tmp_path / "out.wav").duration > 17
        assert any(isinstance(update, Rendering) and update.share for update in shown)
