"""Delimited text becomes columns of text, with no guess yet at what they mean."""

import codecs
import io
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from numpy.typing import NDArray

from geonmf._support.arrays import Floats
from geonmf._support.threads import spread, thread_count
from geonmf._support.words import counted
from geonmf.errors import InputError
from geonmf.files.limits import Limits
from geonmf.files.rows import (
    COMMENT,
    NUMBER,
    Row,
    find_separator,
    head_rows,
    lacks_corner,
    rows,
    table_start,
    text_lines,
    usual_width,
)

_NO_ROW = rf"^(?:{COMMENT}|\s*$)"
_BATCH_CELLS = 200_000


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """Rows of equal width. The first may be a header. `format` is "text" or "xlsx"."""

    format: str
    columns: Sequence[pa.ChunkedArray]
    data: bytes  # kept to find the line of a bad value
    separator: str
    first_line: int
    heading: tuple[str, ...] = ()  # names for the columns, from a comment just above them
    skipped: int = 0  # rows from `first_line` on that are no longer in `columns`
    notes: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.columns[0])

    def row(self, index: int) -> list[str]:
        return [column[index].as_py().strip() for column in self.columns]

    def without_first_row(self) -> Self:
        columns = [column[1:] for column in self.columns]
        return replace(self, columns=columns, skipped=self.skipped + 1)

    def place(self, index: int) -> str:
        """Where a row is in the file, such as "Line 12"."""
        found = rows(self.data, self.separator, self.first_line)
        above = (cells for _, cells in islice(found, self.skipped + index))
        breaks = sum("".join(cells).count("\n") for cells in above)
        line, _ = next(found)
        return f"Row {line - breaks:,}" if self.format == "xlsx" else f"Line {line:,}"


def read_table(
    data: bytes, limits: Limits, is_header: Callable[[list[str]], bool], format: str = "text"
) -> Table:
    """Split UTF-8 text. Titles are passed over if they stand above a row that `is_header`."""
    if len(data) > 2 * limits.edges:  # before the memory is taken; half the lines may be blank
        limits.check("edges", max(data.count(b"\n"), data.count(b"\r")) // 2)
    if re.match(rb"\S+ [^\r\n{]+ \{('|\})|[^\s,]+,[^\s,]+,\{('|\})", data[:1000]):
        # networkx.write_edgelist ends each line with a dict, of which only the weight matters.
        data = re.sub(rb"\{(?:'weight': ([^,}\n]+)|[^\n])*+", rb"\1", data)
    separator = "," if format == "xlsx" else find_separator(data)
    if len(data) > limits.cells:
        limits.check("cells", data.count(separator.encode()))
    head = list(head_rows(data, separator))
    head = head[table_start(head, is_header) :] if head else head
    if not head:
        raise InputError("The file has no rows of data.")
    first_line, first = head[0]
    corner = lacks_corner(head, data)
    width = len(first) + 1 if corner else usual_width(head)
    comments: list[int] = []
    columns = None if corner else _plain_columns(data, separator, first_line, width)
    if columns is None:
        found = rows(data, separator, first_line, comments=comments)
        if corner:
            found = chain([(first_line, ["", *first])], islice(found, 1, None))
        columns = _any_columns(found, width)
    limits.check("edges", len(columns[0]) - 1)
    columns = [column for column in columns if _has_text(column)]

    notes, heading = [], []
    if first_line > 1:
        notes.append(f"Lines of comments or titles above the table left out: {first_line - 1:,}.")
        above = next(islice(text_lines(data), first_line - 2, None))
        heading = re.findall(r"[^\s,;|#%]+", above)
    if comments:
        notes.append(f"Comment lines left out: {len(comments):,}, from line {comments[0]:,} on.")
    heading = heading if len(heading) == len(columns) and is_header(heading) else []
    return Table(format, columns, data, separator, first_line, tuple(heading), notes=tuple(notes))


def _plain_columns(
    data: bytes, separator: str, first_line: int, width: int
) -> list[pa.ChunkedArray] | None:
    """The columns by Arrow's reader, or None if the text has something that only `rows` knows."""
    start = sum(map(len, islice(io.BytesIO(data), first_line - 1)))
    quoted = data.find(b'"', start) >= 0
    if (
        (start and re.search(rb"\r(?!\n)", data[:start]))
        or data.startswith(codecs.BOM_UTF8, start)
        or (separator == " " and data.find(b"\t", start) >= 0)
        or (quoted and data.count(b'"', start, data.rfind(b'"') + 1) % 2)
    ):
        return None
    names = [str(index) for index in range(width)]
    try:
        columns = pyarrow.csv.read_csv(
            pa.py_buffer(data)[start:],
            pyarrow.csv.ReadOptions(
                use_threads=thread_count() > 1,
                block_size=max(1 << 20, width << 13),
                column_names=names,
            ),
            pyarrow.csv.ParseOptions(delimiter=separator),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()), check_utf8=False
            ),
        ).columns
    except pa.ArrowInvalid:
        return None

    odd = (
        any(map(_has_gaps, columns if separator == " " else columns[:1]))
        or (_has_bytes(columns[0], b"#%` \t") and _holds(columns[0], _NO_ROW))
        or (quoted and any(_has_bytes(column, b'"\n\r') for column in columns))
    )
    return None if odd else columns


