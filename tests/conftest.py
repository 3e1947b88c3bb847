import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

WORKERS_PER_CORE, MOST_WORKERS = 2, 8
"""Live tests mostly wait, so more workers than cores pay."""


@pytest.hookimpl(tryfirst=True)
def pytest_cmdline_main(config):
    """The whole suite runs in parallel, unless `-n` says otherwise. Tests that are named run one by one."""
    whole_suite = config.args_source == pytest.Config.ArgsSource.TESTPATHS and not hasattr(config, "workerinput")
    if whole_suite and getattr(config.option, "numprocesses", 0) is None and not config.option.usepdb:
        config.option.numprocesses = min(WORKERS_PER_CORE * os.cpu_count(), MOST_WORKERS)
        config.option.maxschedchunk = 1


def pytest_collection_modifyitems(items):
    """The longest first, so that no worker is left alone with one at the end."""
    items.sort(key=lambda item: (item.path.name != "test_alsa.py", item.path.parent.name != "live"))


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """An empty data and settings folder, so that no test touches the user's own."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("MILES_HOME", str(folder))
    return folder


@pytest.fixture(scope="session")
def data():
    """The outside test data: lead sheets, iReal playlists, takes, ratings and the Weimar solos."""
    folder = os.environ.get("MILES_TEST_DATA")
    if not folder:
        pytest.skip("MILES_TEST_DATA does not name a folder of outside test data")
    return Path(folder).resolve()


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("MILES_NO_SKIPS") and reporter.stats.get("skipped"):
        reporter.write_line("\nMILES_NO_SKIPS is set, so the skipped tests count as failures")
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
