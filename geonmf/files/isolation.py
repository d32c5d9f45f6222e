"""Runs a library's parser in a process of its own, fed through a pipe.

A damaged file can make native code crash, spin, or take all the memory. Here that ends only the
child, and a slow parser holds no lock that the server's other threads need.

The child has one thread, so nothing waits on its standard input while it imports a library. On
Windows, importing SciPy during such a wait never ends.
"""

import json
import os
import re
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any

from geonmf.errors import InputError
from geonmf.files.limits import Limits
from geonmf.graph.ambiguity import ChoiceNeeded

_PROGRAM = Path(__file__).with_name("parsers.py")


def parse_apart(kind: str, data: bytes, part: str | None, limits: Limits) -> tuple[Any, bytes]:
    """What `parsers.py` makes of the data: a description, and the bytes that follow it."""
    if kind == "Pajek" and (count := re.search(rb"(?im)^\s*\*vertices\s+(\d{1,99})", data)):
        limits.check("nodes", int(count[1]))  # igraph would take the memory for them first
    request = json.dumps({"kind": kind, "part": part, "limits": asdict(limits)})
    try:
        child = subprocess.run(
            [sys.executable, "-P", str(_PROGRAM), request],
            input=data,
            capture_output=True,
            timeout=limits.parser_seconds,
            env={**os.environ, "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"},
            check=False,
        )
    except subprocess.TimeoutExpired:
        raise InputError(
            f"Reading this {kind} file took more than {limits.parser_seconds:,} seconds, which is "
            "the limit. An edge list is far quicker to read."
        ) from None
    if child.returncode:
        raise InputError(
            f"This {kind} file stopped its parser: it may need more than "
            f"{limits.parser_bytes:,} bytes of memory, which is the limit."
        )
    line, _, rest = child.stdout.partition(b"\n")
    description = json.loads(line)
    if "limit" in description:
        limits.check(description["limit"], description["count"])
    if parts := description.get("choose"):
        readings = {f"it is the matrix {name!r}": {"part": name} for name in parts}
        raise ChoiceNeeded("The file has several matrices.", readings)
    if "error" in description:
        raise InputError(description["error"])
    return description, rest
