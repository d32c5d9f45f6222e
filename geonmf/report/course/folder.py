"""Writing the site into a folder that may hold an earlier one, and the user's own files.

Each file ends in a comment with a checksum of its name and content. Only a file whose checksum
holds is replaced or removed, so one that the user made, edited or renamed is safe.
"""

from collections.abc import Iterable, Mapping
from hashlib import sha256
from pathlib import Path

from geonmf.errors import InputError
from geonmf.files.writing import write_whole

MAX_FILE_BYTES = 50_000_000  # no larger file is one of the site's, so it need not be read


def check_folder(folder: Path, names: Iterable[str]) -> None:
    """Make the folder. Raise InputError if writing these names would destroy a user's file."""
    for name in names:
        path = folder / name
        if (path.exists() or path.is_symlink()) and not _is_ours(path):
            raise InputError(
                f"Writing the course would overwrite {str(path)!r}, which it did not write or "
                "which has been edited. Move that file, or choose another folder."
            )
    (folder / "frames").mkdir(parents=True, exist_ok=True)


def write_folder(folder: Path, texts: Mapping[str, str]) -> int:
    """Write each text to its path, and remove what is left of an earlier site. Returns bytes."""
    check_folder(folder, texts)
    contents = {folder / name: _signed(Path(name), text.encode()) for name, text in texts.items()}
    for path, content in contents.items():
        write_whole(path, content)
    for path in [*folder.glob("*.html"), *folder.glob("frames/*.js")]:
        if path not in contents and _is_ours(path):
            path.unlink()
    return sum(map(len, contents.values()))


def _signed(path: Path, content: bytes) -> bytes:
    comment = "<!-- {} -->" if path.suffix == ".html" else "/* {} */"
    checksum = sha256(path.name.encode(errors="replace") + content).hexdigest()
    return content + b"\n" + comment.format(f"geonmf course {checksum}").encode()


def _is_ours(path: Path) -> bool:
    if path.is_symlink() or not path.is_file() or path.stat().st_size > MAX_FILE_BYTES:
        return False
    whole = path.read_bytes()
    return whole == _signed(path, whole.rpartition(b"\n")[0])