def _has_gaps(column: pa.ChunkedArray) -> bool:
    return not all(pc.binary_length(chunk).to_numpy().all() for chunk in column.chunks)


def _holds(column: pa.ChunkedArray, pattern: str) -> bool:
    return bool(pc.any(pc.match_substring_regex(column, pattern)).as_py())


def text_bytes(chunk: pa.Array) -> NDArray[np.uint8]:
    """The text of all of a chunk's cells, end to end."""
    _, offsets, text = chunk.buffers()
    start, stop = np.frombuffer(offsets, np.int32)[[chunk.offset, chunk.offset + len(chunk)]]
    return np.frombuffer(text or b"", np.uint8)[start:stop]


def _has_bytes(column: pa.ChunkedArray, wanted: bytes) -> bool:
    texts = (text_bytes(chunk).tobytes() for chunk in column.chunks)
    return any(byte in text for text in texts for byte in wanted)


def _any_columns(found: Iterator[Row], width: int) -> list[pa.ChunkedArray]:
    chunks: list[list[pa.Array]] = [[] for _ in range(width)]
    cells: list[str] = []

    def flush() -> None:
        for index, column in enumerate(chunks):
            column.append(pa.array(cells[index::width], pa.string()))
        cells.clear()

    for line, row in found:
        if len(row) != width:
            if len(row) < width or "".join(row[width:]).strip():
                raise InputError(
                    f"Line {line:,} has {counted(len(row), 'value')} where others have {width:,}: "
                    f"{str(row)[:80]}. It may be a title, the file may be cut short, or a name "
                    "that holds the separator may need quotation marks."
                )
            row = row[:width]
        cells += row
        if len(cells) >= _BATCH_CELLS:
            flush()
    flush()
    return [pa.chunked_array(column) for column in chunks]


def _has_text(column: pa.ChunkedArray) -> bool:
    return bool(column[0].as_py().strip()) or _holds(column, r"[^ \t\r\n]")


def numbers(column: pa.ChunkedArray) -> Floats:
    """The cells as numbers, with NaN for those that are none.

    Commas are decimal marks only if no cell has a point, and some comma can't mark thousands.
    """
    try:
        parts = spread(lambda chunk: chunk.cast(pa.float64()), column.chunks, len(column))
        return pa.chunked_array(parts, pa.float64()).to_numpy()
    except pa.ArrowInvalid:
        column = pc.utf8_trim_whitespace(column)
    if _holds(column, r"^\d+,(\d{1,2}|\d{4,})$|^0,\d|,\d+[eE]") and not _holds(column, r"\."):
        column = pc.replace_substring(column, ",", ".")
    valid = pc.match_substring_regex(column, f"^{NUMBER}$")
    return pc.if_else(valid, column, "nan").cast(pa.float64()).to_numpy()


def checked_amounts(table: Table, index: int, what: str, wanted: Floats | bool = True) -> Floats:
    """A column of finite numbers, zero or above, or an error that names the first bad line."""
    values = numbers(table.columns[index])
    if (bad := ~((values >= 0) & (values < np.inf)) & wanted).any():
        row = int(bad.argmax())
        text = table.columns[index][row].as_py().strip()
        problem = f"has the {what} {text[:40]!r}" if text else f"has no {what}"
        raise InputError(
            f"{table.place(row)} {problem}; each {what} must be a finite number, zero or above, "
            "and the whole column written like 1234.5, with no mark between thousands."
        )
    return values
