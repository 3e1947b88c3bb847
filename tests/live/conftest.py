"""A test that takes `studio` runs in a pytest of its own, inside a network namespace."""

import pytest

from tests.rig.isolation import inside, rerun_isolated


@pytest.hookimpl(tryfirst=True)
def pytest_pyfunc_call(pyfuncitem):
    if "studio" in pyfuncitem.fixturenames and not inside():
        rerun_isolated(pyfuncitem)
        return True
    return None


@pytest.fixture
def studio(tmp_path):
    if not inside():
        yield None
        return
    from tests.rig.studio import Studio

    with Studio(tmp_path) as running:
        yield running
