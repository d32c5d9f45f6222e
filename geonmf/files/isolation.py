"""Runs a library's parser in a process of its own, fed through a pipe.

A damaged file can make native code crash, spin, or take all the memory. Here that ends only the
child, and a slow parser holds no lock that the server's other threads need.
"""

import json
import os
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any

from geonmf.errors import InputError
from geonmf.files.limits import Limits

_PROGRAM = Path(__file__).with_name("parsers.py")


def parse_apart(kind: str, data: bytes, part: str | None, limits: Limits) -> tuple[Any, bytes]:
    """What `parsers.py` makes of the data: a description, and the bytes that follow it."""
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
            f"This {kind} file stopped its parser: it is damaged, or it needs more than "
            f"{limits.parser_bytes:,} bytes of memory, which is the limit."
        )
    line, _, rest = child.stdout.partition(b"\n")
    description = json.loads(line)
    if "limit" in description:
        limits.check(description["limit"], description["count"])
    if "error" in description:
        raise InputError(description["error"])
    return description, rest
