"""From the bytes of a score, zipped or not, to its XML tree, within limits."""

from __future__ import annotations

import html
import io
import zipfile
import zlib
from contextlib import suppress
from typing import NoReturn
from xml.etree.ElementTree import Element, SubElement, TreeBuilder
from xml.parsers import expat

from miles_bridge.errors import MilesError

MAX_UNZIPPED_BYTES = 16_000_000
MAX_MEASURES = 50_000
MAX_NESTING = 64
_CONTAINER = "META-INF/container.xml"


def xml_tree(data: bytes) -> Element:
    root = _tree(_unzipped(data) if data.startswith(b"PK") else data)
    level = [root]
    for _ in range(MAX_NESTING):
        level = [child for element in level for child in element]
    if level:
        raise MilesError(f"its XML is nested deeper than the limit of {MAX_NESTING}")
    return root


def zipped_file(data: bytes, name: str) -> bytes:
    """A file that lies beside the score, or nothing."""
    return _unzipped(data, name) if data.startswith(b"PK") else b""


def score_tree(data: bytes) -> Element:
    """Of MusicXML, always partwise."""
    root = xml_tree(data)
    if root.tag == "score-timewise":
        return _partwise(root)
    if root.tag != "score-partwise":
        raise MilesError(f"it is XML but not a MusicXML score: it starts with <{root.tag[:40]}>")
    return root


def number_in(element: Element | None, path: str, default: float = 0.0) -> float:
    """The number that a child element holds, or `default` if it is missing or empty."""
    text = (element.findtext(path) or "").strip() if element is not None else ""
    with suppress(ValueError):
        if abs(number := float(text or default)) < 1e9:
            return number
    raise MilesError(f"<{path.rpartition('/')[2]}> holds {text[:20]!r} where a number belongs")


def _refuse_entity(*_: object) -> NoReturn:
    raise MilesError("it declares XML entities, which MILES does not expand")


def _tree(data: bytes) -> Element:
    builder, parser = TreeBuilder(), expat.ParserCreate()
    parser.buffer_text = True
    # Defaults from a DTD would be copied into every element, which multiplies a file's size as entities do.
    parser.specified_attributes = True
    parser.StartElementHandler = builder.start
    parser.EndElementHandler = builder.end
    parser.CharacterDataHandler = builder.data
    parser.EntityDeclHandler = _refuse_entity
    # MusicXML's DTD, which is not read, names accented letters as HTML does.
    parser.SkippedEntityHandler = lambda name, _: builder.data(html.unescape(f"&{name};"))
    try:
        parser.Parse(data.lstrip(), True)
    except (expat.ExpatError, ValueError, LookupError) as error:
        raise MilesError(f"its XML is broken: {error}") from error
    return builder.close()


def _unzipped(data: bytes, name: str | None = None) -> bytes:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            name = name or _score_name(archive)
            return _member(archive, name) if name in archive.namelist() else b""
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, NotImplementedError, ValueError, OSError) as error:
        raise MilesError(f"it is a damaged or locked zip file: {error}") from error


def _member(archive: zipfile.ZipFile, name: str) -> bytes:
    if archive.getinfo(name).compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise MilesError("it is zipped in a way that MusicXML does not allow")
    with archive.open(name) as member:
        data = member.read(MAX_UNZIPPED_BYTES + 1)
    if len(data) > MAX_UNZIPPED_BYTES:
        raise MilesError(f"unzipped, it is over the limit of {MAX_UNZIPPED_BYTES // 10**6} MB")
    return data


def _score_name(archive: zipfile.ZipFile) -> str:
    """The file that the container names or, as some exporters write a broken container, the first that fits."""
    names = archive.namelist()
    if own := [name for name in names if name.endswith(".mscx") and "/" not in name]:
        return own[0]
    if _CONTAINER in names:
        with suppress(MilesError):
            rootfile = _tree(_member(archive, _CONTAINER)).find(".//rootfile")
            if rootfile is not None and (name := rootfile.get("full-path", "")) in names:
                return name
    for name in names:
        if name.lower().endswith((".xml", ".musicxml")) and not name.startswith(("META-INF", "__MACOSX")):
            return name
    raise MilesError("it is a zip file with no MusicXML score in it")


def _partwise(timewise: Element) -> Element:
    root = Element("score-partwise")
    root.extend(child for child in timewise if child.tag != "measure")
    measures = timewise.findall("measure")
    names = dict.fromkeys(part.get("id", "") for measure in measures for part in measure.iterfind("part"))
    if len(names) * len(measures) > MAX_MEASURES:
        raise MilesError(f"its parts have more than {MAX_MEASURES} bars between them, which is the limit")
    parts = {name: SubElement(root, "part", id=name) for name in names}
    for measure in measures:
        # A part that is missing from a bar rests in it.
        bars = {name: SubElement(part, "measure", measure.attrib) for name, part in parts.items()}
        for part in measure.iterfind("part"):
            bars[part.get("id", "")].extend(part)
    return root
