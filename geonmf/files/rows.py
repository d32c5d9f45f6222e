"""The rows of delimited text: its separator, its comments, and where its table starts."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import TypeAlias

from geonmf.errors import InputError
from geonmf.files.limits import MAX_ROW_LENGTH

HEAD_ROWS = 50
MAX_TITLE_ROWS = 12
SEPARATORS = "\t;,| "  # in order of preference
NUMBER = r"[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][+-]?[0-9]+)?"
# A mark with a word right after it is no comment, so #python can be a name. The others are what
# comes along with pasted Markdown, and Excel's hint.
COMMENT = r"(?:[#%]|//)(?:[ \t\r\n#%]|$)|```|\|[ :]*--[-|: ]*[\r\n]*$|sep=.[\r\n]*$"

Row: TypeAlias = tuple[int, list[str]]  # the line on which it starts, and its cells
IsHeader: TypeAlias = Callable[[list[str]], bool]


def is_number(text: str) -> bool:
    """Whether the text is a number or a percentage, with a point or a comma as its decimal mark."""
    return re.fullmatch(NUMBER + r"(\s?%)?", text.replace(",", ".")) is not None


def text_lines(data: bytes) -> Iterator[str]:
    """The lines of UTF-8 text, with any kind of line end."""
    text = io.TextIOWrapper(io.BytesIO(data), "utf-8", newline="")
    return iter(partial(text.readline, MAX_ROW_LENGTH + 1), "")


def rows(
    data: bytes,
    separator: str,
    first_line: int = 1,
    last_line: int | None = None,
    comments: list[int] | None = None,
) -> Iterator[Row]:
    """The rows that hold something, without outer spaces. Comments' lines go to `comments`."""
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
            if any(cells := list(map(str.strip, cells))):
                yield line, cells[:-1] if separator == " " and not cells[-1] else cells
            line, length = first_line + reader.line_num, 0
    except csv.Error as error:
        raise InputError(
            f"Line {line:,} has a stray quotation mark or a very long value, or the file is cut "
            f"short ({error})."
        ) from None


def head_rows(data: bytes, separator: str) -> Iterator[Row]:
    """The first few rows."""
    return islice(rows(data, separator, last_line=10_000), HEAD_ROWS)


def find_separator(data: bytes) -> str:
    """The separator that splits the most of the first rows, and the most of them alike."""

    def evenness(separator: str) -> float:
        head: list[Row] = []
        try:
            head.extend(head_rows(data, separator))
        except InputError:
            head.append((0, [""]))
        if not (widths := Counter(len(cells) for _, cells in head if len(cells) > 1)):
            return 0
        if all(re.fullmatch(r"\d+\s+\d+(\s+[\d.]+)*", cells[0]) for _, cells in head):
            return 0.01  # "1 2<tab>5" and "1 2 0,5" are split at spaces
        share = (widths.total() + max(widths.values())) / (2 * len(head))
        if separator == " " and not all("".join(cells[:2]).isdigit() for _, cells in head):
            return 0.45 * share  # names hold spaces far more often than any other separator
        return share

    scores = {separator: evenness(separator) for separator in SEPARATORS}
    return max(scores, key=scores.__getitem__) if any(scores.values()) else ","


def usual_width(head: Sequence[Row]) -> int:
    """The commonest number of cells in a row."""
    return Counter(len(cells) for _, cells in head).most_common(1)[0][0]


def table_start(head: Sequence[Row], is_header: IsHeader, data: bytes) -> int:
    """How many of the first rows are titles, or counts of what follows.

    A title has no name that comes up again. It stands above a header, or has another shape than
    the rows below.
    """
    seen, start = Counter(cell for _, cells in head for cell in set(cells)), 0
    lines = list(islice(text_lines(data), head[-1][0] if head else 0))
    like_prose = [line for line, _ in head if re.match(r'[^"]*, ', lines[line - 1])]
    for index in range(1, min(len(head), MAX_TITLE_ROWS)):
        (line, cells), (next_line, next_cells) = head[index - 1 : index + 1]
        rest, topmost = head[index - 1 :], start == index - 1
        filled, next_filled = list(filter(None, cells)), sum(map(bool, next_cells))
        texts = [cell for cell in filled if not is_number(cell)]
        recurring = sum(seen[cell] > 1 for cell in texts)  # a long title may share a word or two
        if recurring > len(texts) // 4 or lacks_corner(rest):
            break
        alone = topmost and len(filled) == 1 < next_filled
        other_width = _even_below(head[index:]) and all(
            len(row) != len(next_cells) for _, row in head[start:index]
        )
        if texts:
            half_empty = topmost and 2 * len(filled) < next_filled == len(cells)
            headed = is_header(next_cells) or _set_apart(rest, seen, like_prose[-1:] == [line])
            unlike = other_width or half_empty or (topmost and _is_bare_comment(rest))
            title = alone or ((unlike or headed) and not is_header(cells))
        elif alone and seen[filled[0]] == 1:
            title = True
        else:
            few = other_width and len(filled) <= 3
            title = few and str(len(data.rstrip().splitlines()) - next_line + 1) in cells
        start = index if title else start
    return start


def _even_below(head: Sequence[Row]) -> bool:
    """Whether there are rows below the first, and all are as wide as it."""
    return {len(cells) for _, cells in head[1:]} == {len(head[0][1])}


def _set_apart(head: Sequence[Row], seen: Counter[str], like_prose: bool) -> bool:
    """Whether the first row stands apart from the second, which reads as a header of any words."""
    (line, _), (next_line, cells), *below = head
    gap = next_line > line + 1 and [number for number, _ in below[:1]] == [next_line + 1]
    over_numbers = _even_below(head[1:]) and all(is_number(x) for _, row in below for x in row[:2])
    new_words = not any(is_number(x) or seen[x] > 1 for x in cells) and max(seen.values()) > 1
    return ((gap or over_numbers or like_prose) and new_words) or (gap and not cells[0])


def _is_bare_comment(head: Sequence[Row]) -> bool:
    """Whether the first row is a comment with no space after its mark, such as "#Nodes 3"."""
    (line, cells), *below = head
    numbered = any(map(is_number, cells)) and all(is_number(row[0]) for _, row in below)
    return "".join(cells)[0] in "#%" and (numbered or below[0][0] > line + 1)


def lacks_corner(head: Sequence[Row]) -> bool:
    """Whether the header has no cell above the names or numbers of rows, as R writes it."""
    (_, first), *rest = head
    labels = {cells[0] for _, cells in rest}
    if len(first) < 2 or {len(cells) for _, cells in rest} != {len(first) + 1}:
        return False
    below = {cell for _, cells in rest for cell in cells[1:]}
    named = labels <= set(first) or (below.isdisjoint(first) and not any(map(is_number, first)))
    return len(labels) == len(rest) and named and (len(rest) > 1 or "1" in labels)
