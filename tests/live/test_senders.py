"""Peers and clocks that must not be followed, and a stall, over real ports."""

import signal
import subprocess
import sys
from time import perf_counter

import pytest

from tests.rig.running import until
from tests.support import needs, plug_in

pytest.importorskip("rtmidi", reason="the ALSA library is not installed")
from tests.rig.studio import Keyboard, Synth, sleep_until

START, STOP = (0xFA,), (0xFC,)
NEIGHBOUR = "from tests.rig.studio import link_peer; print(flush=True); input(); link = link_peer(97); input()"


def test_a_peer_on_another_computer_is_offered_under_auto_and_followed_under_link(studio):
    """The other computer is a second namespace, whose only cable leads to this test's."""
    needs("nsenter")
    command = ["unshare", "--net", sys.executable, "-c", NEIGHBOUR]
    neighbour = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)
    neighbour.stdout.readline()
    if subprocess.run(f"ip link add here type veth peer name there netns {neighbour.pid}".split()).returncode:
        pytest.skip("this kernel has no virtual Ethernet")
    for enter, end, host in (("", "here", 1), (f"nsenter -n -t {neighbour.pid}", "there", 2)):
        for step in (f"address add 192.0.2.{host}/24 dev {end}", f"link set {end} up"):
            subprocess.run(f"{enter} ip {step}".split(), check=True)
    neighbour.stdin.write(b"\n")
    wary = studio.miles().says("another computer (192.0.2.2)")
    studio.miles("--sync", "link").says("1 peer")
    assert "1 peer" not in wary.output


def test_a_pianos_clock_sets_no_tempo_and_a_daws_on_top_of_it_is_refused(studio):
    bridge = studio.miles("ballad", "--start-on-note")
    piano, daw, now = Keyboard(), Keyboard(name="DAW"), perf_counter()
    piano.perform([*piano.roll(now, 16, 120), (now + 1, (0x90, 60, 80)), (now + 1.2, (0x80, 60, 0))])
    daw.perform(daw.roll(now + 2, 16, 160, START))
    bridge.says("Two devices").end(signal.SIGTERM)
    first, *later = (tempo.bpm for tempo in bridge.takes()[0].tempos)
    assert first == pytest.approx(66, abs=0.01)
    assert max(later, default=0) < 165


def test_after_a_stall_under_midi_clock_it_rejoins_at_the_daws_bar(studio):
    bridge = studio.miles("--partner", plug_in("Quarters"), "--trade", 1)
    daw, synth, start = Keyboard(), Synth(), perf_counter() + 0.2
    daw.perform(daw.roll(start, 80, 240, START))
    sleep_until(start + 3)
    timing = bridge.child("timing")
    timing.suspend()
    sleep_until(start + 6.6)
    timing.resume()
    sleep_until(start + 10.5)
    beats = until(lambda: [4 * (stamp - start) for stamp, _ in synth.presses() if stamp > start + 10.5][3:])
    assert [round(beat) % 8 for beat in beats[:1]] == [7]
    assert abs(beats[0] - round(beats[0])) < 0.25
