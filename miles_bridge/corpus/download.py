"""Fetching the Weimar Jazz Database from its makers."""

from __future__ import annotations

import hashlib
import http.client
import ssl
import urllib.request
from pathlib import Path

from tqdm import tqdm

from miles_bridge.errors import MilesError

WEIMAR_URL = "https://jazzomat.hfm-weimar.de/download/downloads/wjazzd.db"
WEIMAR_SHA256 = "af6a0d9debf042c3581565bd75baad591d32e166cd2ec7298519883de614bf12"
"""Of version 2.1."""
WEIMAR_NOTICE = """\
The Weimar Jazz Database is the work of the Jazzomat Research Project, (c) 2012-2017.
The database is under the Open Database License, https://opendatacommons.org/licenses/odbl/1.0/
and its contents are under the Database Contents License, https://opendatacommons.org/licenses/dbcl/1.0/
Cite: Pfleiderer, Frieler, Abesser, Zaddach and Burkhart (eds.), Inside the Jazzomat, Schott Campus, 2017."""
MAX_BYTES = 200_000_000

_TIMEOUT_S = 30
_BLOCK_BYTES = 1 << 16


def download(url: str, sha256: str, target: Path) -> None:
    """Write the file at `url` to `target`, with a progress bar; refuse it unless it has this checksum."""
    if not url.lower().startswith(("https://", "http://")):
        raise MilesError(f"{url} is not an http or https address; for a file, use 'miles corpus add'")
    import truststore

    digest, received = hashlib.sha256(), 0
    try:
        # Python from python.org has no certificates of its own on macOS, so the system's are used.
        context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        with urllib.request.urlopen(url, timeout=_TIMEOUT_S, context=context) as response, target.open("wb") as file:
            promised = response.length
            with tqdm(total=promised, desc=target.name, unit="B", unit_scale=True) as progress:
                while max(received, promised or 0) <= MAX_BYTES and (block := response.read(_BLOCK_BYTES)):
                    file.write(block)
                    digest.update(block)
                    progress.update(len(block))
                    received += len(block)
    except (OSError, ValueError, http.client.HTTPException) as error:
        raise MilesError(f"{url} could not be downloaded: {error}") from error
    if max(received, promised or 0) > MAX_BYTES:
        raise MilesError(f"{url} is larger than the limit for downloads, {MAX_BYTES // 1_000_000} MB")
    if promised and received < promised:
        raise MilesError(f"the download of {url} broke off after {received:,} of {promised:,} bytes; try again")
    if digest.hexdigest() != sha256.lower():
        raise MilesError(f"{url} has SHA-256 checksum {digest.hexdigest()}, not {sha256}; nothing was added")
