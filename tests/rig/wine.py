"""The Windows wheels, in a Windows Python under Wine. It has no MIDI ports or sound device, and Qt does not start."""

import os
import subprocess
import uuid
from pathlib import Path


def on_drive_z(path):
    return "Z:" + str(path).replace("/", "\\")


class Wine:
    """`machine` is a folder made by build-windows. Commands run in `folder`."""

    def __init__(self, machine, folder):
        self.machine, self.folder, self.started = Path(machine).resolve(), folder, []
        python = self.machine / "Zoë音"
        # A heap at a random address now and then covers a page that Wine needs, and that process cannot start.
        self.command = ["setarch", "--addr-no-randomize", "wine", python / "python.exe"]
        self.environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(folder),
            "LC_ALL": "C.UTF-8",
            "MILES_HOME": on_drive_z(folder / "Zoë 音楽"),
            "WINEPREFIX": str(self.machine / "prefix"),
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe=;ucrtbase=n,b",
            "WINEPATH": f"{on_drive_z(python)};{on_drive_z(python / 'Library' / 'bin')}",
        }

    def start(self, *words):
        streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        self.started.append(subprocess.Popen([*self.command, *words], cwd=self.folder, env=self.environment, **streams))
        return self.started[-1]

    def python(self, *words):
        """What it printed, once it has ended well. Wine's services keep the pipe open, so its end is not waited for."""
        process = self.start(*words)
        status = process.wait(240)
        os.set_blocking(process.stdout.fileno(), False)
        text = (process.stdout.read() or b"").decode(errors="replace")
        assert status == 0, text
        assert "Traceback" not in text, text
        return text

    def miles(self, *words):
        return self.python("-m", "miles_bridge", *words)

    def share(self):
        """A UNC path for the folder. Wine finds it by a link, and not on the network."""
        link = self.machine / "prefix" / "dosdevices" / "unc" / "studio" / uuid.uuid4().hex
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(self.folder)
        return rf"\\studio\{link.name}"

    def close(self):
        for process in self.started:
            process.kill()
            process.wait()
            process.stdout.close()
