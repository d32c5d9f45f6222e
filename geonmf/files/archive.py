"""Records as plain data: a zip of one JSON document and the NumPy arrays that it names.

Every field of a record is stored under its name, so a new field needs no change here. Reading
runs no code from the file: it can only make the records that the caller lists.
"""

import io
import json
import zipfile
from collections.abc import Collection, Iterable, Mapping
from dataclasses import fields
from functools import partial
from typing import Any

import numpy as np
from scipy.sparse import coo_array, issparse, triu

from geonmf.errors import InputError
from geonmf.files.limits import Limits

_PLAIN = {str, int, float, bool, type(None)}
CONTAINER_CELLS = 10  # a list or a dict takes about as much memory as this many values


def pack(document: str, version: int, record: object, records: Collection[type]) -> bytes:
    """A zip whose first member, `document`, describes the record. Its bytes hold no date."""
    arrays: list[np.ndarray] = []
    text = json.dumps({"version": version, "content": _encoded(record, arrays, records)}).encode()
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w") as archive:

        def add(name: str, data: bytes) -> None:
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED, compresslevel=1)

        add(document, text)
        for number, array in enumerate(arrays):
            np.save(stream := io.BytesIO(), array, allow_pickle=False)
            add(f"{number}.npy", stream.getvalue())
    return output.getvalue()


def unpack(
    data: bytes, document: str, version: int, records: Iterable[type], limits: Limits
) -> Any:
    """What `pack` was given. Raises InputError past a limit, and other errors for damage."""
    archive = zipfile.ZipFile(io.BytesIO(data))
    members = {member.filename: member for member in archive.infolist()}
    limits.check("unpacked_bytes", sum(member.file_size for member in members.values()))
    kinds = {kind.__name__: kind for kind in records}

    def read(name: str) -> bytes:
        member = members.pop(name)  # once each, or a small file could fill the memory
        with archive.open(member) as stream:
            return stream.read(member.file_size)

    def decoded(value: Any) -> Any:
        match value:
            case list():
                return value if set(map(type, value)) <= _PLAIN else list(map(decoded, value))
            case {"tuple": list(items)}:
                return tuple(decoded(items))
            case {"dict": list(pairs)}:
                return dict(decoded(pairs))
            case {"range": [start, stop, step]}:
                limits.check("nodes", len(range(start, stop, step)))
                return range(start, stop, step)
            case {"array": str(name)}:
                return np.lib.format.read_array(io.BytesIO(read(name)), allow_pickle=False)
            case {"symmetric": int(n), "rows": rows, "columns": columns, "values": values}:
                limits.check("nodes", n)
                limits.check("edges", len(values := decoded(values)))
                upper = coo_array((values, (decoded(rows), decoded(columns))), (n, n)).tocsr()
                return upper + upper.T
            case {"record": str(name), "fields": dict(values)}:
                if unknown := set(values) - {field.name for field in fields(kinds[name])}:
                    raise _too_new(f"its {name} has {min(unknown)[:40]!r}")
                return kinds[name](**{key: decoded(x) for key, x in values.items()})
            case dict():
                raise ValueError(f"an unknown kind of value, {str(list(value))[:60]}")
        return value

    text = read(document)
    containers = text.count(b"[") + text.count(b"{")
    limits.check("cells", text.count(b",") + CONTAINER_CELLS * containers)
    top = json.loads(text)
    if top["version"] > version:
        raise _too_new(f"its format is version {top['version']}, and this one reads {version}")
    return decoded(top["content"])


def _too_new(reason: str) -> InputError:
    return InputError(f"A newer geonmf saved this file: {reason}. Upgrade geonmf to open it.")


def _encoded(value: Any, arrays: list[np.ndarray], records: Collection[type]) -> Any:
    """The value as JSON. What JSON has no form for, such as a date, becomes its text."""
    encoded = partial(_encoded, arrays=arrays, records=records)
    if isinstance(value, np.generic):
        value = value.item()
    if type(value) in _PLAIN:
        return value
    if isinstance(value, np.ndarray):
        if value.dtype.kind not in "biuf":
            return encoded(value.tolist())
        arrays.append(value)
        return {"array": f"{len(arrays) - 1}.npy"}
    if issparse(value):
        upper = triu(value, 1)
        parts = {"rows": upper.row, "columns": upper.col, "values": upper.data}
        return {"symmetric": value.shape[0]} | {x: encoded(parts[x]) for x in parts}
    if isinstance(value, range):
        return {"range": [value.start, value.stop, value.step]}
    if isinstance(value, Mapping):
        return {"dict": [encoded(list(pair)) for pair in value.items()]}
    if isinstance(value, list | tuple):
        plain = set(map(type, value)) <= _PLAIN
        items = list(value) if plain else [encoded(item) for item in value]
        return {"tuple": items} if isinstance(value, tuple) else items
    if type(value) in records:
        stored = {x.name: encoded(getattr(value, x.name)) for x in fields(value)}
        return {"record": type(value).__name__, "fields": stored}
    return str(value)
