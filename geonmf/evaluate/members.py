"""The nodes worth naming in a fit: each community's purest, and those that bridge most."""

import numpy as np

from geonmf._support.arrays import Floats, Indices
from geonmf.methods.fit_record import Fit
from geonmf.methods.simplex import squared_norms


def purest(fit: Fit, degrees: Floats, count: int) -> list[Indices]:
    """For each community, up to `count` of its members, purest first.

    Shares that agree to two decimals count as equal, and then the better connected node leads.
    """
    main = np.where(fit.unplaced, -1, fit.memberships.argmax(axis=1))
    order = np.lexsort((-degrees, -fit.memberships.max(axis=1).round(2)))
    return [order[main[order] == a][:count] for a in range(fit.k)]


def bridging(fit: Fit, degrees: Floats) -> Floats:
    """A node's degree × the chance that two of its edges are in different communities."""
    return np.where(fit.unplaced, 0, degrees * (1 - squared_norms(fit.memberships)))


def bridges(fit: Fit, degrees: Floats, count: int) -> Indices:
    """The nodes that bridge most, among those with a tenth or more outside their main community."""
    scores = bridging(fit, degrees) * (fit.memberships.max(axis=1) <= 0.9)
    order = np.argsort(-scores, kind="stable")[:count]
    return order[scores[order] > 0]


def find_nodes(fit: Fit, text: str, count: int) -> Indices:
    """The nodes with this name; or, if there are none, those whose names contain it in any case."""
    names, wanted = [str(node) for node in fit.nodes], text.strip()
    rows = [row for row, name in enumerate(names) if name == wanted]
    rows = rows or [row for row, name in enumerate(names) if wanted.casefold() in name.casefold()]
    return np.array(rows[:count], dtype=int)
