"""`miles demo` on a private X server, with real key presses."""

import os
import subprocess
from contextlib import contextmanager
from pathlib import Path

import psutil

from miles_bridge.takes.file import read_take
from tests.support import MILES


@contextmanager
def x_server():
    """The environment of a program that is to run on a new Xvfb."""
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1600x1000x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, encoding="ascii") as server:
        try:
            yield {**os.environ, "DISPLAY": f":{server.stdout.readline().strip()}", "QT_QPA_PLATFORM": "xcb"}
        finally:
            server.terminate()


class Demo:
    """The demo, once its window is up and has the keyboard."""

    def __init__(self, env, *options):
        self._env = env
        command = [MILES, "demo", *map(str, options)]
        self.process = subprocess.Popen(command, env=env, stdout=subprocess.PIPE, encoding="utf-8")

    def __enter__(self):
        try:
            self.find_window()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *error):
        self.process.terminate()
        self.process.communicate(timeout=30)

    def find_window(self):
        self.window_id = self.xdotool("search", "--sync", "--onlyvisible", "--name", "^MILES$").split()[0]
        self.xdotool("windowfocus", "--sync", self.window_id)
        self.window = psutil.Process(int(self.xdotool("getwindowpid", self.window_id)))

    def read_until(self, start):
        """The rest of the next line of output that starts so."""
        return next(line for line in self.process.stdout if line.startswith(start)).removeprefix(start).strip()

    def next_take(self):
        return read_take(Path(self.read_until("Saved ")))

    def xdotool(self, *words):
        return subprocess.check_output(["xdotool", *words], env=self._env, encoding="utf-8", timeout=60)
