"""Running a test where Link's multicast cannot leave: a network namespace that has only loopback."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import needs

_OUTER = "MILES_OUTER_NETWORK"
# JACK's registry in /dev/shm holds eight servers, and a killed one keeps its slot.
# The shell stays on as process 1, where it reaps orphans.
_SET_UP = 'ip link set lo up && mount -t tmpfs shm /dev/shm && "$@"; exit $?'


def _network():
    return str(Path("/proc/self/ns/net").readlink())


def inside():
    return _OUTER in os.environ and os.environ[_OUTER] != _network()


def run_isolated(command, **options):
    """Run a command in new network, mount and process namespaces, so that nothing it starts outlives it."""
    user = [] if os.geteuid() == 0 else ["--map-root-user"]
    unshare = ["unshare", *user, "--net", "--mount", "--pid", "--fork", "--kill-child", "--mount-proc"]
    return subprocess.run(
        [*unshare, "sh", "-c", _SET_UP, "sh", *command], env={**os.environ, _OUTER: _network()}, **options
    )


def rerun_isolated(item):
    """Run one pytest test in a pytest of its own inside the namespace, and take on its outcome."""
    if sys.platform != "linux":
        pytest.skip("Link can be isolated only on Linux")
    needs("unshare", "ip", "jackd", "jack_wait", "jack_connect")
    if run_isolated(["true"], capture_output=True).returncode:
        pytest.skip("this user may not make a network namespace, so Link cannot be isolated")
    quiet = ["-p", "no:cacheprovider", "-p", "no:pytest-qt", "-p", "no:hypothesispytest", "-W", "ignore"]
    command = [sys.executable, "-m", "pytest", "-q", "-rsP", "--tb=short", *quiet, item.nodeid]
    done = run_isolated(command, cwd=item.config.rootpath, capture_output=True, encoding="utf-8", errors="replace")
    if skipped := [line for line in done.stdout.splitlines() if line.startswith("SKIPPED")]:
        pytest.skip(skipped[0].partition(": ")[2])
    if not done.returncode:
        print(done.stdout)
    else:
        pytest.fail(done.stdout[:6000] + done.stderr[-1000:], pytrace=False)
