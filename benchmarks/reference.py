"""Loads the reference regimes and labelled networks from a folder given on the command line."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

import geonmf

TOLERANCE = 0.001  # a small α puts many true values at 1e-20, which no interval needs to resolve


class Labelled(NamedTuple):
    name: str
    figures: Any  # its row of the table
    graph: geonmf.Graph
    known: np.ndarray  # the rows that have a truth
    truth: np.ndarray


def regimes(folder, table="regimes.csv"):
    """The rows of regimes.csv, hubs.csv or teams.csv."""
    return list(pd.read_csv(folder / table).itertuples())


def draw(regime, seed):
    hubs = getattr(regime, "hubs", 0)
    if hasattr(regime, "team_size"):
        teams = {"teams_per_node": regime.teams_per_node, "team_size": regime.team_size}
        return geonmf.simulate(
            regime.n, regime.k, alpha=regime.alpha, seed=seed, hubs=hubs, **teams
        )
    alpha = np.array(regime.alpha.split(), dtype=float)
    block = np.full((len(alpha), len(alpha)), float(regime.off_diagonal))
    np.fill_diagonal(block, np.array(regime.diagonal.split(), dtype=float))
    return geonmf.simulate(regime.n, len(alpha), regime.rho, alpha, block, seed=seed, hubs=hubs)


def networks(folder, table="networks.csv"):
    """Each network that networks.csv or peers.csv lists."""
    return [network(folder, row.network, row) for row in pd.read_csv(folder / table).itertuples()]


def network(folder, name, figures=None, two_mode=False):
    graph = geonmf.read_graph(folder / "networks" / name / "edges.csv", two_mode=two_mode)
    table = pd.read_csv(folder / "networks" / name / "truth.csv", dtype={"node": str})
    truth = table.pivot_table("weight", "node", "community", fill_value=0)
    known = pd.Index(map(str, graph.nodes)).get_indexer(truth.index)
    assert known.min() >= 0
    return Labelled(name, figures, graph, known, truth.div(truth.sum(axis=1), axis=0).to_numpy())


def coverage(fit, truth):
    """The share of the true memberships that their 90% intervals hold."""
    low, high = fit.reordered(geonmf.match_columns(fit.memberships, truth)).intervals(0.9)
    return np.mean((low - TOLERANCE <= truth) & (truth <= high + TOLERANCE))
