"""Saving to disk without losing what was there."""

import os
import secrets
import shutil
from collections.abc import Iterable, Sequence
from pathlib import Path

from geonmf.errors import InputError


def write_whole(path: str | os.PathLike[str], data: bytes) -> None:
    """Write the file whole or not at all: on any failure, what was at `path` is still there."""
    target = Path(path)
    if target.exists() and not target.is_file():  # a device or a pipe must not be replaced
        target.write_bytes(data)
        return
    target = target.resolve()
    draft = target.with_name(f".{secrets.token_hex(8)}.part")
    try:
        with draft.open("xb") as stream:
            if target.exists():
                shutil.copymode(target, draft)
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        draft.unlink(missing_ok=True)


def check_outputs(outputs: Iterable[Path], inputs: Iterable[Path] = ()) -> None:
    """Before any long work: each output has a folder, and is neither an input nor another one."""
    taken = list(inputs)
    for path in outputs:
        if path.is_dir() or not path.resolve().parent.is_dir():
            raise InputError(
                f"Can't write {str(path)!r}: it is a folder, or its folder is missing."
            )
        for other in taken:
            linked = path.exists() and other.exists() and path.samefile(other)
            if linked or path.resolve() == other.resolve():
                raise InputError(f"Writing {str(path)!r} would overwrite {str(other)!r}.")
        taken.append(path)


def format_of(path: Path, formats: Sequence[str]) -> str:
    """The one of `formats` that the file's name ends in."""
    for format in formats:
        if path.name.lower().endswith(f".{format}"):
            return format
    raise InputError(f"The name {str(path)!r} must end in one of .{', .'.join(formats)}.")
