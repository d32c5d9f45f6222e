"""Delimited text becomes columns of text, with no guess yet at what they mean."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from geonmf.arrays import Floats
from geonmf.errors import InputError
from geonmf.files.limits import MAX_COLUMNS, Limits

HEAD_ROWS = 50
SEPARATORS = "\t;,| "  # in order of preference
NUMBER = r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?"

_COMMENT = r"[#%](?:[\s#%]|$)|```|sep=.\s*$"  # so #python and %d can be names
_BATCH_CELLS = 200_000

Row = tuple[int, list[str]]  # the line on which it ends, and its cells


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """Rows of equal width. The first may be a header. `format` is "text" or "xlsx"."""

    format: str
    columns: Sequence[pa.ChunkedArray]
    data: bytes  # kept to find the line of a bad value
    separator: str
    first_line: int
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
        rows = _rows(self.data, self.separator, self.first_line)
        line, _ = next(islice(rows, self.skipped + index, None))
        return f"{'Row' if self.format == 'xlsx' else 'Line'} {line:,}"


def read_table(
    data: bytes, limits: Limits, is_header: Callable[[list[str]], bool], format: str = "text"
) -> Table:
    """Split UTF-8 text. Titles are passed over if they stand above a row that `is_header`."""
    if re.match(rb"\S+ [^\r\n{]+ \{('|\})|\S+[ ,]\S+[ ,]\{('|\})", data[:1000]):
        # networkx.write_edgelist ends each line with a dict, of which only the weight matters.
        data = re.sub(rb"(?m)\{(?:'weight': ([^,}\n]+)|[^\n])*+", rb"\1", data)
    separator = "," if format == "xlsx" else _separator(data)
    head = list(islice(_rows(data, separator, 1), HEAD_ROWS))
    if not head:
        raise InputError("The file has no rows of data.")
    start = _table_start(head, is_header)
    notes = []
    if titles := [cells for _, cells in head[:start] if cells[0][:1] not in ("#", "%")]:
        notes.append(f"Rows above the header left out: {len(titles):,}.")
    line, cells = head[start]
    first_line = line - sum(len(re.findall(r"\r\n?|\n", cell)) for cell in cells)
    width = _usual_width(head[start:])
    if width > MAX_COLUMNS:
        raise InputError(f"The table has {width:,} columns; the limit is {MAX_COLUMNS:,}.")
    columns = _plain_columns(data, separator, first_line, width)
    if columns is None:
        columns = _any_columns(_rows(data, separator, first_line, notes), width, limits)
    limits.check("edges", len(columns[0]) - 1)
    columns = [column for column in columns if _has_text(column)]
    return Table(format, columns, data, separator, first_line, notes=tuple(notes))


def _rows(
    data: bytes, separator: str, first_line: int, notes: list[str] | None = None
) -> Iterator[Row]:
    """The rows that hold something. This defines the format; `_plain_columns` is a quicker way."""
    comment, between_rows, comments = re.compile(_COMMENT), True, 0

    def lines() -> Iterator[str]:
        nonlocal between_rows, comments
        text = io.TextIOWrapper(io.BytesIO(data), "utf-8", newline="")
        for line in islice(text, first_line - 1, None):
            if between_rows and comment.match(line):
                line, comments = "", comments + 1
            between_rows = False
            yield line.replace("\t", " ") if separator == " " else line

    reader = csv.reader(lines(), delimiter=separator, skipinitialspace=True, strict=True)
    line = first_line - 1
    try:
        for cells in reader:
            line, between_rows = first_line - 1 + reader.line_num, True
            if "".join(cells).strip():
                yield line, cells[:-1] if separator == " " and not cells[-1] else cells
    except csv.Error as error:
        raise InputError(
            f"Line {line + 1:,} has a stray quotation mark or a very long value, or the file is "
            f"cut short ({error})."
        ) from None
    if comments and notes is not None:
        notes.append(f"Comment lines among the rows left out: {comments:,}.")


def _separator(data: bytes) -> str:
    """The separator that splits the most of the first rows alike."""

    def evenness(separator: str) -> float:
        head: list[Row] = []
        try:
            head.extend(islice(_rows(data, separator, 1), HEAD_ROWS))
        except InputError:
            head.append((0, [""]))
        width = _usual_width(head) if head else 0
        if width < 2:
            return 0
        if all(re.fullmatch(r"\d+\s+\d+(\s+[\d.]+)*", cells[0]) for _, cells in head):
            return 0.01  # "1 2<tab>5" and "1 2 0,5" are split at spaces
        # Names hold spaces far more often than they hold any other separator.
        share = sum(len(cells) == width for _, cells in head) / len(head)
        return share * (0.45 if separator == " " else 1)

    return max(SEPARATORS, key=evenness) if any(map(evenness, SEPARATORS)) else ","


def _usual_width(rows: Sequence[Row]) -> int:
    return Counter(len(cells) for _, cells in rows).most_common(1)[0][0]


def _table_start(head: Sequence[Row], is_header: Callable[[list[str]], bool]) -> int:
    """How many of the first rows are titles, or comments with no space after their mark."""

    def filled(cells: list[str]) -> int:
        return sum(bool(cell.strip()) for cell in cells)

    for index, (line, cells) in enumerate(head):
        if is_header(cells):
            apart = index > 0 and head[index - 1][0] < line - 1
            if apart or all(filled(above) != filled(cells) for _, above in head[:index]):
                return index
    marked = 0
    while marked < len(head) and head[marked][1][0][:1] in ("#", "%"):
        marked += 1
    rest = head[marked:]
    if rest and all(is_number(cells[0]) for _, cells in rest):
        return marked
    width = _usual_width(rest or head)
    return next((index for index in range(marked) if len(head[index][1]) == width), marked)


def _plain_columns(
    data: bytes, separator: str, first_line: int, width: int
) -> list[pa.ChunkedArray] | None:
    """The columns by Arrow's reader, or None if the text has something that only `_rows` knows."""
    start = sum(map(len, islice(io.BytesIO(data), first_line - 1)))
    quoted = data.find(b'"', start) >= 0
    if (
        re.search(rb"\r(?!\n)", data[:start])
        or (separator == " " and data.find(b"\t", start) >= 0)
        or (quoted and data.count(b'"', start) % 2)
    ):
        return None
    names = [str(index) for index in range(width)]
    try:
        columns = pyarrow.csv.read_csv(
            pa.py_buffer(data)[start:],
            pyarrow.csv.ReadOptions(column_names=names, block_size=max(1 << 20, width << 13)),
            pyarrow.csv.ParseOptions(delimiter=separator),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()), check_utf8=False
            ),
        ).columns
    except pa.ArrowInvalid:
        return None

    def holds(column: pa.ChunkedArray, pattern: str) -> bool:
        return bool(pc.any(pc.match_substring_regex(column, pattern)).as_py())

    def has_gaps(column: pa.ChunkedArray) -> bool:
        return bool(pc.min(pc.binary_length(column)).as_py() == 0)

    marked = any(data.find(mark, start) >= 0 for mark in (b"#", b"%", b"`", b"="))
    spaced = separator != " " and any(
        data.find(space, start) >= 0 for space in {b" ", b"\t"} - {separator.encode()}
    )
    odd = (
        any(map(has_gaps, columns if separator == " " else columns[:1]))
        or (marked and holds(columns[0], f"^(?:{_COMMENT})"))
        or (spaced and holds(columns[0], r"^\s*$"))
        or (quoted and any(holds(column, r'["\r\n]') for column in columns))
    )
    return None if odd else columns


