"""Delimited text becomes columns of text, with no guess yet at what they mean."""

import codecs
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from geonmf._support.arrays import Floats, Indices, Mask
from geonmf._support.threads import thread_count
from geonmf._support.words import counted
from geonmf.errors import InputError
from geonmf.files import rows
from geonmf.files.limits import MAX_COLUMNS, Limits
from geonmf.files.names import MISSING
from geonmf.graph.column_names import TOTAL

YES = {"true", "t", "yes", "y", "x", "*", "✓", "✔"}
GAPS = MISSING | {"-", "--", "–", "—", ".", "?", "n.a.", "N.A.", "na", "N/a"}
NO = {"false", "f", "no", "n", *map(str.lower, GAPS)}
_BATCH_ROWS = 10_000
_COLON = r":( |$)"


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """Columns of text, in which the first row may be a header. `format` is "text" or "xlsx".

    If the rows differ in length, `widths` has each one's. Short rows are filled with empty cells,
    and the cells of very long rows that lie past the last column are in `overflow`.
    """

    format: str
    columns: Sequence[pa.ChunkedArray]
    data: bytes  # kept to find the line of a bad value
    separator: str
    first_line: int
    widths: Indices | None = None
    overflow: tuple[Indices, pa.Array] | None = None  # rows, and cells
    heading: tuple[str, ...] = ()  # names for the columns, from a comment just above them
    skipped: int = 0  # rows from `first_line` on that are no longer in `columns`
    notes: tuple[str, ...] = ()
    parts: tuple[str, ...] = ()  # a workbook's sheets
    part: str | None = None

    def __len__(self) -> int:
        return len(self.columns[0])

    def row(self, index: int) -> list[str]:
        """The cells of one row."""
        return [column[index].as_py() for column in self.columns]

    def names(self, header: bool) -> list[str]:
        """Distinct names for the columns, made up where the file gives none."""
        names: dict[str, None] = {}
        cells = self.row(0) if header else self.heading or [""] * len(self.columns)
        for index, cell in enumerate(cells, 1):
            name = cell or f"column {index}"
            while name in names:
                name += f" ({index})"
            names[name] = None
        return list(names)

    def body(self, header: bool) -> Self:
        """The rows below the header, if there is one."""
        columns = [column[header:] for column in self.columns]
        return replace(self, columns=columns, skipped=self.skipped + int(header))

    def cells_from(self, index: int) -> tuple[Indices, pa.ChunkedArray]:
        """The filled cells of this column and all later ones, with the row of each."""
        places = np.tile(np.arange(len(self)), len(self.columns) - index)
        chunks = [chunk for column in self.columns[index:] for chunk in column.chunks]
        if self.overflow:
            places = np.append(places, self.overflow[0] - self.skipped)
            chunks.append(self.overflow[1])
        cells = pa.chunked_array(chunks, self.columns[0].type)
        kept = pc.not_equal(cells, "").to_numpy() & (places >= 0) & (places < len(self))
        return places[kept], cells.filter(kept)

    def place(self, index: int) -> str:
        """Where a row is in the file, such as "Line 12"."""
        found = rows.rows(self.data, self.separator, self.first_line)
        above = (cells for _, cells in islice(found, self.skipped + index))
        breaks = sum("".join(cells).count("\n") for cells in above)
        line, _ = next(found)
        return f"Row {line - breaks:,}" if self.format == "xlsx" else f"Line {line:,}"

    def unevenness(self) -> str:
        """A sentence about the first row whose length is not the usual one."""
        assert self.widths is not None
        usual = self.widths[np.bincount(self.widths)[self.widths].argmax()]
        row = int((self.widths != usual).argmax())
        advice = "A name or a number that holds the separator needs quotation marks."
        if self.widths[row] < usual and row == 0:
            advice = f"A header must name every column. {advice}"
        elif self.widths[row] < usual:
            cut = "the file may be cut short" if row == len(self.widths) - 1 else "fill it in"
            advice = f"If it is a remark, remove it; if not, {cut}."
        return (
            f"{self.place(row - self.skipped)} has {counted(self.widths[row], 'value')} where "
            f"others have {usual:,}. {advice}"
        )


