"""Saving to disk without losing what was there."""

import os
import secrets
import shutil
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from geonmf.errors import InputError


def write_whole(path: str | os.PathLike[str], data: bytes) -> None:
    """Write a file whole or not at all: on any failure, what was at `path` is still there.

    Parameters
    ----------
    path : str or path
        Where to write. A link is followed, and a file that is replaced keeps its permissions.
    data : bytes
        The file's content.

    Examples
    --------
    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as folder:
    ...     write_whole(f"{folder}/notes.txt", b"all or nothing")
    ...     print(os.listdir(folder))
    ['notes.txt']
    """
    target = Path(path)
    if target.exists() and not target.is_file():  # a device or a pipe must not be replaced
        target.write_bytes(data)
        return
    target = target.resolve()
    draft = _draft_of(target)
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


def write_stdout(data: bytes) -> None:
    """Write all of `data` to standard output, which takes only a part at a time if unbuffered."""
    rest = memoryview(data)
    while rest:
        rest = rest[sys.stdout.buffer.write(rest) :]
    sys.stdout.buffer.flush()


def check_outputs(outputs: Iterable[Path], inputs: Iterable[Path | BinaryIO] = ()) -> None:
    """Refuse, before any long work, an output that can't be written or that is also an input.

    Parameters
    ----------
    outputs : iterable of Path
        The files to be written. No two may be the same.
    inputs : iterable of Path or open file
        An open file, such as standard input, stands for the file that it was redirected from.
    """
    taken = list(inputs)
    for path in outputs:
        if reason := _why_unwritable(path):
            raise InputError(f"Can't write {str(path)!r}: {reason}.")
        for other in taken:
            if _same_file(path, other):
                name = repr(str(other)) if isinstance(other, Path) else "the input"
                raise InputError(f"Writing {str(path)!r} would overwrite {name}.")
        taken.append(path)


def format_of(path: Path, formats: Sequence[str]) -> str:
    """The one of `formats` that the file's name ends in."""
    for format in formats:
        if path.name.lower().endswith(f".{format}"):
            return format
    raise InputError(f"The name {str(path)!r} must end in one of .{', .'.join(formats)}.")


def _why_unwritable(path: Path) -> str | None:
    try:
        if path.is_dir() or not path.resolve().parent.is_dir():
            return "it is a folder, or its folder is missing"
        if path.exists() and not os.access(path, os.W_OK):
            return "it is read-only"
        if path.is_file() or not path.exists():  # `write_whole` will need a new file beside it
            draft = _draft_of(path.resolve())
            draft.touch(exist_ok=False)
            draft.unlink()
    except OSError as error:
        return error.strerror
    return None


def _draft_of(target: Path) -> Path:
    return target.with_name(f".{secrets.token_hex(8)}.part")


def _same_file(path: Path, other: Path | BinaryIO) -> bool:
    if isinstance(other, Path) and path.resolve() == other.resolve():
        return True
    with suppress(OSError):  # one of them is not on disk
        status = other.stat() if isinstance(other, Path) else os.fstat(other.fileno())
        return os.path.samestat(path.stat(), status)
    return False
