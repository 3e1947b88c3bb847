"""Always against a server of the test's own, on loopback."""

import hashlib
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from miles_bridge.cli.main import main
from miles_bridge.corpus.store import Corpus
from miles_bridge.folders import corpus_folder
from tests.corpus.builders import write_weimar


@pytest.fixture
def download(tmp_path, monkeypatch, capsys):
    """Runs the command on one of the server's paths, and returns its status and output."""
    database = write_weimar(tmp_path / "served.db").read_bytes()
    promised = {"/whole": len(database), "/cut": len(database) + 1, "/huge": 10**10}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200 if self.path in promised else 404)
            self.send_header("Content-Length", promised.get(self.path, 0))
            self.end_headers()
            if self.path in ("/whole", "/cut"):
                self.wfile.write(database)

        def log_message(self, *_):
            pass

    def run(path, checksum=True):
        words = ["--sha256", hashlib.sha256(database).hexdigest().upper()] if checksum else []
        status = main(["corpus", "download", "--url", f"http://127.0.0.1:{server.server_port}{path}", *words])
        return status, *capsys.readouterr()

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield run
        server.shutdown()


def test_it_shows_the_licence_and_progress_and_adds_the_solos(download):
    status, out, err = download("/whole")
    assert status == 0
    assert "Open Database License" in out and "Added 2 solos." in out and "100%" in err
    assert [entry.title for entry in Corpus(corpus_folder()).entries()] == ["First Tune", "Second Tune"]
    assert "already had 2" in download("/whole")[1]


@pytest.mark.parametrize(
    ("path", "checksum", "cause"),
    [("/whole", False, "checksum"), ("/cut", True, "broke off"), ("/huge", True, "200 MB"), ("/gone", True, "404")],
)
def test_a_bad_download_leaves_nothing(download, home, path, checksum, cause):
    status, _, err = download(path, checksum)
    assert status == 1 and cause in err.splitlines()[-1]
    assert not list(home.iterdir())
