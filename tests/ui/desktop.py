"""`miles demo` on a private X server, with real key presses."""

import os
import subprocess
from contextlib import contextmanager

import psutil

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
        self.process = subprocess.Popen([MILES, "demo", *map(str, options)], env=env, stdout=subprocess.DEVNULL)

    def __enter__(self):
        try:
            self.window_id = self.xdotool("search", "--sync", "--onlyvisible", "--name", "^MILES$").split()[0]
            self.xdotool("windowfocus", "--sync", self.window_id)
            self.window = psutil.Process(int(self.xdotool("getwindowpid", self.window_id)))
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *error):
        self.process.terminate()
        self.process.wait(30)

    def xdotool(self, *words):
        return subprocess.check_output(["xdotool", *words], env=self._env, encoding="utf-8", timeout=60)
