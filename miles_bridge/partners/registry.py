"""Finding a partner by name: built in, installed as a plug-in, or a class in a file.

Only `load_partner` imports a partner, so listing and checking stay quick and run nobody's code.
"""

from __future__ import annotations

import difflib
import importlib.util
import pkgutil
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple, cast

from miles_bridge.errors import MilesError
from miles_bridge.music.exchange import Partner

DEFAULT_PARTNER = "sideman"
ENTRY_POINT_GROUP = "miles.partners"


class _Listing(NamedTuple):
    summary: str
    load: Callable[[], object]


def _own(target: str, summary: str) -> _Listing:
    return _Listing(summary, partial(pkgutil.resolve_name, f"miles_bridge.partners.{target}"))


_BUILT_IN = {
    "sideman": _own("sideman:Sideman", "develops your motifs with a model of master soloists (the default)"),
    "retrieval": _own("thesis.retrieval:Retrieval", "plays the reference solo's own bars, whatever you play"),
    "note-random": _own("thesis.note_random:NoteRandom", "random notes from each chord's scale"),
    "note-oracle": _own("thesis.note_oracle:NoteOracle", "recombines your notes and the reference solo's"),
    "token-random": _own("thesis.token_random:TokenRandom", "random v1 tokens"),
    "markov-v1": _own("thesis.token_markov:MarkovV1", "a third-order Markov chain over v1 tokens"),
    "markov-v2": _own("thesis.token_markov:MarkovV2", "a variable-order Markov chain over v2 tokens"),
    "oracle-v1": _own("thesis.token_oracle:OracleV1", "a factor oracle over v1 tokens, starting in your phrase"),
    "oracle-v2": _own(
        "thesis.token_oracle:OracleV2", "a factor oracle over runs of v2 tokens; the thesis's best rated"
    ),
    "shuffle": _own("thesis.shuffle:Shuffle", "mirrors, flips and transposes parts of your phrase"),
    "transformer": _own("thesis.token_neural:Transformer", "a small transformer that continues your v1 tokens"),
    "neural-net": _own("thesis.token_neural:NeuralNet", "a tiny feed-forward network over v2 tokens"),
    "noterep-markov": _own(
        "thesis.noterep_markov:NoteRepMarkov", "a Continuator over whole notes that ignores the chords"
    ),
    "replay": _own("thesis.replay:Replay", "plays your phrase back, bent to the new chords"),
}


_MARKOV = ("markov-v1", "markov-v2", "noterep-markov")
_WITH_REFERENCE = ("retrieval", "note-oracle", *_MARKOV, "oracle-v1", "oracle-v2", "neural-net")
_HEEDED_BY = {
    "solo": _WITH_REFERENCE,
    "artist": _WITH_REFERENCE,
    "response": ("sideman",),
    "density": ("sideman",),
    "adventure": ("sideman", *_MARKOV, "transformer", "neural-net"),
}
"""The settings that only some built-in partners use."""


def _plug_ins() -> dict[str, _Listing]:
    from importlib.metadata import entry_points

    found = {}
    for entry in sorted(entry_points(group=ENTRY_POINT_GROUP), key=lambda entry: entry.name):
        if entry.name not in _BUILT_IN:
            package = entry.dist.name if entry.dist else entry.module
            about = " ".join(entry.dist.metadata.get_all("Summary", [])).split() if entry.dist else []
            found[entry.name] = _Listing(" ".join([*about, f"(plug-in from {package})"]), entry.load)
    return found


def _class_in_file(path: Path, class_name: str) -> object:
    spec = importlib.util.spec_from_file_location(f"miles_plug_in_{path.stem}", path)
    assert spec and spec.loader, "a .py file always has a loader"
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    # As for a script, the modules beside the file can be imported; last, so that they hide no others.
    sys.path.append(str(path.resolve().parent))
    spec.loader.exec_module(module)
    if not hasattr(module, class_name):
        raise MilesError(f"{path} has no class {class_name}")
    return getattr(module, class_name)


def _loader(name: str) -> Callable[[], object]:
    if name in _BUILT_IN:
        return _BUILT_IN[name].load
    file, _, class_name = name.rpartition(":")
    if name.endswith(".py") or (file.endswith(".py") and not class_name.isidentifier()):
        raise MilesError(f"partner '{name}' names no class: write it as FILE.py:CLASS")
    if file.endswith(".py"):
        path = Path(file).expanduser()
        if not path.is_file():
            raise MilesError(f"partner file {file} does not exist")
        return partial(_class_in_file, path, class_name)
    plug_ins = _plug_ins()
    if name in plug_ins:
        return plug_ins[name].load
    close = difflib.get_close_matches(name.casefold(), [*_BUILT_IN, *plug_ins], n=1)
    hint = f"did you mean '{close[0]}'?" if close else "'miles partners' lists them"
    raise MilesError(f"there is no partner '{name}': {hint}")


def partners() -> dict[str, str]:
    """Each partner's name and a one-line summary: the default, the thesis's, then the plug-ins."""
    return {name: listing.summary for name, listing in (_BUILT_IN | _plug_ins()).items()}


def is_built_in(name: str) -> bool:
    return name in _BUILT_IN


def heeding(setting: str) -> tuple[str, ...]:
    """The built-in partners on which a setting has an effect."""
    return _HEEDED_BY.get(setting, tuple(_BUILT_IN))


def ignores(name: str, setting: str) -> bool:
    """A plug-in is taken to use every setting."""
    return is_built_in(name) and name not in heeding(setting)


def check_partner(name: str) -> None:
    """Refuse an unknown name or a missing file."""
    _loader(name)


def load_partner(name: str) -> type[Partner]:
    """The class behind a name from `partners`, or behind `file.py:Class`."""
    load = _loader(name)
    try:
        found = load()
    except MilesError:
        raise
    except (Exception, SystemExit) as error:
        raise MilesError(f"partner '{name}' did not load: {type(error).__name__}: {error}") from error
    if not isinstance(found, type) or not callable(getattr(found, "answer", None)):
        raise MilesError(f"partner '{name}' is not a class with an answer method")
    return cast("type[Partner]", found)
