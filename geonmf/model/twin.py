"""The shape of a fitted model, written short enough for a URL: community sizes, then B."""

import numpy as np

from geonmf._support.arrays import Floats
from geonmf.errors import InputError

NO_TWIN = "off"
MAX_CHARACTERS = 50_000


def twin_text(shares: Floats, block: Floats) -> str:
    """K shares, `~`, then B's upper triangle by rows, with `_` between numbers of three digits."""
    parts = shares, block[np.triu_indices(len(block))]
    return "~".join("_".join(f"{value:.3g}" for value in part) for part in parts)


def read_twin(text: object) -> tuple[Floats, Floats]:
    """The shares and the B that `twin_text` wrote."""
    problem = InputError(
        "twin must be K shares above 0, then ~, then the upper triangle of B, each from 0 to 1 and "
        f"joined by _, as in 0.4_0.6~1_0.1_0.8, not {repr(text)[:60]}."
    )
    if not isinstance(text, str) or len(text) > MAX_CHARACTERS:
        raise problem
    try:
        shares, upper = (np.array(part.split("_"), dtype=float) for part in text.split("~"))
    except ValueError:
        raise problem from None
    k, values = len(shares), np.concatenate([shares, upper])
    in_range = ((values >= 0) & (values <= 1)).all() and shares.min() >= 1e-9 and upper.any()
    if len(upper) != k * (k + 1) // 2 or not in_range:
        raise problem
    block = np.zeros((k, k))
    block[np.triu_indices(k)] = upper
    return shares, np.maximum(block, block.T)
