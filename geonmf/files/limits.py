"""How much a file may ask of the machine."""

from dataclasses import dataclass

from geonmf.errors import InputError
from geonmf.model.mmsb import MAX_EDGES

MAX_COLUMNS = 20_000
MAX_ROW_LENGTH = 1_000_000


@dataclass(frozen=True)
class Limits:
    """Past any of these a file is refused. The defaults are the library's."""

    file_bytes: int = 8_000_000_000
    unpacked_bytes: int = 8_000_000_000
    nodes: int = 20_000_000
    edges: int = MAX_EDGES  # as listed, before repeats are merged
    cells: int = 4_000_000_000  # of a table
    parser_bytes: int = 32_000_000_000  # memory of the process that parses all but text tables
    parser_seconds: int = 3600

    def check(self, name: str, count: int) -> None:
        """Raise if `count` is past the limit called `name`."""
        if count > (limit := getattr(self, name)):
            unit = {"file_bytes": "bytes", "unpacked_bytes": "bytes once unpacked"}.get(name, name)
            raise InputError(f"The file has more than {limit:,} {unit}, which is the limit.")


LIBRARY_LIMITS = Limits()
APP_LIMITS = Limits(
    file_bytes=50_000_000,
    unpacked_bytes=150_000_000,
    nodes=500_000,
    edges=5_000_000,
    cells=30_000_000,
    parser_bytes=1_500_000_000,
    parser_seconds=60,
)
