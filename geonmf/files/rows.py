"""The rows of delimited text: its separator, its comments, and where its table starts."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice

from geonmf.errors import InputError
from geonmf.files.limits import MAX_COLUMNS, MAX_ROW_LENGTH

HEAD_ROWS = 50
SEPARATORS = "\t;,| "  # in order of preference
NUMBER = r"[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][+-]?[0-9]+)?"
# A mark with a word right after it is no comment, so #python can be a name. The others are what
# comes along with pasted Markdown, and Excel's hint.
COMMENT = r"[#%](?:[ \t\r\n#%]|$)|```|\|[ :]*--[-|: ]*[\r\n]*$|sep=.[\r\n]*$"

Row = tuple[int, list[str]]  # the line on which it starts, and its cells


def is_number(text: str) -> bool:
    return re.fullmatch(NUMBER, text.strip().replace(",", ".")) is not None


def text_lines(data: bytes) -> Iterator[str]:
    text = io.TextIOWrapper(io.BytesIO(data), "utf-8", newline="")
    return iter(partial(text.readline, MAX_ROW_LENGTH + 1), "")


def rows(
    data: bytes,
    separator: str,
    first_line: int = 1,
    last_line: int | None = None,
    comments: list[int] | None = None,
) -> Iterator[Row]:
    """The rows that hold something. The lines of comments are added to `comments`."""
    comment, length, line = re.compile(COMMENT), 0, first_line

    def lines() -> Iterator[str]:
        nonlocal length
        for text in islice(text_lines(data), first_line - 1, last_line):
            if length + len(text) > MAX_ROW_LENGTH:
                raise InputError(f"Line {line:,} is over the limit of {MAX_ROW_LENGTH:,} letters.")
            if not length and comment.match(text):
                text = ""
                if comments is not None:
                    comments.append(line)
            length += len(text)
            yield text.replace("\t", " ") if separator == " " else text

    reader = csv.reader(lines(), delimiter=separator, skipinitialspace=True, strict=True)
    try:
        for cells in reader:
            if len(cells) > MAX_COLUMNS:
                raise InputError(f"Line {line:,} is over the limit of {MAX_COLUMNS:,} columns.")
            if "".join(cells).strip(" \t\r\n"):
                yield line, cells[:-1] if separator == " " and not cells[-1] else cells
            line, length = first_line + reader.line_num, 0
    except csv.Error as error:
        raise InputError(
            f"Line {line:,} has a stray quotation mark or a very long value, or the file is cut "
            f"short ({error})."
        ) from None


def head_rows(data: bytes, separator: str) -> Iterator[Row]:
    return islice(rows(data, separator, last_line=10_000), HEAD_ROWS)


def find_separator(data: bytes) -> str:
    """The separator that splits the most of the first rows alike."""

    def evenness(separator: str) -> float:
        head: list[Row] = []
        try:
            head.extend(head_rows(data, separator))
        except InputError:
            head.append((0, [""]))
        if not head or (width := usual_width(head)) < 2:
            return 0
        if all(re.fullmatch(r"\d+\s+\d+(\s+[\d.]+)*", cells[0]) for _, cells in head):
            return 0.01  # "1 2<tab>5" and "1 2 0,5" are split at spaces
        share = sum(len(cells) == width for _, cells in head) / len(head)
        if separator == " " and not all("".join(cells[:2]).isdigit() for _, cells in head):
            return 0.45 * share  # names hold spaces far more often than any other separator
        return share

    scores = {separator: evenness(separator) for separator in SEPARATORS}
    return max(scores, key=scores.__getitem__) if any(scores.values()) else ","


def usual_width(head: Sequence[Row]) -> int:
    return Counter(len(cells) for _, cells in head).most_common(1)[0][0]


def table_start(head: Sequence[Row], is_header: Callable[[list[str]], bool]) -> int:
    """How many of the first rows are titles, or comments with no space after their mark."""
    filled = [sum(bool(cell.strip()) for cell in cells) for _, cells in head]
    for index, (_, cells) in enumerate(head):
        if filled[index] not in filled[:index] and is_header(cells):
            return index
    marked = 0
    while marked < len(head) and head[marked][1][0][:1] in ("#", "%"):
        marked += 1
    rest = head[marked:]
    if len(rest) > 1 and all(is_number(cells[0]) for _, cells in rest):
        return marked
    width = usual_width(rest or head)
    return next((index for index in range(marked) if len(head[index][1]) == width), marked)


def lacks_corner(head: Sequence[Row], data: bytes) -> bool:
    """Whether the header has no cell above the names or numbers of rows, as R writes it."""
    (_, first), *rest = head
    labels = [cells[0] for _, cells in rest]
    if not rest or usual_width(rest) != len(first) + 1:
        return False
    counted = labels == [str(number + 1) for number in range(len(rest))]
    quoted = data.startswith(b'"')
    return (counted and quoted) or (set(labels) <= set(first) and not any(map(is_number, first)))