def read_table(
    data: bytes, limits: Limits, is_header: rows.IsHeader, format: str = "text"
) -> Table:
    """Split UTF-8 text into columns, leaving out comments, titles, totals and footers."""
    if len(data) > 2 * limits.edges:  # before the memory is taken; half the lines may be blank
        limits.check("edges", max(data.count(b"\n"), data.count(b"\r")) // 2)
    separator = "," if format == "xlsx" else rows.find_separator(data)
    if len(data) > limits.cells:
        limits.check("cells", data.count(separator.encode()))
    head = list(rows.head_rows(data, separator))
    head = head[rows.table_start(head, is_header, data) :]
    if not head:
        raise InputError("The file has no rows of data.")
    first_line, first = head[0]
    if len(first) > MAX_COLUMNS:
        raise InputError(f"Line {first_line:,} is over the limit of {MAX_COLUMNS:,} columns.")
    corner, widths, overflow = rows.lacks_corner(head), None, None
    comments: list[int] = []
    columns = None if corner else _plain_columns(data, separator, first_line, len(first))
    if columns is None:
        found = (cells for _, cells in rows.rows(data, separator, first_line, comments=comments))
        found = chain([["", *next(found)]], found) if corner else found  # type: ignore[assignment]
        columns, widths, overflow = _any_columns(found, rows.usual_width(head))
    limits.check("edges", len(columns[0]) - 1)
    columns = [column for column in columns if column[0].as_py() or holds(column, "(?s).")]

    notes, heading = [], []
    if first_line > 1:
        notes.append(f"Lines of comments or titles above the table left out: {first_line - 1:,}.")
        above = next(islice(rows.text_lines(data), first_line - 2, None))
        heading = re.findall(r"[^\s,;|#%]+", above)
    if comments:
        notes.append(f"Comment lines left out: {len(comments):,}, from line {comments[0]:,} on.")
    if (end := _table_end(columns, data)) < len(columns[0]):
        label = " ".join(column[end].as_py() for column in columns).strip()[:60]
        notes.append(f"Totals or remarks below the table left out, from {label!r} on.")
        columns = [column[:end] for column in columns]
        widths = widths[:end] if widths is not None and np.ptp(widths[:end]) else None
    heading = heading if len(heading) == len(columns) and is_header(heading) else []
    table = Table(format, columns, data, separator, first_line, widths, overflow, tuple(heading))
    return replace(table, notes=tuple(notes))


def _table_end(columns: Sequence[pa.ChunkedArray], data: bytes) -> int:
    """How many rows come before the totals and the remarks at the foot of a table.

    Alone in its row, a remark has a colon where no name has one, or two more words than any.
    Beside other cells, it is no name from above, and shows two of three signs: such a colon, a
    blank row before it, and a break in the rows' pattern.
    """
    end = len(columns[0])
    for row in range(end - 1, max(1, end - rows.MAX_TITLE_ROWS), -1):
        label, *others = [cell for x in columns if (cell := x[row].as_py())] or [""]
        names = [column[1:row] for column in columns[:2]]
        colon = bool(re.search(_COLON, label)) and not any(holds(x, _COLON) for x in names)
        if TOTAL.fullmatch(label) and all(map(rows.is_number, others)):
            end = row
        elif not others:
            end = row if colon or has_more_words(label, names, 2) else end
        else:
            signs = colon + after_blank_row(data, label) + _breaks_pattern(columns[:100], row)
            if signs < 2 or any(pc.index(column, label).as_py() >= 0 for column in names):
                break
            end = row
    return end


def _breaks_pattern(columns: Sequence[pa.ChunkedArray], row: int) -> bool:
    """Whether a row is half empty below full ones, or starts with other kinds of value."""
    cells = [column[row].as_py() for column in columns]
    above = [column[1 : min(row, rows.HEAD_ROWS)].to_pylist() for column in columns]
    if 2 * sum(map(bool, cells)) <= len(cells) and all(map(all, above)):
        return True
    kinds = [set(map(rows.is_number, filter(None, column))) for column in above[:2]]
    return any(
        cell not in GAPS and kind == {not rows.is_number(cell)}
        for cell, kind in zip(cells, kinds, strict=False)
    )


def has_more_words(text: str, names: Sequence[pa.ChunkedArray], margin: int) -> bool:
    """Whether the text is longer than every name by at least `margin` words."""
    spaces = min(text.count(" ") + 1 - margin, 20)
    return spaces > 0 and not any(holds(column, f"( [^ ]*){{{spaces}}}") for column in names)


def after_blank_row(data: bytes, text: str) -> bool:
    """Whether a blank row comes before the text, in a file that is not double-spaced."""
    start = max(data.rfind(text.encode()), 0)
    blank = rb'\n[,;"\t\r ]*\n'
    before = data[max(start - 5000, 0) : start]
    apart = re.search(blank + rb'[,;"\t ]*\Z', before)
    return bool(apart) and not re.search(blank + (rb"[^\n]+" + blank) * 2 + rb"[^\n]*\Z", before)


def _plain_columns(
    data: bytes, separator: str, first_line: int, width: int
) -> list[pa.ChunkedArray] | None:
    """The columns by Arrow's reader, or None if the text has something that only `rows` knows."""
    start = sum(map(len, islice(io.BytesIO(data), first_line - 1)))

    def has(characters: bytes) -> bool:
        return any(data.find(byte, start) >= 0 for byte in characters)

    if (
        (start and re.search(rb"\r(?!\n)", data[:start]))
        or data.startswith(codecs.BOM_UTF8, start)
        or (separator == " " and has(b"\t"))
        or (has(b'"') and data.count(b'"', start) % 2)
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
    if has(b"#%/`") and holds(columns[0], f"^(?:{rows.COMMENT})"):
        return None
    last_quote = data.rfind(b'"') + 1  # often only the header has any
    quoted_rows = 1 + sum(data.count(ending, start, last_quote) for ending in (b"\n", b"\r"))
    if last_quote > start and any(holds(column[:quoted_rows], '["\n\r]') for column in columns):
        return None
    if has(b' \t"'.replace(separator.encode(), b"")) or not data.isascii():
        columns = list(map(pc.utf8_trim_whitespace, columns))
    filled = columns if separator == " " else [columns[0][1:]]
    return None if any(pc.min(pc.binary_length(x)).as_py() == 0 for x in filled) else columns


def _any_columns(
    found: Iterator[list[str]], usual: int
) -> tuple[list[pa.ChunkedArray], Indices | None, tuple[Indices, pa.Array] | None]:
    """The columns, widths and overflow of rows of any length."""
    trimmed = (row if any(row[usual:]) else row[:usual] for row in found)
    batches = iter(lambda: list(islice(trimmed, _BATCH_ROWS)), [])
    lists = pa.chunked_array(pa.array(batch, pa.list_(pa.large_string())) for batch in batches)
    cells, widths = pc.list_flatten(lists).combine_chunks(), pc.list_value_length(lists).to_numpy()
    starts = np.cumsum(widths) - widths
    width = min(widths.max(), 4 * len(cells) // len(widths))  # one long row widens no other
    places = (pa.array(starts + index, mask=widths <= index) for index in range(width))
    columns = [pa.chunked_array([cells.take(place).fill_null("")]) for place in places]
    if not np.ptp(widths):
        return columns, None, None
    owners = np.repeat(np.arange(len(widths)), widths)
    beyond = np.arange(len(cells)) - starts[owners] >= width
    return columns, widths, (owners[beyond], cells.filter(beyond))


def holds(column: pa.ChunkedArray, pattern: str) -> bool:
    """Whether any cell has a match of the regular expression."""
    return bool(pc.any(pc.match_substring_regex(column, pattern)).as_py())


def numbers(column: pa.ChunkedArray) -> Floats:
    """The cells as numbers, with NaN for those that are none.

    Commas are decimal marks only if no cell has a point, and some comma can't mark thousands.
    60% is 0.6, in a column whose other numbers are percentages too.
    """
    try:
        return column.cast(pa.float64()).to_numpy()
    except pa.ArrowInvalid:
        if holds(column, "%$") and not holds(column, r"^[\d.,]*[1-9][\d.,]*$"):
            return numbers(pc.utf8_rtrim(column, "% \u00a0\u202f")) / 100
        if holds(column, r"^\d+,(\d{1,2}|\d{4,})$|^0,\d|,\d+[eE]") and not holds(column, r"\."):
            column = pc.replace_substring(column, ",", ".")
    valid = pc.match_substring_regex(column, f"^{rows.NUMBER}$")
    return pc.if_else(valid, column, "nan").cast(pa.float64()).to_numpy()


def marks(column: pa.ChunkedArray) -> Floats:
    """As `numbers`, but a mark such as x or TRUE is 1, and an empty cell, NA or FALSE is 0."""
    if np.isnan(values := numbers(column)).any():
        lower = pc.utf8_lower(column)
        yes, no = (pc.is_in(lower, pa.array(x, lower.type)).to_numpy() for x in (YES, NO))
        values = np.where(yes | no, yes, values)
    return values


def checked_amounts(table: Table, index: int, what: str, wanted: Mask | None = None) -> Floats:
    """A column of finite numbers, zero or above, or an error that names the first bad line.

    Each row that is `wanted` must have a number. With no such mask, the cells may be `marks`.
    """
    values = (marks if wanted is None else numbers)(table.columns[index])
    bad = ~((values >= 0) & (values < np.inf))
    if table.separator == ";":  # as spreadsheets write it where a point marks thousands
        bad |= _may_be_thousands(table.columns[index])
    if (bad := bad & (wanted is None or wanted)).any():
        row = int(bad.argmax())
        text = table.columns[index][row].as_py()
        problem = f"has the {what} {text[:40]!r}" if text else f"has no {what}"
        raise InputError(
            f"{table.place(row)} {problem}; each {what} must be a finite number, zero or above, "
            "and the whole column written like 1234.5, with no mark between thousands."
        )
    return values


def _may_be_thousands(column: pa.ChunkedArray) -> Mask:
    """Cells like 1.200, if they stand beside some like 950, and no other cell has a point."""
    thousands = pc.match_substring_regex(column, r"^[1-9]\d?\d?\.\d{3}$").to_numpy()
    if not thousands.any() or holds(column.filter(~thousands), r"\.|\d{4}"):
        return np.zeros_like(thousands)
    return thousands & holds(column, r"^\d{3}$")
