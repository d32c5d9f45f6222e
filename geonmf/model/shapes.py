"""The classic shapes of B, and how a B or the communities' sizes are written in a link."""

import re
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from geonmf._support.arrays import Floats, Indices
from geonmf.errors import InputError
from geonmf.model.mmsb import MAX_COMMUNITIES, checked_block

ASSORTATIVE = "assortative"
EQUAL = "equal"


class Shape(NamedTuple):
    """A B for any K. `entries` gives B[a, b] from the communities' numbers, which start at 0."""

    label: str
    summary: str
    entries: Callable[[Indices, Indices], Floats]


SHAPES = {
    ASSORTATIVE: Shape(
        "Assortative",
        "Each community links only within itself.",
        lambda a, b: np.where(a == b, 1.0, 0),
    ),
    "opposites": Shape(
        "Opposites",
        "Each community links only to the others.",
        lambda a, b: np.where(a == b, 0, 1.0),
    ),
    "core-periphery": Shape(
        "Core and periphery",
        "The first community is the core. The others link more to it than within themselves.",
        lambda a, b: np.select([a + b == 0, a * b == 0, a == b], [1, 0.6, 0.2]),
    ),
    "hierarchy": Shape(
        "Hierarchy",
        "Communities nest in pairs, then in pairs of pairs. Links weaken at each level.",
        lambda a, b: np.round(0.4 ** np.ceil(np.log2((a ^ b) + 1)), 4),
    ),
    "chain": Shape(
        "Chain",
        "Each community links within itself, and to the one before it and the one after.",
        lambda a, b: np.select([a == b, abs(a - b) == 1], [1, 0.4]),
    ),
}


def block_text(block: object) -> str:
    """A shape's name or a matrix, checked and written as a link has it.

    Examples
    --------
    >>> block_text([[1, 0.1], [0.1, 0.8]]), block_text("1, 0.1; 0.1, 0.8"), block_text("Chain")
    ('1_0.1~0.1_0.8', '1_0.1~0.1_0.8', 'chain')
    """
    if isinstance(block, str) and block.strip().lower() in SHAPES:
        return block.strip().lower()
    rows = _numbers(block)
    if rows.ndim != 2 or not 2 <= len(rows) <= MAX_COMMUNITIES:
        raise InputError(
            f"block must be one of {', '.join(SHAPES)}, or a matrix with _ between its entries and "
            f"~ between its rows, as in 1_0.1~0.1_0.8, not {repr(block)[:60]}."
        )
    return "~".join(map(_joined, checked_block(rows, len(rows))))


def sizes_text(sizes: object) -> str:
    """The word "equal" or the relative sizes, checked and written as a link has them."""
    if isinstance(sizes, str) and sizes.strip().lower() == EQUAL:
        return EQUAL
    rows = np.atleast_2d(_numbers(sizes))
    if rows.shape != (1, rows.size) or not 2 <= rows.size <= MAX_COMMUNITIES:
        raise InputError(
            f"sizes must be {EQUAL}, or a number for each community, as in 2_1_1, "
            f"not {repr(sizes)[:60]}."
        )
    if not (rows.min() > 0 and rows.max() < 1e12):
        raise InputError(f"Each size must be above 0 and below 10¹², not {_joined(rows[0])[:60]}.")
    return _joined(rows[0])


def read_block(text: str, k: int) -> Floats:
    """The K × K matrix for what `block_text` wrote.

    A larger matrix loses its last communities. A smaller one gains some that link only within
    themselves, as strongly as its largest entry.
    """
    if text in SHAPES:
        return SHAPES[text].entries(*np.indices((k, k)))
    given = _numbers(text)
    block = given.max() * np.eye(k)
    block[: len(given), : len(given)] = given[:k, :k]
    return block


def read_sizes(text: str, k: int) -> Floats:
    """K sizes for the numbers that `sizes_text` wrote. Missing ones get the mean of the rest."""
    return np.pad(_numbers(text)[0], (0, k), "mean")[:k]


def _numbers(value: object) -> Floats:
    """An array, from an array or from text. It is empty if the value is neither."""
    if isinstance(value, str):
        rows = re.split(r"[~;\]]", value)
        value = list(filter(None, (re.findall(r"[^_,\[\s]+", row) for row in rows)))
    try:
        return np.array(value, dtype=float)
    except (TypeError, ValueError):
        return np.empty(0)


def _joined(values: Floats) -> str:
    return "_".join(str(value).removesuffix(".0") for value in values.tolist())
