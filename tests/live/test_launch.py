"""A real Link peer whose quantum is not one bar."""

import pytest

from tests.rig.running import until

pytest.importorskip("rtmidi", reason="the ALSA library is not installed")
from tests.live.test_link_plan import App
from tests.rig.studio import Keyboard, link_peer, start_transport


def start_early_in_the_quantum(peer):
    """Where the peer's next downbeat is not the session's next bar."""
    quantum, peer.quantum = peer.quantum, 16
    until(lambda: 0.1 < peer.phase < 1.5)
    peer.quantum = quantum
    return start_transport(peer)


def test_told_the_peers_quantum_it_starts_on_the_peers_downbeat(studio):
    peer, app = link_peer(900, age_s=0), App()
    app.reaches(900)
    for quantum in (8, 16, 1):
        peer.quantum = quantum
        app.set(launch_beats=quantum)
        app.now()
        bar_one_s = start_early_in_the_quantum(peer)
        until(lambda: app.now().rolling)
        assert app.bar_one_s() == pytest.approx(bar_one_s, abs=0.03)
        peer.playing = False
        until(lambda: not app.now().rolling)


def test_the_doctor_measures_the_shift_and_writes_it_in_a_report_with_no_paths(studio, tmp_path):
    peer = link_peer(300, quantum=8, age_s=0)
    doctor = studio.command("doctor", "--seconds", 8, "--sound", "off", "--report", tmp_path / "report.txt")
    doctor.says("Listening")
    daw = Keyboard()
    until(lambda: peer.num_peers)
    until(lambda: 0.1 < peer.phase < 2.5)
    daw.perform(daw.roll(start_transport(peer), 4, 300, (0xFA,)))
    assert doctor.end() == 1
    report = (tmp_path / "report.txt").read_text(encoding="utf-8")
    assert "fix  Downbeat     The DAW started 4 beats after" in report
    assert "Settings     <path>" in report
    assert str(tmp_path) not in report
    print(report)