def _any_columns(rows: Iterator[Row], width: int, limits: Limits) -> list[pa.ChunkedArray]:
    chunks: list[list[pa.Array]] = [[] for _ in range(width)]
    cells: list[str] = []

    def flush() -> None:
        for index, column in enumerate(chunks):
            column.append(pa.array(cells[index::width], pa.string()))
        cells.clear()

    for count, (line, row) in enumerate(rows):
        if count == 0 and len(row) == width - 1 > 2:  # R gives a matrix's corner no cell
            row = ["", *row]
        elif len(row) != width:
            if len(row) < width or "".join(row[width:]).strip():
                raise InputError(
                    f"Line {line:,} has {len(row):,} values where others have {width:,}: "
                    f"{str(row)[:80]}. It may be a title, the file may be cut short, or a name "
                    "that holds the separator may need quotation marks."
                )
            row = row[:width]
        cells += row
        if len(cells) >= _BATCH_CELLS:
            limits.check("edges", count)
            flush()
    flush()
    return [pa.chunked_array(column) for column in chunks]


def _has_text(column: pa.ChunkedArray) -> bool:
    first = column[0].as_py().strip()
    return bool(first or pc.any(pc.match_substring_regex(column, r"\S")).as_py())


def is_number(text: str) -> bool:
    return re.fullmatch(NUMBER, text.strip().replace(",", ".")) is not None


def numbers(column: pa.ChunkedArray) -> Floats:
    """The cells as numbers, with NaN for those that are none.

    Commas are decimal marks only if no cell has a point, and some comma can't mark thousands.
    """
    try:
        return column.cast(pa.float64()).to_numpy()
    except pa.ArrowInvalid:
        column = pc.utf8_trim_whitespace(column)
    decimal = pc.match_substring_regex(column, r"^\d+,(\d{1,2}|\d{4,})$|^0,\d|,\d+[eE]")
    if pc.any(decimal).as_py() and not pc.any(pc.match_substring(column, ".")).as_py():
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
            "written like 1234.5."
        )
    return values
