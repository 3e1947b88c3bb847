"""Stock Firefox, which Playwright cannot drive, over WebDriver BiDi. Import `firefox` and `either_page`."""

import json
import re
import shutil
import subprocess
import time

import pytest
from websockets.sync.client import connect

_PREFERENCES = {
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "media.cubeb.force_mock_context": True,  # Without a sound card, the audio clock would stand still.
}


class FirefoxPage:
    """The few calls of Playwright's page that the tests of both browsers use."""

    def __init__(self, socket):
        self._socket, self._calls, self.faults = socket, 0, []
        self._call("session.new", capabilities={})
        self._call("session.subscribe", events=["log.entryAdded"])
        self._tab = self._call("browsingContext.create", type="tab")["context"]

    def _call(self, method, **params):
        self._calls += 1
        self._socket.send(json.dumps({"id": self._calls, "method": method, "params": params}))
        while (reply := json.loads(self._socket.recv(60))).get("id") != self._calls:
            if reply["params"]["level"] == "error":
                self.faults.append(reply["params"]["text"])
        assert reply["type"] == "success", reply
        return reply["result"]

    def goto(self, url):
        self._call("browsingContext.navigate", context=self._tab, url=url, wait="complete")

    def set_viewport_size(self, size):
        self._call("browsingContext.setViewport", context=self._tab, viewport=size)

    def evaluate(self, expression):
        script = f"JSON.stringify(({expression}) ?? null)"
        found = self._call("script.evaluate", expression=script, target={"context": self._tab}, awaitPromise=False)
        assert found["type"] == "success", found
        return json.loads(found["result"]["value"])

    def click(self, selector):
        element = f"document.querySelector({json.dumps(selector)})"
        self.evaluate(f"{element}.scrollIntoView({{block: 'nearest'}})")
        box = self.evaluate(f"{element}.getBoundingClientRect()")
        middle = {"x": round(box["x"] + box["width"] / 2), "y": round(box["y"] + box["height"] / 2)}
        steps = [{"type": "pointerMove", **middle}, *({"type": f"pointer{way}", "button": 0} for way in ("Down", "Up"))]
        self._call(
            "input.performActions", context=self._tab, actions=[{"type": "pointer", "id": "mouse", "actions": steps}]
        )


def wait_until(page, expression):
    """Playwright's own wait needs `eval`, which the pages forbid."""
    deadline = time.monotonic() + 20
    while not page.evaluate(expression):
        assert time.monotonic() < deadline, expression
        time.sleep(0.02)


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if not program:
        pytest.skip("not installed: firefox")
    profile = tmp_path_factory.mktemp("firefox")
    (profile / "user.js").write_text(
        "".join(f"user_pref({json.dumps(pref)[1:-1]});\n" for pref in _PREFERENCES.items())
    )
    command = [program, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = next(found[0] for line in process.stderr if (found := re.search(r"ws://\S+", line)))
            with connect(f"{address}/session", proxy=None, max_size=None) as socket:
                yield FirefoxPage(socket)
        finally:
            process.terminate()


@pytest.fixture(params=["chromium", "firefox"])
def either_page(request):
    """It needs the fixtures of `tests.browser` too."""
    if request.param == "chromium":
        yield request.getfixturevalue("page")
        return
    tab = request.getfixturevalue("firefox")
    tab.faults.clear()
    tab.set_viewport_size({"width": 1200, "height": 900})
    yield tab
    tab.goto("about:blank")
    assert not tab.faults
