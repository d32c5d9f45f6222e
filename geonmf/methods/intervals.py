"""Central intervals of Beta distributions, for millions of memberships at once."""

from functools import lru_cache

import numpy as np
from scipy.special import betaincinv, expit

from geonmf._support.arrays import Floats
from geonmf._support.threads import spread

# A Beta's shape is fixed by logit(mean) and log(a + b). Past these ends it changes no further.
MAX_LOGIT, LOG_COUNTS = 10.0, (-4.0, 14.0)
COARSE, FINE = (101, 61), (1001, 601)
CHUNK = 1 << 15  # entries handled at once: a size that stays in the processor's cache
ENTRY_COST = 20  # against an entry of a matrix product


def beta_intervals(means: Floats, deviations: Floats, level: float) -> tuple[Floats, Floats]:
    """The central intervals of the Betas with these means and deviations. Each holds its mean."""
    table = _standard_quantiles(level)
    given, ends = (means.ravel(), deviations.ravel()), np.empty((2, means.size))

    def fill(start: int) -> None:
        part = slice(start, start + CHUNK)
        ends[:, part] = _looked_up(table, given[0][part], given[1][part])

    spread(fill, range(0, means.size, CHUNK), ENTRY_COST * means.size)
    return ends[0].reshape(means.shape), ends[1].reshape(means.shape)


def _looked_up(table: Floats, means: Floats, deviations: Floats) -> tuple[Floats, Floats]:
    # A Beta distribution with its mean at 0 or 1 has no width, so such a mean moves inwards.
    centres = means + np.minimum(deviations, 0.5) * ((means <= 0) * 1.0 - (means >= 1))
    near, far = centres.astype(np.float32) + 1e-15, (1 - centres).astype(np.float32) + 1e-15
    counts = np.maximum(near * far / (np.square(deviations, dtype=np.float32) + 1e-30) - 1, 1e-3)
    rows = _cell(np.log(near / far), -MAX_LOGIT, MAX_LOGIT, FINE[0])
    cells = rows * FINE[1] + _cell(np.log(counts), *LOG_COUNTS, FINE[1])
    mirrored = cells + (FINE[0] - 1 - 2 * rows) * FINE[1]  # 1 − mean gives the upper end
    deviations = np.minimum(deviations, np.sqrt(near * far))
    low = centres + deviations * table.take(cells)
    high = centres - deviations * table.take(mirrored)
    return np.clip(low, 0, means), np.clip(high, means, 1)


def _cell(values: Floats, low: float, high: float, count: int) -> Floats:
    return ((values.clip(low, high) - low) * ((count - 1) / (high - low)) + 0.5).astype(np.int32)


@lru_cache(4)
def _standard_quantiles(level: float) -> Floats:
    """(lower end − mean) / deviation on the grid.

    `betaincinv` on every entry would take several times as long as the fit.
    """
    from scipy.ndimage import zoom

    means = expit(np.linspace(-MAX_LOGIT, MAX_LOGIT, COARSE[0]))[:, None]
    counts = np.exp(np.linspace(*LOG_COUNTS, COARSE[1]))
    ends = betaincinv(counts * means, counts * (1 - means), (1 - level) / 2)
    standard = (ends - means) / np.sqrt(means * (1 - means) / (counts + 1))
    return zoom(standard.astype(np.float32), np.divide(FINE, COARSE), order=1).ravel()
