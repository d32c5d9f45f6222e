"""A source becomes bytes, and the bytes tell which format they are in."""

import codecs
import gzip
import io
import os
import re
import zipfile
import zlib
from pathlib import Path
from typing import BinaryIO, TypeAlias

from geonmf.errors import InputError
from geonmf.files.dialects import standard_form
from geonmf.files.limits import Limits
from geonmf.graph.ambiguity import ChoiceNeeded

Source: TypeAlias = str | os.PathLike[str] | bytes | BinaryIO

HEAD_BYTES = 1 << 16
BINARY_FORMATS = ("xlsx", "npz", "MATLAB", "XML")  # XML declares its own encoding

_BYTE_ORDER_MARKS = {codecs.BOM_UTF8: "utf-8", b"\xff\xfe": "utf-16", b"\xfe\xff": "utf-16"}
_UNREADABLE = {
    rb"%PDF": "a PDF document",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "an image",
    rb"\x80[\x02-\x05]": "a Python pickle, which could run code and is never opened",
    rb"\xd0\xcf\x11\xe0": "an old or password-protected Office file (save it as plain .xlsx)",
    rb"\x89HDF|MATLAB 7\.3": "an HDF5 file (in MATLAB, save it with -v7)",
    rb"\x93NUMPY": "a single NumPy array (save it with numpy.savez)",
    rb"PAR1.*\x00": "a Parquet file (save it as CSV)",
    rb"BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x1f\x8b|.{257}ustar[\x00 ]": "an archive (unpack it)",
    rb"version https://git-lfs": "a Git LFS pointer, not the data that it points to",
}
_OTHER_GRAPH_FORMATS = {
    "Graphviz": rb'(?:\s|/\*.*\*/|//.*)*+(?:strict )?(?:di)?graph(?:[ \w"]*\s\{|[ \w"]*\{\s)',
    "multiline adjacency list": rb"(?:#.*\n)*\S+ \d+\r?\n\S+ \{['}]",
    "DIMACS": rb"(?:\s|c\b.*)*+p +(?:edges?|col|sp|max|min|asn|tw|cnf)[ \t]+\d+[ \t]+\d",
    "TGF": rb"(?:\d+(?: +[^\d\s].*)?\r?\n)++#\r?\n\d+ +\d",
    "GDF": rb"nodedef>",
    "VNA": rb"(?i)\s*\*(?:node|tie) (?:data|properties)",
    "LEDA": rb"(?:\s|#.*)*+LEDA\.GRAPH",
    "Tulip": rb'\(tlp "',
    "graph6 or sparse6": rb">>(?:graph|sparse)6<<",
}
# Tried in order. A name such as <a> or [x] at the start of an edge list must match none of them.
_SIGNATURES = {
    "MATLAB": rb"MATLAB 5\.0 MAT",
    "XML": rb"\s*<(?:\?xml|!--|!doctype|(?:graphml|gexf|html)[\s>])",
    "Matrix Market": rb"\s*%%?MatrixMarket",
    "Pajek": rb"(?:\s|[%#][^\r\n]*+)*+\*(?:vertices|network)\s",
    "UCINET DL": rb"\s*dl[\s,]+(?:n[rcm]?[ =]+\d+\b|format[ =])",
    "JSON": rb"\s*(?:\{\s*[\"}]|\[\s*[\[{\]])",
    "GML": rb"(?:\s|#[^\r\n]*+|(?!graph\b)\w++\s++(?:\"[^\"]*\"|[\d.]++))*+graph\s*\[",
}
_SUFFIXES = {
    ".gml": "GML",
    ".graphml": "XML",
    ".gexf": "XML",
    ".json": "JSON",
    ".mat": "MATLAB",
    ".npz": "npz",
    ".xlsx": "xlsx",
}


def read_bytes(source: Source, limits: Limits) -> bytes:
    """All of a path, bytes or a binary file, unless that is past the limit."""
    if isinstance(source, str | os.PathLike):
        limits.check("file_bytes", Path(source).stat().st_size)
        with Path(source).open("rb") as stream:
            return read_bytes(stream, limits)
    data = source if isinstance(source, bytes) else _read(source, "file_bytes", limits)
    limits.check("file_bytes", len(data))
    return data


def load(source: Source, name: str | None, encoding: str, limits: Limits) -> tuple[str, bytes]:
    """The format and the unpacked content, which is UTF-8 if the format is one of text."""
    data = read_bytes(source, limits)
    try:
        if data.startswith(b"\x1f\x8b"):
            data = _read(gzip.GzipFile(fileobj=io.BytesIO(data)), "unpacked_bytes", limits)
        if data.startswith(b"PK\x03\x04"):
            return _zip_format(data, limits), data
    except (EOFError, OSError, ValueError, RuntimeError, zlib.error, zipfile.BadZipFile) as error:
        if isinstance(error, InputError):
            raise
        raise InputError(
            f"The compressed file is cut short, or can't be unpacked: {error}."
        ) from None
    for signature, kind in _UNREADABLE.items():
        if re.match(signature, data[:512], re.DOTALL):
            raise InputError(f"This is not a graph file that can be read: it is {kind}.")
    name = name or (source if isinstance(source, str) else str(getattr(source, "name", "")))
    if _format(data, name) not in BINARY_FORMATS:
        data = _as_utf8(data, encoding)
    if not data or data.isspace():
        raise InputError("The file is empty.")
    if (kind := _format(data, name)) == "text" and (other := _other_graph_format(data)):
        raise InputError(
            f"This is a {other} file, a format that is not read. Save the graph as an edge list, "
            "with a line such as a,b for each edge."
        )
    return kind, standard_form(kind, data)


