"""A real ALSA sequencer, in a small virtual machine without a network. It shows function, not timing."""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from miles_bridge.takes.file import read_take
from tests.support import needs


def test_a_trade_a_killed_timing_process_and_a_replug_over_alsa(tmp_path, request):
    needs("qemu-system-x86_64")
    if not (machine := os.environ.get("MILES_ALSA_VM")):
        pytest.skip("MILES_ALSA_VM does not name a folder made by tests/rig/build-alsa-vm")
    environment = "HOME=/run/tmp TMPDIR=/run/tmp LANG=C.UTF-8"
    guest = shlex.join([sys.executable, "-m", "tests.live.alsa_guest"])
    (tmp_path / "run").write_text(f"cd {shlex.quote(str(request.config.rootpath))} && {environment} {guest}\n")
    shares = [("/", "host", ",readonly=on,multidevs=remap"), (tmp_path, "job", "")]
    command = [
        *("qemu-system-x86_64", "-accel", "tcg", "-cpu", "max", "-m", "1024", "-nodefaults", "-no-reboot"),
        *("-nic", "none", "-display", "none", "-serial", "stdio"),
        *("-kernel", Path(machine, "kernel"), "-initrd", Path(machine, "initramfs")),
        *("-append", "console=ttyS0 loglevel=1 panic=-1 mitigations=off"),
        *(
            w
            for path, tag, more in shares
            for w in ("-virtfs", f"local,path={path},mount_tag={tag},security_model=none{more}")
        ),
    ]
    subprocess.run(command, stdin=subprocess.DEVNULL, timeout=280, check=True)
    heard = json.loads((tmp_path / "heard.json").read_text())
    take = read_take(next(tmp_path.glob("takes/*.mid")))
    assert (heard["status"], heard["replugged"]) == (0, [60, 62])
    assert [note.pitch for note in take.player_notes] == [60, 62, 64]
    assert heard["pitches"] == [note.pitch for note in take.miles_notes[:4]]
    assert all(note.onset_beats % 8 >= 4 for note in take.miles_notes)