def _read(stream: io.BufferedIOBase | BinaryIO, limit: str, limits: Limits) -> bytes:
    if not hasattr(stream, "read") or not isinstance(stream.read(0), bytes):
        raise InputError(
            f"A source must be a path, bytes or a binary file, not {repr(stream)[:60]}."
        )
    pieces, size = [], 0
    while piece := stream.read(min(1 << 27, getattr(limits, limit) + 1 - size)):
        size += len(piece)
        limits.check(limit, size)
        pieces.append(piece)
    return b"".join(pieces)


def _zip_format(data: bytes, limits: Limits) -> str:
    members = zipfile.ZipFile(io.BytesIO(data)).infolist()
    limits.check("unpacked_bytes", sum(member.file_size for member in members))
    names = [member.filename for member in members]
    if "content.xml" in names:
        raise InputError("This is an OpenDocument file, which is not read: save it as .xlsx.")
    if "xl/workbook.xml" in names:
        return "xlsx"
    if "project.json" in names:
        raise InputError(
            "This is a saved project, not a graph file. Upload it on the app's page “Your "
            "network”, or call geonmf.open_project."
        )
    if all(name.endswith(".npy") for name in names):
        return "npz"
    raise InputError(f"This is a zip archive, of {', '.join(names)[:100]}: unpack it first.")


def _format(data: bytes, name: str) -> str:
    """Content decides. The name only picks the parser that can best say what is wrong."""
    head = data[:HEAD_BYTES].removeprefix(codecs.BOM_UTF8)
    for kind, signature in _SIGNATURES.items():
        if re.match(signature, head, re.IGNORECASE):
            return kind
    return _SUFFIXES.get(Path(name.lower().removesuffix(".gz")).suffix, "text")


def _other_graph_format(data: bytes) -> str | None:
    """A format that has no parser here, and whose lines would be taken for a table's."""
    for kind, signature in _OTHER_GRAPH_FORMATS.items():
        if re.match(signature, data[:HEAD_BYTES]):
            return kind
    return "METIS" if _is_metis(data) else None


def _is_metis(data: bytes) -> bool:
    """METIS has no signature: after "n m", line i lists node i's neighbors, who list i in turn."""
    lines = (line.split() for line in io.BytesIO(data) if not line.startswith(b"%"))
    counts = re.fullmatch(rb"(\d{1,9}) (\d{1,12}) ?([01]{0,3}) ?(\d?)", b" ".join(next(lines, [])))
    if not counts:
        return False
    # There are n more lines, and a few comments. A long edge list has too many in its start.
    n, most = int(counts[1]), int(counts[1]) + 50
    if data.count(b"\n", 0, 20 * most) > most or not n <= data.count(b"\n") <= most:
        return False
    sizes, node_weights, edge_weights = map(int, counts[3].decode().zfill(3))
    start, step = sizes + node_weights * int(counts[4] or 1), 1 + edge_weights
    listed = unanswered = 0
    for node, cells in enumerate(lines, 1):
        for cell in cells[start::step]:
            if not cell.isdigit() or len(cell) > 9 or (neighbor := int(cell)) == node:
                return False
            listed += 1
            unanswered += hash((node, neighbor)) - hash((neighbor, node))
    return listed == 2 * int(counts[2]) > 0 and unanswered == 0


def _as_utf8(data: bytes, encoding: str) -> bytes:
    encoding = next((x for mark, x in _BYTE_ORDER_MARKS.items() if data.startswith(mark)), encoding)
    try:
        if encoding != "utf-8" or not data.isascii():
            data = data.decode(encoding).removeprefix("\ufeff").encode()
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        problem = f"Line {line:,} is not {encoding} text, and an encoding is never guessed."
        readings = {"Excel saved it in Western Europe or the Americas": {"encoding": "cp1252"}}
        raise ChoiceNeeded(problem, readings if encoding == "utf-8" else {}, ["encoding"]) from None
    except LookupError:
        raise InputError(f"There is no text encoding called {encoding!r}.") from None
    if (place := data.find(b"\0")) >= 0:
        line = data.count(b"\n", 0, place) + 1
        problem = f"Line {line:,} holds a NUL byte, so this is not {encoding} text."
        raise ChoiceNeeded(problem, options=["encoding"])
    return data
